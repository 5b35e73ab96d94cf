// A player's head and hands in WebXR.

import * as THREE from "three";
import { shapes } from "./shapes.js";

/** @import { Player } from "./three-player.js" */
/** @import { ObjectId, Vec3 } from "./types.js" */

/** A hand takes what is so near, in metres, and a closed one catches what flies so fast. */
const [REACH, FLYING] = [0.12, 1.5];
/** The standard gamepad's grip. */
const SQUEEZE = 1;

export class Headset {
  #player;
  #xr;
  #camera;
  #matrix = new THREE.Matrix4();
  #scale = new THREE.Vector3();
  /** @type {Record<string, Player["skeleton"]["leftJoints"]>} */
  #joints = { left: [], right: [] };
  #closed = { left: false, right: false };
  /**
   * Those whose trigger is down, or that pinch.
   * @type {Set<XRInputSource>}
   */
  #selecting = new Set();
  /** @type {XRSession | undefined} */
  #session;
  #listening = new AbortController();

  /**
   * @param {Player} player
   * @param {THREE.WebXRManager} xr
   * @param {THREE.Camera} camera
   */
  constructor(player, xr, camera) {
    this.#player = player;
    this.#xr = xr;
    this.#camera = camera;
  }

  dispose() {
    this.#listening.abort();
  }

  /** @param {XRFrame} frame */
  track(frame) {
    const space = this.#xr.getReferenceSpace();
    if (!space) return;
    if (frame.session !== this.#session) this.#listen(frame.session);
    const { avatar, skeleton } = this.#player;
    this.#camera.parent?.updateWorldMatrix(true, false);
    [skeleton.leftJoints, skeleton.rightJoints] = [[], []];
    this.#read(frame.getViewerPose(space), avatar.head);
    for (const { handedness: side, gripSpace, hand } of frame.session.inputSources) {
      const grip = gripSpace ?? hand?.get("wrist");
      if (side === "none" || !grip) continue;
      this.#read(frame.getPose(grip, space), avatar[side]);
      const poses = Array.from(hand?.values() ?? [], (joint) => frame.getJointPose?.(joint, space));
      if (poses.length === 0 || !poses.every(Boolean)) continue;
      const joints = this.#joints[side];
      for (const [i, pose] of poses.entries()) {
        joints[i] ??= { position: new THREE.Vector3(), rotation: new THREE.Quaternion() };
        this.#read(pose, joints[i]);
      }
      skeleton[`${side}Joints`] = joints;
    }
  }

  /** @param {XRFrame} frame */
  grip(frame) {
    const player = this.#player;
    for (const side of /** @type {const} */ (["left", "right"])) {
      const sources = Array.from(frame.session.inputSources).filter(({ handedness }) => handedness === side);
      const source = sources.find((s) => this.#selecting.has(s) || s.gamepad?.buttons[SQUEEZE]?.pressed);
      const [hand, wasClosed] = [player.world.hands[side], this.#closed[side]];
      this.#closed[side] = Boolean(source);
      if (hand.holding && !source) hand.release();
      if (hand.holding || sources.length === 0) continue;
      // A hand that is already closed still catches, but takes nothing from another.
      const object = this.#nearest(player.avatar[side].position, Boolean(source) && wasClosed);
      if (!object) continue;
      player.pointedAt.add(object);
      if (source && player.grab(side, object)) source.gamepad?.hapticActuators?.[0]?.pulse(0.5, 30);
    }
  }

  /** @param {XRSession} session */
  #listen(session) {
    const [{ world, skeleton }, { signal }] = [this.#player, this.#listening];
    this.#session = session;
    session.addEventListener("selectstart", ({ inputSource }) => this.#selecting.add(inputSource), { signal });
    session.addEventListener("selectend", ({ inputSource }) => this.#selecting.delete(inputSource), { signal });
    // The system's menu, or taking the headset off, stops the controllers.
    const stop = () => {
      this.#selecting.clear();
      [skeleton.leftJoints, skeleton.rightJoints] = [[], []];
      if (world.ready) world.openHands();
    };
    session.addEventListener("visibilitychange", stop, { signal });
    session.addEventListener("end", stop, { signal });
  }

  /**
   * @param {XRPose | null | undefined} pose It is missing while tracking is lost.
   * @param {Player["avatar"]["head"]} part
   */
  #read(pose, { position, rotation }) {
    if (!pose) return;
    this.#matrix.fromArray(pose.transform.matrix);
    if (this.#camera.parent) this.#matrix.premultiply(this.#camera.parent.matrixWorld);
    this.#matrix.decompose(position, rotation, this.#scale);
  }

  /**
   * @param {Vec3} position
   * @param {boolean} catching
   */
  #nearest(position, catching) {
    const { world } = this.#player;
    const flies = (/** @type {ObjectId} */ object) => {
      const state = world.inspect(object);
      return state !== null && !state.held && new THREE.Vector3().copy(state.velocity).length() > FLYING;
    };
    const mass = (/** @type {ObjectId} */ object) =>
      world.describe(object).body.mass || world.physics.mass(world.body(object) ?? "");
    for (const radius of [REACH / 4, REACH]) {
      // What is in a drawer comes before the drawer.
      const [lightest] = world.physics
        .overlap(shapes.sphere(radius), { position })
        .map((body) => world.object(body))
        .filter((object) => object !== null)
        .filter((object) => this.#player.canGrab(object) && (!catching || flies(object)))
        .sort((a, b) => mass(a) - mass(b));
      if (lightest) return lightest;
    }
    return null;
  }
}
