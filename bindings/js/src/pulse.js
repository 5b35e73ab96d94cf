// Keeps a game running while the browser draws no frames, as in a hidden tab.

/** How long a game may go without a frame before the pulse stands in, in milliseconds. */
const PATIENCE = 100;

export class Pulse {
  #period;
  #beat;
  #lastFrame = Number.NaN;
  #beating = false;
  /** @type {Worker | undefined} */
  #worker;
  #stopped = false;

  /**
   * @param {number} period Milliseconds between beats.
   * @param {(now: number) => void} beat
   */
  constructor(period, beat) {
    this.#period = period;
    this.#beat = beat;
    // A hidden page's timers fire once a second at best. A worker's are left alone.
    try {
      this.#worker = new Worker(new URL("./pulse-worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = () => this.#wake();
      this.#worker.onerror = () => {
        this.#worker = undefined;
        this.#sleep(0);
      };
    } catch {
      // As when the package is served from another origin. If timers then slow down, the other peers adopt our objects.
    }
    this.#sleep(0);
  }

  /** Notes that the game has run a frame. */
  frame() {
    if (!this.#beating) this.#lastFrame = performance.now();
  }

  stop() {
    this.#stopped = true;
    this.#worker?.terminate();
  }

  /** @param {number} milliseconds */
  #sleep(milliseconds) {
    if (this.#worker) this.#worker.postMessage(milliseconds);
    else setTimeout(() => this.#wake(), milliseconds);
  }

  #wake() {
    if (this.#stopped) return;
    const now = performance.now();
    const stalled = now - this.#lastFrame > PATIENCE;
    this.#sleep(stalled ? this.#period : PATIENCE / 4);
    if (!stalled) return;
    this.#beating = true;
    try {
      this.#beat(now);
    } finally {
      this.#beating = false;
    }
  }
}
