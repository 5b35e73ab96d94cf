// Uses the packed tarball as a game would, outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL("..", import.meta.url));
const modules = join(here, "..", "..", "node_modules");

const game = `
import { load, shapes, World } from "@batonphys/baton";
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

// @ts-expect-error The types must be real ones.
export const wrong = (world: World) => world.spawn({ policy: ["sticky"] });
`;

test("the tarball has types, runs, and is at most 2.5 MB", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "baton-pack-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const run = (program, args, cwd = folder) => execFileSync(program, args, { cwd, encoding: "utf8" });
  const [{ filename, size }] = JSON.parse(run("npm", ["pack", "--json", "--pack-destination", folder], here));
  t.diagnostic(`the tarball has ${size} bytes`);
  assert.ok(size <= 2_500_000, `it has ${size} bytes`);

  const installed = join(folder, "node_modules", "@batonphys", "baton");
  mkdirSync(installed, { recursive: true });
  run("tar", ["-xzf", filename, "--strip-components=1", "-C", installed]);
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
