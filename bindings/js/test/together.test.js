// The calls by which players act on one thing, each by its effect.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Session, shapes } from "../src/index.js";
import { at, Rig } from "./rig.js";

/** @import { Change, Def, Policy, Vec3 } from "../src/api.js" */

/** @type {(code: string) => { name: string, code: string }} */
const code = (code) => ({ name: "BatonError", code });
/** @type {(x: number, y: number, z: number) => Vec3} */
const v = (x, y, z) => ({ x, y, z });
/** @type {(a: Vec3, b: Vec3, within?: number) => void} */
const near = (a, b, within = 0.03) =>
  assert.ok(Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z) < within, JSON.stringify(a));

/**
 * It weighs 2 kg, and hangs 5 m up.
 * @type {(x: number, ...policy: Policy[]) => Def}
 */
const crate = (x, ...policy) => ({
  policy,
  body: { shape: shapes.box(1, 1, 1), pose: at(x, 5, 0), mass: 2, weightless: true },
});

/**
 * Adds a session that has opted in. Nothing moves in its engine, whose step is the test's.
 * @param {Rig} rig
 */
async function optedIn(rig) {
  const session = await Session.new(rig.transport());
  const engine = { session, bodies: /** @type {Map<string, Change>} */ (new Map()), step() {} };
  rig.add(session, (now) => {
    session.tick(now);
    session.supports([]);
    for (const change of session.changes()) engine.bodies.set(change.object, structuredClone(change));
    engine.step();
    session.commit([]);
  });
  return engine;
}

test("impulses and forces act at a point, on objects and on props", async (t) => {
  const rig = new Rig(t);
  const [a, b] = [await rig.world(), await rig.world()];
  const [struck, towed] = [a.spawn(crate(0)), a.spawn(crate(9))];
  rig.run(30);
  b.applyImpulse(struck, v(0, 0, 2), v(0.5, 5, 0));
  b.applyForce(towed, v(4, 0, 0), v(9, 5, 0), 500);
  const prop = b.addProp({ shape: shapes.sphere(1), pose: at(-9, 5, 0), mass: 2, weightless: true });
  b.physics.applyImpulse(prop, v(0, 6, 0));
  rig.run(90);
  near(b.view(struck, rig.now).velocity, v(0, 0, 1));
  near(b.view(struck, rig.now).spin, v(0, -3, 0), 0.3);
  near(b.view(towed, rig.now).velocity, v(1, 0, 0));
  near(b.physics.state(prop).velocity, v(0, 3, 0));
});

test("a kept object is locked, in a room that is new enough", async (t) => {
  const rig = new Rig(t);
  const [a, b] = [await rig.world(), await rig.world()];
  const truck = a.spawn(crate(0));
  a.keep(truck);
  rig.run(30);
  assert.throws(() => b.newHand().grab(truck), code("held"));
  assert.deepEqual([b.inspect(truck).kept, b.draw(rig.now)[0].kept], [true, true]);
  a.keep(truck, false);
  rig.run(30);
  b.newHand().grab(truck);

  const older = await new Rig(t).world({ protocol: 1 });
  assert.throws(() => older.keep(older.spawn(crate(0))), code("incompatible"));
});

test("an attached object rides, and leaves at its carrier's speed", async (t) => {
  const rig = new Rig(t);
  const [a, b, { bodies }] = [await rig.world(), await rig.world(), await optedIn(rig)];
  const [ship, chair] = [a.spawn(crate(0)), b.spawn(crate(9))];
  a.push(ship, v(2, 0, 0));
  rig.run(30);
  assert.equal(bodies.get(chair).carried, false);
  b.attach(chair, ship, at(0, 0, 3));
  rig.run(90);
  near(a.view(chair, rig.now).position, { ...a.view(ship, rig.now).position, z: 3 });
  assert.deepEqual([a.carrier(chair), bodies.get(chair).carried], [ship, true]);
  b.detach(chair);
  rig.run(30);
  assert.equal(a.carrier(chair), null);
  near(b.view(chair, rig.now).velocity, v(2, 0, 0), 0.1);
});

test("an avatar jumps with what it holds, carries, and rides", async (t) => {
  const rig = new Rig(t);
  const [a, b] = [await rig.world(), await rig.world()];
  const [ship, sword, shield] = [a.spawn(crate(9)), b.spawn(crate(0)), b.spawn(crate(-9))];
  const avatar = (/** @type {number} */ z) => ({ head: at(0, 6, z), left: at(-3, 5, z), right: at(0, 5, z) });
  assert.equal(b.avatarPart(), null);
  b.setAvatar(avatar(0));
  rig.run(30);
  b.hands.right.grab(sword);
  rig.run(10);
  b.teleportAvatar(avatar(0.5)); // too short a jump for setAvatar to take it for one
  near(b.view(sword, rig.now).position, v(0, 5, 0.5));

  b.attach(shield, b.avatarPart("left"), at(0, 0, 0));
  b.attachAvatar(ship);
  rig.run(90);
  near(a.view(shield, rig.now).position, v(-3, 5, 0.5));
  assert.equal(a.carrier(b.avatarPart()), ship);
  b.attachAvatar(null);
  rig.until(() => a.carrier(b.avatarPart()) === null);
});

test("one set of replacements stays, and a redefined object keeps its place", async (t) => {
  const rig = new Rig(t);
  const [a, b] = [await rig.world(), await rig.world()];
  const vase = a.spawn(crate(0));
  rig.run(30);
  const shards = b.replace(vase, [crate(2), crate(4)]);
  rig.run();
  a.replace(vase, [crate(6)]);
  rig.run(60);
  assert.deepEqual(new Set(a.draw(rig.now).map(({ object }) => object)), new Set(shards));

  a.redefine(shards[1], { body: { shape: shapes.sphere(0.3), weightless: true } });
  rig.run(30);
  assert.deepEqual(
    rig.events(b, "redefined").map(({ object }) => object),
    [shards[1]],
  );
  near(b.physics.castRay(v(4, 9, 0), v(0, -9, 0)).point, v(4, 5.3, 0));
});

test("an engine that has opted in has riders and proxies", async (t) => {
  const rig = new Rig(t);
  const [world, { session }] = [await rig.world(), await optedIn(rig)];
  const [deck, rival] = [world.spawn(crate(0)), world.spawn(crate(9, "personal"))];
  rig.run(30);
  const [rider, runner] = [session.spawn(crate(0, "personal")), session.spawn(crate(8, "personal"))];
  session.supports([
    [rider, deck],
    [runner, null],
  ]);
  session.contacts([[runner, rival]]);
  const { action, ours, proxy, carried } = session.changes().find(({ object }) => object === rival);
  assert.deepEqual([action, ours, proxy, carried], ["simulate", false, true, false]);
  rig.until(() => world.carrier(rider) === deck);
});

test("two players' grips pull on one object", async (t) => {
  const rig = new Rig(t);
  const [world, engine] = [await rig.world(), await optedIn(rig)];
  const [sofa, hand, { session }] = [world.spawn(crate(0, "cooperative")), world.newHand(), engine];
  hand.setStrength(10, 1);
  hand.move(at(0, 5, -0.5));
  hand.grab(sofa);
  rig.run(30);
  session.grab(sofa);
  const ours = [{ object: sofa, hand: 7, target: at(0, 5, 1), force: 500 }];
  engine.step = () => session.grips(ours);
  rig.run(180);
  near(world.view(sofa, rig.now).position, v(0, 5, 1)); // the stronger hand has it
  const [mine, theirs] = session.grips(ours);
  assert.deepEqual(
    [mine.holder, mine.hand, theirs.holder, theirs.force, theirs.torque],
    [session.self, 7, world.self, 10, 1],
  );
  assert.ok(mine.give > 0 && theirs.give > 0);
  near(theirs.anchor.position, v(0, 0, -0.5));
  near(theirs.target.position, v(0, 5, -0.5));
  assert.throws(() => session.grips([{ object: sofa, target: at(Number.NaN, 0, 0) }]), code("invalid"));
});

test("impacts reach the owner, each way", async (t) => {
  const rig = new Rig(t);
  const [world, engine] = [await rig.world(), await optedIn(rig)];
  const { session } = engine;
  // The vase does not move in its owner's engine. A light one would come back, and be struck again.
  const [vase, stone] = [session.spawn({ body: { ...crate(0).body, mass: 200 } }), session.spawn(crate(20))];
  const [rock, target] = [world.spawn(crate(-3)), world.spawn(crate(30, "personal"))];
  session.grab(vase);
  const felt = [];
  engine.step = () => felt.push(...structuredClone(session.impacts([])));
  rig.run(30);
  world.push(rock, v(5, 0, 0));
  // The engine took the target for immovable. The two weigh the same, so half of this is sent.
  session.impacts([{ a: stone, b: target, point: v(29.5, 5, 0), normal: v(1, 0, 0), impulse: 12 }]);
  rig.run(120);
  assert.deepEqual(
    felt.map(({ a, b, impulse }) => [a, b, impulse > 2]),
    [[rock, vase, true]],
  );
  near(felt[0].normal, v(1, 0, 0));
  near(world.view(target, rig.now).velocity, v(3, 0, 0));
});
