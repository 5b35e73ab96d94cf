import { BatonError } from "./runtime.js";
import { PlainFigure, place } from "./three-figure.js";
import { poseOf, shapeOf, surfacesOf } from "./three-shapes.js";

/** @import { Object3D } from "three" */
/** @import { BodyDef, BodyId, Def, ObjectId, PeerId, PoseInit, SkeletonInit, View } from "./types.js" */
/** @import { World } from "./world.js" */

/** Keeps a three.js scene in step with a world. It reads no events or messages, so those are still the game's. */
export class SharedScene {
  /**
   * Makes the model of an object that anyone has spawned, by its prefab. The model is put in the scene, and when the
   * object goes it is taken out, and gets three.js's "removed" event.
   * @type {Record<string, (def: Def) => Object3D>}
   */
  prefabs = {};
  /**
   * Makes what is drawn for a player, or for us. It comes and goes as a prefab's model does. Its poses are the world's.
   * @type {(peer: PeerId) => Object3D & { follow(skeleton: SkeletonInit): void }}
   */
  makeFigure = (peer) => new PlainFigure(peer, peer === this.world.self);
  /**
   * Our own player, if that is to be drawn too. A Player sets it.
   * @type {SkeletonInit | null}
   */
  own = null;

  /**
   * An object whose prefab we lack has no model. What we made is ours to remove.
   * @type {Map<ObjectId, { model?: Object3D, made: boolean, absent: boolean, frame: number }>}
   */
  #bound = new Map();
  /** @type {Map<PeerId, ReturnType<SharedScene["makeFigure"]>>} */
  #figures = new Map();
  /**
   * The models that we have hidden, to be shown again with whichever object they next follow.
   * @type {WeakSet<Object3D>}
   */
  #hidden = new WeakSet();
  #frame = 0;

  /**
   * @param {World} world
   * @param {Object3D} scene
   */
  constructor(world, scene) {
    /** @readonly */
    this.world = world;
    /** @readonly */
    this.scene = scene;
  }

  /**
   * Makes a mesh, or each in a group, solid where it stands. Every peer must add the same.
   * @param {Object3D} model
   * @param {Partial<BodyDef>} [body] Its friction, layers and the like.
   * @returns {BodyId[]}
   */
  addScenery(model, body = {}) {
    const surfaces = body.shape ? [{ shape: body.shape, pose: poseOf(model) }] : surfacesOf(model);
    return surfaces.map((surface) => this.world.addBody({ kind: "static", ...surface, ...body }));
  }

  /**
   * Shares a model that every peer has, under a name. It has the model's shape, and starts where that stands.
   * @param {string} name
   * @param {Object3D} model
   * @param {Def} [def] Whatever it gives comes first.
   * @returns {ObjectId}
   */
  declare(name, model, def = {}) {
    const object = this.world.declare(name, defOf(model, def));
    this.bind(object, model);
    return object;
  }

  /**
   * Makes an object of one of the `prefabs`, with the shape of its model.
   * @param {string} prefab
   * @param {PoseInit} pose
   * @param {Def} [def] Whatever it gives comes first.
   * @returns {ObjectId}
   */
  spawn(prefab, pose, def = {}) {
    const model = this.#make({ ...def, prefab });
    if (!model) throw new BatonError("invalid", `there is no prefab ${JSON.stringify(prefab)}: add it to prefabs`);
    try {
      place(model, pose);
      const object = this.world.spawn(defOf(model, { ...def, prefab }));
      this.#bound.set(object, { model, made: true, absent: false, frame: this.#frame });
      return object;
    } catch (error) {
      model.removeFromParent();
      throw error;
    }
  }

  /**
   * Has a model follow an object, in place of any other. It is hidden while the object is despawned or out of view.
   * @param {ObjectId} object
   * @param {Object3D | null} model Null lets the last one go.
   */
  bind(object, model) {
    const old = this.#bound.get(object);
    if (old?.made && old.model !== model) old.model?.removeFromParent();
    if (model && !model.parent) this.scene.add(model);
    this.#bound.set(object, { model: model ?? undefined, made: false, absent: false, frame: this.#frame });
  }

  /**
   * Returns the model that follows an object, if one does.
   * @param {ObjectId} object
   * @returns {Object3D | null}
   */
  model(object) {
    return this.#bound.get(object)?.model ?? null;
  }

  /**
   * Puts every model and figure where it should be drawn. Call it after the world's `update`.
   * @param {number} displayTime
   * @returns {View[]} As from the world's `draw`.
   */
  draw(displayTime) {
    const views = this.world.draw(displayTime);
    const frame = ++this.#frame;
    for (const view of views) {
      const entry = this.#bound.get(view.object) ?? this.#meet(view.object);
      if (entry.model) place(entry.model, view);
      if (entry.model && this.#hidden.delete(entry.model)) entry.model.visible = true;
      [entry.frame, entry.absent] = [frame, false];
    }
    if (this.world.ready) this.#sweep();
    this.#drawPlayers(displayTime);
    return views;
  }

  /** @param {ObjectId} object */
  #meet(object) {
    const model = this.world.inspect(object) ? this.#make(this.world.describe(object)) : undefined;
    const entry = { model, made: true, absent: false, frame: 0 };
    this.#bound.set(object, entry);
    return entry;
  }

  /** @param {Def} def */
  #make(def) {
    // Another player chose the name, which may be "constructor".
    if (!def.prefab || !Object.hasOwn(this.prefabs, def.prefab)) return undefined;
    const model = this.prefabs[def.prefab](def);
    if (!model.parent) this.scene.add(model);
    return model;
  }

  #sweep() {
    for (const [object, entry] of this.#bound) {
      if (entry.frame === this.#frame || entry.absent) continue;
      if (entry.model && !entry.made) {
        [entry.model.visible, entry.absent] = [false, true];
        this.#hidden.add(entry.model);
      } else {
        entry.model?.removeFromParent();
        this.#bound.delete(object);
      }
    }
  }

  /** @param {number} displayTime */
  #drawPlayers(displayTime) {
    /** @type {Map<PeerId, SkeletonInit>} */
    const players = new Map(this.world.skeletons(displayTime).map((skeleton) => [skeleton.avatar.peer, skeleton]));
    if (this.own) players.set(this.world.self, this.own);
    for (const [peer, figure] of this.#figures) {
      if (players.has(peer)) continue;
      this.#figures.delete(peer);
      figure.removeFromParent();
    }
    for (const [peer, skeleton] of players) {
      const figure = this.#figures.get(peer) ?? this.makeFigure(peer);
      if (!figure.parent) this.scene.add(figure);
      this.#figures.set(peer, figure);
      figure.follow(skeleton);
    }
  }
}

/**
 * @param {Object3D} model
 * @param {Def} def
 * @returns {Def}
 */
function defOf(model, def) {
  return { ...def, body: { pose: poseOf(model), ...def.body, shape: def.body?.shape ?? shapeOf(model) } };
}
