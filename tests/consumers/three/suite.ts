// What the tests of one file share: a server, a browser and small levels.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, afterEach } from "node:test";
import { grassbake, launch } from "./browser.js";
import { PROJECT, Server } from "./server.js";

export const [server, browser] = await Promise.all([Server.start(), launch()]);
/** Any of these fails the test. */
export const complaints: string[] = [];

afterEach(() => {
  server.reset();
  assert.deepEqual(complaints.splice(0), []);
});
after(() => browser.close().finally(() => server.close()));

/** On a flat square about the origin, `side` metres across. */
export function bakeSquare(output: string, side: number, layers: object[], ...options: (string | number)[]): void {
  const half = side / 2;
  const corners = `v -${half} 0 -${half}\nv -${half} 0 ${half}\nv ${half} 0 ${half}\nv ${half} 0 -${half}\n`;
  writeFileSync(`${PROJECT}/square.obj`, `${corners}f 1 2 3\nf 1 3 4\n`);
  writeFileSync(`${PROJECT}/square.json`, JSON.stringify({ ground: "square.obj", layers }));
  grassbake("bake", "square.json", "-o", output, ...options);
}

export function writeChanged(from: string, to: string, change: (bytes: Buffer) => Uint8Array): void {
  writeFileSync(`${PROJECT}/${to}`, change(readFileSync(`${PROJECT}/${from}`)));
}

/** Spoils the chunk that follows the header. */
export const withDamagedChunk = (bytes: Buffer) => bytes.fill(0x55, 40, 48);

export function assertBetween(value: number, least: number, most: number): void {
  assert(value >= least && value <= most, `${value} is not from ${least} to ${most}`);
}
