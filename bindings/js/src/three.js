// The entry point "@batonphys/baton/three". Only it and the files that it names import three.js.

export { Player } from "./three-player.js";
export { SharedScene } from "./three-scene.js";
export { shapeOf } from "./three-shapes.js";
