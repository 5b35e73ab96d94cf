import { call, ROOT } from "./runtime.js";

/** @import { JointDef, PoseInit, Shape, Vec3 } from "./types.js" */

/** Shapes are plain data. These make each kind, round the origin. */
export const shapes = {
  /** @type {(width: number, height: number, depth: number) => Shape} */
  box: (x, y, z) => ({ kind: "box", size: { x, y, z } }),
  /** @type {(radius: number) => Shape} */
  sphere: (radius) => ({ kind: "sphere", radius }),
  /**
   * It is upright, and its height takes in both caps.
   * @type {(radius: number, height: number) => Shape}
   */
  capsule: (radius, height) => ({ kind: "capsule", radius, height }),
  /** @type {(points: Vec3[]) => Shape} */
  hull: (points) => ({ kind: "hull", points }),
  /** @type {(parts: { pose?: PoseInit, shape: Shape }[]) => Shape} */
  compound: (parts) => ({ kind: "compound", parts }),
  /**
   * A surface of triangles, for a static body.
   * @type {(points: Vec3[], indices: ArrayLike<number>) => Shape}
   */
  mesh: (points, indices) => ({ kind: "mesh", points, indices }),
};

/**
 * These work out a joint between bodies at poses a and b, where null is the world. Points and axes are the world's.
 * They run in the core, so a scene declared in two languages comes out the same, bit for bit.
 */
export const joints = {
  /** @type {(a: PoseInit, b: PoseInit | null) => JointDef} */
  fixed: (a, b) => call(ROOT, "fixed", a, b),
  /** @type {(a: PoseInit, b: PoseInit | null, point: Vec3) => JointDef} */
  ball: (a, b, point) => call(ROOT, "ball", a, b, point),
  /** @type {(a: PoseInit, b: PoseInit | null, point: Vec3, axis: Vec3) => JointDef} */
  hinge: (a, b, point, axis) => call(ROOT, "hinge", a, b, point, axis),
  /** @type {(a: PoseInit, b: PoseInit | null, axis: Vec3) => JointDef} */
  slider: (a, b, axis) => call(ROOT, "slider", a, b, axis),
  /** @type {(a: PoseInit, b: PoseInit | null, pointA: Vec3, pointB: Vec3) => JointDef} */
  distance: (a, b, pointA, pointB) => call(ROOT, "distance", a, b, pointA, pointB),
};
