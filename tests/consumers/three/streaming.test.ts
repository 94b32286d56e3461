import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync, statSync } from "node:fs";
import { test } from "node:test";
import type { GrassSource } from "grassbake-three";
import { openStage } from "./browser.js";
import { PROJECT, Server } from "./server.js";
import { assertBetween, bakeSquare, browser, complaints, server, withDamagedChunk, writeChanged } from "./suite.js";

const LAYERS = [
  { name: "grass", density: 30, noise: { size: 0.5, coverage: 0.6 } }, // so that the roots take some bytes
  { species: "daisy", density: 0.2 },
];
bakeSquare("plain.grass", 256, LAYERS);
bakeSquare("world", 256, LAYERS, "--tile-size", 128);
const fileSize = statSync(`${PROJECT}/plain.grass`).size;
const page = await openStage(browser, server, { width: 160, height: 90 }, complaints);

/** Its mask, from where the four tiles of the set meet. */
const look = (source: GrassSource) =>
  page.evaluate(async (given) => {
    await stage.load(given, { gap: 0 });
    await stage.look({ eye: [0, 3, 6], target: [0, 0, 0] });
    return { mask: stage.drawMask(), errors: stage.errors.splice(0) };
  }, source);
const whole = await look("/plain.grass");

async function assertWhole(source: GrassSource, tolerance = 0): Promise<void> {
  const { mask, errors } = await look(source);
  assert.deepEqual(errors, []);
  assertBetween(await page.evaluate((masks) => stage.difference(...masks), [mask, whole.mask] as const), 0, tolerance);
}

const failureOf = (address: string) =>
  page.evaluate((given) => tools.failureOf(() => tools.grassbake.Grass.load(given)), address);

test("a picture fetches nothing of the chunks out of reach, and only the start of far ones", async () => {
  const fetchedWithin = async (fadeEnd: number) => {
    server.reset();
    const coverage = await page.evaluate(async (given) => {
      await stage.load("/plain.grass", { gap: 0 });
      Object.assign(stage.grass.detail, { fadeStart: given / 2, fadeEnd: given });
      await stage.fill();
      return stage.coverage();
    }, fadeEnd);
    assertBetween(coverage, 0.2, 1);
    return server.bytes / fileSize;
  };
  assertBetween(await fetchedWithin(40), 0.01, 0.3);
  assertBetween(await fetchedWithin(250), 0.3, 0.75); // these chunks are small, and the least fetched is 512 bytes
});

test("a server without ranges gives the same picture, from one request", async () => {
  server.hasRanges = false;
  await assertWhole("/plain.grass");
  assert.deepEqual([server.requests, server.bytes], [1, fileSize]);
});

test("so does another origin, which hides Content-Range", async (context) => {
  const other = await Server.start();
  context.after(() => other.close());
  await assertWhole(`${other.origin}/plain.grass`);
  assertBetween(other.bytes / fileSize, 0.3, 0.75);
});

test("a tile set gives the picture of one file, by its folder's listing or by its files' names", async () => {
  await assertWhole("/world/", 0.02);
  Object.assign(server, { listsFolders: false, hasRanges: false });
  assert.match(await failureOf("/world/"), /^unreadable: .*world: HTTP 404.*\{ folder, files \}/);
  await assertWhole({ folder: "/world", files: readdirSync(`${PROJECT}/world`) }, 0.02);
});

test("a tile that is removed is no longer drawn", async () => {
  await look("/plain.grass");
  const coverage = await page.evaluate(async () => {
    for (const tile of stage.grass.tiles) stage.grass.removeTile(tile);
    await stage.fill();
    return stage.coverage();
  });
  assert.equal(coverage, 0);
});

test("a file that is missing or damaged is refused by name", async () => {
  writeChanged("plain.grass", "empty.grass", () => new Uint8Array());
  writeChanged("plain.grass", "short.grass", (bytes) => bytes.subarray(0, -100));
  writeChanged("plain.grass", "directory.grass", (bytes) => bytes.fill(0x55, fileSize - 100));
  for (const hasRanges of [true, false]) {
    server.hasRanges = hasRanges;
    assert.match(await failureOf("/missing.grass?key=secret"), /^unreadable: \S*missing.grass: HTTP 404(?!.*secret)/s);
    for (const name of ["empty.grass", "short.grass", "directory.grass", "stage.html"])
      assert.match(await failureOf(`/${name}`), new RegExp(`^invalid-file: \\S*${name}: `));
  }
});

test("a damaged chunk or a missing tile is reported once, and the rest is drawn", async () => {
  writeChanged("plain.grass", "chunk.grass", withDamagedChunk);
  cpSync(`${PROJECT}/world`, `${PROJECT}/holed`, { recursive: true });
  rmSync(`${PROJECT}/holed/x0_z-1.grass`);
  const holed = { folder: "/holed", files: readdirSync(`${PROJECT}/world`) };
  for (const [source, name] of [
    ["/chunk.grass", /chunk\.grass: /],
    [holed, /x0_z-1\.grass: HTTP 404/],
  ] as const) {
    const { errors } = await look(source);
    assert.equal(errors.length, 1);
    assert.match(errors.join(), name);
    assertBetween(await page.evaluate(() => stage.coverage()), 0.1, 1);
  }
});

test("streaming goes on when a server comes back", async () => {
  await page.evaluate(() => stage.load("/plain.grass"));
  server.isDown = true;
  const errors = await page.evaluate(() => stage.fill().then(() => stage.errors.splice(0)));
  assert.match(errors[0] ?? "", /plain\.grass: HTTP 503/);
  server.isDown = false;
  const difference = await page.evaluate(async (mask) => {
    for (let frame = 0; frame < 300; ++frame) await stage.fill();
    return stage.difference(mask, stage.drawMask());
  }, whole.mask);
  assert.equal(difference, 0);
});
