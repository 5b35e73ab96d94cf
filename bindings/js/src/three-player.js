import * as THREE from "three";
import { BatonError } from "./runtime.js";
import { Headset } from "./three-headset.js";
import { Pointer } from "./three-pointer.js";

/** @import { SharedScene } from "./three-scene.js" */
/** @import { ErrorCode, ObjectId } from "./types.js" */

/**
 * What a grab may come to through no fault of the game's.
 * @type {ErrorCode[]}
 */
const SETBACKS = ["held", "not-owner", "not-ready", "not-found", "not-allowed"];

const newPose = () => ({ position: new THREE.Vector3(), rotation: new THREE.Quaternion() });
/** @returns {{ position: THREE.Vector3, rotation: THREE.Quaternion }[]} */
const noJoints = () => [];

/**
 * Our own player. In WebXR it follows the head, and the controllers or tracked hands, which grab, throw and catch. On a
 * screen it follows the camera, and a mouse or a finger drags things. To move it, move the camera's parent.
 */
export class Player {
  /** Our head and hands, in the world. With `pointer` false and no headset, the game moves these. */
  avatar = { head: newPose(), left: newPose(), right: newPose() };
  /** The avatar, with WebXR's joints for each hand that is tracked. */
  skeleton = { avatar: this.avatar, leftJoints: noJoints(), rightJoints: noJoints() };
  /**
   * What a hand is about to take, for a highlight.
   * @type {Set<ObjectId>}
   */
  pointedAt = new Set();

  #shared;
  #xr;
  #headset;
  #pointer;
  #teleported = false;

  /**
   * @param {SharedScene} shared
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.Camera} camera
   * @param {{ pointer?: boolean }} [options] With `pointer` false, the game poses the avatar while there is no headset.
   */
  constructor(shared, renderer, camera, options = {}) {
    /** @readonly */
    this.world = shared.world;
    this.#shared = shared;
    this.#xr = renderer.xr;
    this.#xr.enabled = true;
    this.#headset = new Headset(this, renderer.xr, camera);
    this.#pointer = options.pointer === false ? null : new Pointer(this, renderer.domElement, camera);
  }

  /**
   * Reads the player's motion, and gives it to the world. Call it every frame, before the world's `update`.
   * @param {XRFrame} [frame] The animation loop's second argument.
   */
  update(frame) {
    this.pointedAt.clear();
    if (frame) this.#headset.track(frame);
    else if (!this.#xr.isPresenting) this.#pointer?.update();
    this.#pose();
    if (frame && this.world.ready) this.#headset.grip(frame);
    // A pointer is its own hand.
    this.#shared.own = this.#pointer && !this.#xr.isPresenting ? null : this.skeleton;
  }

  /** Says that the player has been put elsewhere, or snap-turned. What it holds then goes along, and hits nothing. */
  teleported() {
    this.#teleported = true;
  }

  /**
   * Whether a hand may take something: by default, any dynamic body that has a model. Override it to choose.
   * @param {ObjectId} object
   * @returns {boolean}
   */
  canGrab(object) {
    if (!this.#shared.model(object) || !this.world.inspect(object)) return false;
    return (this.world.describe(object).body.kind ?? "dynamic") === "dynamic";
  }

  /**
   * Closes a hand on something, from where the avatar's hand now is. Every grab comes here, so override it to add to them.
   * @param {"left" | "right"} side
   * @param {ObjectId} object
   * @returns {boolean} False if another player has it, or the room is not ready.
   */
  grab(side, object) {
    try {
      this.#pose();
      this.world.hands[side].grab(object);
      return true;
    } catch (error) {
      if (error instanceof BatonError && SETBACKS.includes(error.code)) return false;
      throw error;
    }
  }

  /** Lets go, and stops listening to the pointer and the headset. */
  dispose() {
    this.#pointer?.dispose();
    this.#headset.dispose();
    this.#shared.own = null;
    if (this.world.ready) this.world.openHands();
  }

  #pose() {
    const { world } = this;
    if (!world.ready || world.member(world.self).watcher) return;
    if (this.#teleported) world.teleportAvatar(this.avatar);
    this.#teleported = false;
    if (world.protocol > 1) world.setSkeleton(this.skeleton);
    else world.setAvatar(this.avatar);
  }
}
