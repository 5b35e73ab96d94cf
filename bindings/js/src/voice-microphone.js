// Our own voice, from the microphone to Opus.

import { BatonError } from "./runtime.js";

/** @type {AudioEncoderConfig} */
export const ENCODING = {
  codec: "opus",
  sampleRate: 48_000,
  numberOfChannels: 1,
  bitrate: 24_000,
  // The FEC is for native listeners. TypeScript lacks the last two, which WebCodecs' Opus registration has.
  opus: /** @type {OpusEncoderConfig} */ ({
    frameDuration: 20_000,
    useinbandfec: true,
    packetlossperc: 5,
    application: "voip",
    signal: "voice",
  }),
};

/** How many frames may wait for an encoder that has fallen behind. */
const MOST_WAITING = 25;

/** @type {Record<string, string>} */
const CAUSES = {
  NotAllowedError: "the microphone was refused; allow it in the site's settings",
  NotFoundError: "there is no microphone",
  NotReadableError: "the microphone is in use, or the system has refused it",
};

/** @param {object} constraints */
export async function openMicrophone(constraints) {
  const audio = {
    echoCancellation: true,
    noiseSuppression: true,
    autoGainControl: true,
    channelCount: 1,
    ...constraints,
  };
  try {
    return await navigator.mediaDevices.getUserMedia({ audio });
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    throw new BatonError("microphone", CAUSES[name] ?? `cannot open the microphone: ${message || name}`);
  }
}

export class Microphone {
  #tracks;
  #node;
  #encoder;
  /**
   * Those of the frames that are in the encoder.
   * @type {number[]}
   */
  #levels = [];
  #timestamp = 0;

  /**
   * @param {AudioContext} context
   * @param {MediaStream | null} stream With none, it only beats.
   * @param {{ speak(frame: Uint8Array, level: number): void, beat(): void }} to The beat is every 10 ms.
   */
  constructor(context, stream, to) {
    this.#tracks = stream?.getTracks() ?? [];
    this.#encoder = new AudioEncoder({
      output: (chunk) => {
        const frame = new Uint8Array(chunk.byteLength);
        chunk.copyTo(frame);
        to.speak(frame, this.#levels.shift() ?? 0);
      },
      error: (error) => reportError(error),
    });
    this.#encoder.configure(ENCODING);
    this.#node = new AudioWorkletNode(context, "baton-capture", { channelCount: 1, channelCountMode: "explicit" });
    this.#node.port.onmessage = ({ data }) => {
      if (data && stream) this.#encode(data);
      to.beat();
    };
    if (stream) new MediaStreamAudioSourceNode(context, { mediaStream: stream }).connect(this.#node);
    this.#node.connect(context.destination); // it gives silence, but is sure to be run
  }

  /** @param {Float32Array<ArrayBuffer>} samples */
  #encode(samples) {
    if (this.#encoder.state !== "configured" || this.#encoder.encodeQueueSize > MOST_WAITING) return;
    this.#levels.push(Math.min(Math.sqrt(samples.reduce((sum, x) => sum + x * x, 0) / samples.length), 1));
    const { sampleRate, numberOfChannels } = ENCODING;
    const sound = new AudioData({
      format: "f32",
      sampleRate,
      numberOfChannels,
      numberOfFrames: samples.length,
      timestamp: this.#timestamp,
      data: samples,
    });
    this.#timestamp += sound.duration;
    this.#encoder.encode(sound);
    sound.close();
  }

  /** @param {boolean} enabled */
  enable(enabled) {
    for (const track of this.#tracks) track.enabled = enabled;
  }

  close() {
    this.#node.port.onmessage = null;
    for (const track of this.#tracks) track.stop();
    if (this.#encoder.state !== "closed") this.#encoder.close();
  }
}
