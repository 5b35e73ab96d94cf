// Skeletons cross to and from WebAssembly as rows of poses. cmd/baton-wasm/skeletons.go has their order.

import * as flat from "./flat.js";
import { Rows } from "./rows.js";
import { BatonError } from "./runtime.js";

/** @import { PeerId, PoseInit, Skeleton, SkeletonInit } from "./types.js" */

const WEBXR_JOINTS = 25;
/** In WebXR's order. The knuckle follows it. */
const MIDDLE_METACARPAL = 10;

export class Skeletons {
  #given = new Rows(flat.pose);
  drawn = new Rows(flat.pose);

  /**
   * Returns the arguments for Go.
   * @param {SkeletonInit} skeleton
   */
  write(skeleton) {
    try {
      const [left, right] = [withPalm(listIn(skeleton, "leftJoints")), withPalm(listIn(skeleton, "rightJoints"))];
      const { avatar } = skeleton;
      const poses = [avatar.head, avatar.left, avatar.right, ...left, ...right, ...listIn(skeleton, "points")];
      return [this.#given.write(poses, "poses"), left.length, right.length];
    } catch (error) {
      throw new BatonError(
        "invalid",
        `setSkeleton needs an avatar and lists of poses: ${/** @type {Error} */ (error).message}`,
      );
    }
  }

  /**
   * @param {{ peer: PeerId, left: number, right: number, points: number }[]} layouts Of what Go has drawn.
   * @returns {Skeleton[]}
   */
  read(layouts) {
    const poses = this.drawn.read(this.drawn.length);
    let at = 0;
    const next = (/** @type {number} */ count) => {
      at += count;
      return poses.slice(at - count, at);
    };
    return layouts.map((layout) => {
      const [head, left, right] = next(3);
      const avatar = { peer: layout.peer, head, left, right };
      return { avatar, leftJoints: next(layout.left), rightJoints: next(layout.right), points: next(layout.points) };
    });
  }
}

/**
 * @param {SkeletonInit} skeleton
 * @param {"leftJoints" | "rightJoints" | "points"} name
 */
function listIn(skeleton, name) {
  const list = skeleton[name] ?? [];
  if (!Array.isArray(list)) throw new TypeError(`${name} is not an array`);
  return list;
}

/**
 * WebXR lacks OpenXR's first joint, the palm, which is halfway along the middle finger's metacarpal.
 * @param {PoseInit[]} joints
 */
function withPalm(joints) {
  if (joints.length !== WEBXR_JOINTS) return joints;
  const [bone, knuckle] = joints.slice(MIDDLE_METACARPAL);
  const halfway = (/** @type {"x" | "y" | "z"} */ axis) => (bone.position[axis] + knuckle.position[axis]) / 2;
  return [{ position: { x: halfway("x"), y: halfway("y"), z: halfway("z") }, rotation: bone.rotation }, ...joints];
}
