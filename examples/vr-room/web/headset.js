// Playing in WebXR, with controllers or tracked hands.

import { attempt, element, show } from "baton-example-common/page.js";
import { seeThrough } from "baton-example-common/sight.js";
import * as THREE from "three";
import { INDEX_TIP } from "./fingers.js";
import { newPose } from "./player.js";

/** @import { Player } from "./player.js" */
/** @import { Talk } from "./talk.js" */

const [REACH, WALK_SPEED, SNAP_TURN] = [0.12, 1.6, Math.PI / 6];
/** The standard gamepad's A or X, B or Y, and the press of the stick. */
const [LOWER, UPPER, STICK] = [4, 5, 3];

export class Headset {
  #player;
  #talk;
  #xr;
  /** The mute button, on the left wrist. */
  lamp = new THREE.Mesh(new THREE.SphereGeometry(0.014), new THREE.MeshBasicMaterial());
  #joints = { left: Array.from({ length: 25 }, newPose), right: Array.from({ length: 25 }, newPose) };
  /** Everything that was pressed at the last frame. */
  #down = new Set();
  /**
   * Tracked hands have no buttons, but say when they pinch.
   * @type {Set<XRInputSource>}
   */
  #pinching = new Set();

  /**
   * @param {Player} player
   * @param {Talk} talk
   * @param {THREE.WebGLRenderer} renderer
   */
  constructor(player, talk, renderer) {
    this.#talk = talk;
    this.lamp.visible = false;
    this.#player = player;
    this.#xr = renderer.xr;
    this.#xr.enabled = true;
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
    session.addEventListener("selectstart", ({ inputSource }) => this.#pinching.add(inputSource));
    session.addEventListener("selectend", ({ inputSource }) => this.#pinching.delete(inputSource));
    // The system's menu, or taking the headset off, stops the controllers.
    for (const type of /** @type {const} */ (["visibilitychange", "end"])) {
      session.addEventListener(type, () => this.#player.world.openHands());
    }
    session.addEventListener("end", () => {
      Object.assign(this.#player.skeleton, { leftJoints: [], rightJoints: [] });
      this.lamp.visible = false;
    });
    await this.#xr.setSession(session);
  }

  /**
   * @param {XRFrame} frame
   * @param {number} dt
   */
  update(frame, dt) {
    const space = this.#xr.getReferenceSpace();
    if (!space) return;
    const { avatar, skeleton } = this.#player;
    [skeleton.leftJoints, skeleton.rightJoints] = [[], []];
    this.#track(frame.getViewerPose(space), avatar.head);
    for (const source of frame.session.inputSources) {
      const side = source.handedness;
      const grip = source.gripSpace ?? source.hand?.get("wrist");
      if (side === "none" || !grip) continue;
      this.#track(frame.getPose(grip, space), avatar[side]);
      const joints = Array.from(source.hand?.values() ?? [], (joint) => frame.getJointPose?.(joint, space));
      if (joints.length > 0 && joints.every(Boolean)) {
        for (const [i, pose] of joints.entries()) this.#track(pose, this.#joints[side][i]);
        skeleton[`${side}Joints`] = this.#joints[side];
      }
      this.#grip(source, side);
      if (source.gamepad) this.#buttons(source.gamepad, side, dt);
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
   * @param {XRPose | null | undefined} pose It is missing while tracking is lost.
   * @param {{ position: THREE.Vector3, rotation: THREE.Quaternion }} part
   */
  #track(pose, { position, rotation }) {
    if (!pose) return;
    const { rig } = this.#player;
    const { x, y, z, w } = pose.transform.orientation;
    position.copy(pose.transform.position).applyQuaternion(rig.quaternion).add(rig.position);
    rotation.set(x, y, z, w).premultiply(rig.quaternion);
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
   * @param {XRInputSource} source
   * @param {"left" | "right"} side
   */
  #grip(source, side) {
    const player = this.#player;
    const hand = player.hands[side];
    const closed = this.#pinching.has(source) || source.gamepad?.buttons[1]?.pressed;
    const closing = this.#pressed(side, closed);
    if (hand.holding) {
      if (!closed) attempt(() => hand.release());
      return;
    }
    // A hand that is already closed still catches, but takes nothing from another.
    const flying = (/** @type {string} */ object) => {
      const state = player.world.inspect(object);
      return state !== null && !state.held && new THREE.Vector3().copy(state.velocity).length() > 1.5;
    };
    const object = player.nearest(player.avatar[side].position, REACH, closed && !closing ? flying : undefined);
    if (!object) return;
    player.pointedAt.add(object);
    if (closed && player.grab(hand, object)) source.gamepad?.hapticActuators?.[0]?.pulse(0.5, 30);
  }

  /**
   * @param {Gamepad} gamepad
   * @param {"left" | "right"} side
   * @param {number} dt
   */
  #buttons({ buttons, axes }, side, dt) {
    const player = this.#player;
    if (this.#pressed(`${side} lower`, buttons[LOWER]?.pressed)) player.paint();
    if (this.#pressed(`${side} upper`, buttons[UPPER]?.pressed)) player.showOwners = !player.showOwners;
    if (this.#pressed(`${side} stick`, buttons[STICK]?.pressed)) {
      if (side === "left") this.#talk.toggle();
      else player.cheer();
    }
    const [x, z] = [axes[2] ?? 0, axes[3] ?? 0];
    if (side === "left") {
      if (Math.hypot(x, z) > 0.2) player.walk({ x, y: 0, z }, WALK_SPEED * dt);
    } else if (this.#pressed("turn", Math.abs(x) > 0.7)) {
      const [angle, pivot] = [-Math.sign(x) * SNAP_TURN, player.avatar.head.position];
      player.rig.rotation.y += angle;
      player.rig.position.sub(pivot).applyAxisAngle(THREE.Object3D.DEFAULT_UP, angle).add(pivot);
    }
  }
}
