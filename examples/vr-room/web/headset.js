// Entering WebXR, and what the controllers' buttons do.

import { element, show } from "baton-example-common/page.js";
import { seeThrough } from "baton-example-common/sight.js";
import * as THREE from "three";
import { INDEX_TIP } from "./fingers.js";

/** @import { Games } from "./games.js" */
/** @import { Player } from "./player.js" */
/** @import { Talk } from "./talk.js" */

const [WALK_SPEED, SNAP_TURN] = [1.6, Math.PI / 6];
/** The standard gamepad's A or X, B or Y, and the press of the stick. */
const [LOWER, UPPER, STICK] = [4, 5, 3];

export class Headset {
  #player;
  #games;
  #talk;
  #xr;
  /** The mute button, on the left wrist. */
  lamp = new THREE.Mesh(new THREE.SphereGeometry(0.014), new THREE.MeshBasicMaterial());
  /** Everything that was pressed at the last frame. */
  #down = new Set();

  /**
   * @param {Player} player
   * @param {Games} games
   * @param {Talk} talk
   * @param {THREE.WebGLRenderer} renderer
   */
  constructor(player, games, talk, renderer) {
    this.#games = games;
    this.#talk = talk;
    this.lamp.visible = false;
    this.#player = player;
    this.#xr = renderer.xr;
    navigator.xr?.isSessionSupported("immersive-vr").then((supported) => {
      element("enter").hidden = !supported;
    });
    element("enter").onclick = () => this.#enter().catch((error) => show("help", `No VR: ${error.message}`));
  }

  async #enter() {
    const options = { requiredFeatures: ["local-floor"], optionalFeatures: ["hand-tracking"] };
    const session = await navigator.xr?.requestSession("immersive-vr", options);
    if (!session) return;
    seeThrough(session);
    session.addEventListener("end", () => {
      this.lamp.visible = false;
    });
    await this.#xr.setSession(session);
  }

  /**
   * @param {XRFrame} frame
   * @param {number} dt
   */
  update(frame, dt) {
    for (const { gamepad, handedness } of frame.session.inputSources) {
      if (gamepad && handedness !== "none") this.#buttons(gamepad, handedness, dt);
    }
    this.#muteButton();
  }

  /** A tracked hand has no buttons, so the right forefinger presses one on the left wrist. */
  #muteButton() {
    const [{ avatar, leftJoints, rightJoints }, { lamp }] = [this.#player.skeleton, this];
    const { position, rotation } = leftJoints[0] ?? avatar.left;
    if (leftJoints[0]) lamp.position.set(0, 0.025, 0.02);
    else lamp.position.set(0, 0.04, 0.065);
    lamp.position.applyQuaternion(rotation).add(position);
    lamp.material.color.set(this.#talk.colour);
    lamp.visible = true;
    // It lets go further out than it presses, or a trembling finger would press it many times.
    const reach = this.#down.has("lamp") ? 0.06 : 0.025;
    if (this.#pressed("lamp", rightJoints[INDEX_TIP]?.position.distanceTo(lamp.position) < reach)) this.#talk.toggle();
  }

  /**
   * Reports whether something is down that was not at the last frame.
   * @param {string} name
   * @param {boolean | undefined} down
   */
  #pressed(name, down) {
    const was = this.#down.delete(name);
    if (down) this.#down.add(name);
    return down && !was;
  }

  /**
   * @param {Gamepad} gamepad
   * @param {"left" | "right"} side
   * @param {number} dt
   */
  #buttons({ buttons, axes }, side, dt) {
    const player = this.#player;
    if (this.#pressed(`${side} lower`, buttons[LOWER]?.pressed) && !this.#games.serve()) player.paint();
    if (this.#pressed(`${side} upper`, buttons[UPPER]?.pressed)) {
      if (side === "left") this.#games.next();
      else player.showOwners = !player.showOwners;
    }
    if (this.#pressed(`${side} stick`, buttons[STICK]?.pressed)) {
      if (side === "left") this.#talk.toggle();
      else player.cheer();
    }
    const [x, z] = [axes[2] ?? 0, axes[3] ?? 0];
    if (side === "left") {
      player.walk(Math.hypot(x, z) > 0.2 ? { x, y: 0, z } : { x: 0, y: 0, z: 0 }, WALK_SPEED * dt);
    } else if (this.#pressed("turn", Math.abs(x) > 0.7)) {
      player.carry(player.feet, -Math.sign(x) * SNAP_TURN);
      player.teleported();
    }
  }
}
