// How the room and its things look.

import { label, matte, painting, solid } from "baton-example-common/stage.js";
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { plan } from "./room.js";

/** @import { Piece } from "./room.js" */

/**
 * @param {Piece} piece
 * @param {THREE.MeshStandardMaterial} material
 * @returns {THREE.Group}
 */
export function modelOf({ radius, disc, parts, size, at, name }, material) {
  const model = new THREE.Group();
  model.position.fromArray(at);
  if (parts) return model.add(...parts.map((part) => modelOf(part, part.colour ? matte(part.colour) : material)));
  if (radius) {
    solid(model, new THREE.SphereGeometry(radius, 24, 16), material);
    solid(model, new THREE.TorusGeometry(radius - 0.007, 0.009, 8, 32), matte("#fff"));
  } else if (disc) {
    solid(model, new THREE.CylinderGeometry(disc[0], disc[0], disc[1], 48), material);
  } else if (["floor", "wall", "ceiling"].includes(name)) {
    solid(model, new THREE.BoxGeometry(...size), material).castShadow = false;
  } else {
    solid(model, new RoundedBoxGeometry(size[0], size[1], size[2], 2, 0.008), material);
  }
  return model;
}

export function sweeperModel() {
  const model = new THREE.Group();
  solid(model, new THREE.CylinderGeometry(0.17, 0.17, 0.08, 32), matte("#3a3f47"));
  solid(model, new THREE.SphereGeometry(0.025), matte("#000", { emissive: "#19e3d2" }), 0, 0.04, -0.1);
  return model;
}

/** @type {[string, number, number][]} */
const SIGNS = [
  ["More games behind you", -1.9, -2.4],
  ["Table tennis", -3.4, 7.5],
  ["Swords", 3.4, 4.3],
  ["A sofa for two", 4.8, 10.2],
  ["Grip the cart to ride", 0, 12.8],
];

/**
 * Returns a function that keeps the shadows, which reach only so far, round a player.
 * @param {THREE.Scene} scene
 * @returns {(player: THREE.Vector3) => void}
 */
export function decorate(scene) {
  scene.add(new THREE.HemisphereLight("#fff8ee", "#cdbba6", 1.9));
  const sun = new THREE.DirectionalLight("#fff1dc", 1.7);
  sun.position.set(-2.2, 6, 3);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = 0.01;
  sun.shadow.radius = 3;
  Object.assign(sun.shadow.camera, { left: -7, right: 7, top: 7, bottom: -7, near: -4 });
  const daylight = new THREE.Group().add(sun, sun.target);
  scene.add(daylight, ...SIGNS.map(([text, x, z]) => label(text, 0.22).translateX(x).translateY(2.3).translateZ(z)));

  for (const piece of plan.scenery) {
    scene.add(modelOf(piece, piece.name === "floor" ? matte("#fff", { map: boards() }) : matte(piece.colour)));
  }
  for (const [i, colour] of ["#35506b", "#e9dcc3", "#35506b"].entries()) {
    const rug = new THREE.CircleGeometry(1.65 - i * 0.1, 64).rotateX(-Math.PI / 2);
    solid(scene, rug, matte(colour), 0, 0.002 * (i + 1), 0).castShadow = false;
  }
  const glass = new THREE.MeshBasicMaterial({ map: view() });
  for (const side of [-1, 1]) {
    const pane = new THREE.Mesh(new THREE.PlaneGeometry(2.6, 1.3), glass);
    pane.position.set(side * 3.29, 1.7, -0.6);
    scene.add(pane.rotateY((-side * Math.PI) / 2));
  }
  return ({ z }) => daylight.position.setZ(z > 3.3 ? 8.5 : 0);
}

function boards() {
  return painting(1024, 1024, (pen) => {
    for (let row = 0; row < 40; row++) {
      for (let y = -((row * 97) % 220); y < 1024; y += 220) {
        pen.fillStyle = `hsl(31 42% ${55 + 7 * Math.random()}%)`;
        pen.fillRect(row * 25.6, y, 25, 219.4);
      }
    }
  });
}

/** Paints a window, with hills outside. */
function view() {
  return painting(1024, 512, (pen) => {
    const sky = pen.createLinearGradient(0, 0, 0, 400);
    sky.addColorStop(0, "#7ec3f2");
    sky.addColorStop(1, "#f1f6ee");
    pen.fillStyle = sky;
    pen.fillRect(0, 0, 1024, 512);
    for (const [i, colour] of ["#a9c9b4", "#7fb089", "#5d9668"].entries()) {
      pen.fillStyle = colour;
      for (let x = 0; x < 1024; x++) pen.fillRect(x, 320 + 50 * i + 30 * Math.sin(x / (110 + 40 * i) + 2 * i), 1, 512);
    }
    Object.assign(pen, { strokeStyle: "#fffaf0", lineWidth: 22 });
    for (let i = 0; i < 3; i++) pen.strokeRect(10 + i * 335, 10, 335, 492);
  });
}
