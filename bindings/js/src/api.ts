// What TypeScript sees of the package: its code, and the plain data that the code takes and gives.

export * from "./index.js";
export type * from "./types.js";
