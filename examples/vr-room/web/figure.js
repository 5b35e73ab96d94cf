// A player as the others see one: a head, a body and two hands.

import { label, matte, place, solid } from "baton-example-common/stage.js";
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { Fingers } from "./fingers.js";

/** @import { Avatar, PoseInit } from "@batonphys/baton" */

export class Figure extends THREE.Group {
  skin = matte("#fff", { roughness: 0.5 });
  #head = new THREE.Group();
  #trunk = new THREE.Group();
  #left = this.#hand(1);
  #right = this.#hand(-1);
  #fingers = [new Fingers(this.skin), new Fingers(this.skin)];
  #mouth = new THREE.Mesh(new THREE.SphereGeometry(1, 16, 8), matte("#1c2129"));
  #turn = new THREE.Euler(0, 0, 0, "YXZ");

  /** @param {string | null} name Null is ourselves, of whom only the hands are drawn. */
  constructor(name) {
    super();
    this.add(this.#left, this.#right, ...this.#fingers);
    if (name === null) return;
    this.add(this.#head, this.#trunk);
    solid(this.#head, new THREE.SphereGeometry(0.135, 24, 16), this.skin);
    const visor = new RoundedBoxGeometry(0.21, 0.1, 0.11, 3, 0.04);
    solid(this.#head, visor, matte("#1c2129", { roughness: 0.25 }), 0, 0.01, -0.09);
    const light = new THREE.MeshBasicMaterial({ color: "#c9f7ff" });
    for (const x of [-0.042, 0.042]) solid(this.#head, new THREE.CapsuleGeometry(0.012, 0.018), light, x, 0.01, -0.14);
    this.#head.add(this.#mouth.translateY(-0.075).translateZ(-0.105).rotateX(-0.6));
    this.#mouth.scale.set(0.032, 0, 0.014);
    const outline = [
      [0, -0.8],
      [0.07, -0.77],
      [0.13, -0.62],
      [0.18, -0.36],
      [0.17, -0.26],
      [0.1, -0.19],
      [0, -0.17],
    ];
    const curve = new THREE.SplineCurve(outline.map(([x, y]) => new THREE.Vector2(x, y)));
    solid(this.#trunk, new THREE.LatheGeometry(curve.getPoints(20), 20).scale(1, 1, 0.7), this.skin, 0, 0, 0.04);
    this.#trunk.add(label(name, 0.11).translateY(0.27));
  }

  /** @param {number} thumb The side that it is on. */
  #hand(thumb) {
    const hand = new THREE.Group();
    solid(hand, new RoundedBoxGeometry(0.045, 0.085, 0.12, 3, 0.022), this.skin);
    solid(hand, new THREE.CapsuleGeometry(0.016, 0.04).rotateX(-0.9), this.skin, thumb * 0.015, 0.05, -0.01);
    solid(hand, new THREE.CylinderGeometry(0.036, 0.036, 0.025).rotateX(Math.PI / 2), matte("#fff"), 0, 0, 0.065);
    return hand;
  }

  /** @param {number} level How loud the player is. */
  speak(level) {
    const { scale } = this.#mouth;
    scale.y += (0.004 + Math.min(0.06 * Math.sqrt(level), 0.022) - scale.y) / 2;
  }

  /** @param {{ avatar: Omit<Avatar, "peer">, leftJoints: PoseInit[], rightJoints: PoseInit[] }} skeleton */
  follow({ avatar: { head, left, right }, leftJoints, rightJoints }) {
    this.#fingers[0].follow(leftJoints);
    this.#fingers[1].follow(rightJoints);
    [this.#left.visible, this.#right.visible] = this.#fingers.map((fingers) => !fingers.visible);
    place(this.#head, head);
    place(this.#left, left);
    place(this.#right, right);
    this.#trunk.position.copy(head.position);
    this.#trunk.rotation.y = this.#turn.setFromQuaternion(this.#head.quaternion).y;
  }
}
