export { decode, encode } from "cborg";
export { Hand } from "./hand.js";
export { Inbox } from "./inbox.js";
export { Physics } from "./physics.js";
export { Room } from "./room.js";
export { BatonError, load } from "./runtime.js";
export { Session } from "./session.js";
export { joints, shapes } from "./shapes.js";
export { World } from "./world.js";
