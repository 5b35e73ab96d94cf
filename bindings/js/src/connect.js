// The ways into a room. Each gives the number of a table in Go.

import { BatonError, call, checked, load, ROOT } from "./runtime.js";

/** @import { Config, RoomPage, PhysicsConfig, RoomQuery, Transport } from "./types.js" */

/**
 * @param {"join" | "createRoom" | "joinCode" | "quickMatch"} way
 * @param {string | URL} url
 * @param {unknown[]} which What says which of a lobby's rooms.
 * @param {Config} config
 * @param {PhysicsConfig | null} physics
 * @returns {Promise<number>}
 */
export function enter(way, url, which, config, physics) {
  return askServer(way, url, ...which, reachable(safe(config)), physics);
}

/**
 * Firefox sends nothing to a loopback address, which is all that Go peers offer in a room on localhost unless asked.
 * @param {Config} config
 */
function reachable(config) {
  if (!globalThis.navigator?.userAgent?.includes("Firefox/") || config?.network?.anyInterface !== undefined)
    return config;
  return { ...config, network: { ...config?.network, anyInterface: true } };
}

/**
 * Asks a lobby for a page of its listed rooms. It takes the same URL and config as `quickMatch`.
 * @param {string | URL} url
 * @param {RoomQuery} [query]
 * @param {Config} [config]
 * @returns {Promise<RoomPage>}
 */
export function listRooms(url, query = {}, config = {}) {
  return askServer("listRooms", url, query, config);
}

/**
 * @param {string} method
 * @param {string | URL} url
 * @param {unknown[]} args
 */
async function askServer(method, url, ...args) {
  await load();
  const address = URL.canParse(url, globalThis.location?.href) ? new URL(url, globalThis.location?.href) : url;
  return checked(await call(ROOT, method, String(address), ...args));
}

/**
 * @param {Transport} transport
 * @param {Config} config
 * @param {PhysicsConfig | null} physics
 * @returns {Promise<number>}
 */
export async function attach(transport, config, physics) {
  for (const method of /** @type {const} */ (["members", "send", "receive"])) {
    if (typeof transport?.[method] !== "function") throw new BatonError("invalid", `a transport needs ${method}()`);
  }
  await load();
  const wires = {
    members: guarded(
      () =>
        Array.from(transport.members(), ({ id, name, referee, watcher, noKick, hub }) => ({
          id,
          name,
          referee,
          watcher,
          noKick,
          hub,
        })),
      [],
    ),
    send: guarded((to, packet) => transport.send(to, packet), undefined),
    receive: guarded(() => {
      const next = transport.receive();
      if (next && !(next.packet instanceof Uint8Array)) throw new TypeError("a packet must be a Uint8Array");
      return next && { from: next.from, packet: next.packet };
    }, null),
    close: guarded(() => transport.close?.(), undefined),
  };
  return call(ROOT, "new", transport.self, wires, safe(config), physics);
}

/** @param {Config} config */
function safe(config) {
  const rule = config?.limits?.rule;
  if (typeof rule !== "function") return config;
  return { ...config, limits: { ...config.limits, rule: guarded(rule, undefined) } };
}

/**
 * Keeps a game's exception from unwinding a tick half way. It is reported, and the tick goes on.
 * @template T
 * @param {(...args: any[]) => T} f
 * @param {T} otherwise
 * @returns {(...args: any[]) => T}
 */
function guarded(f, otherwise) {
  return (...args) => {
    try {
      return f(...args);
    } catch (error) {
      (globalThis.reportError ?? console.error)(error);
      return otherwise;
    }
  };
}
