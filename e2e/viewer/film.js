// Makes the README's moving picture: node e2e/viewer/film.js BATON OUT.webp, where BATON is the built command.
// It needs Chromium and ImageMagick.
//
// Drawing in software is too slow to keep up with the game. So the page first tapes what a real demo sends it, and
// draws nothing. It is then given that tape on a clock that moves one frame at a time.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const [baton, out] = process.argv.slice(2);
// Eight players have all four activities at once. The film is most of their second act, on two of their screens.
const [from, seconds, fps] = [13, 7.5, 20];
const play = "demo --scene together --peers 8 --delay 50ms --loss 2% --duration 5m --json";

/** Runs in the page, before its own scripts. */
function takeOverTime() {
  /** @type {{at: number, deliver(): void}[]} */
  const tape = [];
  const realNow = performance.now.bind(performance);
  let now = 0;
  /** @type {FrameRequestCallback | undefined} */
  let draw;
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => {
    draw = callback;
    return 0;
  };
  Object.defineProperty(WebSocket.prototype, "onclose", { set() {} });
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(receive) {
      this.addEventListener("message", (/** @type {MessageEvent} */ message) =>
        tape.push({ at: realNow(), deliver: () => receive(message) }),
      );
    },
  });
  /** @param {number} at */
  const drawAt = (at) => {
    for (; tape[0]?.at <= at; tape.shift()) {
      now = tape[0].at;
      tape[0].deliver();
    }
    now = at;
    draw?.(at);
  };
  Object.assign(window, { drawAt });
}

const folder = mkdtempSync(join(tmpdir(), "baton-film-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader"],
});
const page = await browser.newPage({ viewport: { width: 1100, height: 500 } });
const demo = spawn(baton, play.split(" "));
try {
  const [line] = await once(createInterface(demo.stderr), "line");
  await page.addInitScript(takeOverTime);
  await page.goto(line.match(/http:\S+/)[0]);
  await page.waitForTimeout(1000 * (from + seconds));
  demo.kill("SIGKILL");

  await page.evaluate(`drawAt(${1000 * from})`); // which makes the views
  await page.locator("#views").evaluate((grid) => {
    for (const view of [...grid.children].slice(2)) view.toggleAttribute("hidden");
    grid.style.setProperty("--columns", "2");
  });
  const clip = (await page.locator("main").boundingBox()) ?? undefined;
  const frames = [];
  for (let i = 0; i < seconds * fps; i++) {
    await page.evaluate(`drawAt(${1000 * (from + i / fps)})`);
    frames.push(join(folder, `${i}.png`));
    await page.screenshot({ path: frames[i], clip, timeout: 120_000 });
  }
  execFileSync("convert", ["-delay", `1x${fps}`, "-loop", "0", ...frames, "-quality", "75", out]);
} finally {
  demo.kill("SIGKILL");
  await browser.close();
  rmSync(folder, { recursive: true });
}
