// Takes the player to the round table, or to one of the things that two do together in the hall.

import { attempt } from "baton-example-common/page.js";
import { click } from "baton-example-common/sound.js";
import { pointOn, Ride } from "./cart.js";
import { Claim, place, STARTS } from "./places.js";
import { vec } from "./room.js";
import { ENDS, Rally, serve } from "./tennis.js";

/** @import { ObjectId, RoomEvent } from "@batonphys/baton" */
/** @import { Place } from "./places.js" */
/** @import { Player } from "./player.js" */

export const GAMES = /** @type {const} */ (["table", "bat", "sword", "sofa", "cart"]);
/** @typedef {typeof GAMES[number]} Game */

const PISTE = [-0.8, 0.8].map((x, i) =>
  place(`sword-${i + 1}`, { x: 3.4 + x, y: 0, z: 6.4 }, { x: 3.4, y: 0, z: 6.4 }),
);

export class Games {
  #player;
  #claim;
  /** @type {Game | undefined} */
  #game;
  /** @type {Ride | null} */
  #ride = null;
  /**
   * The gear of the place that we have just taken. One who came at the same moment may have it for a little while.
   * @type {{ gear: ObjectId, until: number } | null}
   */
  #owed = null;
  /** @type {string | undefined} */
  #told;
  #now = 0;
  #fullUntil = 0;
  rally = new Rally();
  clashes = 0;
  #clashedAt = 0;
  /**
   * Puts a game's gear in the player's hand, if it has no hand of its own to take it with.
   * @type {(object: ObjectId) => void}
   */
  equip = () => {};

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#claim = new Claim(player);
    player.onCart = () => (this.#ride ? this.stop() : this.go("cart"));
  }

  /** What the player is playing with. */
  get using() {
    const { hands, things } = this.#player;
    return this.#ride ? "cart" : things.get(hands.right.holding ?? hands.left.holding ?? "")?.use;
  }

  get hint() {
    if (this.#now < this.#fullUntil) return "Both places there are taken.";
    const hints = {
      bat: `Space serves. Point where the ball will pass. Rally: ${this.rally.count}`,
      sword: `Point to swing. Clashes: ${this.clashes}`,
      sofa: "It takes two to lift. Walk together.",
      cart: this.#ride?.driving ? "WASD drives." : "The player in front drives.",
    };
    return this.using ? hints[this.using] : "";
  }

  /**
   * Reports whether there was a place.
   * @param {Game} game
   */
  go(game) {
    const [player, { world }] = [this.#player, this.#player];
    if (!world.ready) return false;
    const free = this.#claim.vacant(this.#places(game), this.#now);
    this.#fullUntil = free ? 0 : this.#now + 3000;
    if (!free) return false;
    this.stop();
    this.#game = game;
    this.#claim.take(free);
    const gear = player.named(game === "bat" || game === "sword" ? free.name : game);
    const cart = game === "cart" && world.view(gear, this.#now);
    if (cart) this.#ride = new Ride(player, cart, free.name === "cart-0");
    else if (gear) this.#owed = { gear, until: this.#now + 3000 };
    this.#fetch();
    attempt(() => world.setCapsule(cart ? 0 : 0.2, 1.6));
    return true;
  }

  /** Goes to the next game that has a place. */
  next() {
    const from = GAMES.indexOf(this.#game ?? "table");
    GAMES.some((_, i) => this.go(GAMES[(from + 1 + i) % GAMES.length]));
  }

  /** Puts down what we hold, and gets off the cart. */
  stop() {
    const { world } = this.#player;
    world.openHands();
    this.#owed = null;
    if (!this.#ride) return;
    this.#ride.getOff();
    this.#ride = null;
    this.#claim.take();
    attempt(() => world.setCapsule(0.2, 1.6));
  }

  /** Reports whether we have a bat to serve with. */
  serve() {
    if (this.using !== "bat") return false;
    serve(this.#player);
    this.rally = new Rally();
    return true;
  }

  /**
   * Comes before the player is posed.
   * @param {number} now
   * @param {number} dt
   */
  update(now, dt) {
    const [player, { world }] = [this.#player, this.#player];
    this.#now = now;
    if (!world.ready) return;
    if (!this.#game) this.go("table");
    if (this.#ride) this.#ride.update(now, dt);
    else if (this.#claim.walkedOff) this.#claim.take();
    this.#fetch();
    // A scripted player joins one who has no partner.
    const { using } = this;
    if (using !== this.#told && attempt(() => world.set({ peer: world.self }, "using", using))) this.#told = using;
    const ball = world.view(player.named("tennis-ball"), now);
    if (ball) this.rally.watch(ball);
    for (const { kind, a, b } of world.contactEvents()) {
      if (kind !== "began") continue;
      const met = [a, b].map((body) => player.things.get(world.object(body) ?? ""));
      // Blades that slide along each other meet many times.
      const clash = met.every((piece) => piece?.use === "sword") && now - this.#clashedAt > 300;
      if (clash) [this.clashes, this.#clashedAt] = [this.clashes + 1, now];
      if (clash || met.some((piece) => piece?.name === "tennis-ball")) click();
    }
  }

  /** @param {RoomEvent} event */
  hear(event) {
    if (event.kind !== "property-changed" || event.key !== "place" || !this.#claim.outranked) return;
    if (!this.go(this.#game ?? "table")) this.go("table");
  }

  #fetch() {
    const [{ world, things }, owed] = [this.#player, this.#owed];
    if (!owed || this.#now > owed.until || this.using) return;
    const piece = things.get(owed.gear);
    if (piece && piece.use !== "sofa") {
      if (world.inspect(owed.gear)?.held) return;
      // A bat or a sword may have been left anywhere.
      attempt(() => world.teleport(owed.gear, { position: vec(piece.at) }));
    }
    this.equip(owed.gear);
  }

  /**
   * @param {Game} game
   * @returns {Place[]}
   */
  #places(game) {
    if (game !== "sofa" && game !== "cart") return { table: STARTS, bat: ENDS, sword: PISTE }[game];
    const thing = this.#player.world.view(this.#player.named(game), this.#now);
    if (!thing) return [];
    if (game === "cart") return Ride.places(thing);
    // If an end is against a wall, its bearer stands beside it.
    return [-1, 1].flatMap((end) => {
      const stands = [pointOn(thing, 0, 0, 2 * end), pointOn(thing, -1, 0, end), pointOn(thing, 1, 0, end)];
      const at = stands.find((at) => !this.#player.blocked(at));
      return at ? [place(`sofa${end}`, at.setY(0), thing.position)] : [];
    });
  }
}
