// One player's copy of the match: everything that touches the network, and nothing that is drawn.

import { attempt, heed } from "baton-example-common/page.js";
import * as rules from "./rules.js";

/** @import { ObjectId, Vec3, View, World } from "@batonphys/baton" */

const STILL = { x: 0, y: 0, z: 0 };

export class Match {
  /** @type {View | undefined} */
  ball;
  /** @type {{ view: View, team: number }[]} */
  players = [];
  standing = rules.standing([]);
  team = 0;
  /** Where our next kick would go. */
  aim = { x: 1, y: 0, z: 0 };
  kicks = 0;
  /**
   * Kicks and cheers that are yet to be shown, each with the room time at which it was made.
   * @type {{ from: string, topic: string, time: number }[]}
   */
  gestures = [];

  #ball;
  /** @type {ObjectId | null} */
  #me = null;
  /** @type {Map<ObjectId, number>} */
  #teams = new Map();
  #velocity = STILL;
  #kickedAt = 0;
  #stall = new rules.Stall();

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    for (const def of rules.scenery()) world.addBody(def);
    this.#ball = world.declare("ball", rules.BALL);
    world.setCooldown("cheer", 1500);
  }

  get me() {
    return this.players.find(({ view }) => view.object === this.#me)?.view;
  }

  /** The name of whoever kicked the ball last. It is a property of the ball, so it goes with it from owner to owner. */
  get kicker() {
    return this.world.get({ object: this.#ball }, "kicker");
  }

  /**
   * @param {number} now
   * @param {Vec3} steering
   * @param {boolean} kicking
   */
  update(now, steering, kicking) {
    const { world, me, ball } = this;
    if (world.ready && me && ball) {
      this.#run(me, steering);
      this.#takeAim(me, ball, steering);
      if (kicking) this.#kick(now, me, ball);
    }
    world.update(now);
    this.#listen();
    this.players.length = 0;
    for (const view of world.draw(now)) {
      const team = this.#teams.get(view.object);
      if (team !== undefined) this.players.push({ view, team });
      else if (view.object === this.#ball) this.ball = view;
    }
    if (!world.ready) return;
    if (!this.#me) this.#enter(this.#smallerTeam());
    attempt(() => this.#judge());
  }

  changeTeam() {
    const me = this.#me;
    if (me && attempt(() => this.world.despawn(me))) this.#enter(1 - this.team);
  }

  cheer() {
    attempt(() => this.#gesture("cheer", false));
  }

  #smallerTeam() {
    const blues = this.players.filter(({ team }) => team === 1).length;
    return Number(2 * blues < this.players.length);
  }

  /** @param {number} team */
  #enter(team) {
    const { world } = this;
    this.team = team;
    this.#velocity = STILL;
    this.#me = world.spawn(rules.playerDef(team));
    const taken = world.links().map(({ peer }) => world.get({ peer }, "shirt"));
    let shirt = 7;
    while (taken.includes(shirt)) shirt++;
    world.set({ peer: world.self }, "shirt", shirt);
  }

  /**
   * Moves by intent: the network hears of a change of course, and nothing while it is kept.
   * @param {View} me
   * @param {Vec3} steering
   */
  #run(me, steering) {
    const others = this.players.filter(({ view }) => view !== me).map(({ view }) => view.position);
    const velocity = rules.running(me.position, steering, others);
    const change = Math.hypot(velocity.x - this.#velocity.x, velocity.z - this.#velocity.z);
    if (change > 0.5 || (change > 0 && velocity.x * velocity.z === 0)) {
      this.world.walk(me.object, velocity);
      this.#velocity = velocity;
    }
  }

  /**
   * A kick goes the way that the player runs, bent a little by where the foot meets the ball.
   * @param {View} me
   * @param {View} ball
   * @param {Vec3} steering
   */
  #takeAim(me, ball, steering) {
    const [dx, dz] = [ball.position.x - me.position.x, ball.position.z - me.position.z];
    const away = 0.35 / (Math.hypot(dx, dz) || 1);
    const [x, z] = [steering.x + away * dx, steering.z + away * dz];
    const length = Math.hypot(x, z);
    if (length > 0) this.aim = { x: x / length, y: 0, z: z / length };
  }

  /**
   * @param {number} now
   * @param {View} me
   * @param {View} ball
   */
  #kick(now, me, { position, velocity, spin }) {
    const { world, aim } = this;
    if (this.standing.dead || now - this.#kickedAt < rules.KICK_COOLDOWN) return;
    if (!rules.inReach(me.position, position)) return;
    const change = {
      x: aim.x * rules.KICK_SPEED - velocity.x,
      y: rules.KICK_LIFT - velocity.y,
      z: aim.z * rules.KICK_SPEED - velocity.z,
    };
    attempt(() => {
      // The push makes the ball ours, so it leaves the foot in this very frame.
      world.push(this.#ball, change, { x: -spin.x, y: -spin.y, z: -spin.z });
      this.#kickedAt = now;
      this.kicks++;
      world.set({ object: this.#ball }, "kicker", world.member(world.self).name);
      this.#gesture("kick", true);
    });
  }

  /**
   * @param {string} topic
   * @param {boolean} unreliable
   */
  #gesture(topic, unreliable) {
    this.world.send({ topic, unreliable });
    this.gestures.push({ from: this.world.self, topic, time: this.world.now });
  }

  #listen() {
    const { world } = this;
    for (const event of world.events()) {
      if (event.kind === "announced" || event.kind === "ready") this.standing = rules.standing(world.facts());
      if (event.kind === "despawned") this.#teams.delete(event.object);
      heed(world, event);
      if (event.kind === "spawned" && world.inspect(event.object)) {
        const { prefab, data } = world.describe(event.object);
        if (prefab === "player" && data?.length === 1) this.#teams.set(event.object, data[0] % 2);
      }
    }
    // What a hidden tab has missed is no longer worth showing.
    const stale = world.now - 1000;
    this.gestures = [...this.gestures, ...world.messages()].filter(({ time }) => time > stale);
  }

  /** The ball's owner is the judge, whoever that is at the moment. */
  #judge() {
    const { world, ball, standing } = this;
    // Everyone keeps watch, since a jammed ball changes owner all the time.
    const stuck = ball && this.#stall.watch(ball.position, world.now);
    if (ball?.owner !== world.self) return;
    const team = rules.scorer(ball.position);
    if (!standing.dead && team !== null) {
      world.announce(`goal/${standing.goals + 1}`, Uint8Array.of(team), this.#ball);
    } else if (standing.dead && world.now - standing.scoredAt >= rules.GOAL_PAUSE) {
      world.teleport(this.#ball, rules.CENTRE_SPOT);
      world.announce(`kickoff/${standing.goals}`);
    } else if (!standing.dead && stuck) {
      world.teleport(this.#ball, rules.CENTRE_SPOT);
    }
  }
}
