// Go's runtime, which is there only after a build, sets globalThis.Go.
declare module "*/wasm_exec.js";
