import { decode } from "cborg";
import * as flat from "./flat.js";
import { Inbox } from "./inbox.js";
import { Pulse } from "./pulse.js";
import { Rows } from "./rows.js";
import { BatonError, call, checked } from "./runtime.js";
import { Skeletons } from "./skeletons.js";
import { encode } from "./values.js";

/** @import { JointControl, Def, Fact, Lag, Link, Listing, Member, ObjectId, PeerId, PoseInit } from "./types.js" */
/** @import { Avatar, MessageInit, Message, RoomEvent, Scope, Stats, Vec3, View } from "./types.js" */
/** @import { Skeleton, SkeletonInit, VoiceFrame } from "./types.js" */

/**
 * One player's place in a room: all that a Session and a World have in common. Nothing blocks, and the game polls once
 * a frame. Times are milliseconds on the clock of `performance.now()`.
 */
export class Room {
  /**
   * Runs at the tick rate whenever the game's own frames have stopped for 100 ms, as they do in a hidden tab. Set it to
   * the game's loop without the drawing. If it does not tick, other peers adopt our objects after a second.
   * @type {((now: number) => void) | null}
   */
  background = null;

  #table;
  /** @type {Pulse | undefined} */
  #pulse;
  /** @type {Promise<void> | undefined} */
  #closing;
  #goodbye = () => void this.close();
  #views = new Rows(flat.view);
  #avatars = new Rows(flat.avatar);
  #skeletons = new Skeletons();
  /** @type {Inbox[]} */
  #inboxes = [];

  /**
   * Use `join` or `new`, of Session or World.
   * @param {number} table
   * @param {boolean} live Whether it runs on the page's own clock.
   */
  constructor(table, live) {
    this.#table = table;
    /**
     * Our id, which is new on every visit.
     * @readonly
     * @type {PeerId}
     */
    this.self = this.call("self");
    /**
     * @readonly
     * @type {number}
     */
    this.tickRate = this.call("tickRate");
    if (live) {
      this.#pulse = new Pulse(1000 / this.tickRate, (now) => this.background?.(now));
      globalThis.addEventListener?.("pagehide", this.#goodbye);
    }
  }

  /**
   * @protected
   * @param {string} method
   * @param {unknown[]} args
   */
  call(method, ...args) {
    return call(this.#table, method, ...args);
  }

  /** @protected */
  noteFrame() {
    this.#pulse?.frame();
  }

  /**
   * Whether the player has looked away, as far as we can tell between frames.
   * @protected
   */
  lookedAway() {
    return Boolean(globalThis.document?.hidden) && !this.#pulse?.drawnWhileHidden;
  }

  /**
   * Whether we are in step with the room, and so may act. It is false while joining, just after a freeze, and once closed.
   * @returns {boolean}
   */
  get ready() {
    return !this.#closing && this.call("ready");
  }

  /**
   * How far we have got with catching up, from 0 to 1, for a loading screen. It is 1 once we are ready, and starts again when
   * another player changes scene, or after a freeze.
   * @returns {number}
   */
  get progress() {
    return this.call("progress");
  }

  /**
   * Whether the others have acknowledged all that we did, but for motion and unreliable messages. To lose nothing, go on
   * updating until it is true, or for a second or two, before closing.
   * @returns {boolean}
   */
  get flushed() {
    return this.call("flushed");
  }

  /**
   * The version that the room speaks, which whoever was there first has set. It may be zero until the first "ready".
   * @returns {number}
   */
  get protocol() {
    return this.call("protocol");
  }

  /**
   * The room time of the last tick.
   * @returns {number}
   */
  get now() {
    return this.call("now");
  }

  /**
   * A copy of the room's, with our own changes. Its code is "" unless the room is a lobby's.
   * @returns {Listing}
   */
  get listing() {
    return this.call("listing");
  }

  /**
   * Changes those given of `listed`, `locked` and `properties`, which are replaced as a whole. It may be called in every frame.
   * If the server refuses, a "problem" says so, and the change is undone.
   * @param {Partial<Listing>} changes
   */
  setListing(changes) {
    const given = Object.entries(changes ?? {}).filter(([, value]) => value !== undefined);
    this.call("setListing", { ...this.listing, ...Object.fromEntries(given) });
  }

  /**
   * Returns what has happened since the last call, in order.
   * @returns {RoomEvent[]}
   */
  events() {
    return this.call("events");
  }

  /**
   * Returns every object, as it should be drawn. The next call reuses the list and its items.
   * @param {number} displayTime
   * @returns {View[]}
   */
  draw(displayTime) {
    return this.#views.read(this.call("draw", displayTime, this.#views));
  }

  /**
   * Is `draw` for one object, if it exists.
   * @param {ObjectId} object
   * @param {number} displayTime
   * @returns {View | null}
   */
  view(object, displayTime) {
    return this.call("view", object, displayTime);
  }

  /**
   * Returns the newest that is known of an object, with no smoothing and no time: for a game's rules.
   * @param {ObjectId} object
   * @returns {View | null}
   */
  inspect(object) {
    return this.call("inspect", object);
  }

  /**
   * Makes an object, which we own at first. It outlives us unless it is personal.
   * @param {Def} def
   * @returns {ObjectId}
   */
  spawn(def) {
    return this.call("spawn", def);
  }

  /**
   * Enters a scene object: one that every peer makes with the same call. It may be called before we are ready.
   * @param {string} name
   * @param {Def} def
   * @returns {ObjectId}
   */
  declare(name, def) {
    return this.call("declare", name, def);
  }

  /**
   * Returns an object's definition, without how it started.
   * @param {ObjectId} object
   * @returns {Required<Def>}
   */
  describe(object) {
    return this.call("describe", object);
  }

  /**
   * Removes an object for good, unless another player holds it.
   * @param {ObjectId} object
   */
  despawn(object) {
    this.call("despawn", object);
  }

  /**
   * Takes an object, unless another player holds it, and adds to its velocity and spin.
   * @param {ObjectId} object
   * @param {Vec3} velocity
   * @param {Vec3} [spin]
   */
  push(object, velocity, spin) {
    this.call("push", object, velocity, spin);
  }

  /**
   * Is `push` with an impulse at a point of the world. It also reaches what another player holds.
   * @param {ObjectId} object
   * @param {Vec3} impulse In newton seconds.
   * @param {Vec3} point
   */
  applyImpulse(object, impulse, point) {
    this.call("applyImpulse", object, impulse, point);
  }

  /**
   * Is `applyImpulse` with a force, which acts for a frame's time or up to a minute. The point moves with the object.
   * @param {ObjectId} object
   * @param {Vec3} force In newtons.
   * @param {Vec3} point
   * @param {number} milliseconds
   */
  applyForce(object, force, point, milliseconds) {
    this.call("applyForce", object, force, point, milliseconds);
  }

  /**
   * Takes an object and locks it as a hand does, but with no hand: for the vehicle that our player drives. It throws
   * "held" if another player has it.
   * @param {ObjectId} object
   * @param {boolean} [keep] False ends that, as do our own grab and a "dropped" event.
   */
  keep(object, keep = true) {
    this.call("keep", object, keep);
  }

  /**
   * Takes an object, and fixes it on a carrier: a gun in a holster. What merely stands on a moving thing needs no call.
   * @param {ObjectId} object
   * @param {ObjectId} carrier
   * @param {PoseInit} seat In the carrier's frame.
   */
  attach(object, carrier, seat) {
    this.call("attach", object, carrier, seat);
  }

  /**
   * Frees an attached object, at the speed that its carrier gave it.
   * @param {ObjectId} object
   */
  detach(object) {
    this.call("detach", object);
  }

  /**
   * @param {ObjectId} object
   * @returns {ObjectId | null} What it is attached to or rides on.
   */
  carrier(object) {
    return this.call("carrier", object);
  }

  /**
   * Despawns an object and spawns others in its place. If several players do so at once, only the earliest's stay.
   * @param {ObjectId} object
   * @param {Def[]} defs
   * @returns {ObjectId[]}
   */
  replace(object, defs) {
    return this.call("replace", object, defs);
  }

  /**
   * Takes an object, and changes its shape, size, mass or kind. It keeps its id, state, joints and properties.
   * @param {ObjectId} object
   * @param {Def} def
   */
  redefine(object, def) {
    this.call("redefine", object, def);
  }

  /**
   * Changes a joint's motor and target on every peer, and takes what it joins. In what another player keeps, it acts when
   * that player hears of it. It may be called every frame.
   * @param {ObjectId} object
   * @param {JointControl} control
   */
  setControl(object, control) {
    this.call("setControl", object, control);
  }

  /**
   * Returns a joint's motor and target: as they were last set, or else as they are defined.
   * @param {ObjectId} object
   * @returns {Required<JointControl>}
   */
  control(object) {
    return this.call("control", object);
  }

  /**
   * Takes an object, unless another player holds it, and puts it at a pose. Nobody draws the journey.
   * @param {ObjectId} object
   * @param {PoseInit} pose
   */
  teleport(object, pose) {
    this.call("teleport", object, pose);
  }

  /**
   * @param {ObjectId} object
   * @returns {boolean} Whether it is in our hand.
   */
  holds(object) {
    return this.call("holds", object);
  }

  /**
   * Tells the other peers where our player is, so that they send what is near first.
   * @param {Vec3} position
   * @param {number} [radius] Beyond it, objects send only their claims and resting poses. Zero takes in everything.
   */
  setViewpoint(position, radius) {
    this.call("setViewpoint", position, radius);
  }

  /**
   * Gives a fresh room token, to get back in after a long time away. A "problem" with the code "token" says when one is needed.
   * @param {string} token
   */
  setToken(token) {
    this.call("setToken", token);
  }

  /**
   * Adds delay and loss to our own links from now on, to try a game on a bad network. What is left out is zero.
   * @param {Lag} [lag]
   */
  setLag(lag = {}) {
    this.call("setLag", lag);
  }

  /**
   * States a fact: something that happens once. It does nothing if the room has that key.
   * @param {string} key
   * @param {Uint8Array | null} [value]
   * @param {ObjectId} [witness] Only its owner may then announce, and the fact waits a round trip for a rival claim.
   */
  announce(key, value, witness) {
    this.call("announce", key, value, witness);
  }

  /**
   * @param {string} key
   * @returns {Fact | null}
   */
  fact(key) {
    return this.call("fact", key);
  }

  /**
   * Returns the room's facts, earliest first. Call it when one is announced, not every frame.
   * @returns {Fact[]}
   */
  facts() {
    return this.call("facts");
  }

  /**
   * Sets a property of an object of ours, of our player or of the room. Undefined deletes it.
   * @param {Scope} scope
   * @param {string} key
   * @param {unknown} value Anything that `encode` takes.
   */
  set(scope, key, value) {
    this.call("setProperty", scope, key, value === undefined ? null : coded(encode, value, key));
  }

  /**
   * Returns a property, or undefined. Another player may have set it to anything, so check its type.
   * @param {Scope} scope
   * @param {string} key
   * @returns {unknown}
   */
  get(scope, key) {
    const bytes = this.call("property", scope, key);
    return bytes ? coded(decode, bytes, key) : undefined;
  }

  /**
   * @param {Scope} scope
   * @returns {string[]} The keys of its properties.
   */
  properties(scope) {
    return this.call("properties", scope);
  }

  /**
   * Sends a message at the end of the next tick. It throws "queue-full" or "cooldown" rather than lose one.
   * @param {MessageInit} message
   */
  send(message) {
    this.call("send", message);
  }

  /**
   * Returns the messages that have come since the last call. Call it every frame: once 4 MiB wait, senders are held back,
   * and if that lasts we get a "problem" and miss broadcasts.
   * @returns {Message[]}
   */
  messages() {
    return this.call("messages");
  }

  /**
   * Diverts the messages whose topics start with a prefix.
   * @param {string} prefix
   */
  inbox(prefix) {
    const inbox = new Inbox(this.call("inbox", prefix));
    this.#inboxes = [...this.#inboxes.filter((other) => !other.closed), inbox];
    return inbox;
  }

  /**
   * Limits how often one player may send on a topic. Every peer should set it: receivers enforce it too.
   * @param {string} topic
   * @param {number} milliseconds
   */
  setCooldown(topic, milliseconds) {
    this.call("setCooldown", topic, milliseconds);
  }

  /**
   * Has the messages, property changes and facts whose names start with a prefix wait until playback reaches them.
   * @param {string} prefix
   * @param {boolean} [on]
   */
  setInStep(prefix, on = true) {
    this.call("setInStep", prefix, on);
  }

  /**
   * Says where our player's head and hands are. Call it every frame.
   * @param {{ head: PoseInit, left: PoseInit, right: PoseInit }} avatar
   */
  setAvatar(avatar) {
    this.call("setAvatar", partsOf(avatar));
  }

  /**
   * Is `setAvatar` for a jump of any size, or a snap turn. What the avatar's hands hold goes along.
   * @param {{ head: PoseInit, left: PoseInit, right: PoseInit }} avatar
   */
  teleportAvatar(avatar) {
    this.call("teleportAvatar", partsOf(avatar));
  }

  /**
   * Seats our avatar on a carrier, or on nothing. Go on giving `setAvatar` poses in the world.
   * @param {ObjectId | null} carrier
   */
  attachAvatar(carrier) {
    this.call("attachAvatar", carrier);
  }

  /**
   * Returns the object that is a hand of our avatar, or with no side its head, to `attach` things to.
   * @param {"left" | "right"} [side]
   * @returns {ObjectId | null} Null until `setAvatar` has been called after "ready".
   */
  avatarPart(side) {
    return this.call("avatarPart", side);
  }

  /**
   * Returns the other players' avatars, as they should be drawn. The next call reuses the list and its items.
   * @param {number} displayTime
   * @returns {Avatar[]}
   */
  avatars(displayTime) {
    return this.#avatars.read(this.call("avatars", displayTime, this.#avatars));
  }

  /**
   * Is `setAvatar` with fingers and tracked points. They stay as they are until the next call, and go along with a teleport.
   * @param {SkeletonInit} skeleton
   */
  setSkeleton(skeleton) {
    this.call("setSkeleton", ...this.#skeletons.write(skeleton));
  }

  /**
   * Is `avatars` with fingers and tracked points. The next call reuses the poses.
   * @param {number} displayTime
   * @returns {Skeleton[]}
   */
  skeletons(displayTime) {
    return this.#skeletons.read(this.call("skeletons", displayTime, this.#skeletons.drawn));
  }

  /**
   * Sends the next 20 ms of our microphone, unless it is silence. If you stop giving frames, give null last.
   * @param {Uint8Array | null} frame Opus, of up to 400 bytes.
   * @param {number} level The root mean square of its samples, from 0 to 1.
   */
  speak(frame, level) {
    this.call("speak", frame, level);
  }

  /**
   * Returns the frames of speech that are due, each once. Call it every frame, and keep a decoder for each player.
   * @param {number} now
   * @returns {VoiceFrame[]}
   */
  hear(now) {
    return this.call("hear", now);
  }

  /**
   * Returns how loud a player is, or we are, from 0 to 1: for a mouth.
   * @param {PeerId} peer
   * @returns {number}
   */
  voiceLevel(peer) {
    return this.call("voiceLevel", peer);
  }

  /**
   * Has a player's speech not sent to us, or with null nobody's. With our own id, ours is sent to nobody.
   * @param {PeerId | null} peer
   * @param {boolean} [muted]
   */
  mute(peer, muted = true) {
    this.call("mute", peer, muted);
  }

  /**
   * Has us sent only the speech of those whose heads are so near.
   * @param {number} metres Zero, as at first, is any distance.
   */
  setHearingRange(metres) {
    this.call("setHearingRange", metres);
  }

  /**
   * Has a kinematic object of ours reach a pose by the end of the next tick.
   * @param {ObjectId} object
   * @param {PoseInit} pose
   */
  move(object, pose) {
    this.call("move", object, pose);
  }

  /**
   * Sets such an object walking, which costs one message however far it goes. A zero velocity stops it.
   * @param {ObjectId} object
   * @param {Vec3} velocity
   */
  walk(object, velocity) {
    this.call("walk", object, velocity);
  }

  /**
   * Is `walk` to a destination.
   * @param {ObjectId} object
   * @param {Vec3} destination
   * @param {number} speed
   */
  walkTo(object, destination, speed) {
    this.call("walkTo", object, destination, speed);
  }

  /**
   * Puts a peer out of the room, as after a "violated" event.
   * @param {PeerId} peer
   */
  kick(peer) {
    this.call("kick", peer);
  }

  /**
   * Who owns the pinned objects. The peer is null until someone presides.
   * @returns {{ peer: PeerId | null, term: number }}
   */
  get referee() {
    const [peer, term] = this.call("referee");
    return { peer, term };
  }

  /**
   * Makes us the referee, if our token allows it.
   * @param {number} term It must be above the present one.
   */
  preside(term) {
    this.call("preside", term);
  }

  /**
   * Returns the room as a file's bytes, in the format that every other language reads. It throws "not-ready" until the
   * scene's first "ready".
   * @returns {Uint8Array<ArrayBuffer>}
   */
  save() {
    return this.call("save");
  }

  /**
   * Merges a saved room into this one. A damaged or newer file is refused whole.
   * @param {Uint8Array} saved
   */
  load(saved) {
    this.call("load", saved);
  }

  /**
   * Replaces the room with a saved one, or with nothing, for every player.
   * @param {string} name
   * @param {Uint8Array} [saved]
   */
  changeScene(name, saved) {
    this.call("changeScene", name, saved);
  }

  /**
   * The name given to the last `changeScene`, by any peer.
   * @returns {string}
   */
  get scene() {
    return this.call("scene");
  }

  /**
   * Returns the peers who are here, ourselves included, in order of id.
   * @returns {Member[]}
   */
  members() {
    return this.call("members");
  }

  /**
   * @param {PeerId} peer It may be ourselves, or have lately left.
   * @returns {Member}
   */
  member(peer) {
    return this.call("member", peer);
  }

  /**
   * Returns a link for each other player who is here.
   * @returns {Link[]}
   */
  links() {
    return this.call("links");
  }

  /** @returns {Stats} */
  stats() {
    return this.call("stats");
  }

  /**
   * Says goodbye, so that our objects are adopted at once. Leaving the page does this too.
   * @returns {Promise<void>}
   */
  close() {
    this.#pulse?.stop();
    for (const inbox of this.#inboxes) inbox.close();
    globalThis.removeEventListener?.("pagehide", this.#goodbye);
    if (!this.#closing) {
      const closed = /** @type {Promise<unknown>} */ (this.call("close"));
      this.#closing = closed.then((result) => void checked(result));
      this.call("free");
    }
    return this.#closing;
  }
}

/**
 * Leaves out a game's own fields, which would be refused.
 * @param {{ head: PoseInit, left: PoseInit, right: PoseInit }} avatar
 */
function partsOf(avatar) {
  return { head: avatar?.head ?? {}, left: avatar?.left ?? {}, right: avatar?.right ?? {} };
}

/**
 * @template In, Out
 * @param {(value: In) => Out} code
 * @param {In} value
 * @param {string} key
 */
function coded(code, value, key) {
  try {
    return code(value);
  } catch (error) {
    throw new BatonError("invalid", `the property ${JSON.stringify(key)}: ${/** @type {Error} */ (error).message}`);
  }
}
