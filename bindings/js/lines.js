// Go keeps the file and line of every instruction, for tracebacks, and no flag leaves them out. They are a twelfth of
// the download. Without them the runtime prints "?:0" beside each function's name, and is otherwise the same.
//
// The layouts are pcHeader's in Go's runtime/symtab.go, and _func's in runtime/runtime2.go.

import { Reader } from "./optimize/binary.js";

/** The start of the table's header, in the format that Go has had since 1.20. */
const magic = Buffer.of(0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8);
const header = { functions: 8, units: 40, tables: 56, list: 64 };
const func = { stack: 16, file: 20, line: 24, dataCount: 28, unit: 32, startLine: 36, data: 44 };

/**
 * Zeroes all that tells of files and lines, in the memory that a Go program starts with. Nothing moves.
 * @param {Buffer} memory
 */
export function forgetLines(memory) {
  const start = memory.indexOf(magic);
  if (start < 0 || memory.includes(magic, start + 1)) throw new Error("this Go has another format of line table");
  const word = (/** @type {number} */ at) => memory.readUInt32LE(at);
  const [units, tables, list] = [header.units, header.tables, header.list].map((field) => start + word(start + field));

  // Functions share the tables that are alike, so those that are still named are copied back.
  const before = Buffer.from(memory.subarray(tables, list));
  memory.fill(0, units, list);
  for (let i = 0; i < word(start + header.functions); i++) {
    const at = list + word(list + 8 * i + 4);
    for (const field of [func.file, func.line, func.unit, func.startLine]) memory.writeUInt32LE(0, at + field);
    const data = Array.from({ length: word(at + func.dataCount) }, (_, k) => word(at + func.data + 4 * k));
    for (const offset of [word(at + func.stack), ...data]) {
      if (offset !== 0) before.copy(memory, tables + offset, offset, endOf(before, offset));
    }
  }
}

/**
 * A table is pairs of numbers, up to a zero in the first place of any pair but the first.
 * @param {Buffer} tables
 * @param {number} offset
 */
function endOf(tables, offset) {
  const table = new Reader(tables.subarray(offset));
  table.number();
  do table.number();
  while (table.number() !== 0);
  return offset + table.at;
}
