// Plain data. Units are metres, kilograms and radians, speeds are per second, and times are milliseconds.
// Axes are right-handed, with y up, as in three.js and WebXR. A field that is left out takes Go's zero value.

import type { BatonError } from "./runtime.js";

/** Names one visit of one player: 16 hexadecimal digits. */
export type PeerId = string;
/** Names a shared object. It is the same on every peer, and is never reused. */
export type ObjectId = string;
/** Names a body in this peer's engine. */
export type BodyId = string;
/** Names a joint in this peer's engine. */
export type JointId = string;

/**
 * Each is as Go's error of that name: "no-room" is ErrNoRoom. Three are a page's own: "load" for a file of the package's
 * that cannot be fetched, and from `startVoice`, "microphone" and "unsupported".
 */
export type ErrorCode =
  | "not-found"
  | "held"
  | "not-held"
  | "not-owner"
  | "not-ready"
  | "invalid"
  | "limit"
  | "closed"
  | "conflict"
  | "incompatible"
  | "partial"
  | "microphone"
  | "unsupported"
  | "unreachable"
  | "room-full"
  | "version"
  | "token"
  | "refused"
  | "no-room"
  | "locked"
  | "barred"
  | "not-allowed"
  | "queue-full"
  | "cooldown"
  | "load"
  | "other";

/** Anything with these fields will do, such as a three.js Vector3 or a DOMPoint. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

export interface Quat extends Vec3 {
  w: number;
}

/** A pose as a game gives it. With no rotation, it is not turned. */
export interface PoseInit {
  position: Vec3;
  rotation?: Quat;
}

export interface Pose extends PoseInit {
  rotation: Quat;
}

export interface State extends Pose {
  velocity: Vec3;
  /** Angular velocity about the world's axes. */
  spin: Vec3;
}

export interface Config {
  /** From 10 to 1,000. The default is 90. */
  tickRate?: number;
  /** Caps the packets a second on each link. By default the budget decides. */
  sendRate?: number;
  /** Bits a second to each peer. Unset, it is 256,000, and a join may use what is free of the total. -1 lifts the cap. */
  linkBudget?: number;
  /** Bits a second to all peers together. The default is 2,000,000. */
  totalBudget?: number;
  /** The default is 2 mm. All peers in a room must have the same. */
  positionPrecision?: number;
  /** The default is half a degree. All peers in a room must have the same. */
  rotationPrecision?: number;
  /** Helps to predict falling objects. All peers in a room must have the same. */
  gravity?: Vec3;
  noGravity?: boolean;
  /** Keeps this peer from adopting objects, so that it needs no engine and no scenery. */
  spectator?: boolean;
  /**
   * The newest version to speak: 1, or by default 2. A room has that of whoever was there first. Ask for 1 while some of
   * your players have the first release.
   */
  protocol?: number;
  limits?: Limits;
  network?: Network;
}

/** What no honest player does. Breaking one causes a "violated" event, but what was done still stands. */
export interface Limits {
  maxSpeed?: number;
  /** The distance to what a player grabs, from its head or its viewpoint. */
  reach?: number;
  /** Spawns a second. */
  spawnRate?: number;
  /** With `max`, the corners of the world. */
  min?: Vec3;
  max?: Vec3;
  /** Runs inside a tick for each state that another player sends, and objects by returning why. It must change nothing. */
  rule?: (update: StateUpdate) => string | undefined;
}

export interface StateUpdate {
  peer: PeerId;
  object: ObjectId;
  held: boolean;
  teleported: boolean;
  previous: State;
  state: State;
}

export interface Network {
  /** A room token, for a server that asks for one. */
  token?: string;
  /** The player's name, on a server that asks for no token. */
  name?: string;
  referee?: boolean;
  /** Asks only to watch, whatever a token allows. */
  watcher?: boolean;
  /** Names the game and its version. A room admits only peers with the same. */
  game?: string;
  /** STUN and TURN servers, besides those that the signaling server hands out. */
  iceServers?: { url: string; username?: string; password?: string }[];
  /** Sends every link through TURN, so that other players do not learn our address. */
  relayOnly?: boolean;
  /** Lets Go peers use all their addresses with us, although our room's URL is on loopback. It is Firefox's default. */
  anyInterface?: boolean;
}

/** Describes a room of a lobby's. */
export interface Listing {
  /** Like "K7WM-4RXH". The server sets it, and the two counts. */
  code: string;
  players: number;
  watchers: number;
  /** The most players, from 2 to 256, for good. The default is the server's: 16. */
  size: number;
  /** It is in lists, and found by quick match. Otherwise it takes the code. */
  listed: boolean;
  /** Nobody else gets in. */
  locked: boolean;
  /** The game's own: up to 16, with 1,024 bytes of text in all. Other players wrote them, so show them as text. */
  properties: Record<string, string>;
}

/** Picks among the listed rooms that have our game. */
export interface RoomQuery {
  /** With each of the `properties`, it must be the room's. */
  size?: number;
  properties?: Record<string, string>;
  /** For a list: leaves out the rooms that are full or locked. */
  vacant?: boolean;
  /** The `next` of the page before. */
  after?: string;
  /** The most rooms on a page: up to 50, and 20 by default. */
  limit?: number;
}

/** Some of the rooms that a query picks, in the order of their codes. */
export interface RoomPage {
  /** Other players wrote their properties, so show those as text. */
  rooms: Listing[];
  /** Counts those on all pages. */
  total: number;
  /** It is "" on the last page. */
  next: string;
}

/** Moves packets of up to 1,100 bytes between peers. It may lose, repeat and reorder them, and must not wait. */
export interface Transport {
  /** Our id: 16 random hexadecimal digits, in lower case, never used before. */
  self: PeerId;
  /**
   * The peers in the room, with or without ourselves. A joiner that finds no other starts the room alone. The roles are
   * as in a Member, and one with `hub` is no player, but a hub.
   */
  members(): Iterable<{
    id: PeerId;
    name?: string;
    referee?: boolean;
    watcher?: boolean;
    noKick?: boolean;
    hub?: boolean;
  }>;
  send(to: PeerId, packet: Uint8Array): void;
  receive(): { from: PeerId; packet: Uint8Array } | null | undefined;
  close?(): void;
}

export interface PhysicsConfig {
  /** The default is 9.81 m/s² down. */
  gravity?: Vec3;
  noGravity?: boolean;
  /** From 1 to 64. The default is 4. */
  substeps?: number;
  noSleep?: boolean;
}

/**
 * By default, touch takes an object and a hand locks it. A grab takes a "stealable" one from another hand. A "forecast"
 * one is drawn at the present. A "personal" one never changes owner, and leaves with its player. A "pinned" one belongs to
 * the referee. Several players may hold a "cooperative" one at once.
 */
export type Policy = "stealable" | "forecast" | "personal" | "pinned" | "cooperative";

export interface Def {
  /** With `data`, tells the game what to create. */
  prefab?: string;
  data?: Uint8Array | null;
  policy?: Policy[];
  /** With no shape, the object has a pose but no body. */
  body?: Partial<BodyDef>;
  /** Makes the object a joint between two others, or between `a` and the world. */
  joint?: { a: ObjectId; b?: ObjectId | null; def: JointDef } | null;
}

export type Shape =
  | { kind: "box"; size: Vec3 }
  | { kind: "sphere"; radius: number }
  | { kind: "capsule"; radius: number; height: number }
  | { kind: "hull"; points: Vec3[] }
  | { kind: "compound"; parts: { pose?: PoseInit; shape: Shape; material?: number }[] }
  | { kind: "mesh"; points: Vec3[]; indices: ArrayLike<number>; materials?: Uint8Array | null }
  | { kind: "true-cylinder"; radius: number; height: number }
  | { kind: "height-field"; size: Vec3; columns: number; heights: ArrayLike<number>; materials?: Uint8Array | null };

/** A surface. Its fields are as a body's. A part or a triangle names one by its place, from 1; zero is what it is in. */
export interface BodyMaterial {
  friction?: number;
  frictionless?: boolean;
  bounce?: number;
  rollingResistance?: number;
}

/** Holds a body still along, or about, an axis of the world. */
export type Lock = "move-x" | "move-y" | "move-z" | "turn-x" | "turn-y" | "turn-z";

export interface BodyDef {
  kind?: "dynamic" | "kinematic" | "static";
  shape: Shape;
  pose?: PoseInit;
  velocity?: Vec3;
  spin?: Vec3;
  /** The default is the shape's volume times `density`, whose default is 1,000 kg/m³. */
  mass?: number;
  density?: number;
  /** Moves the centre of mass from where the shape has it. */
  centerOffset?: Vec3;
  /** Replaces the shape's inertia: it is that about each of the body's axes, through the centre of mass. */
  moments?: Vec3;
  locks?: Lock[];
  /** Zero means 0.6; `frictionless` asks for none. */
  friction?: number;
  frictionless?: boolean;
  /** The share of its speed that an impact gives back. */
  bounce?: number;
  /** The slope on which the body would just begin to roll. */
  rollingResistance?: number;
  /** Up to 255 more surfaces, for the parts and triangles that name them. */
  materials?: BodyMaterial[];
  linearDamping?: number;
  angularDamping?: number;
  /** Zero means 1; `weightless` asks for none. */
  gravityScale?: number;
  weightless?: boolean;
  /** Two bodies pass through each other if either ignores a layer that the other is on. Each bit is a layer. */
  layers?: number;
  ignore?: number;
  /** Touches nothing, and reports what enters and leaves it. */
  sensor?: boolean;
  /** Makes a local prop: other bodies push it, and never feel it. */
  oneWay?: boolean;
  asleep?: boolean;
}

/** `joints` makes these. A hinge turns about the frames' x axis, and a slider moves along it. */
export interface JointDef {
  kind: "fixed" | "ball" | "hinge" | "slider" | "distance" | "wheel";
  frameA?: PoseInit;
  frameB?: PoseInit;
  limit?: boolean;
  min?: number;
  max?: number;
  motorSpeed?: number;
  /** At a speed of zero, this is friction. */
  motorForce?: number;
  collide?: boolean;
  /** How far a ball joint with `limit` lets the frames' x axes part. `min` and `max` then bound its twist. */
  cone?: number;
  /** A ball joint's motor speed: the second body's spin less the first's, in the first frame. */
  motorSpin?: Vec3;
  /** With `damping`, a spring. A stiff one is a position motor. A wheel's is its suspension. */
  stiffness?: number;
  damping?: number;
  /** The most that the spring pulls with, unless it is zero. */
  springForce?: number;
  /** The angle, travel or distance that the spring pulls to, or a wheel's steering. */
  target?: number;
  /** A ball joint's target: the second frame's rotation, in the first. */
  targetRotation?: Quat;
  /** With `breakTorque`, the most that the joint can bear, unless it is zero. */
  breakForce?: number;
  breakTorque?: number;
}

/** What a game changes about a joint in play. Its fields are as in a JointDef. One that is left out becomes zero. */
export interface JointControl {
  motorSpeed?: number;
  motorForce?: number;
  motorSpin?: Vec3;
  target?: number;
  targetRotation?: Quat;
}

/** How a character wants to move, and what it is able to do. With no fields, it stands still. */
export interface Stride {
  /** How it walks, on the level and over what carries it. If it is weightless, it flies. */
  velocity?: Vec3;
  /** The way that its -z is to point. */
  face?: Vec3;
  /** The speed at which it leaves the ground, if it stands on any. */
  jump?: number;
  /** The highest step that it walks up or down. The default is 0.35 m. */
  stepHeight?: number;
  /** The steepest ground that it stands on. The default is 0.8 rad. */
  maxSlope?: number;
  /** The most force that it pushes with. The default is 500 N. */
  strength?: number;
}

/** What a character stands on. */
export interface Footing {
  ground: BodyId;
  point: Vec3;
  normal: Vec3;
}

export interface QueryFilter {
  /** Hides the bodies on any of these layers. */
  ignore?: number;
  skip?: BodyId | null;
  staticOnly?: boolean;
  sensors?: boolean;
}

export interface Hit {
  body: BodyId;
  /** The share of the way that is clear. */
  fraction: number;
  point: Vec3;
  normal: Vec3;
  /** The triangle that was hit, or the part of a compound: those that are no compounds count from zero, in order. */
  part: number;
  material: number;
}

/** Where a body touches another. */
export interface Contact {
  other: BodyId;
  point: Vec3;
  /** It points out of the other body. */
  normal: Vec3;
  /** What it bore along the normal when it was last solved. */
  force: number;
  /** With `material`, the other body's, as in a Hit. */
  part: number;
  material: number;
}

export interface ContactEvent {
  kind: "began" | "ended" | "sensor-entered" | "sensor-left";
  a: BodyId;
  b: BodyId;
  point: Vec3;
  normal: Vec3;
  impulse: number;
  /** With `materialB`, those that met, for a contact that began. */
  materialA: number;
  materialB: number;
}

/** An object as it should be drawn. */
export interface View extends State {
  object: ObjectId;
  /** Who simulates it. It is null for a scene object's first moments. */
  owner: PeerId | null;
  held: boolean;
  /** Whether its owner has locked it with `keep`. It is then not held. */
  kept?: boolean;
  /** Whether it is drawn exactly where it has stopped, which is the same on every peer. */
  resting: boolean;
  /** The room time that this shows: the present for what we own, and a little earlier for the rest. */
  time: number;
}

/**
 * What an engine must do with a body: create it as `describe` says; destroy it; make it dynamic and awake, or dynamic
 * and asleep; make it kinematic and move it during this step, or put it there without pushing anything.
 */
export type Action = "add" | "remove" | "simulate" | "rest" | "follow" | "place";

export interface Change extends State {
  object: ObjectId;
  action: Action;
  /** Whether we own it. A kinematic object follows or is placed even then. */
  ours: boolean;
  held: boolean;
  /**
   * Once the engine has opted in: another player's object is to be simulated for now, so that it meets ours with its true
   * mass. Commit it too. Any other action ends that.
   */
  proxy?: boolean;
  /** Likewise: it rides on its `carrier`. While it is kinematic, it must pass through that. */
  carried?: boolean;
  /** It is a joint, whose `control` is not the one that the engine has. Set that, and wake its bodies. */
  controlled?: boolean;
}

/** A hand's hold on an object, as a game gives it. */
export interface GripInit {
  object: ObjectId;
  /** Number your own hands as you like. */
  hand?: number;
  /** The hand, in the object's frame. */
  anchor?: PoseInit;
  /** Where the anchor is to be after the step. */
  target: PoseInit;
  /** With `torque`, the most that it can apply. Zero is the engine's default. */
  force?: number;
  torque?: number;
}

/** A hold that the engine must apply in this step: ours, or another player's. */
export interface Grip extends Required<GripInit> {
  /** With `hand`, it names the grip from one tick to the next. */
  holder: PeerId;
  anchor: Pose;
  target: Pose;
  /** Zero for a firm hold. Otherwise it is a damped spring that pulls with its whole force at this distance. */
  give: number;
}

/** A contact between two objects that has just begun. */
export interface Impact {
  a: ObjectId;
  b: ObjectId;
  point: Vec3;
  /** It leads from `a` to `b`. */
  normal: Vec3;
  /** What it took along the normal, in newton seconds. */
  impulse: number;
}

/** An awake body after a step. */
export interface Motion extends PoseInit {
  object: ObjectId;
  velocity?: Vec3;
  spin?: Vec3;
}

export interface Sweep {
  object: ObjectId;
  from: Pose;
  to: State;
}

/** Each kind is as Go's event of that name: "link-failed" is LinkFailed. Later releases may add kinds. */
export type RoomEvent =
  | { kind: "ready" }
  | { kind: "older-room" }
  | { kind: "joined" | "left"; peer: PeerId }
  | { kind: "spawned" | "despawned" | "gained"; object: ObjectId }
  | { kind: "redefined"; object: ObjectId }
  | { kind: "broke"; object: ObjectId }
  | { kind: "in-view" | "out-of-view"; object: ObjectId }
  | { kind: "lost" | "dropped"; object: ObjectId; peer: PeerId }
  | { kind: "announced"; peer: PeerId; key: string; value: Uint8Array | null }
  | { kind: "referee-changed" | "kicked"; peer: PeerId; by: PeerId | null }
  | { kind: "scene-changed"; peer: PeerId; key: string }
  | { kind: "link-failed" | "link-cleared"; peer: PeerId; key: string }
  | ({ kind: "property-changed"; key: string; value: Uint8Array | null; old: Uint8Array | null } & Required<Scope>)
  | { kind: "violated"; peer: PeerId; key: string; object: ObjectId | null; error: BatonError }
  | { kind: "problem"; error: BatonError; object: ObjectId | null };

/** What has a property: an object, a player, or with neither, the room. */
export interface Scope {
  object?: ObjectId | null;
  peer?: PeerId | null;
}

/** A message as it is sent. With neither `to` nor `object`, it goes to everyone else. */
export interface MessageInit {
  topic: string;
  /** Up to 256 KB. */
  data?: Uint8Array | null;
  to?: PeerId | null;
  /** Sends it to this object's owner, even while that is changing. */
  object?: ObjectId | null;
  unreliable?: boolean;
  /** For an unreliable message on a busy link: a higher one goes first. One below zero waits for objects' motion. */
  priority?: number;
  /** How many milliseconds it may wait. By default 100, once a later one on its topic is waiting. */
  lifetime?: number;
}

export interface Message extends Required<MessageInit> {
  from: PeerId;
  /** The room time at which it was sent. `setInStep` has it wait for playback to reach that. */
  time: number;
}

export interface Avatar {
  peer: PeerId;
  head: Pose;
  left: Pose;
  right: Pose;
}

/** An avatar with all else that is tracked of its player. Every pose is in the world. */
export interface SkeletonInit {
  avatar: { head: PoseInit; left: PoseInit; right: PoseInit };
  /** WebXR's 25 joints in its order, or OpenXR's 26, or none while the hand's fingers are not tracked. */
  leftJoints?: PoseInit[];
  rightJoints?: PoseInit[];
  /** Up to 16 of the game's choosing, such as hips and feet. */
  points?: PoseInit[];
}

/** Another player's avatar, fingers and tracked points, as they should be drawn. Every pose is in the world. */
export interface Skeleton {
  avatar: Avatar;
  /** None, or OpenXR's 26 joints: the palm, and then WebXR's 25. They bend 120 ms later than the hand moves. */
  leftJoints: Pose[];
  rightJoints: Pose[];
  points: Pose[];
}

/** 20 ms of a player's speech. */
export interface VoiceFrame {
  peer: PeerId;
  /** The Opus frame, unless it is lost. */
  data: Uint8Array | null;
  /** It has not come in time: conceal it. */
  lost: boolean;
  /** If it is lost, the frame after it, if that is here: for in-band FEC. */
  next: Uint8Array | null;
}

/** For `startVoice`, of "@batonphys/baton/voice". */
export interface VoiceOptions {
  /** The hearing range, in metres. A voice fades out over the last fifth. By default there is none. */
  range?: number;
  /** Within so many metres a voice has its full volume. The default is 1. */
  near?: number;
  /** False only listens. An object adds constraints, such as a deviceId. */
  microphone?: boolean | object;
  /** Returns where a player's head is, ours too, or null. By default that is its avatar's. */
  headOf?: (peer: PeerId) => PoseInit | null | undefined;
}

export interface Fact {
  key: string;
  value: Uint8Array | null;
  peer: PeerId;
  at: number;
}

export type Route = "unlinked" | "direct" | "relayed" | "forwarded" | "via-hub";

export interface Member {
  id: PeerId;
  name: string;
  referee: boolean;
  /** It has no player's seat, and can change nothing. It may send messages, and speak. */
  watcher?: boolean;
  /** Its token does not let it kick. */
  noKick?: boolean;
  route: Route;
}

export interface Link {
  peer: PeerId;
  name: string;
  referee: boolean;
  route: Route;
  roundTrip: number;
  /** How long its motion waits here, beyond the network's delay. */
  buffer: number;
  /** The room time at which its objects were drawn at the last tick. */
  drawn: number;
  /** The share of our recent packets that did not arrive. */
  loss: number;
  /** With `receiveRate` and `allowed`, in bits a second on the wire. */
  sendRate: number;
  receiveRate: number;
  allowed: number;
  /** How many objects it is still to be sent. */
  backlog: number;
  /** Bytes of unreliable messages that wait for room. If each replaces the last, send the next only while this is zero. */
  unsent: number;
}

/** Makes our links worse, on what we send and again on what we receive: a round trip grows by twice the delay. */
export interface Lag {
  /** How many milliseconds each packet is held back, to the nearest tick. */
  delay?: number;
  /** Adds or takes away up to this many. With the delay, it may come to 1,000. */
  jitter?: number;
  /** The share of packets lost, from 0 to 1. */
  loss?: number;
}

export interface Stats {
  objects: number;
  ticks: number;
  transfers: number;
  contestedClaims: number;
  contestedGrabs: number;
  damaged: number;
  refused: number;
}
