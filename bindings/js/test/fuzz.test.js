// Go cannot fuzz under WebAssembly, so this does it from outside: it spoils the arguments of good calls.
// FUZZ_SECONDS=600 goes on for that long, from FUZZ_SEED.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BatonError, joints, shapes } from "../src/index.js";
import { at, cube, Rig } from "./rig.js";

const NUMBERS = [0, -1, 0.5, 2 ** 31, 2 ** 53, 1e30, -1e300, 1e-45, Number.NaN, Number.POSITIVE_INFINITY, 1n];
const TEXTS = ["", "0", "scene/", "scene/1", "1/1", "ffffffffffffffff/18446744073709551615", "\ud800", "x".repeat(300)];
const OTHERS = [undefined, null, true, [], [[]], {}, { length: 3 }, new Uint8Array(3), Symbol("s"), () => 0];
const JUNK = [...NUMBERS, ...TEXTS, ...OTHERS];

function randomFrom(seed) {
  let state = seed;
  return (n) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * n);
  };
}

/** Returns a copy with one part, at any depth, replaced. */
function spoil(value, random) {
  const keys = value && typeof value === "object" && !(value instanceof Uint8Array) ? Object.keys(value) : [];
  if (keys.length === 0 || random(8) === 0) {
    const alike = typeof value === "number" ? NUMBERS : typeof value === "string" ? TEXTS : JUNK;
    const from = random(3) ? alike : JUNK;
    return from[random(from.length)];
  }
  const key = keys[random(keys.length)];
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: spoil(value[key], random) });
}

function goodCalls(world, other) {
  const v = { x: 1, y: 2, z: 3 };
  const pose = { position: v, rotation: { x: 0, y: 1, z: 0, w: 0 } };
  const hull = shapes.hull([v, { ...v, x: 0 }, { ...v, y: 0 }, { ...v, z: 0 }]);
  const body = { shape: shapes.compound([{ pose, shape: hull }]), pose, velocity: v, mass: 2, bounce: 0.5, layers: 1 };
  const mesh = shapes.mesh([v, { ...v, x: 0 }, { ...v, z: 0 }], [0, 1, 2]);
  const object = world.spawn(cube(0, 1, 0));
  const walker = world.spawn({ body: { kind: "kinematic", shape: shapes.capsule(0.2, 1) } });
  const prop = world.addProp({ shape: shapes.sphere(0.1), pose });
  const hinge = joints.hinge(pose, null, v, v);
  const [hand, physics, data] = [world.newHand(), world.physics, Uint8Array.of(1)];
  return [
    [world, "spawn", { prefab: "p", data, policy: ["forecast"], body }],
    [world, "spawn", { joint: { a: object, b: null, def: hinge } }],
    [world, "declare", "name", cube(3, 1, 0)],
    [world, "addBody", { kind: "static", shape: mesh, pose }],
    [world, "push", object, v, v],
    [world, "teleport", object, pose],
    [world, "applyImpulse", object, v, v],
    [world, "applyForce", object, v, v, 50],
    [world, "keep", walker, true],
    [world, "attach", world.spawn(cube(5, 1, 0)), walker, pose],
    [world, "detach", object],
    [world, "carrier", object],
    [world, "replace", world.spawn(cube(7, 1, 0)), [{ body }]],
    [world, "redefine", object, { body }],
    [world, "teleportAvatar", { head: pose, left: pose, right: pose }],
    [world, "attachAvatar", walker],
    [world, "setSkeleton", { avatar: { head: pose, left: pose, right: pose }, points: [pose] }],
    [world, "speak", new Uint8Array(9), 0.1],
    [world, "mute", world.self, true],
    [world, "setHearingRange", 10],
    [world, "setLag", { delay: 1, jitter: 1, loss: 0 }],
    [world, "avatarPart", "left"],
    [world, "view", object, 0],
    [world, "describe", object],
    [world, "move", walker, pose],
    [world, "walk", walker, v],
    [world, "walkTo", walker, v, 2],
    [world, "announce", "key", data, object],
    [world, "set", { object }, "key", { a: [1, "b"] }],
    [world, "get", { peer: other.self }, "key"],
    [world, "send", { topic: "t", data, to: other.self, unreliable: true }],
    [world, "setCooldown", "t", 10],
    [world, "setViewpoint", v, 100],
    [world, "setAvatar", { head: pose, left: pose, right: pose }],
    [world, "setCapsule", 0.2, 1.7],
    [world, "member", other.self],
    [world, "load", world.save()],
    [hand, "move", pose],
    [hand, "grab", object],
    [hand, "throw", v, v],
    [hand, "setStrength", 100, 10],
    [physics, "setState", prop, { ...pose, velocity: v }],
    [physics, "states", [prop]],
    [physics, "applyImpulse", prop, v, v],
    [physics, "addJoint", prop, null, hinge],
    [physics, "castRay", v, v, { ignore: 2, skip: prop }],
    [physics, "castShape", hull, pose, v, { sensors: true }],
    [physics, "overlap", shapes.box(1, 1, 1), pose, {}],
    [joints, "distance", pose, pose, v, v],
  ];
}

async function play(t, seed) {
  const rig = new Rig(t);
  const [world, other] = [await rig.world(), await rig.world()];
  const [random, calls] = [randomFrom(seed), goodCalls(world, other)];
  let refused = 0;
  for (let i = 0; i < 500; i++) {
    const [target, method, ...args] = calls[random(calls.length)];
    const which = random(args.length);
    try {
      target[method](...args.with(which, spoil(args[which], random)));
    } catch (error) {
      assert.ok(error instanceof BatonError && error.code !== "other", `seed ${seed}: ${method}: ${error}`);
      refused++;
    }
    if (i % 25 === 0) rig.run();
  }
  assert.ok(refused > 100 && refused < 490, `seed ${seed}: ${refused} calls were refused`);
  const last = world.spawn({ body: { pose: at(0, 1, 0) } });
  rig.until(() => other.inspect(last));
  await Promise.all([rig.leave(world), rig.leave(other)]);
}

test("spoilt arguments are refused with a cause, and the room goes on", async (t) => {
  const first = Number(process.env.FUZZ_SEED ?? 1);
  const end = Date.now() + 1000 * Number(process.env.FUZZ_SECONDS ?? 0);
  let seed = first;
  while (seed < first + 4 || Date.now() < end) await play(t, seed++);
  t.diagnostic(`${500 * (seed - first)} calls`);
});
