// Our own player, whom either the mouse or a headset moves. The package's Player does the tracking and the grabbing.

import { shapes } from "@batonphys/baton";
import { Player as Tracked } from "@batonphys/baton/three";
import { attempt } from "baton-example-common/page.js";
import { click } from "baton-example-common/sound.js";
import * as THREE from "three";

/** @import { ObjectId, Quat, Vec3 } from "@batonphys/baton" */
/** @import { SharedScene } from "@batonphys/baton/three" */
/** @import { Piece } from "./room.js" */

const PAINTS = ["#ef6461", "#f7b538", "#57cc99", "#4ea8de", "#b388eb", "#f5f5f5", "#3a3f47"];
const BODY = shapes.capsule(0.15, 1.4);
export const UP = THREE.Object3D.DEFAULT_UP;
export const GRAVITY = 9.81;

/** @param {Quat} rotation */
export const yawOf = ({ x, y, z, w }) => new THREE.Euler().setFromQuaternion(new THREE.Quaternion(x, y, z, w), "YXZ").y;

export class Player extends Tracked {
  /** Where the player stands and faces. The camera is its child. */
  rig = new THREE.Group();
  showOwners = false;
  /**
   * Where we have cheered since the last frame was drawn.
   * @type {Vec3 | null}
   */
  cheered = null;
  /**
   * While we are on the cart, walking steers instead.
   * @type {Vec3 | null}
   */
  steering = null;
  /** What a grab of the cart does. */
  onCart = () => {};

  /**
   * @param {SharedScene} shared
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.Camera} camera
   * @param {Map<ObjectId, Piece>} things
   */
  constructor(shared, renderer, camera, things) {
    super(shared, renderer, camera, { pointer: false });
    this.things = things;
    this.hands = this.world.hands;
    shared.scene.add(this.rig.add(camera).translateZ(2.05));
    this.world.setCooldown("cheer", 1000);
  }

  /** @param {string} name */
  named(name) {
    return /** @type {ObjectId} */ ([...this.things].find(([, piece]) => piece.name === name)?.[0]);
  }

  /** Where the floor is, under the head. */
  get feet() {
    return this.avatar.head.position.clone().setY(this.rig.position.y);
  }

  /**
   * Moves the whole player, until its feet are at a point, and turns it about them.
   * @param {Vec3} to
   * @param {number} [angle]
   */
  carry(to, angle = 0) {
    const [from, turn] = [this.feet, new THREE.Quaternion().setFromAxisAngle(UP, angle)];
    const parts = Object.values(this.avatar);
    for (const { position } of [this.rig, ...parts]) position.sub(from).applyQuaternion(turn).add(to);
    for (const { rotation } of parts) rotation.premultiply(turn);
    this.rig.rotation.y += angle;
  }

  /**
   * Puts the player somewhere at once.
   * @param {Vec3} at
   * @param {number} yaw
   */
  stand(at, yaw) {
    this.carry(at, yaw - yawOf(this.avatar.head.rotation));
    this.teleported();
  }

  /** @param {Vec3} feet */
  blocked({ x, z }) {
    const { physics } = this.world;
    const position = { x, y: 1, z };
    const overFloor = physics.castRay(position, { x: 0, y: -1.1, z: 0 }, { staticOnly: true });
    return !overFloor || physics.overlap(BODY, { position }, { staticOnly: true }).length > 0;
  }

  /**
   * Walks, in the frame of the head, and slides along walls and tables.
   * @param {Vec3} direction
   * @param {number} distance
   */
  walk(direction, distance) {
    if (this.steering) this.steering = direction;
    if (this.steering || (direction.x === 0 && direction.z === 0)) return;
    const { feet } = this;
    const step = new THREE.Vector3().copy(direction).applyAxisAngle(UP, yawOf(this.avatar.head.rotation));
    const ways = [step, step.clone().setZ(0), step.clone().setX(0)];
    // One who has leant into a table in a headset may still step clear of it.
    const ahead = this.blocked(feet) ? 0.6 : distance;
    const way = ways.find((way) => !this.blocked(feet.clone().addScaledVector(way, ahead)));
    if (way) this.carry(feet.addScaledVector(way, distance));
  }

  /**
   * @override
   * @param {ObjectId} object
   */
  canGrab(object) {
    return this.things.has(object);
  }

  /**
   * @override
   * @param {"left" | "right"} side
   * @param {ObjectId} object
   */
  grab(side, object) {
    const { use, mass = 0 } = this.things.get(object) ?? {};
    if (use === "cart") {
      this.onCart();
      return false;
    }
    // One player's two hands together bear less than the sofa's weight, and any two players' more.
    const share = this.world.holds(object) ? 0.2 : 0.7;
    if (use === "sofa") this.hands[side].setStrength(share * mass * GRAVITY, 30);
    else this.hands[side].setStrength(0, 0);
    const took = super.grab(side, object);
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
