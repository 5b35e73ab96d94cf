// What both games do as pages: read the address, join, report trouble, and run the loop.

import { BatonError, World } from "@batonphys/baton";
import { explain, stop } from "./trouble.js";

/** @import { ErrorCode, PeerId, RoomEvent } from "@batonphys/baton" */
/** @import { WebGLRenderer } from "three" */

export const query = new URLSearchParams(location.search);

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Shows text, which may be a player's and so is never markup.
 * @param {string} id
 * @param {string} text
 */
export function show(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Ours, unless the player types another. */
export const guestName = query.get("name") ?? `Guest ${10 + Math.floor(Math.random() * 90)}`;

/**
 * Joins the room that ?room= names, as ?name=, in as many tries as the player cares to make.
 * @param {string} game
 */
export async function enter(game) {
  const url = `/rooms/${encodeURIComponent(query.get("room") ?? game)}`;
  for (;;) {
    try {
      return watch(await World.join(url, { network: { name: guestName } }));
    } catch (error) {
      await new Promise((resolve) => stop(explain(error), () => resolve(null)));
    }
  }
}

/**
 * Has the page show how a room that we have joined is doing, and returns the room.
 * @param {World} world
 */
export function watch(world) {
  // Leaving the page said goodbye, so coming back to it is a new visit.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  setInterval(() => show("status", describeLinks(world)), 500);
  return world;
}

/**
 * The names of the players whom the server lists and we cannot reach. Those who have left are null: a link to one that
 * crashed fails too.
 * @type {Map<PeerId, string | null>}
 */
const strays = new Map();
let problem = { words: "", until: 0 };

/**
 * Takes note of an event, if it is one that the player should be told of.
 * @param {World} world
 * @param {RoomEvent} event
 */
export function heed(world, event) {
  if (event.kind === "link-failed" && !strays.has(event.peer)) strays.set(event.peer, event.key || "a player");
  if (event.kind === "joined" || event.kind === "link-cleared") strays.delete(event.peer);
  if (event.kind === "left") strays.set(event.peer, null);
  const barred = event.kind === "problem" && event.error.code === "barred";
  if (barred || (event.kind === "kicked" && event.peer === world.self)) stop("You have been put out of the room.");
  else if (event.kind === "problem") {
    console.error(event.error);
    problem = { words: explain(event.error), until: performance.now() + 8000 };
  }
}

/** @param {World} world */
function describeLinks(world) {
  if (!world.ready) return "Catching up…";
  const links = world.links();
  const unreached = [...strays.values()].filter((name) => name !== null);
  const blame = `Could not link to ${unreached.join(", ")}. A firewall may be in the way, or the server may need TURN.`;
  show(
    "notice",
    performance.now() < problem.until ? problem.words : unreached.length > 0 && links.length === 0 ? blame : "",
  );
  const missing = unreached.length > 0 ? [`${unreached.length} not reached`] : [];
  if (links.length === 0) return missing[0] ?? "Alone in the room";
  const mean = (/** @type {"roundTrip" | "loss"} */ key) => links.reduce((sum, l) => sum + l[key], 0) / links.length;
  const kbps = links.reduce((sum, link) => sum + link.sendRate, 0) / 1000;
  return [
    `${links.length + 1} players`,
    ...missing,
    `${mean("roundTrip").toFixed(0)} ms`,
    `${(100 * mean("loss")).toFixed(0)}% loss`,
    `${kbps.toFixed(0)} kbit/s`,
  ].join(" · ");
}

/** @type {ErrorCode[]} */
const SETBACKS = ["held", "not-held", "not-owner", "not-ready", "not-found", "cooldown"];

/**
 * Tries something that another player may have got to first, and reports whether it worked.
 * @param {() => void} action
 */
export function attempt(action) {
  try {
    action();
    return true;
  } catch (error) {
    if (error instanceof BatonError && SETBACKS.includes(error.code)) return false;
    throw error;
  }
}

/**
 * Runs a game. `play` goes on in a hidden tab, and `paint` does not. ?fps= limits painting; at 0, only
 * `paint()` in the console does it.
 * @param {World} world
 * @param {WebGLRenderer} renderer
 * @param {(now: number, dt: number, frame?: XRFrame) => void} play
 * @param {(now: number, dt: number) => void} paint
 */
export function loop(world, renderer, play, paint) {
  const interval = query.has("fps") ? 1000 / Number(query.get("fps")) : 0;
  let [played, painted] = [0, 0];
  /** @type {(now: number, frame?: XRFrame) => void} */
  const step = (now, frame) => {
    // A frame's time is from its start, which may be before a step in the background.
    if (now <= played) return;
    play(now, Math.min(now - played, 100) / 1000, frame);
    played = now;
  };
  world.background = step;
  Object.assign(globalThis, { paint: () => paint(played, 1) });
  renderer.setAnimationLoop((now, frame) => {
    step(now, frame);
    if (now - painted < interval) return;
    paint(played, Math.min(now - painted, 1000) / 1000);
    painted = now;
  });
}

/** @param {KeyboardEvent} event */
const forGame = (event) => !(event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"));

/** The codes of the keys that are down. */
export const keys = new Set();
addEventListener("keydown", (event) => {
  if (!forGame(event)) return;
  keys.add(event.code);
  if (/^(Space|Arrow)/.test(event.code)) event.preventDefault();
});
addEventListener("keyup", (event) => keys.delete(event.code));
addEventListener("blur", () => keys.clear());

/**
 * @param {string} code
 * @param {() => void} action
 */
export function onKey(code, action) {
  addEventListener("keydown", (event) => {
    if (event.code === code && !event.repeat && forGame(event)) action();
  });
}

/** Returns where WASD or the arrows point, at a length of 0 or 1. Forward is -z. */
export function steering() {
  const down = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => keys.has(code)));
  const x = down("KeyD", "ArrowRight") - down("KeyA", "ArrowLeft");
  const z = down("KeyS", "ArrowDown") - down("KeyW", "ArrowUp");
  const length = Math.hypot(x, z) || 1;
  return { x: x / length, y: 0, z: z / length };
}
