import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { shapes } from "../src/shapes.js";

test("a cylinder has Go's points, bit for bit", () => {
  const golden = readFileSync(new URL("../../../physics/testdata/cylinder.txt", import.meta.url), "utf8");
  const points = golden
    .trim()
    .split("\n")
    .map((line) => {
      const [x, y, z] = line.split(" ").map((bits) => Buffer.from(bits, "hex").readFloatBE());
      return { x, y, z };
    });
  assert.deepEqual(shapes.cylinder(0.49, 1.3), { kind: "hull", points });
});
