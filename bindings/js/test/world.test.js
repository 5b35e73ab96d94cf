import assert from "node:assert/strict";
import { test } from "node:test";
import { BatonError, encode, joints, Session, shapes, World } from "../src/index.js";
import { at, cube, Rig } from "./rig.js";

const code = (code, message = /./) => ({ name: "BatonError", code, message });

test("a thrown cube comes to rest at one place for both players", async (t) => {
  const rig = new Rig(t);
  const [a, b] = [await rig.world(), await rig.world()];
  const object = a.spawn({ ...cube(0, 0.1, 0), data: encode({ colour: "red" }), policy: ["forecast"] });
  rig.until(() => rig.events(b, "spawned").length);
  assert.equal(rig.events(b, "spawned")[0].object, object);
  const { prefab, data, policy, body } = b.describe(object);
  assert.deepEqual(
    [prefab, [...data], policy, body.shape.kind],
    ["cube", [...encode({ colour: "red" })], ["forecast"], "box"],
  );

  const hand = b.newHand();
  hand.grab(object);
  assert.equal(hand.holding, object);
  rig.until(() => a.inspect(object).held);
  assert.throws(() => a.newHand().grab(object), code("held"));
  for (let i = 0; i < 30; i++) {
    hand.move(at(i / 30, 0.1 + i / 30, 0));
    rig.run();
  }
  hand.release();
  rig.run(20);
  rig.until(() => [a, b].every((world) => world.draw(rig.now)[0].resting));

  const [[seenA], [seenB]] = [a.draw(rig.now), b.draw(rig.now)];
  assert.ok(seenA.position.x > 2, `it went to ${seenA.position.x}`);
  assert.deepEqual([seenA.object, seenA.owner, seenA.position], [object, b.self, seenB.position]);
  assert.deepEqual(a.view(object, rig.now), seenA, "rows and fields must say the same");

  await rig.leave(b);
  rig.until(() => a.inspect(object).owner === a.self);
  assert.throws(() => b.update(rig.now), code("closed"));
  assert.throws(() => hand.move(at(0, 0, 0)), code("closed"));
});

test("draw keeps ids right as objects come and go", async (t) => {
  const rig = new Rig(t);
  const world = await rig.world();
  const live = new Set([world.declare("first", cube(0, 0.1, 5))]);
  for (let i = 0; i < 60; i++) {
    live.add(world.spawn(cube(i - 30, 0.1, 0)));
    if (i % 3 === 2) {
      const gone = [...live][i % live.size];
      world.despawn(gone);
      live.delete(gone);
    }
    rig.run();
    assert.deepEqual(new Set(world.draw(rig.now).map((view) => view.object)), live);
  }
});

test("a game's own engine trades an object with a World", async (t) => {
  const rig = new Rig(t);
  const world = await rig.world();
  const [near, far] = [world.spawn(cube(0, 0.1, 0)), world.spawn(cube(3, 0.1, 0))];
  const session = await Session.new(rig.transport());
  const bodies = new Map();
  let [pairs, taken] = [[], []];
  rig.add(session, (now) => {
    session.tick(now);
    session.stopSweeps(session.sweeps());
    taken.push(...session.contacts(pairs));
    for (const change of session.changes()) bodies.set(change.object, structuredClone(change));
    const awake = [...bodies.values()].filter((body) => body.action === "simulate");
    for (const body of awake) body.position.x += body.velocity.x / session.tickRate;
    session.commit(awake);
  });
  rig.until(() => bodies.get(far)?.action === "place" && world.inspect(far).resting);

  session.push(near, { x: 2, y: 0, z: 0 });
  rig.until(() => world.view(near, rig.now).position.x > 1);
  assert.equal(world.inspect(near).owner, session.self);
  pairs = [[near, far]];
  rig.until(() => world.inspect(far).owner === session.self);
  assert.deepEqual(taken, [far]);
  assert.ok(bodies.get(far).ours);
  assert.throws(() => session.commit([{ object: near, ...at(Number.NaN, 0, 0) }]), code("invalid"));
  assert.throws(() => session.commit([{ object: "cube", ...at(0, 0, 0) }]), code("invalid", /"cube" is not an id/));
});

test("a session has a capsule, and checks states and moves", async (t) => {
  const rig = new Rig(t);
  const world = await rig.world();
  const body = { ...cube(0, 1, 0).body, kind: "kinematic" };
  const [lift, theirs] = [world.spawn({ body }), world.spawn({ body, policy: ["personal"] })];
  const session = await Session.new(rig.transport());
  rig.add(session, (now) => session.tick(now));

  session.checkState(at(1, 2, 3));
  assert.throws(() => session.checkState(at(1e20, 0, 0)), code("invalid", /from the origin/));
  assert.throws(() => session.checkMove(theirs), code("not-owner"));
  session.checkMove(lift);
  assert.equal(session.inspect(lift).owner, world.self);

  session.setCapsule(0.25, 1);
  session.setAvatar({ head: at(3, 1.5, 0), left: at(3, 1, 0), right: at(3, 1, 0) });
  const capsule = session.changes().find(({ object }) => session.describe(object).body.shape?.kind === "capsule");
  assert.deepEqual({ ...capsule.position }, { x: 3, y: 1, z: 0 });
});

test("a room speaks the version of whoever was there first", async (t) => {
  assert.equal((await new Rig(t).world()).protocol, 2);
  const rig = new Rig(t);
  const [first, second] = [await rig.world({ protocol: 1 }), await rig.world()];
  assert.deepEqual([first.protocol, second.protocol], [1, 1]);
  assert.deepEqual([rig.events(first, "older-room").length, rig.events(second, "older-room").length], [0, 1]);
  await assert.rejects(rig.world({ protocol: 3 }), code("invalid", /Protocol is 3/));
});

test("joints, queries, local props and facts", async (t) => {
  const rig = new Rig(t);
  const [a, b] = [await rig.world(), await rig.world()];
  const [[door, hinge]] = [a, b].map((world) => {
    const door = world.declare("door", { body: { shape: shapes.box(1, 2, 0.1), pose: at(0.5, 1.1, 0) } });
    const def = joints.hinge(at(0.5, 1.1, 0), null, { x: 0, y: 1, z: 0 }, { x: 0, y: 1, z: 0 });
    return [door, world.declare("hinge", { joint: { a: door, def } })];
  });
  rig.run(30);
  const hit = b.physics.castRay({ x: 0.5, y: 1, z: 2 }, { x: 0, y: 0, z: -4 });
  assert.equal(b.object(hit.body), door);
  assert.equal(b.physics.castRay({ x: 9, y: 1, z: 2 }, { x: 0, y: 0, z: -4 }), null);

  const props = [0.8, 20].map((x) => b.addProp(cube(x, 0.1, -0.4).body));
  a.push(door, { x: 0, y: 0, z: -2 });
  rig.until(() => Math.abs(b.physics.jointPosition(b.joint(hinge))) > 1);
  const [pushed, still] = b.physics.states(props);
  assert.ok(pushed.position.z < -0.5 && Math.abs(still.position.x - 20) < 0.01);

  a.announce("opened", Uint8Array.of(7));
  rig.until(() => b.facts().length);
  assert.deepEqual([b.facts()[0].value, b.facts()[0].peer], [Uint8Array.of(7), a.self]);
  assert.deepEqual([b.fact(b.facts()[0].key), b.fact("no such")], [b.facts()[0], null]);
  rig.until(() => a.flushed);
  assert.equal(a.progress, 1);
  assert.deepEqual(
    b.members().map((member) => member.name),
    [a.self, b.self].sort().map((id) => `player ${id}`),
  );
  assert.equal(b.links()[0].route, "direct");
});

test("a bad argument is named, and the room goes on", async (t) => {
  const rig = new Rig(t);
  const world = await rig.world();
  const endless = { kind: "compound", parts: [] };
  endless.parts.push({ shape: endless });
  const box = shapes.box(1, 1, 1);
  for (const [def, message] of [
    [{ prefabb: "x" }, /no field "prefabb"/],
    [{ prefab: 3 }, /prefab: expected a string/],
    [{ data: "text" }, /data: expected a Uint8Array/],
    [{ policy: ["sticky"] }, /policy: "sticky" is not one of/],
    [{ policy: "forecast" }, /expected an array/],
    [{ body: { shape: { kind: "cone" } } }, /"cone" is not one of/],
    [{ body: { shape: endless } }, /nested too deeply/],
    [{ body: { shape: shapes.hull({ length: 1e12 }) } }, /at most/],
    [{ body: { shape: box, mass: 1n } }, /mass: expected a number/],
    [{ body: { shape: box, layers: -1 } }, /-1 is not a whole number/],
    [{ body: { shape: box, pose: { x: 1, y: 2, z: 3 } } }, /position is missing/],
    [{ body: { shape: box, pose: { position: [1, 2, 3] } } }, /x is missing/],
    [{ body: { shape: box, pose: at(Number.NaN, 0, 0) } }, /./],
    [{ joint: { a: "door", def: { kind: "ball" } } }, /not an object's id/],
  ]) {
    assert.throws(() => world.spawn(def), code("invalid", message));
  }
  for (const time of [undefined, Number.NaN, "now", 1e300]) assert.throws(() => world.update(time), code("invalid"));
  assert.throws(() => world.despawn("0000000000000001/9"), code("not-found"));
  await assert.rejects(World.new(rig.transport(), { tickRate: 1 }), code("invalid"));
  await assert.rejects(World.join("ftp://127.0.0.1/rooms/x"), BatonError);
  assert.ok(world.inspect(world.spawn(cube(0, 1, 0))));
});

test("lag lengthens the round trip until it is taken off", async (t) => {
  const rig = new Rig(t);
  const [ann, ben] = [await rig.world(), await rig.world()];
  assert.throws(() => ann.setLag({ loss: 5 }), { code: "invalid" });
  ann.setLag({ delay: 100, jitter: 10, loss: 0.05 });
  rig.until(() => ben.links()[0]?.roundTrip > 250 && ben.links()[0].loss > 0);
  ann.setLag();
  rig.until(() => ben.links()[0].roundTrip < 80);
});
