// Rooms on a network in memory, in virtual time. Run `npm run build` first.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { load, shapes, World } from "../src/index.js";

/** @import { Def, Room, RoomEvent, Transport } from "../src/api.js" */

await load(readFileSync(new URL("../dist/baton.wasm", import.meta.url)));

/** @type {(x: number, y: number, z: number) => { position: { x: number, y: number, z: number } }} */
export const at = (x, y, z) => ({ position: { x, y, z } });

/** @type {(x: number, y: number, z: number) => Def} */
export const cube = (x, y, z) => ({ prefab: "cube", body: { shape: shapes.box(0.2, 0.2, 0.2), pose: at(x, y, z) } });

export class Rig {
  now = 0;
  /** @type {Map<string, { from: string, packet: Uint8Array, due: number }[]>} */
  #queues = new Map();
  /** @type {Map<Room, { frame: (now: number) => void, events: RoomEvent[] }>} */
  #rooms = new Map();
  #count = 0;

  /** @param {{ after(ending: () => unknown): void }} t */
  constructor(t) {
    t.after(() => Promise.all([...this.#rooms.keys()].map((room) => room.close())));
  }

  /** @returns {Transport} */
  transport() {
    // Ids use all 64 bits, which a number would lose.
    const self = `fedcba98765432${(++this.#count).toString(16).padStart(2, "0")}`;
    /** @type {{ from: string, packet: Uint8Array, due: number }[]} */
    const queue = [];
    this.#queues.set(self, queue);
    return {
      self,
      members: () => Array.from(this.#queues.keys(), (id) => ({ id, name: `player ${id}` })),
      send: (to, packet) => void this.#queues.get(to)?.push({ from: self, packet, due: this.now + 30 }),
      receive: () => (queue[0]?.due <= this.now ? queue.shift() : null),
      close: () => void this.#queues.delete(self),
    };
  }

  /**
   * Runs a room from now on.
   * @param {Room} room
   * @param {(now: number) => void} frame
   */
  start(room, frame) {
    this.#rooms.set(room, { frame, events: [] });
  }

  /**
   * Starts a room, and waits until it is ready.
   * @param {Room} room
   * @param {(now: number) => void} frame
   */
  add(room, frame) {
    this.start(room, frame);
    this.until(() => room.ready);
  }

  /** @param {import("../src/api.js").Config} [config] */
  async world(config) {
    const world = await World.new(this.transport(), config);
    world.addBody({ kind: "static", shape: shapes.box(100, 1, 100), pose: at(0, -0.5, 0) });
    this.add(world, (now) => world.update(now));
    return world;
  }

  /** @param {Room} room */
  leave(room) {
    this.#rooms.delete(room);
    return room.close();
  }

  /**
   * @param {Room} room
   * @param {RoomEvent["kind"]} kind
   */
  events(room, kind) {
    return this.#rooms.get(room)?.events.filter((event) => event.kind === kind) ?? [];
  }

  run(frames = 1) {
    for (let i = 0; i < frames; i++) {
      this.now += 1000 / 90;
      for (const [room, { frame, events }] of this.#rooms) {
        frame(this.now);
        events.push(...room.events());
      }
    }
  }

  /** @param {() => unknown} done */
  until(done) {
    for (const began = this.now; !done(); this.run()) assert.ok(this.now - began < 15_000, `never: ${done}`);
  }
}
