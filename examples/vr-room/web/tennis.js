// Table tennis. Once served, the ball is moved by contact alone, whether a controller swings the bat or a mouse does.

import { attempt } from "baton-example-common/page.js";
import * as THREE from "three";
import { place } from "./places.js";
import { GRAVITY, UP } from "./player.js";
import { pieceNamed, vec } from "./room.js";

/** @import { Vec3, View } from "@batonphys/baton" */
/** @import { Player } from "./player.js" */

const [COURT, BALL, BAT] = ["court", "tennis-ball", "bat-1"].map(pieceNamed);
const CENTRE = new THREE.Vector3().copy(vec(COURT.at)).addScaledVector(UP, COURT.size[1] / 2);
const [RADIUS, BOUNCE, DRAG] = [BALL.radius ?? 0, BALL.body?.bounce ?? 0, BALL.body?.linearDamping ?? 0];
/** From the net: where a ball is aimed to land, where it is hit, and where its player stands. */
const [LANDING, BASELINE, STANCE] = [0.7, 1.55, 2.9];
/** The seconds from a hit to the landing, and those of a stroke before and after the hit. */
const [FLIGHT, SWING] = [0.62, 0.1];
/** A mouse's bat goes for a ball that will pass so near the pointer. */
const REACH = 0.35;

/** @type {(x: number, y: number, z: number) => THREE.Vector3} */
const onCourt = (x, y, z) => new THREE.Vector3(x, y, z).add(CENTRE);
/** @param {Vec3} point */
const endOf = ({ z }) => (z > CENTRE.z ? 1 : -1);

export const ENDS = [-1, 1].map((end, i) => place(`bat-${i + 1}`, onCourt(0, -CENTRE.y, end * STANCE), CENTRE));

/**
 * Returns the velocity that lands a ball on the far half.
 * @param {THREE.Vector3} from
 * @param {number} across
 */
function lob(from, across) {
  const way = onCourt(across, RADIUS, -endOf(from) * LANDING).sub(from);
  return way.divideScalar(FLIGHT * (1 - (DRAG * FLIGHT) / 2)).addScaledVector(UP, (GRAVITY * FLIGHT) / 2);
}

/**
 * Sends the ball over from our end, wherever it had got to.
 * @param {Player} player
 */
export function serve(player) {
  const [{ world }, ball] = [player, player.named(BALL.name)];
  const position = onCourt(0, 0.35, endOf(player.feet) * (BASELINE - 0.3));
  attempt(() => {
    world.teleport(ball, { position });
    world.push(ball, lob(position, 0.6 * Math.random() - 0.3));
  });
}

/**
 * Returns when and how a ball will cross one end's baseline, if it will.
 * @param {View} ball
 * @param {number} end
 */
export function foresee(ball, end) {
  const [at, velocity, dt] = [
    new THREE.Vector3().subVectors(ball.position, CENTRE),
    new THREE.Vector3().copy(ball.velocity),
    0.002,
  ];
  if (ball.held || velocity.z * end < 0.5 || at.z * end > BASELINE) return null;
  for (let wait = 0; wait < 1.5 && at.y > -0.3; wait += dt) {
    if (at.z * end >= BASELINE) return { wait, at: at.add(CENTRE), velocity };
    at.addScaledVector(velocity.addScaledVector(UP, -GRAVITY * dt).divideScalar(1 + DRAG * dt), dt);
    const overTable = Math.abs(at.x) < COURT.size[0] / 2 && Math.abs(at.z) < COURT.size[2] / 2;
    if (overTable && at.y < RADIUS && velocity.y < 0) velocity.y *= -BOUNCE;
  }
  return null;
}

/** A mouse cannot swing. So its bat waits at the pointer, and makes the stroke for a ball that comes near. */
export class Batting {
  #player;
  /** @type {{ at: THREE.Vector3, normal: THREE.Vector3, speed: number, time: number } | null} */
  #stroke = null;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
  }

  /**
   * Returns where the bat should be, or null if the player is away from the table.
   * @param {THREE.Ray} ray
   * @param {number} now
   */
  pose(ray, now) {
    const { world, feet } = this.#player;
    const end = endOf(feet);
    if (feet.distanceTo(ENDS[Number(end > 0)].at) > 1.2) return null;
    const baseline = new THREE.Plane(new THREE.Vector3(0, 0, -1), CENTRE.z + end * BASELINE);
    const pointer = ray.intersectPlane(baseline, new THREE.Vector3()) ?? onCourt(0, 0.3, end * BASELINE);
    pointer.clamp(onCourt(-1.2, 0.05, -BASELINE), onCourt(1.2, 1, BASELINE));
    const ball = world.view(this.#player.named(BALL.name), now);
    if (ball) this.#plan(foresee(ball, end), pointer, now / 1000);

    const [stroke, seconds] = [this.#stroke, now / 1000];
    if (!stroke || seconds > stroke.time + SWING) return facing(pointer, new THREE.Vector3(0, 0, -end));
    const travel = stroke.speed * Math.max(seconds - stroke.time, -SWING);
    return facing(stroke.at.clone().addScaledVector(stroke.normal, travel), stroke.normal);
  }

  /**
   * @param {ReturnType<typeof foresee>} coming
   * @param {THREE.Vector3} pointer
   * @param {number} seconds
   */
  #plan(coming, pointer, seconds) {
    if (!coming || coming.wait < SWING / 3) return;
    const { at, velocity, wait } = coming;
    this.#stroke = null;
    if (at.distanceTo(pointer) > REACH) return;
    // A ball that meets the bat's left goes left.
    const out = lob(at, at.x - pointer.x);
    const normal = out.clone().sub(velocity).normalize();
    const [bat, ball] = [BAT.mass ?? 0, BALL.mass ?? 0];
    const bounce = (BOUNCE * bat - ball) / (bat + ball); // less the bat's recoil
    const speed = out.addScaledVector(velocity, bounce).dot(normal) / (1 + bounce);
    this.#stroke = { at: at.addScaledVector(normal, -RADIUS - 0.015), normal, speed, time: seconds + wait };
  }
}

/**
 * Returns the pose of a bat with its handle down. Its face is its y, and its handle its z.
 * @param {THREE.Vector3} position
 * @param {THREE.Vector3} normal
 */
function facing(position, normal) {
  const down = UP.clone().negate().projectOnPlane(normal).normalize();
  const basis = new THREE.Matrix4().makeBasis(normal.clone().cross(down), normal, down);
  return { position, rotation: new THREE.Quaternion().setFromRotationMatrix(basis) };
}

/** Counts the times that the ball has crossed the net since it was last on the floor. */
export class Rally {
  count = 0;
  #end = 0;

  /** @param {View} ball */
  watch({ position, held }) {
    if (held || position.y < CENTRE.y - 0.3) [this.count, this.#end] = [0, 0];
    else if (this.#end !== endOf(position))
      [this.count, this.#end] = [this.count + Math.abs(this.#end), endOf(position)];
  }
}
