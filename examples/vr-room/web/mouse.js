// Playing with a mouse and keys. The right hand goes wherever the pointer does.

import { shapes } from "@batonphys/baton";
import { attempt, keys, onKey, steering } from "baton-example-common/page.js";
import * as THREE from "three";
import { GRAVITY, UP } from "./player.js";
import { WIELD } from "./wield.js";

/** @import { ObjectId } from "@batonphys/baton" */
/** @import { Games } from "./games.js" */
/** @import { Player } from "./player.js" */
/** @import { Wielding } from "./wield.js" */

const [EYE_HEIGHT, WALK_SPEED, REACH, THROW_SPEED] = [1.6, 1.8, 2.8, 7];

export class Mouse {
  /** @type {ObjectId | null} */
  pointedAt = null;
  #player;
  #camera;
  #canvas;
  #pointer = new THREE.Vector2();
  #ray = new THREE.Raycaster();
  #looking = false;
  #pitch = -0.27;
  /** Whether what we hold follows the pointer. Something caught stays at the hand's rest. */
  #dragging = false;
  /** From the middle of what we hold to the hand. */
  #offset = new THREE.Vector3();
  /** How the hand must be turned for that to stand upright. */
  #level = new THREE.Quaternion();
  #catching = false;
  /** @type {Wielding | null} */
  #wielding = null;

  /**
   * @param {Player} player
   * @param {Games} games
   * @param {THREE.PerspectiveCamera} camera
   * @param {HTMLElement} canvas
   */
  constructor(player, games, camera, canvas) {
    this.#player = player;
    this.#camera = camera;
    this.#canvas = canvas;
    this.update(0, 0);
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#move(event);
      this.#press();
    });
    for (const type of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(type, () => {
        if (this.#dragging) attempt(() => player.hands.right.release());
        this.#dragging = this.#looking = false;
      });
    }
    onKey("Space", () => {
      this.#catching = !player.hands.right.holding;
      if (!this.#catching && !games.serve() && !this.#wielding) this.#throw();
    });
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const pointer = new THREE.Vector2((2 * event.clientX) / innerWidth - 1, 1 - (2 * event.clientY) / innerHeight);
    if (this.#looking) {
      this.#player.rig.rotation.y -= 1.6 * (pointer.x - this.#pointer.x);
      this.#pitch = THREE.MathUtils.clamp(this.#pitch + (pointer.y - this.#pointer.y), -1.4, 1.4);
    }
    this.#pointer = pointer;
  }

  /**
   * Returns what is under the pointer.
   * @param {number} range
   * @param {ObjectId | null} [past] An object to see through.
   */
  #cast(range, past) {
    const { world } = this.#player;
    this.#ray.setFromCamera(this.#pointer, this.#camera);
    // It starts clear of the top of our own capsule.
    const { origin, direction } = this.#ray.ray.recast(0.25);
    const filter = { skip: past && world.body(past), ignore: 4 };
    const hit = world.physics.castRay(origin, direction.clone().multiplyScalar(range), filter);
    const object = hit && world.object(hit.body);
    return {
      point: this.#ray.ray.at(range * (hit?.fraction ?? 1), new THREE.Vector3()),
      normal: hit?.normal,
      object: object && this.#player.things.has(object) ? object : null,
    };
  }

  #press() {
    const { hands, avatar } = this.#player;
    const { object, point } = this.#cast(2 * REACH);
    if (!hands.right.holding && object) {
      avatar.right.position.copy(point);
      if (this.#player.things.get(object)?.use) this.wield(object);
      else this.#take(object);
    }
    this.#dragging = hands.right.holding !== null && !this.#wielding;
    this.#looking = !this.#dragging;
  }

  /**
   * Takes up a piece of gear, which stays in the hand.
   * @param {ObjectId} object
   */
  wield(object) {
    const player = this.#player;
    const [thing, use] = [player.world.inspect(object), player.things.get(object)?.use ?? ""];
    if (!thing) return;
    const wielding = WIELD[use]?.(player, thing);
    if (wielding) {
      player.avatar.right.position.copy(wielding.grip);
      player.avatar.right.rotation.copy(thing.rotation);
    }
    if (player.grab("right", object)) [this.#wielding, this.#dragging] = [wielding, false];
  }

  /** @param {ObjectId} object */
  #take(object) {
    const { world, avatar } = this.#player;
    if (!this.#player.grab("right", object)) return;
    const { position, rotation } = world.physics.state(world.body(object) ?? "");
    const turned = new THREE.Quaternion().copy(rotation);
    const [top] = [0, 1, 2]
      .map((axis) => new THREE.Vector3().setComponent(axis, 1).applyQuaternion(turned))
      .sort((a, b) => Math.abs(b.y) - Math.abs(a.y));
    const righting = new THREE.Quaternion().setFromUnitVectors(top.multiplyScalar(Math.sign(top.y)), UP);
    this.#offset.subVectors(avatar.right.position, position).applyQuaternion(righting);
    this.#level.multiplyQuaternions(righting, avatar.right.rotation);
  }

  /** Lobs what we hold at whatever the pointer is on. */
  #throw() {
    const { hands, avatar } = this.#player;
    const way = this.#cast(8, hands.right.holding).point.sub(avatar.right.position);
    if (way.length() < 1) way.copy(this.#ray.ray.direction).multiplyScalar(2);
    const seconds = way.length() / THROW_SPEED;
    attempt(() => hands.right.throw(way.divideScalar(seconds).addScaledVector(UP, (GRAVITY * seconds) / 2)));
    this.#dragging = false;
  }

  /**
   * Returns where the hand must be for a thing to hover over what the pointer is on.
   * @param {ObjectId} object
   */
  #carry(object) {
    const { things, avatar } = this.#player;
    const { point, normal } = this.#cast(REACH, object);
    const [piece, hand] = [things.get(object), avatar.right.position];
    if (piece?.parts) {
      // A door or a drawer is pulled on the level, unless the camera would see that plane edge on.
      const below = avatar.head.position.y - hand.y > 0.3;
      const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(below ? UP : this.#ray.ray.direction, hand);
      const to = this.#ray.ray.intersectPlane(plane, point) ?? hand;
      return to
        .clone()
        .setY(hand.y)
        .sub(avatar.head.position)
        .clampLength(0, 2 * REACH)
        .add(avatar.head.position);
    }
    const half = piece?.radius ?? (piece?.size[1] ?? 0) / 2;
    const to = point.addScaledVector(new THREE.Vector3().copy(normal ?? UP), half + 0.04).add(this.#offset);
    if (!normal || normal.y < 0.7) return to;
    // It goes up, across and then down, so as not to knock over what it is being put on.
    if (to.y - hand.y > 0.025) return to.setX(hand.x).setZ(hand.z);
    return Math.hypot(to.x - hand.x, to.z - hand.z) > 0.05 ? to.setY(Math.max(to.y, hand.y)) : to;
  }

  /**
   * @param {number} now
   * @param {number} dt
   */
  update(now, dt) {
    const player = this.#player;
    const { head, left, right } = player.avatar;
    const camera = this.#camera;
    player.walk(steering(), WALK_SPEED * dt);
    camera.position.set(0, EYE_HEIGHT, 0);
    camera.rotation.set(this.#pitch, 0, 0);
    camera.getWorldPosition(head.position);
    camera.getWorldQuaternion(head.rotation);

    const ease = dt ? 1 - Math.exp(-16 * dt) : 1;
    const rest = (/** @type {number} */ x) => camera.localToWorld(new THREE.Vector3(x, -0.3, -0.8));
    const held = player.hands.right.holding;
    const catching = this.#catching && keys.has("Space") && !held;
    left.position.lerp(rest(-0.4), ease);
    left.rotation.slerp(player.rig.quaternion, ease);
    if (!held) this.#wielding = null;
    this.#ray.setFromCamera(this.#pointer, camera);
    const wielded = this.#wielding?.hand(this.#ray.ray, now);
    if (this.#wielding && wielded) {
      const share = 1 - Math.exp(-this.#wielding.haste * dt);
      right.position.lerp(wielded.position, share);
      right.rotation.slerp(new THREE.Quaternion().copy(wielded.rotation), share);
    } else {
      right.position.lerp(held && this.#dragging ? this.#carry(held) : rest(catching ? 0.1 : 0.4), ease);
      right.rotation.slerp(held && !this.#wielding ? this.#level : player.rig.quaternion, ease);
    }
    if (catching) this.#catch();

    this.pointedAt = held || this.#looking ? null : this.#cast(2 * REACH).object;
    this.#canvas.style.cursor = held ? "grabbing" : this.pointedAt ? "grab" : "default";
  }

  #catch() {
    const { world, avatar, things } = this.#player;
    const flying = (/** @type {ObjectId} */ object) => {
      const state = world.inspect(object);
      return (
        things.has(object) &&
        !things.get(object)?.parts &&
        state !== null &&
        !state.resting &&
        state.owner !== world.self
      );
    };
    const object = world.physics
      .overlap(shapes.sphere(0.7), { position: avatar.right.position })
      .map((body) => world.object(body))
      .find((object) => object && flying(object));
    if (!object) return;
    avatar.right.position.copy(world.physics.state(world.body(object) ?? "").position).addScaledVector(UP, -0.08);
    this.#take(object);
  }
}
