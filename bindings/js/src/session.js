import { attach, enter } from "./connect.js";
import * as flat from "./flat.js";
import { Room } from "./room.js";
import { Rows } from "./rows.js";

/** @import { Listing, RoomQuery } from "./types.js" */
/** @import { Change, Config, Grip, GripInit, Impact, Motion, ObjectId, State, Sweep, Transport, Vec3 } from "./types.js" */

/**
 * Synchronises objects for a game's own physics engine. Make these calls `tickRate` times a second:
 *
 *     session.tick(now);
 *     session.stopSweeps(castAgainstWalls(session.sweeps())); // optional
 *     session.contacts(nearPairs);
 *     apply(session.changes());
 *     engine.step();
 *     session.commit(awakeBodies);
 *
 * An engine that opts in adds three calls: see `supports`.
 */
export class Session extends Room {
  #pairs = new Rows(flat.pair);
  #taken = new Rows(flat.objectId);
  #changes = new Rows(flat.change);
  #awake = new Rows(flat.motion);
  #ours = new Rows(flat.grip);
  #acting = new Rows(flat.grip);
  #solved = new Rows(flat.impact);
  #felt = new Rows(flat.impact);

  /**
   * Enters a room over WebRTC. It resolves once the signaling server has admitted us; "ready" follows a few ticks later.
   * @param {string | URL} url Like "wss://example.org/rooms/lobby", or relative to the page.
   * @param {Config} [config]
   */
  static async join(url, config = {}) {
    return new Session(await enter("join", url, [], config, null), true);
  }

  /**
   * Is `join` for a new room in a lobby, which has the URL of a room. Its `listing` has the code.
   * @param {string | URL} url
   * @param {Partial<Listing>} [listing]
   * @param {Config} [config]
   */
  static async createRoom(url, listing = {}, config = {}) {
    return new Session(await enter("createRoom", url, [listing], config, null), true);
  }

  /**
   * Is `join` for a lobby's room by its code, as a player typed it: case, spaces and dashes do not matter.
   * @param {string | URL} url
   * @param {string} code
   * @param {Config} [config]
   */
  static async joinCode(url, code, config = {}) {
    return new Session(await enter("joinCode", url, [code], config, null), true);
  }

  /**
   * Is `join` for the fullest of a lobby's rooms that fits and has a seat, or else a new one like the query.
   * @param {string | URL} url
   * @param {RoomQuery} [query]
   * @param {Config} [config]
   */
  static async quickMatch(url, query = {}, config = {}) {
    return new Session(await enter("quickMatch", url, [query], config, null), true);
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
   * @returns {string[]} Their ids.
   */
  contacts(pairs) {
    return [...this.#taken.read(this.call("contacts", this.#pairs.write(pairs, "pairs"), this.#taken))];
  }

  /**
   * Returns what the engine must do, in order, to match the room. The next call reuses the list and its items.
   * @returns {Change[]}
   */
  changes() {
    return this.#changes.read(this.call("changes", this.#changes));
  }

  /**
   * Says what stands on what. The first call, even with no pairs, opts the engine in to all that lets players act on one
   * thing. It must then honour `proxy` and `carried` in a change, and tick like this: `tick`, `supports`, `contacts`,
   * `changes`, `grips`, its step, `impacts`, `commit`.
   * @param {[ObjectId, ObjectId | null][]} pairs An awake body of ours, and what it stands on, or null for scenery.
   */
  supports(pairs) {
    this.call("supports", this.#pairs.write(pairs, "pairs"));
  }

  /**
   * Returns the grips that the engine must apply in this step: ours, and other players' on what it simulates. The next
   * call reuses the list and its items. If a hand's numbers make no sense, it uses the other hands, and throws.
   * @param {GripInit[]} ours All of our hands that hold something.
   * @returns {Grip[]}
   */
  grips(ours) {
    return this.#acting.read(this.call("grips", this.#ours.write(ours, "ours"), this.#acting));
  }

  /**
   * Returns the blows that other peers have solved on our objects, which `changes` has applied. The next call reuses the
   * list and its items. If a contact is not finite, it uses the others, and throws.
   * @param {Impact[]} solved The contacts that began in this step.
   * @returns {Impact[]}
   */
  impacts(solved) {
    return this.#felt.read(this.call("impacts", this.#solved.write(solved, "solved"), this.#felt));
  }

  /**
   * Ends the tick, and sends. An object of ours that is left out has fallen asleep where it last was.
   * @param {Motion[]} awake
   */
  commit(awake) {
    this.call("commit", this.#awake.write(awake, "awake"));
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

  /**
   * Says that a joint has borne more than it can. It throws "not-owner" unless we own what it joins. So measure the load,
   * and leave the removal to `changes`.
   * @param {ObjectId} object
   */
  break(object) {
    this.call("break", object);
  }

  /**
   * Gives the avatar a body under its head, which the engine gets in `changes` like any kinematic object.
   * @param {number} radius Zero removes it.
   * @param {number} height
   */
  setCapsule(radius, height) {
    this.call("setCapsule", radius, height);
  }

  /**
   * Throws what `commit` would, unless a state can be sent: it is finite, and near enough to the origin.
   * @param {Partial<State>} state
   */
  checkState(state) {
    this.call("checkState", state);
  }

  /**
   * Throws what `move` would for an object, without moving it.
   * @param {ObjectId} object
   */
  checkMove(object) {
    this.call("checkMove", object);
  }
}
