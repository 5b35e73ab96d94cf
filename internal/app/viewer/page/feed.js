// The connection to the program. encode.go describes the messages.

/**
 * @typedef {object} Part
 * @property {number[]} pose
 * @property {number[]} [size]
 * @property {number} [radius]
 * @property {number} [height]
 * @property {boolean} [cylinder]
 * @property {number[][]} [heights]
 * @property {number[][]} [triangles]
 * @typedef {{parts: Part[], colour: number, floor?: boolean}} Model
 * @typedef {{title: string, models: Model[], scenery: Model[], centre: number[], radius: number, grab: boolean}} Scene
 * @typedef {{roundTrip: number, buffer: number, loss: number, kbps: number}} Link
 * @typedef {object} Status
 * @property {{name: string, note: string, link: Link | null}[] | null} peers
 * @property {string} caption
 * @property {{label: string, value: string}[] | null} counters
 * @property {{delay: number, jitter: number, loss: number} | null} network
 * @property {{at: number, length: number, paused: boolean} | null} timeline
 * @typedef {object} Body
 * @property {number} id
 * @property {number} model
 * @property {number} owner
 * @property {boolean} held
 * @property {boolean} resting
 * @property {boolean} hand
 * @property {number[]} position
 * @property {number[]} rotation
 */

import { add, clamp, dot, unit } from "./vector.js";

// The page's refresh and the program's frames beat against each other, so it
// draws this far behind and interpolates.
const lagMs = 24;

export class Feed {
  /** @type {{at: number, views: Body[][]}[]} */
  #frames = [];
  /** The page's clock less the program's, by the quickest recent frame. */
  #offset = Infinity;
  #socket = new WebSocket(`ws://${location.host}/feed`);

  /** @param {{scene(s: Scene): void, status(s: Status): void, closed(): void}} on */
  constructor(on) {
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onclose = on.closed;
    this.#socket.onmessage = ({ data }) => {
      if (typeof data !== "string") return this.#readFrame(new DataView(data));
      const { scene, status } = JSON.parse(data);
      if (scene) on.scene(scene);
      if (status) on.status(status);
    };
  }

  /** @param {object} command */
  send(command) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
  }

  /**
   * What each peer sees.
   * @param {number} now
   * @returns {Body[][]}
   */
  views(now) {
    const at = now - this.#offset - lagMs;
    const next = this.#frames.findIndex((frame) => frame.at > at);
    if (next <= 0) return this.#frames.at(next)?.views ?? [];
    const [from, to] = [this.#frames[next - 1], this.#frames[next]];
    const share = clamp((at - from.at) / (to.at - from.at), 0, 1);
    return to.views.map((bodies, v) => bodies.map((body, i) => between(from.views[v]?.[i], body, share)));
  }

  /** @param {DataView} data */
  #readFrame(data) {
    let cursor = 4;
    const u32 = () => {
      cursor += 4;
      return data.getUint32(cursor, true);
    };
    const f32 = () => {
      cursor += 4;
      return data.getFloat32(cursor, true);
    };
    const last = this.#frames.at(-1);
    const views = Array.from({ length: u32() }, (_, v) => {
      const count = u32();
      const bodies = last?.views[v]?.slice(0, count) ?? [];
      for (let changes = u32(); changes > 0; changes--) {
        const [index, id, bits] = [u32(), u32(), u32()];
        bodies[index] = {
          id,
          model: bits & 0xffff,
          owner: (bits >> 16) & 0xff,
          held: (bits & (1 << 24)) !== 0,
          resting: (bits & (1 << 25)) !== 0,
          hand: (bits & (1 << 26)) !== 0,
          position: [f32(), f32(), f32()],
          rotation: [f32(), f32(), f32(), f32()],
        };
      }
      return bodies;
    });
    const at = data.getFloat64(0, true);
    this.#offset = Math.min(this.#offset + 0.02, performance.now() - at);
    if (this.#frames.push({ at, views }) > 6) this.#frames.shift();
  }
}

/** @type {(from: Body | undefined, to: Body, share: number) => Body} */
function between(from, to, share) {
  if (from === to || from?.id !== to.id) return to;
  const side = dot(from.rotation, to.rotation) + from.rotation[3] * to.rotation[3] < 0 ? -1 : 1;
  return {
    ...to,
    position: add(from.position, add(to.position, from.position, -1), share),
    rotation: unit(add(from.rotation, add(from.rotation, to.rotation, -side), -share)),
  };
}
