// The renderer, and small helpers for three.js.

import * as THREE from "three";

/** @import { Pose } from "@batonphys/baton" */

/** @param {number} fov Degrees from top to bottom. */
export function makeStage(fov) {
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.NeutralToneMapping;
  document.body.prepend(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(fov, 1, 0.05, 200);
  const fit = () => {
    if (renderer.xr.isPresenting) return;
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  addEventListener("resize", fit);
  fit();
  return { renderer, camera, scene: new THREE.Scene() };
}

/** @type {(color: THREE.ColorRepresentation, more?: THREE.MeshStandardMaterialParameters) => THREE.MeshStandardMaterial} */
export const matte = (color, more) => new THREE.MeshStandardMaterial({ color, roughness: 0.75, ...more });

/**
 * Adds a mesh that casts and takes shadows.
 * @template {THREE.Material} M
 * @param {THREE.Object3D} parent
 * @param {THREE.BufferGeometry} geometry
 * @param {M} material
 */
export function solid(parent, geometry, material, x = 0, y = 0, z = 0) {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(x, y, z);
  mesh.castShadow = mesh.receiveShadow = true;
  parent.add(mesh);
  return mesh;
}

/**
 * @param {THREE.Object3D} thing
 * @param {Pose} pose
 */
export function place(thing, { position, rotation }) {
  thing.position.copy(position);
  thing.quaternion.copy(rotation);
}

/**
 * @param {number} width
 * @param {number} height
 * @param {(pen: CanvasRenderingContext2D) => void} draw
 */
export function painting(width, height, draw) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  draw(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")));
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace, anisotropy: 8 });
}

/**
 * Returns a name tag.
 * @param {string} text
 * @param {number} height Metres.
 */
export function label(text, height) {
  const map = painting(384, 64, (pen) => {
    Object.assign(pen, { font: "600 36px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    const width = Math.min(pen.measureText(text).width, 340) + 36;
    pen.fillStyle = "#10151cb8";
    pen.roundRect(192 - width / 2, 4, width, 56, 28);
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(text, 192, 34, 340);
  });
  const sprite = new THREE.Sprite(new THREE.SpriteMaterial({ map, depthWrite: false, toneMapped: false }));
  sprite.scale.set(6 * height, height, 1);
  return sprite;
}

/**
 * Takes something out of the scene, and frees what it had on the graphics card.
 * @param {THREE.Object3D} thing
 */
export function discard(thing) {
  thing.removeFromParent().traverse((part) => {
    if (part instanceof THREE.Mesh) part.geometry.dispose();
    if (part instanceof THREE.Mesh || part instanceof THREE.Sprite) {
      part.material.map?.dispose();
      part.material.dispose();
    }
  });
}
