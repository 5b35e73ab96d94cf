// Voice chat for a page: the package's optional entry point. It is built on the room's public calls.
//
//   microphone -> worklet -> AudioEncoder -> room.speak ... room.hear -> AudioDecoder -> worklet -> PannerNode

import { BatonError } from "./runtime.js";
import { ENCODING, Microphone, openMicrophone } from "./voice-microphone.js";
import { DECODING, Speaker } from "./voice-speaker.js";

/** @import { Room } from "./room.js" */
/** @import { PeerId, PoseInit, VoiceOptions } from "./types.js" */

/**
 * Voice chat that has started.
 * @typedef {object} Voice
 * @property {boolean} muted Whether our microphone is off. To stop hearing another player, use the room's `mute`.
 * @property {GainNode} output What all voices pass through. Its gain is their volume.
 * @property {() => void} close Lets go of the microphone, and stops playing. Closing the room does this too.
 */

/** How long a silent player's decoder is kept, in milliseconds. */
const IDLE = 10_000;

/**
 * Sends our microphone to a room, and plays each other player from its head. Call it from a click. It throws "microphone"
 * if that is refused, and "unsupported" if the browser lacks what it takes.
 * @param {Room} room
 * @param {VoiceOptions} [options]
 * @returns {Promise<Voice>}
 */
export async function startVoice(room, options = {}) {
  const { range, near = 1, microphone = true, headOf, ...unknown } = options;
  const [stray] = Object.keys(unknown);
  if (stray) throw new BatonError("invalid", `startVoice has no option ${JSON.stringify(stray)}`);
  if (!(near > 0 && near < Infinity)) throw new BatonError("invalid", `near is ${near}; it must be metres, above zero`);
  room.setHearingRange(range ?? 0);
  await checkSupport();

  const stream = microphone ? await openMicrophone(microphone === true ? {} : microphone) : null;
  const context = new AudioContext({ sampleRate: DECODING.sampleRate });
  try {
    await context.audioWorklet.addModule(new URL("./voice-worklet.js", import.meta.url));
  } catch (error) {
    for (const track of stream?.getTracks() ?? []) track.stop();
    void context.close();
    throw new BatonError("load", `cannot load voice-worklet.js: ${/** @type {Error} */ (error).message}`);
  }
  return new Chat(room, context, stream, { range, near, headOf });
}

async function checkSupport() {
  if (!globalThis.isSecureContext) throw new BatonError("unsupported", "voice needs a page on HTTPS, or on localhost");
  const missing = ["AudioEncoder", "AudioDecoder", "AudioWorkletNode"].find((name) => !(name in globalThis));
  if (missing)
    throw new BatonError("unsupported", `voice needs WebCodecs and AudioWorklet, and this browser has no ${missing}`);
  const answers = await Promise.all([
    AudioEncoder.isConfigSupported(ENCODING),
    AudioDecoder.isConfigSupported(DECODING),
  ]);
  if (!answers.every(({ supported }) => supported))
    throw new BatonError("unsupported", "this browser's WebCodecs has no Opus");
}

/** @implements {Voice} */
class Chat {
  #room;
  #context;
  #options;
  #microphone;
  /** @type {Map<PeerId, Speaker>} */
  #speakers = new Map();
  #muted = false;
  #closed = new AbortController();

  /**
   * @param {Room} room
   * @param {AudioContext} context
   * @param {MediaStream | null} stream
   * @param {VoiceOptions} options
   */
  constructor(room, context, stream, options) {
    this.#room = room;
    this.#context = context;
    this.#options = options;
    this.output = new GainNode(context);
    this.output.connect(context.destination);
    // The audio thread keeps the time, since a hidden tab's timers do not.
    this.#microphone = new Microphone(context, stream, {
      speak: (frame, level) => this.#attempt(() => room.speak(frame, level)),
      beat: () => this.#attempt(() => this.#play(performance.now())),
    });
    // A page may make no sound until the player has pressed something.
    for (const gesture of ["pointerup", "keydown"]) {
      addEventListener(gesture, () => void context.resume(), { signal: this.#closed.signal });
    }
  }

  get muted() {
    return this.#muted;
  }

  set muted(muted) {
    this.#room.mute(this.#room.self, Boolean(muted));
    this.#muted = Boolean(muted);
    this.#microphone.enable(!muted);
  }

  close() {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    this.#microphone.close();
    for (const speaker of this.#speakers.values()) speaker.close();
    void this.#context.close();
    // So that a later start is heard.
    if (this.#muted) this.#attempt(() => this.#room.mute(this.#room.self, false));
  }

  /** @param {() => void} action One that no call of the game's is waiting for. */
  #attempt(action) {
    try {
      action();
    } catch (error) {
      const code = error instanceof BatonError && error.code;
      if (code === "queue-full") return; // the page has stalled, and these frames are too late anyway
      this.close();
      if (code !== "closed") throw error;
    }
  }

  /** @param {number} now */
  #play(now) {
    for (const frame of this.#room.hear(now)) {
      const speaker = this.#speakers.get(frame.peer) ?? new Speaker(this.output, this.#options);
      this.#speakers.set(frame.peer, speaker);
      speaker.play(frame.data, now);
    }
    if (this.#speakers.size === 0) return;
    const headOf = this.#options.headOf ?? this.#heads(now);
    const ours = headOf(this.#room.self);
    for (const [peer, speaker] of this.#speakers) {
      if (now - speaker.heardAt < IDLE) {
        speaker.place(headOf(peer), ours);
      } else {
        speaker.close();
        this.#speakers.delete(peer);
      }
    }
  }

  /**
   * @param {number} now
   * @returns {(peer: PeerId) => PoseInit | null | undefined}
   */
  #heads(now) {
    const room = this.#room;
    const [avatars, ours] = [room.avatars(now), room.avatarPart()];
    return (peer) =>
      peer === room.self ? (ours ? room.view(ours, now) : null) : avatars.find((a) => a.peer === peer)?.head;
  }
}
