import { call, ROOT } from "./runtime.js";

/** @import { JointDef, PoseInit, Shape, Vec3 } from "./types.js" */

/** These are of 1/64, 3/64 ... 15/64 of a turn, as in the core. Math.cos differs between browsers. */
const COSINES = Float32Array.of(
  0.99518473,
  0.95694034,
  0.88192126,
  0.77301045,
  0.63439328,
  0.47139674,
  0.29028468,
  0.09801714,
);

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
  /**
   * It is an upright hull of 32 sides, whose points are Go's and C#'s, bit for bit.
   * @type {(radius: number, height: number) => Shape}
   */
  cylinder: (radius, height) => {
    const r = Math.fround(Math.max(radius, 0));
    const y = Math.fround(Math.max(height, 0)) / 2;
    const points = Array.from({ length: 64 }, (_, i) => ({
      x: Math.fround(r * COSINES[i >> 3]) * (i & 4 ? -1 : 1),
      y: i & 2 ? -y : y,
      z: Math.fround(r * COSINES[7 - (i >> 3)]) * (i & 1 ? -1 : 1),
    }));
    return { kind: "hull", points };
  },
  /**
   * It is upright and round, and so rolls freely.
   * @type {(radius: number, height: number) => Shape}
   */
  trueCylinder: (radius, height) => ({ kind: "true-cylinder", radius, height }),
  /** @type {(points: Vec3[]) => Shape} */
  hull: (points) => ({ kind: "hull", points }),
  /** @type {(parts: { pose?: PoseInit, shape: Shape, material?: number }[]) => Shape} */
  compound: (parts) => ({ kind: "compound", parts }),
  /**
   * A surface of triangles, for a static body.
   * @type {(points: Vec3[], indices: ArrayLike<number>) => Shape}
   */
  mesh: (points, indices) => ({ kind: "mesh", points, indices }),
  /**
   * Ground for a static body: rows of `columns` heights along x, which follow each other along z. A Float32Array is
   * read fastest.
   * @type {(width: number, depth: number, columns: number, heights: ArrayLike<number>) => Shape}
   */
  heightField: (x, z, columns, heights) => ({ kind: "height-field", size: { x, y: 0, z }, columns, heights }),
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
  /**
   * A ball joint that lets b lean from an axis by up to `cone`, and twist about it by up to `twist` each way.
   * @type {(a: PoseInit, b: PoseInit | null, point: Vec3, axis: Vec3, cone: number, twist: number) => JointDef}
   */
  cone: (a, b, point, axis, cone, twist) => call(ROOT, "cone", a, b, point, axis, cone, twist),
  /**
   * Hangs a wheel on a chassis, at the wheel's origin. With no stiffness or limit, it has no suspension.
   * @type {(chassis: PoseInit, wheel: PoseInit, axle: Vec3, up: Vec3) => JointDef}
   */
  wheel: (chassis, wheel, axle, up) => call(ROOT, "wheel", chassis, wheel, axle, up),
};
