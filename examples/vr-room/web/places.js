// Where players are put, so that no two stand in one place.

import { attempt } from "baton-example-common/page.js";

/** @import { Vec3 } from "@batonphys/baton" */
/** @import { Player } from "./player.js" */

/** @typedef {{ name: string, at: Vec3, yaw: number }} Place */

const [ELBOW_ROOM, WALKED_OFF] = [0.6, 0.8];

/**
 * @param {string} name
 * @param {Vec3} at
 * @param {Vec3} facing
 * @returns {Place}
 */
export const place = (name, at, facing) => ({ name, at, yaw: Math.atan2(at.x - facing.x, at.z - facing.z) });

/** Enough for a full room, with the best first. All face the round table. */
export const STARTS = [2.05, 2.8, 1.3]
  .flatMap((z) => [0, 0.9, -0.9, 1.8, -1.8, 2.7, -2.7].map((x) => ({ x, y: 0, z })))
  .map((at, i) => place(`start-${i}`, at, { x: 0, y: 0, z: 0 }));

/** A player's claim to a place is a property. Of two who claim one at once, the lower id keeps it. */
export class Claim {
  #player;
  /** @type {Place | undefined} */
  place;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
  }

  /**
   * Returns the first of these that nobody has claimed, or stands in.
   * @param {Place[]} places
   * @param {number} now
   */
  vacant(places, now) {
    const { world } = this.#player;
    // A scripted partner makes way for a person.
    const others = world.avatars(now).filter(({ peer }) => !world.get({ peer }, "partner"));
    const heads = others.map(({ head }) => head.position);
    return places.find(
      ({ name, at }) =>
        this.#rivals(name).length === 0 && heads.every(({ x, z }) => Math.hypot(x - at.x, z - at.z) > ELBOW_ROOM),
    );
  }

  /** @param {Place} [place] With none, it gives the last one up. */
  take(place) {
    const { world } = this.#player;
    if (attempt(() => world.set({ peer: world.self }, "place", place?.name))) this.place = place;
    if (place) this.#player.stand(place.at, place.yaw);
  }

  get outranked() {
    return this.place !== undefined && this.#rivals(this.place.name).some(({ id }) => id < this.#player.world.self);
  }

  get walkedOff() {
    return this.place !== undefined && this.#player.feet.distanceTo(this.place.at) > WALKED_OFF;
  }

  /** @param {string} name */
  #rivals(name) {
    const { world } = this.#player;
    return world.members().filter(({ id }) => id !== world.self && world.get({ peer: id }, "place") === name);
  }
}
