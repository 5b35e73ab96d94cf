import * as flat from "./flat.js";
import { Rows } from "./rows.js";
import { call } from "./runtime.js";

/** @import { BodyDef, BodyId, Contact, JointControl, Hit, JointDef, JointId, Motion } from "./types.js" */
/** @import { PoseInit, QueryFilter, Shape, State, Vec3 } from "./types.js" */

/**
 * A World's engine, for queries and for moving bodies that are not shared. Act on shared objects through the World.
 */
export class Physics {
  #table;
  #bodies = new Rows(flat.bodyId);
  #states = new Rows(flat.state);

  /** @param {number} table Get the engine from a World. */
  constructor(table) {
    this.#table = table;
  }

  /**
   * @param {string} method
   * @param {unknown[]} args
   */
  #call(method, ...args) {
    return call(this.#table, `physics.${method}`, ...args);
  }

  /**
   * @param {BodyId} a
   * @param {BodyId | null} b Null is the world.
   * @param {JointDef} def
   * @returns {JointId}
   */
  addJoint(a, b, def) {
    return this.#call("addJoint", a, b, def);
  }

  /** @param {JointId} joint */
  removeJoint(joint) {
    this.#call("removeJoint", joint);
  }

  /**
   * Returns a hinge's angle, a slider's or a wheel's travel, or the distance between another joint's frames.
   * @param {JointId} joint
   * @returns {number}
   */
  jointPosition(joint) {
    return this.#call("jointPosition", joint);
  }

  /**
   * @param {JointId} joint
   * @param {number} speed
   * @param {number} force
   */
  setMotor(joint, speed, force) {
    this.#call("setMotor", joint, speed, force);
  }

  /**
   * Changes the motor and target of a joint that is not shared.
   * @param {JointId} joint
   * @param {JointControl} control
   */
  setControl(joint, control) {
    this.#call("setControl", joint, control);
  }

  /**
   * Returns what a joint put on its second body when it was last solved. The torque is about its frame.
   * @param {JointId} joint
   * @returns {{ force: Vec3, torque: Vec3 }}
   */
  jointForce(joint) {
    const [force, torque] = this.#call("jointForce", joint);
    return { force, torque };
  }

  /**
   * Returns a body's definition, with its present state and its defaults filled in.
   * @param {BodyId} body
   * @returns {Required<BodyDef>}
   */
  describe(body) {
    return this.#call("describe", body);
  }

  /**
   * Changes a body's shape, mass, materials or layers. It keeps its id, kind, state and joints. A prop must keep `oneWay`.
   * @param {BodyId} body
   * @param {BodyDef} def
   */
  redefine(body, def) {
    this.#call("redefine", body, def);
  }

  /**
   * Returns where a body is within 5 mm of others that it collides with.
   * @param {BodyId} body
   * @returns {Contact[]}
   */
  contacts(body) {
    return this.#call("contacts", body);
  }

  /**
   * @param {BodyId} body
   * @returns {State}
   */
  state(body) {
    return this.#call("state", body);
  }

  /**
   * Returns many bodies' states in one call, to draw local props. The next call reuses the result.
   * @param {BodyId[]} bodies
   * @returns {State[]}
   */
  states(bodies) {
    return this.#states.read(this.#call("states", this.#bodies.write(bodies, "bodies"), this.#states));
  }

  /**
   * Makes a body jump, pushing nothing on the way.
   * @param {BodyId} body
   * @param {Omit<Motion, "object">} state
   */
  setState(body, state) {
    this.#call("setState", body, state);
  }

  /**
   * Has a kinematic body reach a pose by the end of the next tick, pushing dynamic bodies on the way.
   * @param {BodyId} body
   * @param {Omit<Motion, "object">} state
   */
  moveKinematic(body, state) {
    this.#call("moveKinematic", body, state);
  }

  /**
   * @param {BodyId} body
   * @param {Vec3} impulse
   * @param {Vec3} [point] Of the world. The default is the centre of mass.
   */
  applyImpulse(body, impulse, point) {
    this.#call(point ? "applyImpulseAt" : "applyImpulse", body, impulse, point);
  }

  /**
   * @param {BodyId} body
   * @param {Vec3} impulse
   */
  applyAngularImpulse(body, impulse) {
    this.#call("applyAngularImpulse", body, impulse);
  }

  /**
   * @param {BodyId} body
   * @returns {number}
   */
  mass(body) {
    return this.#call("mass", body);
  }

  /**
   * @param {BodyId} body
   * @returns {boolean}
   */
  asleep(body) {
    return this.#call("asleep", body);
  }

  /**
   * Returns the first body on the way from a point.
   * @param {Vec3} from
   * @param {Vec3} translation
   * @param {QueryFilter} [filter]
   * @returns {Hit | null}
   */
  castRay(from, translation, filter) {
    const hit = this.#call("castRay", from, translation, filter);
    return hit.body && hit;
  }

  /**
   * Returns the first body that a shape meets as it moves without turning.
   * @param {Shape} shape
   * @param {PoseInit} from
   * @param {Vec3} translation
   * @param {QueryFilter} [filter]
   * @returns {Hit | null}
   */
  castShape(shape, from, translation, filter) {
    const hit = this.#call("castShape", shape, from, translation, filter);
    return hit.body && hit;
  }

  /**
   * Is `castShape` for a shape that also turns about its origin as it goes.
   * @param {Shape} shape
   * @param {PoseInit} from
   * @param {Vec3} translation
   * @param {Vec3} turn An axis of the world, whose length is the angle.
   * @param {QueryFilter} [filter]
   * @returns {Hit | null}
   */
  castTurning(shape, from, translation, turn, filter) {
    const hit = this.#call("castTurning", shape, from, translation, turn, filter);
    return hit.body && hit;
  }

  /**
   * Returns the bodies that a shape touches.
   * @param {Shape} shape
   * @param {PoseInit} at
   * @param {QueryFilter} [filter]
   * @returns {BodyId[]}
   */
  overlap(shape, at, filter) {
    return this.#call("overlap", shape, at, filter);
  }
}
