// A player on a screen: the head is the camera, and the right hand goes where a mouse or a finger drags it.

import * as THREE from "three";

/** @import { Player } from "./three-player.js" */

/** How far a pointer reaches, and how near it brings a thing, in metres. */
const [FARTHEST, NEAREST] = [100, 0.3];

export class Pointer {
  #player;
  #canvas;
  #camera;
  #touchAction;
  #caster = new THREE.Raycaster();
  /** @type {THREE.Vector2 | null} */
  #at = null;
  /**
   * The pointer that holds something, and how far along the camera's axis.
   * @type {{ id: number, depth: number } | null}
   */
  #drag = null;
  #listening = new AbortController();

  /**
   * @param {Player} player
   * @param {HTMLElement} canvas
   * @param {THREE.Camera} camera
   */
  constructor(player, canvas, camera) {
    this.#player = player;
    this.#canvas = canvas;
    this.#camera = camera;
    // Capturing comes before a camera's controls, so that those leave a grab alone.
    const options = { signal: this.#listening.signal, capture: true, passive: false };
    this.#touchAction = canvas.style.touchAction;
    canvas.style.touchAction = "none";
    canvas.addEventListener("pointerdown", (event) => this.#press(event), options);
    canvas.addEventListener("pointermove", (event) => this.#move(event), options);
    canvas.addEventListener("pointerup", (event) => this.#release(event), options);
    canvas.addEventListener("pointercancel", (event) => this.#release(event), options);
    canvas.addEventListener("wheel", (event) => this.#scroll(event), options);
  }

  dispose() {
    this.#listening.abort();
    this.#canvas.style.cursor = "";
    this.#canvas.style.touchAction = this.#touchAction;
  }

  update() {
    const { avatar, world, pointedAt } = this.#player;
    const { head, left, right } = avatar;
    this.#camera.getWorldPosition(head.position);
    this.#camera.getWorldQuaternion(head.rotation);
    if (!world.ready) return;
    if (!world.hands.right.holding) this.#drag = null;
    /** @type {(hand: typeof left, x: number) => void} */
    const rest = (hand, x) => {
      hand.position.set(x, -0.45, -0.2).applyQuaternion(head.rotation).add(head.position);
      hand.rotation.copy(head.rotation);
    };
    rest(left, -0.25);
    if (this.#drag) {
      const ray = this.#ray();
      ray.at(this.#drag.depth / ray.direction.dot(this.#forward()), right.position);
    } else {
      rest(right, 0.25);
    }
    const target = this.#drag ? null : this.#target();
    if (target) pointedAt.add(target.object);
    this.#canvas.style.cursor = this.#drag ? "grabbing" : target ? "grab" : "";
  }

  #forward() {
    return this.#camera.getWorldDirection(new THREE.Vector3());
  }

  #ray() {
    this.#camera.updateWorldMatrix(true, false);
    this.#caster.setFromCamera(this.#at ?? new THREE.Vector2(), this.#camera);
    return this.#caster.ray;
  }

  /** Returns what is under the pointer, if that can be taken. */
  #target() {
    const { world } = this.#player;
    if (!this.#at || !world.ready) return null;
    const [{ origin, direction }, capsule] = [this.#ray(), world.avatarPart()];
    const filter = { skip: capsule && world.body(capsule) };
    const hit = world.physics.castRay(origin, direction.clone().multiplyScalar(FARTHEST), filter);
    const object = hit && world.object(hit.body);
    return hit && object && this.#player.canGrab(object) ? { object, point: hit.point } : null;
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, clientX, clientY }) {
    if (this.#drag && this.#drag.id !== pointerId) return;
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    this.#at = new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#move(event);
    const target = event.button === 0 && !this.#drag && this.#target();
    if (!target || this.#player.world.hands.right.holding) return;
    const hand = this.#player.avatar.right.position.copy(target.point);
    if (!this.#player.grab("right", target.object)) return;
    this.#drag = { id: event.pointerId, depth: hand.clone().sub(this.#ray().origin).dot(this.#forward()) };
    this.#canvas.setPointerCapture(event.pointerId);
    event.stopImmediatePropagation();
  }

  /** @param {PointerEvent} event */
  #release({ pointerId }) {
    if (this.#drag?.id !== pointerId) return;
    this.#drag = null;
    const { right } = this.#player.world.hands;
    if (right.holding) right.release();
  }

  /** @param {WheelEvent} event */
  #scroll(event) {
    if (!this.#drag) return;
    const depth = this.#drag.depth * Math.exp(-THREE.MathUtils.clamp(event.deltaY, -100, 100) / 1000);
    this.#drag.depth = THREE.MathUtils.clamp(depth, NEAREST, FARTHEST);
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
