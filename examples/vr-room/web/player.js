// Our own player, whom either the mouse or a headset moves.

import { shapes } from "@batonphys/baton";
import { attempt } from "baton-example-common/page.js";
import { click } from "baton-example-common/sound.js";
import * as THREE from "three";

/** @import { Hand, ObjectId, Vec3, World } from "@batonphys/baton" */
/** @import { Piece } from "./room.js" */

const PAINTS = ["#ef6461", "#f7b538", "#57cc99", "#4ea8de", "#b388eb", "#f5f5f5", "#3a3f47"];
export const newPose = () => ({ position: new THREE.Vector3(), rotation: new THREE.Quaternion() });
/** @returns {ReturnType<typeof newPose>[]} */
const noJoints = () => [];

export class Player {
  avatar = { head: newPose(), left: newPose(), right: newPose() };
  /** The avatar, with WebXR's joints for each hand that is tracked. */
  skeleton = { avatar: this.avatar, leftJoints: noJoints(), rightJoints: noJoints() };
  /** Where the player stands and faces. The camera is its child. */
  rig = new THREE.Group();
  showOwners = false;
  /**
   * What a hand is about to take.
   * @type {Set<ObjectId>}
   */
  pointedAt = new Set();
  /**
   * Where we have cheered since the last frame was drawn.
   * @type {Vec3 | null}
   */
  cheered = null;

  /**
   * @param {World} world
   * @param {Map<ObjectId, Piece>} things
   */
  constructor(world, things) {
    this.world = world;
    this.things = things;
    this.hands = world.hands;
    this.rig.position.set(Math.random() * 0.6 - 0.3, 0, 2.05);
    world.setCooldown("cheer", 1000);
  }

  /**
   * Walks, in the frame of the head, and stays out of the walls and the table.
   * @param {Vec3} direction
   * @param {number} distance
   */
  walk(direction, distance) {
    if (direction.x === 0 && direction.z === 0) return;
    const { position, rotation } = this.avatar.head;
    const yaw = new THREE.Euler().setFromQuaternion(rotation, "YXZ").y;
    const from = position.clone().setY(0);
    const to = new THREE.Vector3().copy(direction).applyAxisAngle(THREE.Object3D.DEFAULT_UP, yaw);
    to.multiplyScalar(distance).add(from).clampLength(0.9, Infinity);
    to.clamp(new THREE.Vector3(-3, 0, -4.2), new THREE.Vector3(3, 0, 2.8));
    const inWall = (/** @type {Vec3} */ { x, z }) => Math.abs(z + 2.8) < 0.3 && Math.abs(x - 1.7) > 0.3;
    if (inWall(to) && !inWall(from)) to.z = from.z;
    if (inWall(to) && !inWall(from)) to.x = from.x;
    this.rig.position.add(to.sub(from));
  }

  /**
   * Returns the thing that is nearest a point, of those within reach that pass a test.
   * @param {Vec3} position
   * @param {number} reach
   * @param {(object: ObjectId) => boolean} wanted
   */
  nearest(position, reach, wanted = () => true) {
    const { world } = this;
    for (const radius of [reach / 4, reach]) {
      const found = world.physics.overlap(shapes.sphere(radius), { position }).map((body) => world.object(body));
      // What is in the drawer comes before the drawer.
      const [lightest] = found
        .filter((object) => object !== null)
        .filter((object) => this.things.has(object) && wanted(object))
        .sort((a, b) => (this.things.get(a)?.mass ?? 0) - (this.things.get(b)?.mass ?? 0));
      if (lightest) return lightest;
    }
    return null;
  }

  /**
   * @param {Hand} hand
   * @param {ObjectId} object
   */
  grab(hand, object) {
    // The grip keeps the offset from where the hand is now.
    const took = attempt(() => {
      this.world.setAvatar(this.avatar);
      hand.grab(object);
    });
    if (took) click();
    return took;
  }

  /** Paints what we hold. The colour is a property of the object, so whoever comes later sees it too. */
  paint() {
    const object = this.hands.right.holding ?? this.hands.left.holding;
    if (!object) return;
    const old = this.world.get({ object }, "colour") ?? this.things.get(object)?.colour;
    attempt(() => this.world.set({ object }, "colour", PAINTS[(PAINTS.indexOf(String(old)) + 1) % PAINTS.length]));
  }

  cheer() {
    if (attempt(() => this.world.send({ topic: "cheer" }))) this.cheered = this.avatar.right.position.clone();
  }
}
