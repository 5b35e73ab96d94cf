import { call } from "./runtime.js";

/** @import { ObjectId, PoseInit, Vec3 } from "./types.js" */

/** Holds one object at a time, with limited force: what it holds stops at walls and pushes what is lighter. */
export class Hand {
  #table;
  #closed = false;

  /** @param {number} table Get a hand from a World. */
  constructor(table) {
    this.#table = table;
  }

  get closed() {
    return this.#closed;
  }

  /** @returns {ObjectId | null} */
  get holding() {
    return call(this.#table, "holding");
  }

  /**
   * Says where the hand is. Call it every frame, before update.
   * @param {PoseInit} pose
   */
  move(pose) {
    call(this.#table, "move", pose);
  }

  /**
   * Takes an object at once, keeping the offset between the two. It throws "held" if another player has it.
   * @param {ObjectId} object
   */
  grab(object) {
    call(this.#table, "grab", object);
  }

  /** Lets go. The object is thrown with the hand's velocity and spin. */
  release() {
    call(this.#table, "release");
  }

  /**
   * Lets go, and gives the object this velocity and spin.
   * @param {Vec3} velocity
   * @param {Vec3} [spin]
   */
  throw(velocity, spin) {
    call(this.#table, "throw", velocity, spin);
  }

  /**
   * Limits the hand from its next grab. Zero gives the engine's default.
   * @param {number} force Newtons.
   * @param {number} torque Newton metres.
   */
  setStrength(force, torque) {
    call(this.#table, "setStrength", force, torque);
  }

  /** Lets go, and takes the hand out of the world. Closing again does nothing. */
  close() {
    if (this.#closed) return;
    this.#closed = true;
    call(this.#table, "close");
    call(this.#table, "free");
  }
}
