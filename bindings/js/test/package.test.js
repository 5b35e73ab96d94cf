// Uses the packed tarball as a game would, outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const here = fileURLToPath(new URL("..", import.meta.url));
const modules = join(here, "..", "..", "node_modules");

const game = `
import { load, shapes, World } from "@batonphys/baton";
import { startVoice } from "@batonphys/baton/voice";
import type { View } from "@batonphys/baton";

export async function fall(wasm: BufferSource): Promise<View[]> {
  await load(wasm);
  const world = await World.new({ self: "00000000000000a1", members: () => [], send() {}, receive: () => null });
  for (let now = 0; now < 1000; now += 10) {
    world.update(now);
    if (world.events().some((event) => event.kind === "ready")) world.spawn({ body: { shape: shapes.sphere(1) } });
  }
  return world.draw(1000);
}

export const talk = async (world: World): Promise<boolean> => (await startVoice(world, { range: 9 })).muted;

// @ts-expect-error The types must be real ones.
export const wrong = (world: World) => world.spawn({ policy: ["sticky"] });
`;

/** Returns the addresses of all that a page may load from an entry point: modules, workers and WebAssembly. */
function reachedFrom(entry, reached = new Set()) {
  if (reached.has(entry.href)) return reached;
  reached.add(entry.href);
  const code = entry.pathname.endsWith(".js") ? readFileSync(entry, "utf8").replace(/\/\*.*?\*\//gs, "") : "";
  for (const [, path] of code.matchAll(/(?:from |import |import\(|new URL\()"(\.[^"]+)"/g))
    reachedFrom(new URL(path, entry), reached);
  return reached;
}

test("the tarball has types and runs, and a page loads at most 2.5 MB of it", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "baton-pack-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const run = (program, args, cwd = folder) => execFileSync(program, args, { cwd, encoding: "utf8" });
  const [{ filename }] = JSON.parse(run("npm", ["pack", "--json", "--pack-destination", folder], here));

  const installed = join(folder, "node_modules", "@batonphys", "baton");
  mkdirSync(installed, { recursive: true });
  run("tar", ["-xzf", filename, "--strip-components=1", "-C", installed]);
  const loaded = [...reachedFrom(pathToFileURL(join(installed, "src", "index.js")))];
  const size = loaded.reduce((sum, url) => sum + gzipSync(readFileSync(new URL(url)), { level: 9 }).length, 0);
  t.diagnostic(`a page loads ${size} bytes, in ${loaded.length} files`);
  assert.ok(size <= 2_500_000, `it loads ${size} bytes`);
  assert.deepEqual(
    loaded.filter((url) => /voice[^/]*$/.test(url)),
    [],
  );
  for (const name of ["baton.wasm", "wasm_exec.js", "pulse-worker.js", "room.js"]) {
    assert.ok(
      loaded.some((url) => url.endsWith(`/${name}`)),
      `${name} is counted`,
    );
  }

  for (const name of Object.keys(JSON.parse(readFileSync(join(installed, "package.json"), "utf8")).dependencies)) {
    cpSync(join(modules, name), join(folder, "node_modules", name), { recursive: true });
  }
  writeFileSync(join(folder, "game.mts"), game);
  run(join(modules, ".bin", "tsc"), ["--strict", "--module", "nodenext", "--target", "es2023", "game.mts"]);
  const play = `
    import { readFileSync } from "node:fs";
    import { fall } from "./game.mjs";
    const [view] = await fall(readFileSync(new URL(import.meta.resolve("@batonphys/baton/baton.wasm"))));
    console.log(view.position.y);`;
  const height = Number(run("node", ["--input-type=module", "--eval", play]));
  assert.ok(height < -3 && height > -5.1, `it fell to ${height}`);
});
