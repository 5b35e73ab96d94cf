// Tells the player, in plain words, what has stopped the game, and offers another try.

import { BatonError } from "@batonphys/baton";

/** @import { ErrorCode } from "@batonphys/baton" */

/** @type {Partial<Record<ErrorCode, string>>} */
const EXCUSES = {
  "no-room": "No room has that code. A room ends when its last player leaves.",
  "room-full": "That room is full.",
  locked: "That room is locked.",
  barred: "You were put out of that room, and cannot come back yet.",
  unreachable: "The server cannot be reached.",
  load: "The game could not be downloaded.",
};

/** @param {unknown} error */
export function explain(error) {
  const words = error instanceof Error ? error.message : String(error);
  return (error instanceof BatonError && EXCUSES[error.code]) || `Something went wrong: ${words}`;
}

/**
 * Shows some words until the player asks to try again. The first trouble stays, since it is likely the cause of the rest.
 * @param {string} words
 * @param {() => void} again
 */
export function stop(words, again = () => location.reload()) {
  if (document.getElementById("stopped")) return;
  const dialog = Object.assign(document.createElement("dialog"), { id: "stopped", role: "alertdialog" });
  const text = Object.assign(document.createElement("p"), { textContent: words });
  const button = Object.assign(document.createElement("button"), { textContent: "Try again", className: "main" });
  button.onclick = () => dialog.close();
  dialog.onclose = () => {
    dialog.remove();
    again();
  };
  dialog.append(text, button);
  document.body.prepend(dialog);
  dialog.showModal();
}

addEventListener("error", (event) => stop(explain(event.error ?? event.message)));
addEventListener("unhandledrejection", (event) => stop(explain(event.reason)));
