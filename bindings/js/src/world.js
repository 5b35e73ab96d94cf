import { attach, enter } from "./connect.js";
import { Hand } from "./hand.js";
import { Physics } from "./physics.js";
import { Room } from "./room.js";

/** @import { Listing, RoomQuery } from "./types.js" */
/** @import { BodyDef, BodyId, Config, ContactEvent, Footing, JointId, ObjectId } from "./types.js" */
/** @import { PhysicsConfig, Stride, Transport } from "./types.js" */

/** A room that drives the built-in physics engine. It starts with nothing in it, not even a floor. */
export class World extends Room {
  /** @type {Hand[]} */
  #hands = [];
  /** @type {{ left: Hand, right: Hand } | undefined} */
  #avatarHands;

  /**
   * Enters a room over WebRTC. It resolves once the signaling server has admitted us; "ready" follows a few frames later.
   * @param {string | URL} url Like "wss://example.org/rooms/lobby", or relative to the page.
   * @param {Config} [config]
   * @param {PhysicsConfig} [physics]
   */
  static async join(url, config = {}, physics = {}) {
    return new World(await enter("join", url, [], config, physics ?? {}), true);
  }

  /**
   * Is `join` for a new room in a lobby, which has the URL of a room. Its `listing` has the code.
   * @param {string | URL} url
   * @param {Partial<Listing>} [listing]
   * @param {Config} [config]
   * @param {PhysicsConfig} [physics]
   */
  static async createRoom(url, listing = {}, config = {}, physics = {}) {
    return new World(await enter("createRoom", url, [listing], config, physics ?? {}), true);
  }

  /**
   * Is `join` for a lobby's room by its code, as a player typed it: case, spaces and dashes do not matter.
   * @param {string | URL} url
   * @param {string} code
   * @param {Config} [config]
   * @param {PhysicsConfig} [physics]
   */
  static async joinCode(url, code, config = {}, physics = {}) {
    return new World(await enter("joinCode", url, [code], config, physics ?? {}), true);
  }

  /**
   * Is `join` for the fullest of a lobby's rooms that fits and has a seat, or else a new one like the query.
   * @param {string | URL} url
   * @param {RoomQuery} [query]
   * @param {Config} [config]
   * @param {PhysicsConfig} [physics]
   */
  static async quickMatch(url, query = {}, config = {}, physics = {}) {
    return new World(await enter("quickMatch", url, [query], config, physics ?? {}), true);
  }

  /**
   * Enters a room over a game's own transport, on whatever clock the game gives it. `background` is never called.
   * @param {Transport} transport
   * @param {Config} [config]
   * @param {PhysicsConfig} [physics]
   */
  static async new(transport, config = {}, physics = {}) {
    return new World(await attach(transport, config, physics ?? {}), false);
  }

  /**
   * Use `join` or `new`.
   * @param {number} table
   * @param {boolean} live
   */
  constructor(table, live) {
    super(table, live);
    /** @readonly */
    this.physics = new Physics(table);
    this.background = (/** @type {number} */ now) => {
      // A player who has looked away must not keep things from the others.
      if (this.lookedAway()) this.openHands();
      this.update(now);
    };
  }

  /**
   * Runs the ticks that are due. Call it every frame, at any frame rate.
   * @param {number} now
   */
  update(now) {
    this.noteFrame();
    this.call("update", now);
  }

  /** Returns an empty hand. A player may have several, and may hold one object with more than one. */
  newHand() {
    return this.#keep(this.call("newHand"));
  }

  /** The avatar's hands, which `setAvatar` moves. Other players draw what they hold locked to them. */
  get hands() {
    if (!this.#avatarHands) {
      const [left, right] = this.call("hands");
      this.#avatarHands = { left: this.#keep(left), right: this.#keep(right) };
    }
    return this.#avatarHands;
  }

  /**
   * Gives the avatar a body under its head, which pushes objects as the player walks.
   * @param {number} radius Zero removes it.
   * @param {number} height
   */
  setCapsule(radius, height) {
    this.call("setCapsule", radius, height);
  }

  /**
   * Has a kinematic object walk in every tick from now on: it slides along walls, climbs steps, falls, pushes what is
   * light and rides on what it stands on. A jump is tried in one tick only. That lasts until another call moves the
   * object, or another player takes it.
   * @param {ObjectId} object
   * @param {Stride} stride
   */
  moveCharacter(object, stride) {
    this.call("moveCharacter", object, stride);
  }

  /**
   * @param {ObjectId} object A character that we move.
   * @returns {Footing | null} Null in the air, and on a slope that is too steep.
   */
  footing(object) {
    const footing = this.call("footing", object);
    return footing.ground && footing;
  }

  /**
   * Adds a body that is not shared: scenery, which every peer must add alike, or a sensor.
   * @param {BodyDef} def
   * @returns {BodyId}
   */
  addBody(def) {
    return this.call("addBody", def);
  }

  /**
   * Adds debris that only this peer has. Shared objects push it without being pushed back. Read it through `physics`.
   * @param {BodyDef} def
   * @returns {BodyId}
   */
  addProp(def) {
    return this.call("addProp", def);
  }

  /** @param {BodyId} body One that `addBody` or `addProp` added. */
  removeBody(body) {
    this.call("removeBody", body);
  }

  /**
   * Returns what began and ceased to touch in the last update.
   * @returns {ContactEvent[]}
   */
  contactEvents() {
    return this.call("contactEvents");
  }

  /**
   * Returns the joints from `physics.addJoint` that broke in the last update. A shared one has a "broke" event.
   * @returns {JointId[]}
   */
  brokenJoints() {
    return this.call("brokenJoints");
  }

  /** Drops whatever our hands hold. */
  openHands() {
    for (const hand of this.#hands) if (!hand.closed && hand.holding) hand.throw({ x: 0, y: 0, z: 0 });
  }

  /**
   * @param {ObjectId} object
   * @returns {BodyId | null} Its body in the engine, if it has one.
   */
  body(object) {
    return this.call("body", object);
  }

  /**
   * @param {ObjectId} object
   * @returns {JointId | null} A joint object's joint in the engine, once both its bodies are there.
   */
  joint(object) {
    return this.call("joint", object);
  }

  /**
   * @param {BodyId} body
   * @returns {ObjectId | null} The shared object that it belongs to, if there is one.
   */
  object(body) {
    return this.call("object", body);
  }

  /** @override */
  close() {
    for (const hand of this.#hands.splice(0)) hand.close();
    return super.close();
  }

  /** @param {number} table */
  #keep(table) {
    const hand = new Hand(table);
    this.#hands = [...this.#hands.filter((other) => !other.closed), hand];
    return hand;
  }
}
