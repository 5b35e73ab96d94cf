import { attach, join } from "./connect.js";
import { Room } from "./room.js";
import { lengthOf, newState, Rows, refill } from "./rows.js";

/** @import { Change, Config, Motion, ObjectId, Sweep, Transport, Vec3 } from "./types.js" */

/** @returns {Change} */
const newChange = () => ({ object: "", action: "add", ours: false, held: false, ...newState() });

/**
 * Synchronises objects for a game's own physics engine. Make these calls `tickRate` times a second:
 *
 *     session.tick(now);
 *     session.stopSweeps(castAgainstWalls(session.sweeps())); // optional
 *     session.contacts(nearPairs);
 *     apply(session.changes());
 *     engine.step();
 *     session.commit(awakeBodies);
 */
export class Session extends Room {
  #rows = new Rows();
  #changeRows = new Rows();
  /** @type {Change[]} */
  #changes = [];

  /**
   * Enters a room over WebRTC. It resolves once the signaling server has admitted us; "ready" follows a few ticks later.
   * @param {string | URL} url Like "wss://example.org/rooms/lobby", or relative to the page.
   * @param {Config} [config]
   */
  static async join(url, config = {}) {
    return new Session(await join(url, config, null), true);
  }

  /**
   * Enters a room over a game's own transport, on whatever clock the game gives it. `background` is never called.
   * @param {Transport} transport
   * @param {Config} [config]
   */
  static async new(transport, config = {}) {
    return new Session(await attach(transport, config, null), false);
  }

  /**
   * Begins a tick. When several run in one frame, give each the time at which it was due.
   * @param {number} now
   */
  tick(now) {
    this.noteFrame();
    this.call("tick", now);
  }

  /**
   * Returns this tick's guesses at where other peers' objects have got to.
   * @returns {Sweep[]}
   */
  sweeps() {
    return this.call("sweeps");
  }

  /**
   * Takes back every sweep, with `to` changed wherever the static world stops the object.
   * @param {Sweep[]} sweeps
   */
  stopSweeps(sweeps) {
    this.call("stopSweeps", sweeps);
  }

  /**
   * Takes the objects that our moving ones are about to touch, and returns them.
   * @param {[ObjectId, ObjectId][]} pairs Objects that are joined, within 2 cm, or may touch in this step.
   */
  contacts(pairs) {
    const rows = this.#rows;
    rows.reserve(2 * lengthOf(pairs, "pairs"));
    for (let i = 0; i < pairs.length; i++) {
      rows.setObject(2 * i, pairs[i]?.[0]);
      rows.setObject(2 * i + 1, pairs[i]?.[1]);
    }
    return Array.from({ length: this.call("contacts", rows, 2 * pairs.length) }, (_, i) => rows.object(i));
  }

  /** Returns what the engine must do, in order, to match the room. The next call reuses the list and its items. */
  changes() {
    const rows = this.#changeRows;
    return refill(this.#changes, this.call("changes", rows), newChange, (change, i) => {
      change.object = rows.object(i);
      change.action = rows.action(i);
      change.ours = rows.ours(i);
      change.held = rows.held(i);
      rows.state(i, change);
    });
  }

  /**
   * Ends the tick, and sends. An object of ours that is left out has fallen asleep where it last was.
   * @param {Motion[]} awake
   */
  commit(awake) {
    this.#rows.reserve(lengthOf(awake, "awake"));
    for (let i = 0; i < awake.length; i++) {
      this.#rows.setObject(i, awake[i]?.object);
      this.#rows.setState(i, awake[i]);
    }
    this.call("commit", this.#rows, awake.length);
  }

  /**
   * Takes an object in hand, at once, and locks it against other players.
   * @param {ObjectId} object
   * @param {"left" | "right"} [side] A hand of our avatar, to which other players will draw it locked.
   */
  grab(object, side) {
    this.call("grab", object, side);
  }

  /**
   * Lets go of an object, which leaves at this velocity and spin and stays ours.
   * @param {ObjectId} object
   * @param {Vec3} [velocity]
   * @param {Vec3} [spin]
   */
  release(object, velocity, spin) {
    this.call("release", object, velocity, spin);
  }
}
