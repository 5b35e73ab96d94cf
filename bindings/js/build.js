// Compiles the Go core into dist/, beside the runtime of the Go release that compiled it.
// With --lines, a traceback has files and lines.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { forgetLines } from "./lines.js";
import { optimize } from "./optimize/index.js";
import { joinSegments } from "./segments.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const dist = join(here, "dist");

/** @param {string[]} args */
function go(...args) {
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm", GOWASM: "satconv,signext" };
  try {
    return execFileSync("go", args, { cwd: here, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "ENOENT") {
      console.error("Building Baton's WebAssembly needs Go 1.26 or later on PATH: https://go.dev/dl/");
    }
    process.exit(1);
  }
}

// Inlining makes the download larger, so only what a frame runs for each body has it.
const ours = "authority geom interp physics/... internal/model/... internal/proto/wire"
  .split(" ")
  .concat(["playback", "policy", "smooth"].map((name) => `internal/room/${name}`))
  .map((path) => `github.com/batonphys/baton/${path}`);
const hot = ["runtime", "internal/...", "cmp", "encoding/binary", "math", "math/bits", "slices", "sync/...", ...ours];
const flags = ["-trimpath", "-buildvcs=false", "-tags=baton_nolog,baton_simd", "-ldflags=-s -w", "-gcflags=all=-l"];

mkdirSync(dist, { recursive: true });
// Under another name at first: a test or a server may be reading the file, and Go would take an optimized one for current.
const wasm = join(dist, "baton.wasm");
const fresh = `${wasm}.${process.pid}`;
go("build", ...flags, ...hot.map((pattern) => `-gcflags=${pattern}=`), "-o", fresh, "../../cmd/baton-wasm");
writeFileSync(
  fresh,
  joinSegments(optimize(readFileSync(fresh)), process.argv.includes("--lines") ? undefined : forgetLines),
);
renameSync(fresh, wasm);
const root = go("env", "GOROOT");
// Go's own files may be read-only, and a copy would be too.
writeFileSync(join(dist, "wasm_exec.js"), readFileSync(join(root, "lib", "wasm", "wasm_exec.js")));
writeFileSync(join(dist, "wasm_exec.d.ts"), "export {};\n");
writeFileSync(join(dist, "LICENSE"), readFileSync(join(here, "..", "..", "LICENSE")));
try {
  writeFileSync(join(dist, "GO-LICENSE"), readFileSync(join(root, "LICENSE")));
} catch {
  console.warn("This installation of Go has no LICENSE file. Add Go's to dist/ before publishing.");
}
