// Voice chat, and its mute button.

import { BatonError } from "@batonphys/baton";
import { startVoice } from "@batonphys/baton/voice";
import { element, show } from "baton-example-common/page.js";

/** @import { World } from "@batonphys/baton" */
/** @import { Voice } from "@batonphys/baton/voice" */

export class Talk {
  #world;
  /** @type {Voice | undefined} */
  #voice;
  #hasMicrophone = false;
  #starting = Promise.resolve();

  /**
   * We hear the others at once, whatever the player will say to the microphone.
   * @param {World} world
   */
  constructor(world) {
    this.#world = world;
    element("mute").onclick = () => this.toggle();
    this.#start(false);
  }

  get muted() {
    return !this.#hasMicrophone || Boolean(this.#voice?.muted);
  }

  /** What the button's lamp shows. */
  get colour() {
    return this.muted ? "#ef6461" : "#57cc99";
  }

  /** Mutes or unmutes. The first time, it asks for the microphone. */
  toggle() {
    if (this.#voice && this.#hasMicrophone) this.#voice.muted = !this.#voice.muted;
    else this.#start(true);
    this.#label();
  }

  /** @param {boolean} microphone */
  #start(microphone) {
    this.#starting = this.#starting.then(async () => {
      if (this.#hasMicrophone) return;
      try {
        const voice = await startVoice(this.#world, { microphone, near: 1.5 });
        this.#voice?.close();
        [this.#voice, this.#hasMicrophone] = [voice, microphone];
        show("voice-trouble", "");
      } catch (error) {
        if (!(error instanceof BatonError)) throw error;
        show("voice-trouble", `${this.#voice ? "Nobody can hear you" : "No voice"}: ${error.message}.`);
      }
      this.#label();
    });
  }

  #label() {
    element("mute").hidden = !this.#voice;
    element("mute").style.setProperty("--colour", this.colour);
    show("mute", this.muted ? "Unmute" : "Mute");
  }
}
