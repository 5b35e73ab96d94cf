// Riding the cart. Whoever stands in front keeps it and drives, and both players' avatars are seated on it.

import { attempt } from "baton-example-common/page.js";
import * as THREE from "three";
import { place } from "./places.js";
import { UP, yawOf } from "./player.js";

/** @import { Pose, Vec3, View } from "@batonphys/baton" */
/** @import { Player } from "./player.js" */

/** Metres and radians a second, and the most that the wheels change either by in a second. */
const [SPEED, TURN, TRACTION] = [2.2, 1.1, 4];
const DECK = 0.3;
const STILL = { x: 0, y: 0, z: 0 };

/** @type {(pose: Pose, x: number, y: number, z: number) => THREE.Vector3} */
export const pointOn = ({ position, rotation }, x, y, z) =>
  new THREE.Vector3(x, y, z).applyQuaternion(rotation).add(position);

export class Ride {
  #player;
  #cart;
  /** @type {Pose} Where the cart was at the last frame. */
  #was;
  #kept = false;

  /**
   * The driver's, and then the passenger's.
   * @param {Pose} cart
   */
  static places(cart) {
    return [-0.45, 0.55].map((z, i) => place(`cart-${i}`, pointOn(cart, 0, DECK, z), pointOn(cart, 0, DECK, -2)));
  }

  /**
   * Seats a player who has been put in one of the places.
   * @param {Player} player
   * @param {View} cart
   * @param {boolean} driving
   */
  constructor(player, cart, driving) {
    this.#player = player;
    this.#cart = cart.object;
    this.#was = cart;
    this.driving = driving;
    player.steering = STILL;
    attempt(() => player.world.attachAvatar(cart.object));
  }

  /**
   * @param {number} now
   * @param {number} dt
   */
  update(now, dt) {
    const [player, was] = [this.#player, this.#was];
    const cart = player.world.view(this.#cart, now);
    if (!cart) return;
    const turned = yawOf(cart.rotation) - yawOf(was.rotation);
    player.carry(player.feet.sub(was.position).applyAxisAngle(UP, turned).add(cart.position), turned);
    this.#was = cart;
    if (this.driving) attempt(() => this.#drive(cart, player.steering ?? STILL, dt));
  }

  getOff() {
    const player = this.#player;
    attempt(() => player.world.attachAvatar(null));
    if (this.#kept) attempt(() => player.world.keep(this.#cart, false));
    player.steering = null;
    const z = this.driving ? -0.45 : 0.55;
    const ways = [pointOn(this.#was, -0.95, 0, z), pointOn(this.#was, 0.95, 0, z), pointOn(this.#was, 0, 0, 3 * z)];
    const to = ways.find((at) => !player.blocked(at)) ?? player.feet;
    player.stand(to.setY(0), yawOf(player.avatar.head.rotation));
  }

  /**
   * @param {View} cart
   * @param {Vec3} steering
   * @param {number} dt
   */
  #drive({ object, owner, rotation, velocity, spin }, steering, dt) {
    const { world } = this.#player;
    // Keeping ends if we freeze, or if another's claim was earlier.
    this.#kept &&= owner === world.self;
    if (!this.#kept) world.keep(object);
    this.#kept = true;
    const most = TRACTION * dt;
    const faster = new THREE.Vector3(0, 0, steering.z * SPEED).applyQuaternion(rotation).sub(velocity).setY(0);
    const tighter = THREE.MathUtils.clamp(-steering.x * TURN - spin.y, -most, most);
    // Friction does the last of the braking.
    if (steering.x || steering.z || faster.length() + Math.abs(spin.y) > 0.15)
      world.push(object, faster.clampLength(0, most), { x: 0, y: tighter, z: 0 });
  }
}
