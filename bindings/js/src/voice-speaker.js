// Another player's voice, from Opus to its place in the room.

/** @import { PoseInit, Quat, Vec3, VoiceOptions } from "./types.js" */

export const DECODING = { codec: "opus", sampleRate: 48_000, numberOfChannels: 1 };

/** The share of the range over which a voice fades out. */
const FADE = 0.2;
/** How quickly a voice follows its head, in seconds. A jump would click. */
const GLIDE = 0.02;
const AHEAD = { x: 0, y: 0, z: -1e-3 };

export class Speaker {
  /** When its last frame was played. */
  heardAt = 0;
  #range;
  #queue;
  #panner;
  #fader;
  /** @type {AudioDecoder | undefined} */
  #decoder;
  /** The first byte of the last frame, which says how it was coded. */
  #mode = -1;
  #timestamp = 0;

  /**
   * @param {AudioNode} output
   * @param {VoiceOptions} options
   */
  constructor(output, { range, near }) {
    const { context } = output;
    this.#range = range || Infinity;
    this.#queue = new AudioWorkletNode(context, "baton-playback", { numberOfInputs: 0, outputChannelCount: [1] });
    this.#panner = new PannerNode(context, { panningModel: "HRTF", distanceModel: "inverse", refDistance: near });
    this.#fader = new GainNode(context, { gain: 0 });
    this.#queue.connect(this.#panner).connect(this.#fader).connect(output);
  }

  /**
   * @param {Uint8Array | null} frame Null is one that was lost.
   * @param {number} now
   */
  play(frame, now) {
    this.heardAt = now;
    if (frame) this.#mode = frame[0];
    else if (this.#mode < 0) return;
    // WebCodecs has no call to conceal a loss, but Opus does so for a frame of no bytes (RFC 6716, 3.2.1).
    const data = frame ?? Uint8Array.of(this.#mode & 0xfc);
    this.#open().decode(new EncodedAudioChunk({ type: "key", timestamp: this.#timestamp, data }));
    this.#timestamp += 20_000;
  }

  /** Returns the decoder. A frame that is not Opus closes it, and then costs only what was in it. */
  #open() {
    if (this.#decoder?.state === "configured") return this.#decoder;
    this.#decoder = new AudioDecoder({
      output: (sound) => {
        const samples = new Float32Array(sound.numberOfFrames);
        sound.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
        sound.close();
        this.#queue.port.postMessage(samples, [samples.buffer]);
      },
      error() {},
    });
    this.#decoder.configure(DECODING);
    return this.#decoder;
  }

  /**
   * Puts the voice at a head, as that is heard from ours. The context's own listener never moves.
   * @param {PoseInit | null | undefined} head
   * @param {PoseInit | null | undefined} ours
   */
  place(head, ours) {
    const at = head && ours ? seenFrom(ours, head.position) : AHEAD;
    const left = 1 - Math.hypot(at.x, at.y, at.z) / this.#range;
    const glide = (/** @type {AudioParam} */ param, /** @type {number} */ to) =>
      param.setTargetAtTime(to, this.#panner.context.currentTime, GLIDE);
    glide(this.#panner.positionX, at.x);
    glide(this.#panner.positionY, at.y);
    glide(this.#panner.positionZ, at.z);
    glide(this.#fader.gain, Math.min(Math.max(left / FADE, 0), 1));
  }

  close() {
    if (this.#decoder?.state === "configured") this.#decoder.close();
    this.#queue.port.postMessage(null);
    this.#fader.disconnect();
  }
}

/**
 * Returns a point in a pose's frame.
 * @param {PoseInit} pose
 * @param {Vec3} point
 */
function seenFrom({ position, rotation }, point) {
  /** @type {Quat} */
  const q = rotation ?? { x: 0, y: 0, z: 0, w: 1 };
  const v = { x: point.x - position.x, y: point.y - position.y, z: point.z - position.z };
  /** @type {(a: Vec3, b: Vec3) => Vec3} */
  const cross = (a, b) => ({ x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x });
  const once = cross(v, q);
  const twice = cross(once, q);
  const turned = (/** @type {keyof Vec3} */ axis) => v[axis] + 2 * (q.w * once[axis] + twice[axis]);
  return { x: turned("x"), y: turned("y"), z: turned("z") };
}
