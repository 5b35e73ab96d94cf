import { Pulse } from "./pulse.js";
import { newState, Rows, refill } from "./rows.js";
import { call, checked } from "./runtime.js";

/** @import { Def, Fact, Inspection, Link, Member, ObjectId, PeerId, Placement } from "./types.js" */
/** @import { RoomEvent, Stats, Vec3, View } from "./types.js" */

/** @returns {View} */
const newView = () => ({ object: "", owner: null, held: false, resting: false, time: 0, ...newState() });

/**
 * One player's place in a room: all that a Session and a World have in common. Nothing blocks, and the game polls once
 * a frame. Times are milliseconds on the clock of `performance.now()`.
 */
export class Room {
  /**
   * Runs at the tick rate whenever the game's own frames have stopped for 100 ms, as they do in a hidden tab. Set it to
   * the game's loop without the drawing. If it does not tick, other peers adopt our objects after a second.
   * @type {((now: number) => void) | null}
   */
  background = null;

  #table;
  /** @type {Pulse | undefined} */
  #pulse;
  /** @type {Promise<void> | undefined} */
  #closing;
  #goodbye = () => void this.close();
  #viewRows = new Rows();
  /** @type {View[]} */
  #views = [];

  /**
   * Use `join` or `open`, of Session or World.
   * @param {number} table
   * @param {boolean} live Whether it runs on the page's own clock.
   */
  constructor(table, live) {
    this.#table = table;
    /**
     * Our id, which is new on every visit.
     * @readonly
     * @type {PeerId}
     */
    this.self = this.call("self");
    /**
     * @readonly
     * @type {number}
     */
    this.tickRate = this.call("tickRate");
    if (live) {
      this.#pulse = new Pulse(1000 / this.tickRate, (now) => this.background?.(now));
      globalThis.addEventListener?.("pagehide", this.#goodbye);
    }
  }

  /**
   * @protected
   * @param {string} method
   * @param {unknown[]} args
   */
  call(method, ...args) {
    return call(this.#table, method, ...args);
  }

  /** @protected */
  noteFrame() {
    this.#pulse?.frame();
  }

  /**
   * Whether we are in step with the room, and so may act. It is false while joining, just after a freeze, and once closed.
   * @returns {boolean}
   */
  get ready() {
    return !this.#closing && this.call("ready");
  }

  /**
   * The room time of the last tick.
   * @returns {number}
   */
  get now() {
    return this.call("now");
  }

  /**
   * Returns what has happened since the last call, in order.
   * @returns {RoomEvent[]}
   */
  events() {
    return this.call("events");
  }

  /**
   * Returns every object, as it should be drawn. The next call reuses the list and its items.
   * @param {number} displayTime
   */
  draw(displayTime) {
    const rows = this.#viewRows;
    return refill(this.#views, this.call("draw", rows, displayTime), newView, (view, i) => {
      view.object = rows.object(i);
      view.owner = rows.owner(i);
      view.held = rows.held(i);
      view.resting = rows.resting(i);
      view.time = rows.time(i);
      rows.state(i, view);
    });
  }

  /**
   * Is `draw` for one object, if it exists.
   * @param {ObjectId} object
   * @param {number} displayTime
   * @returns {View | null}
   */
  view(object, displayTime) {
    return this.call("view", object, displayTime);
  }

  /**
   * Returns the newest that is known of an object, with no smoothing.
   * @param {ObjectId} object
   * @returns {Inspection | null}
   */
  inspect(object) {
    return this.call("inspect", object);
  }

  /**
   * Makes an object, which we own at first. It outlives us unless it is personal.
   * @param {Def} def
   * @returns {ObjectId}
   */
  spawn(def) {
    return this.call("spawn", def);
  }

  /**
   * Enters a scene object: one that every peer makes with the same call. It may be called before we are ready.
   * @param {string} name
   * @param {Def} def
   * @returns {ObjectId}
   */
  declare(name, def) {
    return this.call("declare", name, def);
  }

  /**
   * Returns an object's definition, without how it started.
   * @param {ObjectId} object
   * @returns {Required<Def>}
   */
  describe(object) {
    return this.call("describe", object);
  }

  /**
   * Removes an object for good, unless another player holds it.
   * @param {ObjectId} object
   */
  despawn(object) {
    this.call("despawn", object);
  }

  /**
   * Takes an object, unless another player holds it, and adds to its velocity and spin.
   * @param {ObjectId} object
   * @param {Vec3} velocity
   * @param {Vec3} [spin]
   */
  push(object, velocity, spin) {
    this.call("push", object, velocity, spin);
  }

  /**
   * Takes an object, unless another player holds it, and puts it at a pose. Nobody draws the journey.
   * @param {ObjectId} object
   * @param {Placement} pose
   */
  teleport(object, pose) {
    this.call("teleport", object, pose);
  }

  /**
   * @param {ObjectId} object
   * @returns {boolean} Whether it is in our hand.
   */
  holds(object) {
    return this.call("holds", object);
  }

  /**
   * Tells the other peers where our player is, so that they send what is near first.
   * @param {Vec3} position
   * @param {number} [radius] Beyond it, objects send only their claims and resting poses. Zero takes in everything.
   */
  setViewpoint(position, radius) {
    this.call("setViewpoint", position, radius);
  }

  /**
   * States a fact: something that happens once. It does nothing if the room has that key.
   * @param {string} key
   * @param {Uint8Array | null} [value]
   * @param {ObjectId} [witness] Only its owner may then announce, and the fact waits a round trip for a rival claim.
   */
  announce(key, value, witness) {
    this.call("announce", key, value, witness);
  }

  /**
   * Returns the room's facts, earliest first. Call it when one is announced, not every frame.
   * @returns {Fact[]}
   */
  facts() {
    return this.call("facts");
  }

  /**
   * @param {PeerId} peer
   * @returns {Member}
   */
  member(peer) {
    return this.call("member", peer);
  }

  /**
   * Returns a link for each other player who is here.
   * @returns {Link[]}
   */
  links() {
    return this.call("links");
  }

  /** @returns {Stats} */
  stats() {
    return this.call("stats");
  }

  /**
   * Says goodbye, so that our objects are adopted at once. Leaving the page does this too.
   * @returns {Promise<void>}
   */
  close() {
    this.#pulse?.stop();
    globalThis.removeEventListener?.("pagehide", this.#goodbye);
    if (!this.#closing) {
      const closed = /** @type {Promise<unknown>} */ (this.call("close"));
      this.#closing = closed.then((result) => void checked(result));
      this.call("free");
    }
    return this.#closing;
  }
}
