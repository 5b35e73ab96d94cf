// The code that the manual and the package's README quote. `npm run check` checks its types.

import { shapes, World } from "@batonphys/baton";
import { startVoice } from "@batonphys/baton/voice";

/** @import { Grip, GripInit, Impact } from "@batonphys/baton" */
/** @import { Change, Message, Motion, ObjectId, RoomEvent, Session, Sweep, View } from "@batonphys/baton" */

/**
 * @typedef {object} Game
 * @property {(event: RoomEvent) => void} react
 * @property {(message: Message) => void} hear
 * @property {(object: ObjectId, position: View["position"], rotation: View["rotation"]) => void} place
 */

/** @param {Game} game */
export async function play(game) {
  const world = await World.join("wss://example.org/rooms/lobby", { network: { name: "Ada" } });
  world.addBody({ kind: "static", shape: shapes.box(20, 1, 20), pose: { position: { x: 0, y: -0.5, z: 0 } } });
  world.declare("cube", { body: { shape: shapes.box(0.4, 0.4, 0.4), pose: { position: { x: 0, y: 0.2, z: 0 } } } });

  requestAnimationFrame(function frame(now) {
    world.update(now); // runs the 90 Hz ticks that are due
    for (const event of world.events()) game.react(event);
    for (const message of world.messages()) game.hear(message);
    for (const view of world.draw(now)) game.place(view.object, view.position, view.rotation);
    requestAnimationFrame(frame);
  });
}

/**
 * @typedef {object} Engine
 * @property {(sweeps: Sweep[]) => Sweep[]} stopAtWalls
 * @property {() => [ObjectId, ObjectId][]} nearPairs
 * @property {(change: Change) => void} apply
 * @property {() => Motion[]} step
 */

/**
 * @param {Session} session
 * @param {Engine} engine
 * @param {number} now
 */
export function tick(session, engine, now) {
  session.tick(now);
  session.stopSweeps(engine.stopAtWalls(session.sweeps())); // optional
  session.contacts(engine.nearPairs()); // [[a, b], ...]: claim before solving
  for (const change of session.changes()) engine.apply(change); // add, remove, simulate, rest, follow, place
  session.commit(engine.step()); // the awake bodies: [{ object, position, rotation, velocity, spin }, ...]
}

/**
 * @typedef {object} OptedIn
 * @property {() => [ObjectId, ObjectId | null][]} standing
 * @property {() => GripInit[]} hands
 * @property {(grips: Grip[]) => void} pull
 * @property {() => Impact[]} contactsBegun
 * @property {(blow: Impact) => void} tell
 */

/**
 * @param {Session} session
 * @param {Engine & OptedIn} engine
 * @param {number} now
 */
export function tickTogether(session, engine, now) {
  session.tick(now);
  session.supports(engine.standing()); // [[body, support or null], ...]: opts in
  session.contacts(engine.nearPairs());
  for (const change of session.changes()) engine.apply(change); // mind change.proxy and change.carried
  engine.pull(session.grips(engine.hands())); // [{ object, hand, anchor, target, force, torque }, ...]
  const awake = engine.step(); // proxies too
  for (const blow of session.impacts(engine.contactsBegun())) engine.tell(blow); // { a, b, point, normal, impulse }
  session.commit(awake);
}

/**
 * @param {World} world
 * @param {HTMLButtonElement} muteButton
 */
export async function talk(world, muteButton) {
  const voice = await startVoice(world, { range: 20 });
  muteButton.onclick = () => (voice.muted = !voice.muted);
}
