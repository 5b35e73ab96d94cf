// A footballer, animated from how it is seen to move.

import { discard, label, matte, solid } from "baton-example-common/stage.js";
import * as THREE from "three";
import { RUN_SPEED } from "./rules.js";

/** @import { View } from "@batonphys/baton" */

const SKINS = ["#f1c7a3", "#d9a074", "#a56c45", "#6f472d"];

export class Figure extends THREE.Group {
  /** The room times of its last kick and cheer. */
  gestures = { kick: -Infinity, cheer: -Infinity };
  #body = new THREE.Group();
  #legs;
  #arms;
  #stride = 0;
  #pace = 0;
  #caption = "";
  /** @type {THREE.Sprite | undefined} */
  #tag;

  /**
   * @param {string} kit
   * @param {number} seed
   */
  constructor(kit, seed) {
    super();
    const [shirt, skin, dark] = [matte(kit), matte(SKINS[seed % SKINS.length]), matte("#20242c")];
    const body = this.#body;
    this.add(body);
    solid(body, new THREE.CapsuleGeometry(0.25, 0.3, 6, 14), shirt, 0, 1.05, 0);
    solid(body, new THREE.CylinderGeometry(0.25, 0.27, 0.24, 14), matte("#f4f6f8"), 0, 0.72, 0);
    solid(body, new THREE.SphereGeometry(0.22, 16, 12), skin, 0, 1.6, 0);
    solid(body, new THREE.SphereGeometry(0.225, 16, 12), dark, 0, 1.65, 0.04);
    /** @type {(x: number, y: number, length: number, material: THREE.Material) => THREE.Mesh} */
    const limb = (x, y, length, material) =>
      solid(body, new THREE.CapsuleGeometry(0.085, length, 4, 8).translate(0, -length / 2, 0), material, x, y, 0);
    this.#arms = [-0.33, 0.33].map((x) => limb(x, 1.28, 0.42, skin));
    this.#legs = [-0.13, 0.13].map((x) => limb(x, 0.66, 0.52, shirt));
    for (const leg of this.#legs) solid(leg, new THREE.BoxGeometry(0.17, 0.12, 0.32), dark, 0, -0.6, -0.06);
  }

  /** @param {string} text */
  set caption(text) {
    if (text === this.#caption) return;
    if (this.#tag) discard(this.#tag);
    this.#caption = text;
    this.#tag = label(text, 0.5);
    this.add(this.#tag.translateY(2.45));
  }

  /**
   * @param {View} view
   * @param {number} dt
   */
  follow({ position, velocity, time }, dt) {
    this.position.set(position.x, 0, position.z);
    const speed = Math.hypot(velocity.x, velocity.z);
    const ease = 1 - Math.exp(-14 * dt);
    if (speed > 0.5) {
      const turn = Math.atan2(-velocity.x, -velocity.z) - this.#body.rotation.y;
      this.#body.rotation.y += Math.atan2(Math.sin(turn), Math.cos(turn)) * ease;
    }
    this.#pace += (Math.min(speed / RUN_SPEED, 1) - this.#pace) * ease;
    this.#stride += 13 * dt;
    const swing = 0.9 * this.#pace * Math.sin(this.#stride);
    // A gesture is timed by the room time that this view shows, so it is in step with the running.
    const arc = (/** @type {number} */ from, /** @type {number} */ length) =>
      Math.sin(Math.PI * THREE.MathUtils.clamp((time - from) / length, 0, 1));
    const [kick, cheer] = [arc(this.gestures.kick - 60, 300), arc(this.gestures.cheer, 700)];
    this.#legs[0].rotation.x = swing;
    this.#legs[1].rotation.x = THREE.MathUtils.lerp(-swing, 1.5, kick);
    this.#arms[0].rotation.set(-swing, 0, -0.15 - 2.5 * cheer);
    this.#arms[1].rotation.set(swing, 0, 0.15 + 2.5 * cheer);
    this.#body.position.y = 0.06 * Math.abs(swing) + 0.6 * cheer;
  }
}
