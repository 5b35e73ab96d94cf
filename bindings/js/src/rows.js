// Batches of objects, in the layout of cmd/baton-wasm/rows.go. One copy moves a batch in or out of WebAssembly.

import { BatonError } from "./runtime.js";

/** @import { Action, ObjectId, PeerId, Pose, State } from "./types.js" */

// Places in a row, in words of 32 bits.
const [SPAWNER, COUNTER, OWNER, TIME, FLAGS, STATE, WORDS] = [0, 2, 4, 6, 8, 9, 22];
/** @type {Action[]} */
const ACTIONS = ["add", "remove", "simulate", "rest", "follow", "place"];
const STILL = { x: 0, y: 0, z: 0, w: 1 };

/**
 * Parsing an id is slow, and a game gives the same ones every tick.
 * @type {Map<string, Uint32Array>}
 */
const parsed = new Map();
const MAX_PARSED = 1 << 17;

/** @param {string} id An object's, or 16 hexadecimal digits. */
function wordsOf(id) {
  let words = parsed.get(id);
  if (!words) {
    if (typeof id !== "string") throw new BatonError("invalid", `an id is a string, not of type ${typeof id}`);
    const [, scene, first, counter] = /^(?:scene\/([\da-f]{16})|([\da-f]{16})(?:\/(\d{1,20}))?)$/.exec(id) ?? [];
    if (!scene && !first) throw new BatonError("invalid", `${JSON.stringify(id)} is not an id`);
    const halves = scene ? [0n, BigInt(`0x${scene}`)] : [BigInt(`0x${first}`), BigInt(counter ?? 0)];
    words = new Uint32Array(BigUint64Array.from(halves).buffer);
    if (parsed.size >= MAX_PARSED) parsed.clear();
    parsed.set(id, words);
  }
  return words;
}

/**
 * Returns the length of a list that a game has given.
 * @param {unknown} list
 * @param {string} name
 */
export function lengthOf(list, name) {
  if (!Array.isArray(list)) throw new BatonError("invalid", `${name} must be an array`);
  return list.length;
}

const zero = () => ({ x: 0, y: 0, z: 0 });
/** @returns {Pose} */
export const newPose = () => ({ position: zero(), rotation: { ...STILL } });
/** @returns {State} */
export const newState = () => ({ ...newPose(), velocity: zero(), spin: zero() });

export class Rows {
  bytes = new Uint8Array();
  #words = new Uint32Array();
  #floats = new Float32Array();
  #doubles = new Float64Array();
  // Each row's ids as they were when last turned into text, since most rows keep theirs from frame to frame.
  #named = new Uint32Array();
  /** @type {ObjectId[]} */
  #objects = [];
  /** @type {PeerId[]} */
  #owners = [];

  /**
   * Makes room for rows, and may lose those that were there. Go calls this too.
   * @param {number} count
   */
  reserve(count) {
    if (count * WORDS > this.#words.length) {
      const buffer = new ArrayBuffer(2 * count * WORDS * 4);
      this.bytes = new Uint8Array(buffer);
      this.#words = new Uint32Array(buffer);
      this.#floats = new Float32Array(buffer);
      this.#doubles = new Float64Array(buffer);
      this.#named = new Uint32Array(this.#words.length);
    }
    return this.bytes;
  }

  /**
   * @param {number} row
   * @returns {ObjectId}
   */
  object(row) {
    const at = row * WORDS;
    if (this.#changed(at + SPAWNER, 4)) {
      const counter = this.#hex(at + COUNTER);
      this.#objects[row] = this.#empty(at + SPAWNER)
        ? `scene/${counter}`
        : `${this.#hex(at + SPAWNER)}/${BigInt(`0x${counter}`)}`;
    }
    return this.#objects[row];
  }

  /**
   * @param {number} row
   * @returns {PeerId | null}
   */
  owner(row) {
    const at = row * WORDS + OWNER;
    if (this.#empty(at)) return null;
    if (this.#changed(at, 2)) this.#owners[row] = this.#hex(at);
    return this.#owners[row];
  }

  /** @param {number} row */
  time(row) {
    return this.#doubles[(row * WORDS + TIME) / 2];
  }

  /** @param {number} row */
  held(row) {
    return (this.#words[row * WORDS + FLAGS] & 1) !== 0;
  }

  /** @param {number} row */
  resting(row) {
    return (this.#words[row * WORDS + FLAGS] & 2) !== 0;
  }

  /** @param {number} row */
  ours(row) {
    return (this.#words[row * WORDS + FLAGS] & 4) !== 0;
  }

  /** @param {number} row */
  action(row) {
    return ACTIONS[this.#words[row * WORDS + FLAGS] >> 8];
  }

  /**
   * @param {number} row
   * @param {Pose} into
   */
  pose(row, into) {
    const at = row * WORDS + STATE;
    this.#get(at, into.position);
    this.#get(at + 3, into.rotation);
    into.rotation.w = this.#floats[at + 6];
  }

  /**
   * @param {number} row
   * @param {State} into
   */
  state(row, into) {
    const at = row * WORDS + STATE;
    this.pose(row, into);
    this.#get(at + 7, into.velocity);
    this.#get(at + 10, into.spin);
  }

  /**
   * @param {number} row
   * @param {ObjectId} object
   */
  setObject(row, object) {
    this.#words.set(wordsOf(object), row * WORDS + SPAWNER);
  }

  /**
   * @param {number} row
   * @param {string} id
   */
  setOwner(row, id) {
    const words = wordsOf(id);
    this.#words[row * WORDS + OWNER] = words[0];
    this.#words[row * WORDS + OWNER + 1] = words[1];
  }

  /**
   * @param {number} row
   * @param {Pick<State, "position"> & Partial<State>} state
   */
  setState(row, { position, rotation = STILL, velocity = STILL, spin = STILL }) {
    const at = row * WORDS + STATE;
    this.#set(at, position);
    this.#set(at + 3, rotation);
    this.#floats[at + 6] = rotation.w;
    this.#set(at + 7, velocity);
    this.#set(at + 10, spin);
  }

  /**
   * @param {number} at
   * @param {State["position"]} v
   */
  #get(at, v) {
    v.x = this.#floats[at];
    v.y = this.#floats[at + 1];
    v.z = this.#floats[at + 2];
  }

  /**
   * @param {number} at
   * @param {State["position"]} v
   */
  #set(at, v) {
    this.#floats[at] = v.x;
    this.#floats[at + 1] = v.y;
    this.#floats[at + 2] = v.z;
  }

  /**
   * @param {number} at
   * @param {number} count
   */
  #changed(at, count) {
    let changed = false;
    for (let i = at; i < at + count; i++) {
      changed ||= this.#named[i] !== this.#words[i];
      this.#named[i] = this.#words[i];
    }
    return changed;
  }

  /** @param {number} at */
  #empty(at) {
    return this.#words[at] === 0 && this.#words[at + 1] === 0;
  }

  /** @param {number} at */
  #hex(at) {
    return this.#words[at + 1].toString(16).padStart(8, "0") + this.#words[at].toString(16).padStart(8, "0");
  }
}

/**
 * Fills a list from rows. It reuses the list's items, so a steady frame makes no garbage.
 * @template T
 * @param {T[]} list
 * @param {number} count
 * @param {() => T} make
 * @param {(item: T, index: number) => void} fill
 */
export function refill(list, count, make, fill) {
  for (let i = 0; i < count; i++) {
    list[i] ??= make();
    fill(list[i], i);
  }
  list.length = count;
  return list;
}
