// The ground, the goals, the crowd and the ball.

import { matte, painting, solid } from "baton-example-common/stage.js";
import * as THREE from "three";
import { BALL_RADIUS, GOAL_DEPTH, GOAL_HALF_WIDTH, GOAL_HEIGHT, HALF_LENGTH, HALF_WIDTH } from "./rules.js";

export const KITS = ["#e5484d", "#2f7df6"];

/** @param {THREE.Scene} scene */
export function buildStadium(scene) {
  scene.background = new THREE.Color("#141c2b");
  scene.add(new THREE.HemisphereLight("#dfeaff", "#3b4a33", 1.3));
  const sun = new THREE.DirectionalLight("#fff4e0", 2.2);
  sun.position.set(-7, 18, 8);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = 0.03;
  Object.assign(sun.shadow.camera, { left: -17, right: 17, top: 15, bottom: -15 });
  scene.add(sun);

  solid(scene, new THREE.BoxGeometry(120, 0.1, 120), matte("#232c3a"), 0, -0.07, 0).castShadow = false;
  const turf = new THREE.PlaneGeometry(2 * (HALF_LENGTH + GOAL_DEPTH), 2 * HALF_WIDTH).rotateX(-Math.PI / 2);
  solid(scene, turf, matte("#fff", { map: grass(), roughness: 1 })).castShadow = false;
  for (const team of [0, 1]) scene.add(buildEnd(KITS[team]).rotateY(team ? 0 : Math.PI));
  for (const side of [-1, 1]) {
    const height = side < 0 ? 0.9 : 0.3; // the near one must not hide the ball
    const board = new THREE.BoxGeometry(2 * HALF_LENGTH + 0.4, height, 0.2);
    solid(scene, board, matte("#e9edf2"), 0, height / 2, side * (HALF_WIDTH + 0.1));
  }
  return { ball: buildBall(scene), sway: buildCrowd(scene) };
}

function grass() {
  const [scale, half] = [64, HALF_LENGTH + GOAL_DEPTH];
  return painting(2 * half * scale, 2 * HALF_WIDTH * scale, (pen) => {
    pen.setTransform(scale, 0, 0, scale, half * scale, HALF_WIDTH * scale);
    for (let x = -half; x < half; x += 2) {
      pen.fillStyle = x % 4 ? "#3d9448" : "#358540";
      pen.fillRect(x, -HALF_WIDTH, 2, 2 * HALF_WIDTH);
    }
    Object.assign(pen, { strokeStyle: "#ffffffd8", lineWidth: 0.09 });
    for (const side of [-1, 1]) {
      pen.strokeRect(0, 0.15 - HALF_WIDTH, side * HALF_LENGTH, 2 * HALF_WIDTH - 0.3);
      pen.strokeRect(side * HALF_LENGTH, -4.2, -side * 3.4, 8.4);
    }
    for (const [x, radius] of [
      [0, 2.2],
      [0, 0.05],
      [-9.6, 0.05],
      [9.6, 0.05],
    ]) {
      pen.beginPath();
      pen.arc(x, 0, radius, 0, 2 * Math.PI);
      pen.stroke();
    }
  });
}

/**
 * Builds the end at +x.
 * @param {string} kit Of the team that defends it.
 */
function buildEnd(kit) {
  const end = new THREE.Group();
  const [white, wing] = [matte("#fff"), HALF_WIDTH - GOAL_HALF_WIDTH];
  const post = (/** @type {number} */ length) => new THREE.CapsuleGeometry(0.08, length, 4, 12);
  for (const side of [-1, 1]) {
    solid(end, post(GOAL_HEIGHT), white, HALF_LENGTH, GOAL_HEIGHT / 2, side * GOAL_HALF_WIDTH);
    const board = new THREE.BoxGeometry(0.2, 0.9, wing);
    solid(end, board, matte(kit), HALF_LENGTH + 0.1, 0.45, side * (GOAL_HALF_WIDTH + wing / 2));
  }
  solid(end, post(2 * GOAL_HALF_WIDTH).rotateX(Math.PI / 2), white, HALF_LENGTH, GOAL_HEIGHT, 0);

  const [x0, x1, y, z] = [HALF_LENGTH, HALF_LENGTH + GOAL_DEPTH, GOAL_HEIGHT, GOAL_HALF_WIDTH];
  /** @type {number[]} */
  const cords = [];
  /** @type {(...corners: number[][]) => void} */
  const cord = (a, b, c, d) => void cords.push(...a, ...b, ...b, ...c, ...(d ? [...c, ...d] : []));
  for (let i = 0; i <= 8; i++) {
    const [x, h] = [x0 + (i * GOAL_DEPTH) / 8, (i * y) / 8];
    cord([x, 0, -z], [x, y, -z], [x, y, z], [x, 0, z]);
    cord([x0, h, -z], [x1, h, -z], [x1, h, z], [x0, h, z]);
  }
  for (let w = -z; w <= z; w += 0.25) cord([x0, y, w], [x1, y, w], [x1, 0, w]);
  const net = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(cords, 3));
  return end.add(new THREE.LineSegments(net, new THREE.LineBasicMaterial({ transparent: true, opacity: 0.4 })));
}

/** @param {THREE.Scene} scene */
function buildBall(scene) {
  const geometry = new THREE.IcosahedronGeometry(BALL_RADIUS, 11);
  /** @param {THREE.BufferGeometry} g */
  const points = ({ attributes: { position } }) =>
    Array.from({ length: position.count }, (_, i) => new THREE.Vector3().fromBufferAttribute(position, i));
  const patches = points(new THREE.IcosahedronGeometry());
  const shades = points(geometry).flatMap((point) =>
    Array(3).fill(patches.some((patch) => patch.angleTo(point) < 0.3) ? 0.02 : 1),
  );
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(shades, 3));
  return solid(scene, geometry, matte("#fff", { vertexColors: true, roughness: 0.4 }));
}

/**
 * Returns a function that moves the crowd, of which one team's half may be jumping.
 * @param {THREE.Scene} scene
 */
function buildCrowd(scene) {
  const [rows, seats] = [7, 56];
  const fans = new THREE.InstancedMesh(new THREE.CapsuleGeometry(0.2, 0.35, 2, 8), matte("#fff"), rows * seats);
  const heads = new THREE.InstancedMesh(
    new THREE.SphereGeometry(0.15, 8, 6).translate(0, 0.5, 0),
    matte("#d9a880"),
    fans.count,
  );
  heads.instanceMatrix = fans.instanceMatrix;
  scene.add(fans, heads);
  /** @type {THREE.Vector3[]} */
  const places = [];
  for (let row = 0; row < rows; row++) {
    const [top, z] = [0.5 + row * 0.5, -HALF_WIDTH - 1.6 - row * 0.9];
    solid(scene, new THREE.BoxGeometry(seats * 0.66, top, 0.9), matte(row % 2 ? "#39455a" : "#323d50"), 0, top / 2, z);
    for (let seat = 0; seat < seats; seat++) {
      if (Math.random() < 0.2) continue;
      const colour = new THREE.Color(Math.random() < 0.3 ? "#cfd6e0" : KITS[Number(2 * seat >= seats)]);
      fans.setColorAt(places.length, colour.multiplyScalar(0.35 + 0.45 * Math.random()));
      places.push(new THREE.Vector3((seat - seats / 2 + 0.3 + 0.4 * Math.random()) * 0.65, top + 0.35, z));
    }
  }
  fans.count = heads.count = places.length;
  const matrix = new THREE.Matrix4();
  return (/** @type {number} */ now, /** @type {number | null} */ cheering) => {
    for (const [i, { x, y, z }] of places.entries()) {
      const jump = cheering === Number(x > 0) ? 0.4 : 0.03;
      fans.setMatrixAt(i, matrix.makeTranslation(x, y + jump * Math.abs(Math.sin(now / 140 + i * i)), z));
    }
    fans.instanceMatrix.needsUpdate = true;
  };
}
