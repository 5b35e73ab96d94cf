// Finding a room: start one and share its code, type a friend's, or be matched with anyone.

import { World } from "@batonphys/baton";
import { element, enter, guestName, query, show, watch } from "baton-example-common/page.js";
import { explain } from "baton-example-common/trouble.js";

/** @import { Config } from "@batonphys/baton" */

/** It names the lobby, and also the one room with no code, where the scripted players are. */
const LOBBY = "/rooms/vr-room";
const SIZE = 8;

const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * Shows the lobby until the player is in a room. ?code= fills in a code, and ?room= goes straight to a room by name.
 * @returns {Promise<World>}
 */
export function findRoom() {
  if (query.has("room")) return enter("vr-room");
  const lobby = /** @type {HTMLDialogElement} */ (element("lobby"));
  lobby.showModal();
  lobby.onclose = () => lobby.showModal(); // Escape would leave nothing to press
  input("name").value = guestName;
  input("typed").value = query.get("code") ?? "";

  return new Promise((resolve) => {
    /** @param {(config: Config) => Promise<World>} join */
    const choose = async (join) => {
      input("choices").disabled = true;
      show("trouble", "");
      try {
        const world = await join({ network: { name: input("name").value.trim() || guestName } });
        lobby.onclose = null;
        lobby.close();
        share(world.listing.code);
        resolve(watch(world));
      } catch (error) {
        show("trouble", explain(error));
      } finally {
        input("choices").disabled = false;
      }
    };
    element("create").onclick = () => choose((config) => World.createRoom(LOBBY, { size: SIZE }, config));
    element("match").onclick = () => choose((config) => World.quickMatch(LOBBY, { size: SIZE }, config));
    element("practise").onclick = () => choose((config) => World.join(LOBBY, config));
    element("join").onsubmit = (event) => {
      event.preventDefault();
      void choose((config) => World.joinCode(LOBBY, input("typed").value, config));
    };
    // A friend who follows a link has only a name to give.
    if (query.has("code")) input("name").select();
    input("name").onkeydown = ({ key }) => {
      if (key === "Enter" && input("typed").value) /** @type {HTMLFormElement} */ (element("join")).requestSubmit();
    };
  });
}

/** @param {string} code */
function share(code) {
  if (!code) return;
  const link = new URL(`?code=${code}`, location.href).href;
  show("code", code);
  element("share").hidden = false;
  element("copy").hidden = !navigator.clipboard;
  element("copy").onclick = async () => {
    const copied = navigator.clipboard.writeText(link);
    show("copy", await copied.then(() => "Copied").catch(() => "Cannot copy"));
    setTimeout(() => show("copy", "Copy link"), 2000);
  };
}
