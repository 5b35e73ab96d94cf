// Joins the match, reads the keys and draws it. match.js has the networking.

import { Confetti } from "baton-example-common/confetti.js";
import { enter, keys, loop, onKey, show, steering } from "baton-example-common/page.js";
import { fanfare, thump } from "baton-example-common/sound.js";
import { discard, makeStage, place } from "baton-example-common/stage.js";
import * as THREE from "three";
import { Figure } from "./figure.js";
import { Match } from "./match.js";
import { HALF_LENGTH, inReach, TEAMS } from "./rules.js";
import { buildStadium, KITS } from "./stadium.js";

const { renderer, camera, scene } = makeStage(40);
const stadium = buildStadium(scene);
const world = await enter("football");
const match = new Match(world);
const confetti = new Confetti(world, scene, 0.22);
// For the browser's console.
Object.assign(globalThis, { match });

// A tap counts for a moment, so that a kick need not be timed to the frame.
let tapped = -Infinity;
onKey("Space", () => {
  tapped = performance.now();
});
onKey("KeyC", () => match.cheer());
onKey("KeyT", () => match.changeTeam());

let goal = { number: Number.NaN, until: 0 };
let [wasOut, noticeUntil] = [0, 0];

/** @param {number} now */
function play(now) {
  match.update(now, steering(), keys.has("Space") || now - tapped < 200);
  if (!world.ready) return;
  const { score, goals, lastTeam } = match.standing;
  if (goals > goal.number) {
    const { kicker } = match;
    show("banner", `Goal for ${TEAMS[lastTeam]}!${typeof kicker === "string" ? ` ${kicker}` : ""}`);
    confetti.burst({ x: (lastTeam ? -1 : 1) * (HALF_LENGTH - 1), y: 2, z: 0 }, 7);
    fanfare();
    goal.until = now + 2200;
  }
  goal = { number: goals, until: goal.until };
  // With no goal, only a ball that was stuck leaps to the centre spot.
  const out = match.ball ? Math.hypot(match.ball.position.x, match.ball.position.z) : 0;
  if (wasOut - out > 5 && out < 0.1 && now > goal.until) {
    show("banner", "The ball was stuck");
    noticeUntil = now + 1500;
  }
  wasOut = out;
  if (now > Math.max(goal.until, noticeUntil)) show("banner", "");
  show("score", score.join(" – "));
  show("side", `You are ${TEAMS[match.team]}, shooting ${match.team ? "left" : "right"}`);
}

const marker = new THREE.Mesh(
  new THREE.RingGeometry(0.55, 0.68, 40).rotateX(-Math.PI / 2),
  new THREE.MeshBasicMaterial({ color: "#ffd23f" }),
);
const arrow = new THREE.Mesh(
  new THREE.CircleGeometry(0.3, 3).rotateX(-Math.PI / 2).translate(1, 0, 0),
  marker.material,
);
scene.add(marker.add(arrow));

/** @type {Map<string, Figure>} */
const figures = new Map();
let captioned = 0;

/**
 * @param {number} now
 * @param {number} dt
 */
function paintPlayers(now, dt) {
  const recaption = now - captioned > 500;
  if (recaption) captioned = now;
  for (const [object, figure] of figures) {
    if (match.players.some(({ view }) => view.object === object)) continue;
    figures.delete(object);
    discard(figure);
  }
  for (const { view, team } of match.players) {
    const peer = view.owner ?? world.self;
    const figure = figures.get(view.object) ?? new Figure(KITS[team], Number.parseInt(peer.slice(-2), 16));
    if (!figure.parent) scene.add(figure);
    figures.set(view.object, figure);
    if (recaption) figure.caption = `${world.get({ peer }, "shirt") ?? ""} ${world.member(peer).name}`.trim();
    for (const { from, topic, time } of match.gestures) {
      if (from === peer && (topic === "kick" || topic === "cheer")) figure.gestures[topic] = time;
    }
    figure.follow(view, dt);
  }
  // The ball is drawn at the present, so its sound does not wait for the kicker's leg.
  if (match.gestures.splice(0).some(({ topic }) => topic === "kick")) thump();
}

const focus = new THREE.Vector3();

/**
 * @param {number} now
 * @param {number} dt
 */
function paint(now, dt) {
  const { me, ball, aim } = match;
  paintPlayers(now, dt);
  if (ball) place(stadium.ball, ball);
  if (me && ball) {
    marker.position.set(me.position.x, 0.02, me.position.z);
    marker.rotation.y = Math.atan2(-aim.z, aim.x);
    arrow.scale.setScalar(inReach(me.position, ball.position) ? 1.5 : 1);
    const between = new THREE.Vector3().add(me.position).add(ball.position).multiply({ x: 0.2, y: 0, z: 0.08 });
    focus.lerp(between, 1 - Math.exp(-3 * dt));
  }
  const back = Math.max(1, 1.7 / camera.aspect);
  camera.position.set(focus.x, 16.5 * back, focus.z + 17 * back);
  camera.lookAt(focus.x, 0, focus.z - 0.9);
  stadium.sway(now, now < goal.until ? match.standing.lastTeam : null);
  confetti.paint(now);
  renderer.render(scene, camera);
}

loop(world, renderer, play, paint);
