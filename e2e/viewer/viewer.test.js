// Plays `baton demo` in Chromium as a visitor would. Set CHROMIUM if it is not on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { overprints } from "./overprints.js";

async function openPage(t) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader"],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 900, height: 480 } });
  page.setDefaultTimeout(60_000);
  // Drawing in software at full rate would starve the peers.
  await page.addInitScript(() => {
    const request = requestAnimationFrame.bind(window);
    window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), 300);
  });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "console",
    (message) => /error|INVALID/.test(message.type() + message.text()) && problems.push(message.text()),
  );
  t.after(() => assert.deepEqual(problems, []));
  return page;
}

test("the viewer", { timeout: 300_000 }, async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "baton-viewer-"));
  t.after(() => rmSync(folder, { recursive: true }));
  execFileSync("go", ["build", "-o", folder, "./cmd/baton"]);
  const demo = spawn(join(folder, "baton"), ["demo", "--peers", "2", "--duration", "5m", "--json"]);
  t.after(() => demo.kill("SIGKILL"));
  const [line] = await once(createInterface(demo.stderr), "line");
  const [url] = line.match(/http:\S+/);

  await t.test("shows names as text, and has a timeline that pauses and seeks", async (t) => {
    const page = await openPage(t);
    const name = "<img src=x onerror=alert(1)>";
    const report = (socket, timeline) =>
      socket.send(JSON.stringify({ status: { caption: name, peers: [{ name, note: name }], timeline } }));
    await page.routeWebSocket(/feed/, (socket) => {
      const timeline = { at: 3, length: 80, paused: false };
      report(socket, timeline);
      socket.onMessage((message) => {
        const { verb, at } = JSON.parse(message);
        report(socket, Object.assign(timeline, verb === "seek" ? { at } : { paused: verb === "pause" }));
      });
    });
    await page.goto(url);
    for (const selector of [".name", ".note", "#caption"])
      assert.equal(await page.locator(selector).textContent(), name);
    await page.getByRole("button", { name: "Pause" }).click({ force: true });
    await page.getByRole("button", { name: "Play" }).waitFor();
    await page.locator("#seek").fill("65");
    await page.getByText("1:05 / 1:20").waitFor();
    assert.ok(await page.locator("#network").isHidden());
  });

  await t.test("prints nothing over anything else on a phone, and says when the program has stopped", async (t) => {
    const page = await openPage(t);
    await page.setViewportSize({ width: 375, height: 667 });
    const link = { roundTrip: 1234, buffer: 250, loss: 0.255, kbps: 1256 };
    const counters = ["returns", "clashes", "metres carried", "metres ridden", "tick rate"].map((label) => ({
      label,
      value: "120",
    }));
    const feed = new Promise((resolve) => void page.routeWebSocket(/feed/, resolve).then(() => page.goto(url)));
    for (const count of [1, 2, 4, 8, 16]) {
      const peers = Array(count).fill({ name: "Indigo", note: "carrying the sofa", link });
      const network = { delay: 300, jitter: 100, loss: 0.4 };
      (await feed).send(JSON.stringify({ status: { caption: `A room of ${count}`, peers, counters, network } }));
      await page.getByText(`A room of ${count}`).waitFor();
      assert.deepEqual(await page.evaluate(overprints), [], `${count} views`);
      if (count <= 4) assert.ok(await page.getByText("1256 kbit/s").last().isVisible());
    }
    await (await feed).close({ code: 1000 });
    await page.getByText("The program has stopped").waitFor();
  });

  await t.test("lets a visitor throw an object and slow the network", async (t) => {
    const page = await openPage(t);
    await page.goto(url);
    const view = page.locator(".view").nth(1);
    const { x, y, width, height } = await view.boundingBox();
    // The players move things about, so the visitor tries until something is under the mouse.
    for (let i = 0; (await view.locator(".note").textContent()) !== "you are playing"; i++) {
      assert.ok(i < 200, "nothing could be grabbed");
      await page.mouse.up();
      await page.mouse.move(x + width / 2 + ((i * 7) % 40) - 20, y + height / 2 + ((i * 3) % 20) - 10);
      await page.mouse.down();
      await page.waitForTimeout(700);
    }
    await page.mouse.move(x + width * 0.8, y + height * 0.4, { steps: 4 });
    await page.mouse.up();

    await page.locator("#delay").fill("100");
    await page.waitForFunction(() => Number.parseFloat(document.querySelector(".link dd").textContent) > 180, null, {
      polling: 200,
    });

    demo.kill("SIGINT");
    const report = JSON.parse(await text(demo.stdout));
    assert.ok(report.deeds["threw for a visitor"] >= 1, JSON.stringify(report));
    assert.ok(report.agreed);
    await page.getByText("every peer has exactly the same world").waitFor();
    await page.getByText("The program has stopped").waitFor();
  });
});
