// Collision shapes from three.js's geometry.

import * as THREE from "three";
import { BatonError } from "./runtime.js";
import { shapes } from "./shapes.js";

/** @import { Pose, Shape, Vec3 } from "./types.js" */

/** The engine's limit on a hull's points. */
const MOST_POINTS = 256;
/** What a flat thing is given, in metres, to be a solid. */
const THICKNESS = 0.01;

// Sines differ in their last bits between browsers, and peers must declare a thing alike.
const rounded = (/** @type {number} */ n) => Math.round(n * 1e6) / 1e6 + 0;
/** @type {(v: Vec3) => Vec3} */
const plain = ({ x, y, z }) => ({ x: rounded(x), y: rounded(y), z: rounded(z) });
/** @type {(position: Vec3, rotation: THREE.Quaternion) => Pose} */
const pose = (position, rotation) => ({
  position: plain(position),
  rotation: { ...plain(rotation), w: rounded(rotation.w) },
});

/**
 * Returns where something is in the world.
 * @param {THREE.Object3D} model
 */
export function poseOf(model) {
  return pose(model.getWorldPosition(new THREE.Vector3()), model.getWorldQuaternion(new THREE.Quaternion()));
}

/**
 * Returns the shape of a mesh, or of all the meshes in a group, at its scale in the world. Boxes, spheres, capsules and
 * cylinders are exact. Any other mesh gives its convex hull.
 * @param {THREE.Object3D} model
 * @returns {Shape}
 */
export function shapeOf(model) {
  const toModel = unscaled(model).invert();
  const parts = meshesOf(model).map((mesh) => {
    const matrix = toModel.clone().multiply(mesh.matrixWorld);
    return primitive(mesh.geometry, matrix) ?? { shape: hull(corners(mesh.geometry, matrix)) };
  });
  return parts.length === 1 && !parts[0].pose ? parts[0].shape : shapes.compound(parts);
}

/**
 * Returns a shape for each mesh of some scenery, in the world. What is no primitive keeps its triangles.
 * @param {THREE.Object3D} model
 * @returns {{ shape: Shape, pose?: Pose }[]}
 */
export function surfacesOf(model) {
  return meshesOf(model).map(({ geometry, matrixWorld }) => {
    const solid = primitive(geometry, matrixWorld);
    if (solid) return solid;
    const points = corners(geometry, matrixWorld).map(plain);
    return { shape: shapes.mesh(points, geometry.index ? Array.from(geometry.index.array) : points.map((_, i) => i)) };
  });
}

/** @param {THREE.Object3D} model */
function unscaled(model) {
  const [position, rotation] = [new THREE.Vector3(), new THREE.Quaternion()];
  return new THREE.Matrix4().compose(
    model.getWorldPosition(position),
    model.getWorldQuaternion(rotation),
    new THREE.Vector3(1, 1, 1),
  );
}

/**
 * Returns each mesh's geometry and place, and those of each instance.
 * @param {THREE.Object3D} model
 */
function meshesOf(model) {
  /** @type {{ geometry: THREE.BufferGeometry, matrixWorld: THREE.Matrix4 }[]} */
  const found = [];
  model.updateWorldMatrix(true, true);
  model.traverse((part) => {
    const mesh = /** @type {THREE.InstancedMesh} */ (part);
    if (!mesh.isMesh || !mesh.geometry.attributes.position) return;
    for (let i = 0; i < (mesh.isInstancedMesh ? mesh.count : 1); i++) {
      const matrixWorld = new THREE.Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(i, matrixWorld);
      found.push({ geometry: mesh.geometry, matrixWorld: matrixWorld.premultiply(mesh.matrixWorld) });
    }
  });
  if (found.length > 0) return found;
  throw new BatonError("invalid", `${model.name || `the ${model.type}`} has no mesh to take a shape from: give it one`);
}

/**
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.Matrix4} matrix
 */
function corners({ attributes: { position } }, matrix) {
  return Array.from({ length: position.count }, (_, i) =>
    new THREE.Vector3().fromBufferAttribute(position, i).applyMatrix4(matrix),
  );
}

/**
 * Goes by the corners, and not by the geometry's parameters, which know nothing of `translate`, `rotateX` or `scale`.
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.Matrix4} matrix
 * @returns {{ shape: Shape, pose?: Pose } | undefined}
 */
function primitive(geometry, matrix) {
  const outline = OUTLINES[geometry.type];
  if (!outline) return undefined;
  const [position, rotation] = [new THREE.Vector3(), new THREE.Quaternion()];
  matrix.decompose(position, rotation, new THREE.Vector3());
  const frame = new THREE.Matrix4().makeRotationFromQuaternion(rotation).setPosition(position);
  const points = corners(geometry, frame.clone().invert().multiply(matrix));
  const bounds = new THREE.Box3().setFromPoints(points);
  const [centre, half] = [bounds.getCenter(new THREE.Vector3()), bounds.getSize(new THREE.Vector3()).divideScalar(2)];
  const { shape, gap } = outline(plain(half));
  const slack = half.length() / 1000;
  if (Math.min(...half) < slack / 1000 || points.some((point) => Math.abs(gap(point.sub(centre))) > slack))
    return undefined;
  const at = pose(centre.applyMatrix4(frame), rotation);
  const moved = Object.values(at.position).some(Boolean) || at.rotation.w !== 1;
  return moved ? { shape, pose: at } : { shape };
}

/**
 * For each kind of geometry: the shape that fills some bounds, and how far a point is from its surface.
 * @type {Record<string, (half: Vec3) => { shape: Shape, gap: (point: Vec3) => number }>}
 */
const OUTLINES = {
  BoxGeometry: (half) => ({
    shape: shapes.box(2 * half.x, 2 * half.y, 2 * half.z),
    // A box that was turned touches its bounds too, but not at their corners.
    gap: ({ x, y, z }) => Math.min(Math.abs(x) - half.x, Math.abs(y) - half.y, Math.abs(z) - half.z),
  }),
  SphereGeometry: ({ y: radius }) => ({
    shape: shapes.sphere(radius),
    gap: ({ x, y, z }) => Math.hypot(x, y, z) - radius,
  }),
  CapsuleGeometry: ({ x: radius, y: reach }) => ({
    shape: shapes.capsule(radius, 2 * reach),
    gap: ({ x, y, z }) => Math.hypot(x, Math.max(Math.abs(y) - reach + radius, 0), z) - radius,
  }),
  CylinderGeometry: ({ x: radius, y: reach }) => ({
    shape: shapes.cylinder(radius, 2 * reach),
    gap: ({ x, y, z }) => (Math.hypot(x, z) < radius / 1000 ? Math.abs(y) - reach : Math.hypot(x, z) - radius),
  }),
};

/** @param {THREE.Vector3[]} points */
function hull(points) {
  const size = new THREE.Box3().setFromPoints(points).getSize(new THREE.Vector3());
  const flat = size.toArray().findIndex((length) => length < 1e-5);
  if (flat >= 0) {
    const half = new THREE.Vector3().setComponent(flat, THICKNESS / 2);
    points = points.flatMap((point) => [point.clone().add(half), point.clone().sub(half)]);
  }
  const distinct = [...new Map(points.map(plain).map((point) => [Object.values(point).join(), point])).values()];
  if (distinct.length <= MOST_POINTS) return shapes.hull(distinct);
  // Too many: keep the outermost in each of these directions, which are whole numbers so that peers choose alike.
  const outermost = new Set(DIRECTIONS.map((way) => distinct.reduce((a, b) => (way.dot(b) > way.dot(a) ? b : a))));
  return shapes.hull([...outermost]);
}

/** The 218 whole points on a cube of side 6. */
const DIRECTIONS = Array.from({ length: 7 ** 3 }, (_, i) =>
  new THREE.Vector3(i % 7, Math.floor(i / 7) % 7, Math.floor(i / 49)).subScalar(3),
).filter((way) => way.toArray().some((n) => Math.abs(n) === 3));
