import { World } from "@batonphys/baton";
import { Player, SharedScene } from "@batonphys/baton/three";
import * as THREE from "three";
import { VRButton } from "three/addons/webxr/VRButton.js";

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement, VRButton.createButton(renderer));
const camera = new THREE.PerspectiveCamera(60, innerWidth / innerHeight, 0.05).translateY(1.6).rotateX(-0.4);
const rig = new THREE.Group().rotateY(2 * Math.PI * Math.random()).translateZ(1.2); // somewhere round the table
const floor = new THREE.Mesh(new THREE.BoxGeometry(20, 1, 20), new THREE.MeshMatcapMaterial({ color: "#456" }));
const table = new THREE.Mesh(new THREE.CylinderGeometry(0.7, 0.7, 0.8), new THREE.MeshMatcapMaterial());
const cube = new THREE.Mesh(new THREE.BoxGeometry(0.2, 0.2, 0.2), new THREE.MeshNormalMaterial());
const scene = new THREE.Scene().add(rig.add(camera), floor.translateY(-0.5), table.translateY(0.4));

const world = await World.join(location.hash.slice(1) || "ws://127.0.0.1:8080/rooms/lobby");
const shared = new SharedScene(world, scene);
shared.addScenery(scene);
shared.declare("cube", cube.translateY(0.9));
const player = new Player(shared, renderer, camera);

renderer.setAnimationLoop((now, frame) => {
  player.update(frame);
  world.update(now);
  shared.draw(now);
  renderer.render(scene, camera);
});

// For the browser's console.
Object.assign(globalThis, { player, camera, cube, renderer });
