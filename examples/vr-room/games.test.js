// Plays the hall's games with mice, in virtual time and with no browser. Build bindings/js first.

import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "@batonphys/baton";
import { SharedScene } from "@batonphys/baton/three";
import * as THREE from "three";
import { Rig } from "../../bindings/js/test/rig.js";

Object.assign(globalThis, { location: { search: "" }, addEventListener() {}, innerWidth: 2, innerHeight: 2 });
const [{ Games }, { Mouse }, { Player }, { furnish }, { foresee }, { keys }] = await Promise.all([
  ...["games", "mouse", "player", "room", "tennis"].map((name) => import(`./web/${name}.js`)),
  import("baton-example-common/page.js"),
]);

/** Has some players enter at one moment, as main.js does. Each has the keys that it holds down. */
async function enter(rig, count) {
  const worlds = await Promise.all(Array.from({ length: count }, () => World.new(rig.transport())));
  const players = worlds.map((world) => {
    const [camera, canvas] = [new THREE.PerspectiveCamera(54, 1.6), Object.assign(new EventTarget(), { style: {} })];
    const player = new Player(new SharedScene(world, new THREE.Scene()), { xr: {} }, camera, furnish(world));
    const games = new Games(player);
    const mouse = new Mouse(player, games, camera, canvas);
    games.equip = (object) => mouse.wield(object);
    const me = { world, player, games, keys: [], see: (name) => world.view(player.named(name), rig.now) };
    me.point = (x, y) =>
      canvas.dispatchEvent(Object.assign(new Event("pointermove"), { clientX: 1 + x, clientY: 1 - y }));
    me.pointAt = (point) => me.point(...point.clone().project(camera));
    rig.start(world, (now) => {
      keys.clear();
      for (const key of me.keys) keys.add(key);
      games.update(now, 1 / 90);
      mouse.update(now, 1 / 90);
      player.update();
      world.update(now);
      for (const event of world.events()) {
        assert.notEqual(event.kind, "problem", event.error?.message);
        games.hear(event);
      }
    });
    return me;
  });
  rig.until(() => worlds.every((world) => world.ready));
  rig.run(90);
  return players;
}

/** Both ask for the game in one frame. */
async function pair(t, game) {
  const rig = new Rig(t);
  const players = await enter(rig, 2);
  for (const { games } of players) games.go(game);
  rig.run(120);
  for (const { games } of players) assert.equal(games.using, game);
  return [rig, ...players];
}

test("players start apart, whether they come together or one by one", async (t) => {
  const rig = new Rig(t);
  const players = [...(await enter(rig, 5)), ...(await enter(rig, 1))];
  for (const [i, { player }] of players.entries()) {
    assert.ok(!player.blocked(player.feet));
    for (const other of players.slice(0, i)) assert.ok(player.feet.distanceTo(other.player.feet) > 0.7);
  }
});

test("a player walks through the doorway, and not through walls or tables", async (t) => {
  const rig = new Rig(t);
  const [ann] = await enter(rig, 1);
  for (const [key, seconds, axis, end] of [
    ["KeyW", 2, "z", 0.9],
    ["KeyS", 9, "z", 13.35],
    ["KeyD", 5, "x", 5.85],
  ]) {
    ann.keys = [key];
    rig.run(90 * seconds);
    assert.ok(Math.abs(ann.player.feet[axis] - end) < 0.05, `${key}: ${ann.player.feet[axis]}`);
  }
});

test("two who point at the ball keep a rally going, and one who does not misses", async (t) => {
  const [rig, ...players] = await pair(t, "bat");
  players[0].games.serve();
  rig.until(() => {
    for (const [i, me] of players.entries()) {
      const coming = foresee(me.see("tennis-ball"), i ? 1 : -1);
      if (coming) me.pointAt(coming.at.add({ x: 0.15 * Math.sin(rig.now / 700), y: 0.1, z: 0 }));
    }
    return players.every(({ games }) => games.rally.count >= 10);
  });
  for (const me of players) me.point(0.95, 0.9);
  rig.until(() => players.every(({ games }) => games.rally.count === 0));
});

test("swords clash on both screens", async (t) => {
  const [rig, ...players] = await pair(t, "sword");
  assert.deepEqual(
    players.map(({ games }) => games.clashes),
    [0, 0],
  );
  rig.until(() => {
    for (const me of players) me.point(0.6 * Math.sin(rig.now / 200), 0.4);
    return players.every(({ games }) => games.clashes >= 3);
  });
});

test("two carry the sofa, and one cannot", async (t) => {
  const [rig, ann, ben] = await pair(t, "sofa");
  const lowest = ({ position, rotation }) =>
    Math.min(
      ...[-0.4, 0.4].flatMap((x) =>
        [-0.9, 0.9].map((z) => new THREE.Vector3(x, 0, z).applyQuaternion(rotation).y + position.y),
      ),
    );
  const from = ann.see("sofa").position.x;
  [ann.keys, ben.keys] = [["KeyD"], ["KeyA"]];
  rig.run(120);
  ann.keys = ben.keys = [];
  rig.run(90);
  for (const me of [ann, ben]) {
    assert.ok(lowest(me.see("sofa")) > 0.1, `it hangs at ${lowest(me.see("sofa"))}`);
    assert.ok(from - me.see("sofa").position.x > 2);
  }
  ben.games.stop();
  rig.run(180);
  assert.ok(ann.player.hands.right.holding && lowest(ann.see("sofa")) < 0.02);
});

test("a passenger keeps its place on the cart, and a third player finds none", async (t) => {
  const [rig, ann, ben] = await pair(t, "cart");
  const from = new THREE.Vector3().copy(ann.see("cart").position);
  for (const keys of [["KeyW"], ["KeyW", "KeyD"]]) {
    ann.keys = keys;
    for (let frame = 0; frame < 100; frame++) {
      rig.run();
      const { position, rotation } = ann.see("cart");
      const seat = new THREE.Vector3(0, 1.9, 0.55).applyQuaternion(rotation).add(position);
      assert.ok(seat.distanceTo(ann.world.avatars(rig.now)[0].head.position) < 0.1);
    }
  }
  ann.keys = [];
  rig.run(180);
  assert.ok(new THREE.Vector3().copy(ben.see("cart").velocity).length() < 0.01, JSON.stringify(ben.see("cart")));
  assert.ok(from.distanceTo(ben.see("cart").position) > 3 && ben.see("cart").position.x > 0.4);
  const [cy] = await enter(rig, 1);
  assert.equal(cy.games.go("cart"), false);
  ann.games.stop();
  rig.run(45);
  assert.equal(ann.player.feet.y, 0);
  assert.ok(cy.games.go("cart") && cy.games.hint.includes("WASD"));
});
