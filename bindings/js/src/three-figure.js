// How a player looks, unless the game says otherwise.

import * as THREE from "three";

/** @import { PeerId, PoseInit, SkeletonInit } from "./types.js" */

/**
 * Puts something at a pose of the world, whatever its parent.
 * @param {THREE.Object3D} model
 * @param {PoseInit} pose
 */
export function place(model, { position, rotation }) {
  model.position.copy(position);
  if (rotation) model.quaternion.copy(rotation);
  if (!model.parent) return;
  model.parent.worldToLocal(model.position);
  if (rotation) model.quaternion.premultiply(model.parent.getWorldQuaternion(parentTurn).invert());
}

const parentTurn = new THREE.Quaternion();
const MOST_JOINTS = 2 * 26;

/** A head with a visor, and two hands or their joints. It needs no light. */
export class PlainFigure extends THREE.Group {
  #head;
  #hands;
  #joints;

  /**
   * @param {PeerId} peer
   * @param {boolean} ours Then it has no head.
   */
  constructor(peer, ours) {
    super();
    const color = new THREE.Color().setHSL(Number.parseInt(peer.slice(-2), 16) / 256, 0.7, 0.6);
    const [skin, glass] = [new THREE.MeshMatcapMaterial({ color }), new THREE.MeshBasicMaterial({ color: "#1c2129" })];
    const visor = new THREE.Mesh(new THREE.BoxGeometry(0.18, 0.07, 0.08), glass).translateZ(-0.09);
    this.#head = new THREE.Mesh(new THREE.SphereGeometry(0.12), skin).add(visor);
    this.#hands = [0, 1].map(() => new THREE.Mesh(new THREE.BoxGeometry(0.04, 0.07, 0.1), skin));
    this.#joints = new THREE.InstancedMesh(new THREE.SphereGeometry(0.01, 8, 6), skin, MOST_JOINTS);
    this.#joints.frustumCulled = false;
    this.#head.visible = !ours;
    this.add(this.#head, ...this.#hands, this.#joints);
    this.addEventListener("removed", () => {
      for (const { geometry } of [visor, this.#head, ...this.#hands, this.#joints]) geometry.dispose();
      for (const part of [skin, glass, this.#joints]) part.dispose();
    });
  }

  /** @param {SkeletonInit} skeleton */
  follow({ avatar, leftJoints = [], rightJoints = [] }) {
    place(this.#head, avatar.head);
    place(this.#hands[0], avatar.left);
    place(this.#hands[1], avatar.right);
    [this.#hands[0].visible, this.#hands[1].visible] = [leftJoints.length === 0, rightJoints.length === 0];
    const [matrix, point] = [new THREE.Matrix4(), new THREE.Vector3()];
    const joints = [...leftJoints, ...rightJoints];
    for (const [i, { position }] of joints.entries()) {
      this.#joints.setMatrixAt(i, matrix.makeTranslation(this.worldToLocal(point.copy(position))));
    }
    this.#joints.count = joints.length;
    this.#joints.instanceMatrix.needsUpdate = true;
  }
}
