// Joins the room, and runs the frame: pose the player, update the world, draw what it says.

import { Confetti } from "baton-example-common/confetti.js";
import { attempt, element, loop, onKey, query } from "baton-example-common/page.js";
import { unseen } from "baton-example-common/sight.js";
import { fanfare } from "baton-example-common/sound.js";
import { discard, label, makeStage, matte, place } from "baton-example-common/stage.js";
import { decorate, modelOf, sweeperModel } from "./decor.js";
import { Figure } from "./figure.js";
import { Headset } from "./headset.js";
import { findRoom } from "./lobby.js";
import { Mouse } from "./mouse.js";
import { Player } from "./player.js";
import { furnish } from "./room.js";
import { Talk } from "./talk.js";

/** @import { ObjectId, PeerId, RoomEvent, Scope } from "@batonphys/baton" */
/** @import { MeshStandardMaterial, Object3D } from "three" */

const { renderer, camera, scene } = makeStage(54);
decorate(scene);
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
const player = new Player(world, things);
const self = new Figure(null);
scene.add(player.rig.add(camera), self);
const mouse = new Mouse(player, camera, renderer.domElement);
const headset = new Headset(player, talk, renderer);
scene.add(headset.lamp);
const confetti = new Confetti(world, scene, 0.035);
// For the browser's console.
Object.assign(globalThis, { player, camera, headset });

onKey("KeyP", () => player.paint());
onKey("KeyC", () => player.cheer());
onKey("KeyM", () => talk.toggle());
onKey("KeyO", () => {
  player.showOwners = !player.showOwners;
});

/** @type {Map<ObjectId, { model: Object3D, material?: MeshStandardMaterial, colour?: string }>} */
const models = new Map();
for (const [object, piece] of things) {
  const material = matte(piece.colour, { roughness: 0.55 });
  models.set(object, { model: modelOf(piece, material), material, colour: piece.colour });
}
/** @type {Map<PeerId, Figure>} */
const figures = new Map();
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
  world.setCapsule(0.2, 1.6);
}

/** @param {RoomEvent} event */
function hear(event) {
  if (event.kind === "ready" && !colours.has(world.self)) attempt(dress);
  if (event.kind === "property-changed") readColour(event.object ? { object: event.object } : { peer: event.peer });
  if (event.kind === "problem") console.error(event.error);
  if (event.kind === "spawned" && world.inspect(event.object)) {
    if (world.describe(event.object).prefab === "sweeper") models.set(event.object, { model: sweeperModel() });
  }
  if (event.kind === "despawned" && !things.has(event.object)) {
    const { model } = models.get(event.object) ?? {};
    if (model) discard(model);
    models.delete(event.object);
  }
}

/** @type {Set<PeerId>} */
const cheering = new Set();

/**
 * @param {number} now
 * @param {number} dt
 * @param {XRFrame} [frame]
 */
function play(now, dt, frame) {
  player.pointedAt.clear();
  if (frame) headset.update(frame, dt);
  else if (!renderer.xr.isPresenting) mouse.update(dt);
  if (unseen()) world.openHands();
  if (world.ready && world.protocol > 1) world.setSkeleton(player.skeleton);
  else if (world.ready) world.setAvatar(player.avatar);
  world.update(now);
  for (const event of world.events()) hear(event);
  for (const { topic, from } of world.messages()) if (topic === "cheer" && !unseen()) cheering.add(from);
}

/** @param {number} now */
function paintPlayers(now) {
  const skeletons = world.skeletons(now);
  for (const [peer, figure] of figures) {
    if (skeletons.some(({ avatar }) => avatar.peer === peer)) continue;
    figures.delete(peer);
    discard(figure);
  }
  for (const skeleton of skeletons) {
    const { avatar } = skeleton;
    const figure = figures.get(avatar.peer) ?? new Figure(world.member(avatar.peer).name);
    if (!figure.parent) scene.add(figure);
    figures.set(avatar.peer, figure);
    figure.follow(skeleton);
    figure.speak(world.voiceLevel(avatar.peer));
    figure.skin.color.set(colours.get(avatar.peer) ?? "#aaa");
    if (cheering.has(avatar.peer)) player.cheered = avatar.right.position;
  }
  self.follow(player.skeleton);
  self.skin.color.set(colours.get(world.self) ?? "#aaa");
}

/** @param {number} now */
function paint(now) {
  for (const view of world.draw(now)) {
    const { model, material, colour = "#fff" } = models.get(view.object) ?? {};
    if (!model) continue;
    if (!model.parent) scene.add(model);
    place(model, view);
    material?.color.set(colours.get(player.showOwners ? (view.owner ?? "") : view.object) ?? colour);
    material?.emissive.setScalar(player.pointedAt.has(view.object) ? 0.12 : 0);
  }
  paintPlayers(now);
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
  const lines = (player.showOwners ? [world.self, ...figures.keys()] : []).map((peer) => {
    const line = document.createElement("div");
    line.textContent = peer === world.self ? "You" : world.member(peer).name;
    line.style.setProperty("--colour", colours.get(peer) ?? "#aaa");
    return line;
  });
  element("legend").replaceChildren(...lines);
}, 250);

loop(world, renderer, play, paint);
