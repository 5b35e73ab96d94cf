/** @import { Body, Scene } from "./feed.js" */

import { Camera } from "./camera.js";
import { Feed } from "./feed.js";
import { css, peerColour } from "./palette.js";
import { find, Panel, write } from "./panel.js";
import { attend } from "./pointer.js";
import { Renderer } from "./renderer.js";

window.onerror = (message, ...[, , , error]) => write("#caption", error?.message ?? String(message));
find("#again", HTMLElement).onclick = () => location.reload();

const canvas = find("#canvas", HTMLCanvasElement);
const grid = find("#views", HTMLElement);
const camera = new Camera();
let renderer = new Renderer(canvas);
/** @type {Scene | undefined} */
let scene;
/** @type {HTMLElement[]} */
let views = [];
/** @type {Body[][]} */
let drawn = [];

const feed = new Feed({
  scene(next) {
    scene = next;
    renderer.show(scene);
    [camera.centre, camera.radius] = [scene.centre, scene.radius || 5];
    write("#title", scene.title);
    find("#grab-help", HTMLElement).hidden = !scene.grab;
  },
  status(status) {
    const count = status.peers?.length ?? 0;
    if (count !== views.length) {
      views = Array.from({ length: count }, (_, i) => newView(i));
      grid.replaceChildren(...views);
      arrange();
    }
    panel.update(status, views);
  },
  closed() {
    find("#stopped", HTMLElement).hidden = false;
    for (const control of document.querySelectorAll("footer input, footer button"))
      control.setAttribute("disabled", "");
  },
});
const panel = new Panel((command) => feed.send(command));

/** @param {number} index */
function newView(index) {
  const view = find(".view", HTMLElement, document.importNode(find("#view", HTMLTemplateElement).content, true));
  view.style.setProperty("--colour", css(peerColour(index)));
  find(".name", HTMLElement, view).onclick = () => {
    const enlarge = views.every((other) => !other.hidden);
    for (const other of views) other.hidden = enlarge && other !== view;
    arrange();
  };
  attend(view, index, {
    camera,
    grabbable: (i) => (scene?.grab && drawn[i]) || [],
    geometry: (body) => renderer.models[body.model]?.geometry,
    send: (command) => feed.send(command),
  });
  return view;
}

/** Picks the number of columns that shows the scene largest. */
function arrange() {
  const count = views.filter((view) => !view.hidden).length;
  /** @param {number} columns */
  const size = (columns) => Math.min(grid.clientWidth / columns / 1.6, grid.clientHeight / Math.ceil(count / columns));
  let best = 1;
  for (let columns = 2; columns <= count; columns++) if (size(columns) > size(best)) best = columns;
  grid.style.setProperty("--columns", String(best));
}

function draw() {
  requestAnimationFrame(draw);
  const frame = canvas.getBoundingClientRect();
  const density = Math.min(devicePixelRatio, 2);
  /** @param {number} length */
  const pixels = (length) => Math.round(length * density);
  if (canvas.width !== pixels(frame.width) || canvas.height !== pixels(frame.height)) {
    [canvas.width, canvas.height] = [pixels(frame.width), pixels(frame.height)];
    arrange();
  }
  drawn = feed.views(performance.now());
  renderer.clear();
  views.forEach((view, i) => {
    const { left, bottom, width, height } = view.getBoundingClientRect();
    if (width < 1 || height < 1) return;
    const [x, y] = [pixels(left - frame.left), pixels(frame.bottom - bottom)];
    renderer.draw(i, drawn[i] ?? [], camera, [x, y, pixels(width), pixels(height)]);
  });
}

canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
canvas.addEventListener("webglcontextrestored", () => {
  renderer = new Renderer(canvas);
  if (scene) renderer.show(scene);
});
requestAnimationFrame(draw);
