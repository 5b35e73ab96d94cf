// A tracked hand: a bone from each joint to the next.

import * as THREE from "three";

/** @import { PoseInit } from "@batonphys/baton" */

/** WebXR's joints are the wrist, four of the thumb, and five of each finger. */
const [JOINTS, KNUCKLES] = [25, [6, 11, 16, 21]];
export const INDEX_TIP = 9;

/** Each bone's two joints. Those across the knuckles fill the palm in. */
const BONES = [
  ...Array.from({ length: JOINTS - 1 }, (_, i) => [i === 0 || (i + 1) % 5 === 0 ? 0 : i, i + 1]),
  ...KNUCKLES.slice(1).map((joint, i) => [KNUCKLES[i], joint]),
];

export class Fingers extends THREE.Group {
  #balls;
  #bones;
  #part = new THREE.Object3D();
  #along = new THREE.Vector3();

  /** @param {THREE.Material} skin */
  constructor(skin) {
    super();
    this.#balls = new THREE.InstancedMesh(new THREE.SphereGeometry(0.01, 10, 8), skin, JOINTS);
    this.#bones = new THREE.InstancedMesh(new THREE.CylinderGeometry(0.01, 0.01, 1, 10, 1, true), skin, BONES.length);
    for (const mesh of [this.#balls, this.#bones])
      this.add(Object.assign(mesh, { castShadow: true, frustumCulled: false }));
  }

  /** @param {PoseInit[]} all WebXR's, or OpenXR's with the palm in front, or none. */
  follow(all) {
    const [joints, part, along] = [all.slice(-JOINTS), this.#part, this.#along];
    this.visible = joints.length > 0;
    if (!this.visible) return;
    for (const [i, { position }] of joints.entries()) {
      this.#balls.setMatrixAt(i, part.matrix.makeTranslation(position.x, position.y, position.z));
    }
    for (const [i, [from, to]] of BONES.entries()) {
      part.position.lerpVectors(joints[from].position, joints[to].position, 0.5);
      part.scale.y = along.subVectors(joints[to].position, joints[from].position).length();
      part.quaternion.setFromUnitVectors(THREE.Object3D.DEFAULT_UP, along.normalize());
      part.updateMatrix();
      this.#bones.setMatrixAt(i, part.matrix);
    }
    this.#balls.instanceMatrix.needsUpdate = this.#bones.instanceMatrix.needsUpdate = true;
  }
}
