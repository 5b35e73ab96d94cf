// Builds the room's physics from room.json, as ../room.go does for the scripted players. Only pages declare the gear.

import { joints, shapes } from "@batonphys/baton";
import json from "./room.json" with { type: "json" };

/** @import { BodyDef, ObjectId, Policy, Shape, World } from "@batonphys/baton" */

/**
 * A box, a disc (radius and height), a ball or a set of boxes.
 * @typedef {object} Piece
 * @property {string} name
 * @property {number[]} at
 * @property {string} colour
 * @property {number[]} size
 * @property {number[]} [disc]
 * @property {number} [radius]
 * @property {Piece[]} [parts]
 * @property {number} [mass]
 * @property {number[]} [hinge] A point on the upright that it turns about.
 * @property {number[]} [slide] The way that it slides out.
 * @property {number[]} range
 * @property {number} [drag]
 * @property {"bat" | "sword" | "sofa" | "cart"} [use]
 * @property {Policy[]} [policy]
 * @property {Partial<BodyDef>} [body]
 */

export const plan = /** @type {Record<"scenery" | "things" | "gear", Piece[]>} */ (/** @type {unknown} */ (json));

/** @param {string} name */
export const pieceNamed = (name) =>
  /** @type {Piece} */ (
    Object.values(plan)
      .flat()
      .find((piece) => piece.name === name)
  );

/** @param {number[]} triple */
export const vec = ([x, y, z]) => ({ x, y, z });

/**
 * @param {Piece} piece
 * @returns {Shape}
 */
function shapeOf({ radius, disc, parts, size }) {
  if (radius) return shapes.sphere(radius);
  if (parts) return shapes.compound(parts.map((part) => ({ pose: { position: vec(part.at) }, shape: shapeOf(part) })));
  return disc ? shapes.cylinder(disc[0], disc[1]) : { kind: "box", size: vec(size) };
}

/**
 * Returns the things that can be picked up.
 * @param {World} world
 * @returns {Map<ObjectId, Piece>}
 */
export function furnish(world) {
  for (const piece of plan.scenery) {
    world.addBody({ kind: "static", shape: shapeOf(piece), pose: { position: vec(piece.at) } });
  }
  return new Map([...plan.things, ...plan.gear].map((piece) => [declare(world, piece), piece]));
}

/**
 * @param {World} world
 * @param {Piece} piece
 */
function declare(world, piece) {
  const { name, mass, radius, hinge, slide, range, drag } = piece;
  const pose = { position: vec(piece.at) };
  const object = world.declare(name, {
    // This lets a thing pass from one player's hand straight to another's.
    policy: piece.policy ?? ["stealable"],
    body: { shape: shapeOf(piece), pose, mass, ...(radius && { bounce: 0.5, rollingResistance: 0.08 }), ...piece.body },
  });
  // A joint measures b from a, and here the world is b.
  const joint = hinge
    ? joints.hinge(pose, null, vec(hinge), vec([0, 1, 0]))
    : slide && joints.slider(pose, null, vec(slide.map((n) => -n)));
  if (joint) {
    const def = { ...joint, limit: true, min: range[0], max: range[1], motorForce: drag };
    world.declare(`${name}-joint`, { joint: { a: object, def } });
  }
  return object;
}
