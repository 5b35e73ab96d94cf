import { call } from "./runtime.js";

/** @import { Message } from "./types.js" */

/** Holds the messages of one part of a game, so that it can poll them without taking the others'. */
export class Inbox {
  #table;
  #closed = false;

  /** @param {number} table Get an inbox from a room. */
  constructor(table) {
    this.#table = table;
  }

  get closed() {
    return this.#closed;
  }

  /** @returns {Message[]} */
  messages() {
    return call(this.#table, "messages");
  }

  /** Ends the diversion. What is waiting goes to the room's own messages. Closing again does nothing. */
  close() {
    if (this.#closed) return;
    this.#closed = true;
    call(this.#table, "close");
    call(this.#table, "free");
  }
}
