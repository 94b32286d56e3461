// bind FOLDER: writes what the WebAssembly's build needs to know of src/c_api.ts.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import * as api from "../src/c_api.js";

/** Leaves an unchanged file alone, so that nothing is rebuilt. */
function write(name: string, lines: string[]): void {
  const path = `${process.argv[2]}/${name}`;
  const text = lines.join("\n") + "\n";
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
}

function factsOf(name: string, value: (typeof api)[keyof typeof api]): string[] {
  if (typeof value === "number") return [`GRASSBAKE_${name} == ${value}`];
  if (!("offsets" in value)) return [];
  return [
    `sizeof(Grassbake${name}) == ${value.size}`,
    ...Object.entries(value.offsets).map(([member, offset]) => `offsetof(Grassbake${name}, ${member}) == ${offset}`),
  ];
}

write(
  "exports.txt",
  api.CALLS.map((call) => `_${call}`),
);
write("layouts.cpp", [
  '#include "ground_api.h"',
  "#include <grassbake/portable_api.h>",
  ...Object.entries(api)
    .flatMap(([name, value]) => factsOf(name, value))
    .map((fact) => `static_assert(${fact}, "make src/c_api.ts match the header");`),
]);
