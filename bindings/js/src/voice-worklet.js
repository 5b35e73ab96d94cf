// Runs on the audio thread, at 48 kHz. TypeScript's library for pages lacks this scope's names.

const scope = /** @type {any} */ (globalThis);
/** @type {new () => { port: MessagePort }} */
const Processor = scope.AudioWorkletProcessor;

/** In samples. */
const MILLISECOND = 48;
const FRAME = 20 * MILLISECOND;

/** Posts each frame of its input, and null halfway through. */
class Capture extends Processor {
  #frame = new Float32Array(FRAME);
  #filled = 0;

  /**
   * @param {Float32Array[][]} inputs
   * @param {Float32Array[][]} outputs
   */
  process([[input]], [[output]]) {
    for (let i = 0; i < output.length; i++) {
      this.#frame[this.#filled++] = input?.[i] ?? 0;
      if (this.#filled % (FRAME / 2) === 0) this.port.postMessage(this.#filled === FRAME ? this.#frame : null);
      this.#filled %= FRAME;
    }
    return true;
  }
}

const [LEAST_LEAD, MOST_LEAD] = [20 * MILLISECOND, 120 * MILLISECOND];
/** A gap that is shorter than this was a frame that came late, and not a pause in speech. */
const LATE = 60 * MILLISECOND;

/**
 * Plays the samples that it is posted, until it is posted null. The room has evened out the network, so this only has to
 * cover the page's own unevenness: it starts each run a lead late, which grows when it runs dry, and slowly shrinks.
 */
class Playback extends Processor {
  /** @type {Float32Array[]} */
  #queue = [];
  #played = 0;
  #lead = LEAST_LEAD;
  #wait = 0;
  #dry = Infinity;
  #open = true;

  constructor() {
    super();
    this.port.onmessage = ({ data }) => {
      if (data) this.#add(data);
      else this.#open = false;
    };
  }

  /** @param {Float32Array} samples */
  #add(samples) {
    const change = this.#dry > 0 && this.#dry < LATE ? FRAME / 2 : -2;
    this.#lead = Math.min(Math.max(this.#lead + change, LEAST_LEAD), MOST_LEAD);
    if (this.#dry > 0) [this.#wait, this.#dry] = [this.#lead, 0];
    // What piles up after a stall, or from a clock that is fast, would be heard late for good.
    if (this.#queue.length * FRAME <= this.#lead + 3 * FRAME) this.#queue.push(samples);
  }

  /**
   * @param {unknown} _
   * @param {Float32Array[][]} outputs
   */
  process(_, [[output]]) {
    for (let i = 0; i < output.length; i++) {
      const samples = this.#queue[0];
      output[i] = 0;
      if (!samples) this.#dry++;
      else if (this.#wait > 0) this.#wait--;
      else output[i] = samples[this.#played++] ?? 0;
      if (samples && this.#played >= samples.length) {
        this.#queue.shift();
        this.#played = 0;
      }
    }
    return this.#open;
  }
}

scope.registerProcessor("baton-capture", Capture);
scope.registerProcessor("baton-playback", Playback);
