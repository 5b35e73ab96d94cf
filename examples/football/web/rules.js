// The pitch and the rules, as `go doc ./internal/app/football` gives them. Go's scripted players follow the same.

import { shapes } from "@batonphys/baton";

/** @import { BodyDef, Def, Fact, Vec3 } from "@batonphys/baton" */

export const [HALF_LENGTH, HALF_WIDTH] = [12, 7];
export const [GOAL_HALF_WIDTH, GOAL_HEIGHT, GOAL_DEPTH] = [2.5, 2.4, 2];
export const [BALL_RADIUS, PLAYER_RADIUS, PLAYER_HEIGHT] = [0.3, 0.3, 1.7];
export const [RUN_SPEED, KICK_SPEED, KICK_LIFT] = [5, 12, 2];
export const [KICK_COOLDOWN, GOAL_PAUSE] = [400, 1000];
export const TEAMS = ["Red", "Blue"];
export const CENTRE_SPOT = { position: { x: 0, y: BALL_RADIUS, z: 0 } };

const [KICK_REACH, KICK_HEIGHT, TOUCHLINE, ROOF, THICKNESS] = [1.1, 1.5, 1, 6, 4];
const [STALL_TIME, STALL_RADIUS] = [5000, 1.5];

/** @type {Def} */
export const BALL = {
  prefab: "ball",
  policy: ["forecast"],
  body: {
    shape: shapes.sphere(BALL_RADIUS),
    pose: CENTRE_SPOT,
    mass: 0.45,
    bounce: 0.6,
    rollingResistance: 0.15,
    linearDamping: 0.2,
  },
};

/**
 * @param {number} team
 * @returns {Def}
 */
export function playerDef(team) {
  const position = { x: team ? 4 : -4, y: PLAYER_HEIGHT / 2, z: 2 + 2 * Math.random() };
  return {
    prefab: "player",
    data: Uint8Array.of(team),
    policy: ["personal"],
    body: { kind: "kinematic", shape: shapes.capsule(PLAYER_RADIUS, PLAYER_HEIGHT), pose: { position } },
  };
}

/** Returns the static boxes that close the pitch on every side. */
export function scenery() {
  /** @type {(from: number[], to: number[]) => BodyDef} */
  const box = ([x0, y0, z0], [x1, y1, z1]) => ({
    kind: "static",
    shape: shapes.box(Math.abs(x1 - x0), Math.abs(y1 - y0), Math.abs(z1 - z0)),
    pose: { position: { x: (x0 + x1) / 2, y: (y0 + y1) / 2, z: (z0 + z1) / 2 } },
  });
  const net = HALF_LENGTH + GOAL_DEPTH;
  const [x, z] = [net + THICKNESS, HALF_WIDTH + THICKNESS];
  return [
    box([-x, -THICKNESS, -z], [x, 0, z]),
    box([-x, ROOF, -z], [x, ROOF + THICKNESS, z]),
    ...[-1, 1].flatMap((s) => [
      box([-x, 0, s * HALF_WIDTH], [x, ROOF, s * z]),
      box([s * net, 0, -z], [s * x, ROOF, z]),
      box([s * HALF_LENGTH, 0, -z], [s * x, ROOF, -GOAL_HALF_WIDTH]),
      box([s * HALF_LENGTH, 0, GOAL_HALF_WIDTH], [s * x, ROOF, z]),
      box([s * HALF_LENGTH, GOAL_HEIGHT, -z], [s * x, ROOF, z]),
    ]),
  ];
}

/**
 * Returns the velocity of a player who steers this way. It slides round the others, and along the touchline.
 * @param {Vec3} at
 * @param {Vec3} steering
 * @param {Vec3[]} others
 */
export function running(at, steering, others) {
  let [x, z] = [steering.x * RUN_SPEED, steering.z * RUN_SPEED];
  for (const other of others) {
    const [dx, dz] = [other.x - at.x, other.z - at.z];
    const squared = dx * dx + dz * dz;
    if (squared > 0 && squared < (2 * PLAYER_RADIUS) ** 2) {
      const into = Math.max(0, x * dx + z * dz) / squared;
      [x, z] = [x - into * dx, z - into * dz];
    }
  }
  if (at.x * Math.sign(x) >= HALF_LENGTH - TOUCHLINE) x = 0;
  if (at.z * Math.sign(z) >= HALF_WIDTH - TOUCHLINE) z = 0;
  return { x, y: 0, z };
}

/** @type {(player: Vec3, ball: Vec3) => boolean} */
export const inReach = (player, ball) =>
  Math.hypot(ball.x - player.x, ball.z - player.z) <= KICK_REACH && ball.y < KICK_HEIGHT;

/**
 * Returns the team that has scored, if the ball is in a goal.
 * @param {Vec3} ball
 */
export const scorer = (ball) => (Math.abs(ball.x) > HALF_LENGTH + BALL_RADIUS ? Number(ball.x < 0) : null);

/** Notices a ball that has stopped where players cannot run, or that they have jammed there. */
export class Stall {
  #spot = CENTRE_SPOT.position;
  #since = 0;

  /**
   * Reports whether the ball is stuck.
   * @param {Vec3} ball
   * @param {number} now
   */
  watch({ x, z }, now) {
    if (Math.hypot(x - this.#spot.x, z - this.#spot.z) > STALL_RADIUS)
      [this.#spot, this.#since] = [{ x, y: 0, z }, now];
    const beyond = Math.abs(x) > HALF_LENGTH - TOUCHLINE || Math.abs(z) > HALF_WIDTH - TOUCHLINE;
    return beyond && now - this.#since >= STALL_TIME;
  }
}

/**
 * Works the match out from the room's facts, afresh each time, since a fact can be revised.
 * @param {Fact[]} facts
 */
export function standing(facts) {
  const now = { score: [0, 0], goals: 0, lastTeam: 0, scoredAt: 0, dead: false };
  for (const { key, value, at } of facts) {
    if (!key.startsWith("goal/") || value?.length !== 1) continue;
    now.score[value[0] % 2]++;
    const goals = Number(key.slice("goal/".length));
    if (goals > now.goals) Object.assign(now, { goals, lastTeam: value[0] % 2, scoredAt: at });
  }
  now.dead = now.goals > 0 && !facts.some((fact) => fact.key === `kickoff/${now.goals}`);
  return now;
}
