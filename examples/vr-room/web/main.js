// Joins the room, and runs the frame: pose the player, update the world, draw what it says.

import { SharedScene } from "@batonphys/baton/three";
import { Confetti } from "baton-example-common/confetti.js";
import { attempt, element, heed, loop, onKey, query, show } from "baton-example-common/page.js";
import { unseen } from "baton-example-common/sight.js";
import { fanfare } from "baton-example-common/sound.js";
import { discard, label, makeStage, matte } from "baton-example-common/stage.js";
import { decorate, modelOf, sweeperModel } from "./decor.js";
import { Figure } from "./figure.js";
import { GAMES, Games } from "./games.js";
import { Headset } from "./headset.js";
import { findRoom } from "./lobby.js";
import { Mouse } from "./mouse.js";
import { Player } from "./player.js";
import { furnish } from "./room.js";
import { Talk } from "./talk.js";

/** @import { ObjectId, PeerId, RoomEvent, Scope } from "@batonphys/baton" */
/** @import { MeshStandardMaterial } from "three" */

const { renderer, camera, scene } = makeStage(54);
const shade = decorate(scene);
// The room is the lobby's backdrop.
camera.position.set(0, 1.6, 2.05);
camera.lookAt(0, 1, 0);
const paintBackdrop = () => query.has("fps") || renderer.render(scene, camera);
addEventListener("resize", paintBackdrop);
paintBackdrop();
const world = await findRoom();
removeEventListener("resize", paintBackdrop);
const talk = new Talk(world);
// A headset shows none of the page, so the code hangs in the room too.
const sign = label(`Code ${world.listing.code}`, 0.2).translateY(2.25).translateZ(-2.4);
if (world.listing.code) scene.add(sign);
const things = furnish(world);
const shared = new SharedScene(world, scene);
const player = new Player(shared, renderer, camera, things);
const games = new Games(player);
const mouse = new Mouse(player, games, camera, renderer.domElement);
const headset = new Headset(player, games, talk, renderer);
games.equip = (object) => renderer.xr.isPresenting || mouse.wield(object);
scene.add(headset.lamp);
const confetti = new Confetti(world, scene, 0.035);
// For the browser's console.
Object.assign(globalThis, { player, games, camera, headset });

for (const [i, game] of GAMES.entries()) {
  const button = element(`go-${game}`);
  // With the focus, it would take Space too.
  button.onpointerdown = (event) => event.preventDefault();
  button.onclick = () => games.go(game);
  onKey(`Digit${i + 1}`, () => games.go(game));
}
element("serve").onclick = () => games.serve();
onKey("KeyQ", () => games.stop());
onKey("KeyP", () => player.paint());
onKey("KeyC", () => player.cheer());
onKey("KeyM", () => talk.toggle());
onKey("KeyO", () => {
  player.showOwners = !player.showOwners;
});

/** @type {Map<ObjectId, MeshStandardMaterial>} */
const materials = new Map();
for (const [object, piece] of things) {
  const material = matte(piece.colour, { roughness: 0.55 });
  materials.set(object, material);
  shared.bind(object, modelOf(piece, material));
}
shared.prefabs.sweeper = () => {
  const model = sweeperModel();
  model.addEventListener("removed", () => discard(model));
  return model;
};
/** @type {Map<PeerId, Figure>} */
const figures = new Map();
shared.makeFigure = (peer) => {
  const figure = new Figure(peer === world.self ? null : world.member(peer).name);
  figure.addEventListener("removed", () => figures.delete(peer) && discard(figure));
  figures.set(peer, figure);
  return figure;
};
/**
 * The "colour" property of each player and object that has one.
 * @type {Map<string, string>}
 */
const colours = new Map();

/** @param {Scope} scope */
function readColour(scope) {
  const [id, colour] = [scope.object ?? scope.peer ?? "", world.get(scope, "colour")];
  if (typeof colour === "string" && /^#[\da-f]{6}$/.test(colour)) colours.set(id, colour);
  else colours.delete(id);
}

/** Takes the first colour that nobody has. */
function dress() {
  const palette = ["#ff6fa5", "#22c7e6", "#ff8a3d", "#9bd633", "#7c83ff", "#e8e8e8", "#c2571a", "#0f9d8a"];
  const taken = world.links().map(({ peer }) => world.get({ peer }, "colour"));
  const colour = palette.find((c) => !taken.includes(c)) ?? palette[taken.length % palette.length];
  world.set({ peer: world.self }, "colour", colour);
  colours.set(world.self, colour);
}

/** @param {RoomEvent} event */
function hear(event) {
  if (event.kind === "ready" && !colours.has(world.self)) attempt(dress);
  if (event.kind === "property-changed") readColour(event.object ? { object: event.object } : { peer: event.peer });
  heed(world, event);
  games.hear(event);
}

/** @type {Set<PeerId>} */
const cheering = new Set();

/**
 * @param {number} now
 * @param {number} dt
 * @param {XRFrame} [frame]
 */
function play(now, dt, frame) {
  games.update(now, dt);
  if (!renderer.xr.isPresenting) mouse.update(now, dt);
  player.update(frame);
  if (frame) headset.update(frame, dt);
  if (unseen()) world.openHands();
  world.update(now);
  for (const event of world.events()) hear(event);
  for (const { topic, from } of world.messages()) if (topic === "cheer" && !unseen()) cheering.add(from);
}

/** @param {number} now */
function paint(now) {
  for (const { object, owner } of shared.draw(now)) {
    const [material, own] = [materials.get(object), things.get(object)?.colour ?? "#fff"];
    material?.color.set(colours.get(player.showOwners ? (owner ?? "") : object) ?? own);
    material?.emissive.setScalar(player.pointedAt.has(object) || mouse.pointedAt === object ? 0.12 : 0);
  }
  // A mouse's bat would hide the ball that it is waiting for.
  for (const bat of [player.named("bat-1"), player.named("bat-2")]) {
    const clear = player.hands.right.holding === bat && !renderer.xr.isPresenting;
    Object.assign(materials.get(bat) ?? {}, { transparent: true, opacity: clear ? 0.5 : 1 });
  }
  for (const [peer, figure] of figures) {
    figure.speak(world.voiceLevel(peer));
    figure.skin.color.set(colours.get(peer) ?? "#aaa");
  }
  player.cheered ??= world.avatars(now).find(({ peer }) => cheering.has(peer))?.right.position ?? null;
  shade(player.feet);
  if (player.cheered) {
    confetti.burst(player.cheered, 2);
    fanfare();
  }
  player.cheered = null;
  cheering.clear();
  confetti.paint(now);
  sign.visible = renderer.xr.isPresenting;
  renderer.render(scene, camera);
}

setInterval(() => {
  const lines = (player.showOwners ? world.members().map(({ id }) => id) : []).map((peer) => {
    const line = document.createElement("div");
    line.textContent = peer === world.self ? "You" : world.member(peer).name;
    line.style.setProperty("--colour", colours.get(peer) ?? "#aaa");
    return line;
  });
  element("legend").replaceChildren(...lines);
  show("hint", games.hint);
  element("serve").hidden = games.using !== "bat";
}, 250);

loop(world, renderer, play, paint);
