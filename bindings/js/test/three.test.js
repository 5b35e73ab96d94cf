import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three";
import { Player, SharedScene, shapeOf } from "../src/three.js";
import { at, Rig } from "./rig.js";

const mesh = (geometry) => new THREE.Mesh(geometry);
const crate = () => mesh(new THREE.BoxGeometry(0.2, 0.2, 0.2));
const near = (a, b, within = 0.005) => assert.ok(Math.abs(a - b) <= within, `${a} is not ${b}`);

async function share(rig, config) {
  const shared = new SharedScene(await rig.world(config), new THREE.Scene());
  rig.add(shared.world, (now) => {
    shared.player?.update();
    shared.world.update(now);
    shared.draw(now);
  });
  return shared;
}

test("a shape fills its model, however that was made", async (t) => {
  const world = await new Rig(t).world();
  const scaled = (model, x, y, z) => model.scale.set(x, y, z) && model;
  const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 2);
  instances.setMatrixAt(1, new THREE.Matrix4().makeTranslation(0, 2, 0));
  for (const [kind, model] of [
    ["box", scaled(crate(), 1, 2, 3)],
    ["box", scaled(crate(), -1, 2, 3)],
    ["sphere", scaled(mesh(new THREE.SphereGeometry(0.3)), 2, 2, 2)],
    ["capsule", mesh(new THREE.CapsuleGeometry(0.2, 1))],
    ["hull", mesh(new THREE.CylinderGeometry(0.3, 0.3, 1))],
    ["hull", mesh(new THREE.CylinderGeometry(0.1, 0.4, 1))],
    ["hull", mesh(new THREE.CapsuleGeometry(0.2, 1).rotateZ(Math.PI / 2))],
    ["hull", scaled(mesh(new THREE.SphereGeometry(0.3)), 1, 2, 1)],
    ["hull", mesh(new THREE.BoxGeometry().rotateZ(0.5))],
    ["hull", mesh(new THREE.TorusGeometry(0.5, 0.2))],
    ["hull", mesh(new THREE.PlaneGeometry())],
    ["compound", mesh(new THREE.BoxGeometry().translate(0, 0.5, 0))],
    ["compound", scaled(new THREE.Group().add(crate().rotateZ(0.4), crate().translateY(0.2)), 2, 2, 2)],
    ["compound", instances],
  ]) {
    const shape = shapeOf(model);
    assert.equal(shape.kind, kind, model.geometry?.type);
    const body = world.addBody({ kind: "static", shape, pose: at(0, 10, 0) });
    // A wall that closes in from each side stops at the model's bounds.
    const bounds = new THREE.Box3().setFromObject(model, true);
    for (const axis of ["x", "y", "z"]) {
      const wall = { kind: "box", size: { x: 6, y: 6, z: 6, [axis]: 0.2 } };
      const from = new THREE.Vector3(0, 10, 0).add({ x: 0, y: 0, z: 0, [axis]: 4.1 });
      const hit = world.physics.castShape(wall, { position: from }, { x: 0, y: 0, z: 0, [axis]: -5 });
      near(4 - 5 * hit.fraction, bounds.max[axis], 0.015);
    }
    world.removeBody(body);
  }
  assert.throws(() => shapeOf(new THREE.Group()), { code: "invalid", message: /no mesh/ });
});

test("models follow their objects on every peer, under any parent, and rest on scenery", async (t) => {
  const rig = new Rig(t);
  const [peers, models] = [[await share(rig), await share(rig)], []];
  let object;
  for (const shared of peers) {
    const shelf = mesh(new THREE.PlaneGeometry(2, 2))
      .translateY(1)
      .translateX(3)
      .rotateX(-Math.PI / 2);
    const parent = new THREE.Group().translateX(3).rotateY(1);
    parent.scale.setScalar(2);
    models.push(crate().translateY(1));
    shared.scene.add(shelf, parent.add(models.at(-1)));
    shared.addScenery(shelf);
    object = shared.declare("crate", models.at(-1));
  }
  rig.run(30);
  peers[0].world.push(object, { x: 0.5, y: 0, z: 0 });
  rig.run(30);
  rig.until(() => peers.every(({ world }) => world.view(object, rig.now).resting));
  for (const model of models) {
    const { position, rotation } = peers[0].world.inspect(object);
    near(position.y, 1.2);
    near(model.getWorldPosition(new THREE.Vector3()).distanceTo(position), 0, 1e-5);
    near(model.getWorldQuaternion(new THREE.Quaternion()).angleTo(new THREE.Quaternion().copy(rotation)), 0);
  }
  peers[1].world.despawn(object);
  rig.until(() => models.every((model) => !model.visible));
  for (const { world } of peers) assert.deepEqual(rig.events(world, "problem"), []);
});

test("a model that is declared again in a new scene is seen again", async (t) => {
  const rig = new Rig(t);
  const [ann, model] = [await share(rig), crate()];
  ann.declare("crate", model);
  rig.until(() => ann.world.ready);
  ann.world.changeScene("next");
  rig.until(() => !model.visible);
  ann.declare("crate", model);
  rig.until(() => model.visible);
});

test("prefabs come and go on every peer, late ones too", async (t) => {
  const rig = new Rig(t);
  const ann = await share(rig);
  ann.prefabs = { crate };
  const object = ann.spawn("crate", at(1, 0.1, 2));
  ann.world.spawn({ prefab: "constructor" });
  assert.throws(() => ann.spawn("barrel", at(0, 0, 0)), { code: "invalid", message: /barrel/ });
  assert.throws(() => ann.spawn("crate", at(0, 0, 0), { body: { mass: -1 } }), { code: "invalid" });
  const ben = await share(rig);
  ben.prefabs = { crate };
  rig.until(() => ben.model(object));
  near(ben.model(object).position.z, 2);
  assert.deepEqual([ann.scene.children.length, ben.scene.children.length], [1, 1]);
  ben.world.despawn(object);
  rig.until(() => ann.scene.children.length + ben.scene.children.length === 0);
});

for (const protocol of [1, 2]) {
  test(`a pointer drags a thing, and others see the player, in version ${protocol}`, async (t) => {
    const rig = new Rig(t);
    const [ann, ben] = [await share(rig, { protocol }), await share(rig, { protocol })];
    const [object] = [ann, ben].map((shared) => shared.declare("crate", crate().translateY(0.1)));
    const canvas = Object.assign(new EventTarget(), {
      style: {},
      setPointerCapture() {},
      getBoundingClientRect: () => ({ left: 50, top: 20, width: 100, height: 100 }),
    });
    const point = (type, clientY) =>
      canvas.dispatchEvent(Object.assign(new Event(type), { button: 0, pointerId: 1, clientX: 100, clientY }));
    const camera = new THREE.PerspectiveCamera(90).translateY(0.1).translateZ(2.1);
    ann.player = new Player(ann, { xr: {}, domElement: canvas }, camera);
    let orbits = 0;
    canvas.addEventListener("pointerdown", () => orbits++);
    rig.run(30);
    point("pointerdown", 25);
    assert.equal(ann.world.hands.right.holding, null);
    point("pointerdown", 70);
    assert.equal(orbits, 1, "a grab is kept from the camera's controls");
    point("pointermove", 45);
    rig.run(90);
    near(ben.model(object).position.y, 1.1, 0.02);
    assert.equal(ben.scene.children.length, 2);
    assert.equal(new Player(ben, { xr: {} }, camera.clone(), { pointer: false }).grab("left", object), false);
    point("pointerup", 45);
    rig.until(() => ben.model(object).position.y < 0.11);
    await rig.leave(ann.world);
    rig.until(() => ben.scene.children.length === 1);
  });
}
