// Go's linker leaves out every run of zeros by cutting a module's data into some 90,000 segments. Their addresses do
// not compress, and the zeros would, so one segment is a smaller download.

import { number, rewrite } from "./optimize/binary.js";

/** @import { Reader } from "./optimize/binary.js" */

const [dataSection, dataCountSection] = [11, 12];
// A segment of memory 0 opens with these, the second being i32.const, and has `end` after its address.
const [active, constant, end] = [0x00, 0x41, 0x0b];

/**
 * @param {Reader} section
 * @param {number[]} bytes
 */
function expect(section, ...bytes) {
  if (bytes.some((byte) => section.take(1)[0] !== byte)) throw new Error("a data segment has no fixed address");
}

/**
 * @param {Reader} section
 * @param {(memory: Buffer) => void} [edit]
 */
function joinData(section, edit) {
  const segments = Array.from({ length: section.number() }, () => {
    expect(section, active, constant);
    const address = section.number();
    expect(section, end);
    return { address, data: section.take(section.number()) };
  });
  const low = segments.reduce((least, { address }) => Math.min(least, address), Infinity);
  const high = segments.reduce((most, { address, data }) => Math.max(most, address + data.length), 0);
  const image = Buffer.alloc(high - low);
  for (const { address, data } of segments) image.set(data, address - low);
  edit?.(image);
  return Buffer.concat([Uint8Array.of(1, active, constant, ...number(low), end, ...number(image.length)), image]);
}

/**
 * Returns a module that starts with the same memory, from one data segment.
 * @param {Uint8Array} module
 * @param {(memory: Buffer) => void} [edit] May change that memory.
 */
export function joinSegments(module, edit) {
  const refuse = () => {
    throw new Error("the module's code may name its data segments");
  };
  return rewrite(module, { [dataSection]: (section) => joinData(section, edit), [dataCountSection]: refuse });
}
