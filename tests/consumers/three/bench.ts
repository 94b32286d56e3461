// bench SCENES [--only compare|fetch|fly] [--angle NAME] [--runs N]: prints Markdown tables.
// SCENES is the folder of tests/bench/make_scenes.py.
import assert from "node:assert/strict";
import { readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { GrassOptions } from "grassbake-three";
import type { Page } from "playwright-core";
import { grassbake, launch, openStage } from "./browser.js";
import { PROJECT, Server } from "./server.js";
import type { Setup, View } from "./stage.js";

const EYE_HEIGHT = 1.7;
const ROUND_TRIP_MILLISECONDS = 30;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string" },
    angle: { type: "string", default: "swiftshader" },
    runs: { type: "string", default: "3" },
  },
});
const server = await Server.start();

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const seconds = (time: number) => `${time.toPrecision(3)} s`;
const printRow = (...cells: (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);
const printHeading = (...names: string[]) => console.log(`\n| ${names.join(" | ")} |\n${"|---".repeat(names.length)}|`);

function bake(scene: string, density: number): string {
  const inputs = [`scenes/${scene}.glb`, "--visibility", `scenes/${scene}_mask.png`];
  grassbake("bake", ...inputs, "--density", density, "-o", `${scene}.grass`);
  return `${scene}.grass`;
}

/** Views at eye height around the level's middle, each toward the ground 25 m ahead. */
function circle(grass: string, radius: number, count: number): [View, ...View[]] {
  grassbake("export", grass, "--fraction", 0.002, "-o", "sample.csv");
  const roots = readFileSync(`${PROJECT}/sample.csv`, "utf8")
    .split("\n")
    .slice(1, -1)
    .map((row) => row.split(",", 3).map(Number) as [number, number, number]);
  const over = (x: number, z: number, height: number) => {
    const away = (root: [number, number, number]) => (root[0] - x) ** 2 + (root[2] - z) ** 2;
    return [x, roots.reduce((best, root) => (away(root) < away(best) ? root : best))[1] + height, z];
  };
  const viewAt = (step: number) => {
    const [x, z] = [Math.cos((2 * Math.PI * step) / count), Math.sin((2 * Math.PI * step) / count)];
    return { eye: over(radius * x, radius * z, EYE_HEIGHT), target: over(radius * x - 25 * z, radius * z + 25 * x, 0) };
  };
  return [viewAt(0), ...Array.from({ length: count - 1 }, (_, step) => viewAt(step + 1))];
}

/** Playwright has the browser keep every response, which would count as memory. It has no public way to stop that. */
async function stopRecordingResponses(page: Page): Promise<void> {
  const inner = Reflect.get(page, "_connection").toImpl(page);
  await inner.delegate._mainFrameSession._client.send("Network.disable");
}

/**
 * In a new browser, which has drawn the empty stage. `megabytes` gives what all its processes have gained since, after
 * collecting garbage. With a software rasteriser that includes the GPU's memory.
 */
async function inBrowser<Result>(
  setup: Setup,
  view: View,
  action: (page: Page, megabytes: () => Promise<number>) => Promise<Result>,
): Promise<Result> {
  const browser = await launch(flags.angle);
  try {
    const complaints: string[] = [];
    const page = await openStage(browser, server, setup, complaints);
    await page.evaluate((given) => stage.look(given).then(() => void stage.draw()), view);
    await stopRecordingResponses(page);
    const system = await browser.newBrowserCDPSession();
    const inAll = async () => {
      await page.requestGC();
      await page.waitForTimeout(500);
      const { processInfo } = await system.send("SystemInfo.getProcessInfo");
      const reports = processInfo.map(({ id }) => readFileSync(`/proc/${id}/smaps_rollup`, "utf8")).join("");
      const kibibytes = Array.from(reports.matchAll(/Pss_(?:Anon|Shmem): +(\d+)/g), (found) => Number(found[1]));
      return kibibytes.reduce((sum, part) => sum + part) * 1.024e-3;
    };
    const before = await inAll();
    const result = await action(page, async () => (await inAll()) - before);
    assert.deepEqual([...complaints, ...(await page.evaluate(() => stage.errors))], []);
    return result;
  } finally {
    await browser.close();
  }
}

/** The seconds from asking for a level until it has all that it needs, and until that is drawn. */
function firstPicture(page: Page, level: string, options: GrassOptions = {}) {
  return page.evaluate(
    async ([address, given]) => {
      const start = performance.now();
      if (address.endsWith(".grass")) await stage.load(address, given);
      else stage.show(await tools.loadInstanced(address));
      await stage.fill();
      const filled = (performance.now() - start) / 1000;
      stage.draw();
      return { filled, drawn: (performance.now() - start) / 1000 };
    },
    [`/${level}`, options] as const,
  );
}

function timeFrame(page: Page, view: View): Promise<number> {
  return page.evaluate(async (given) => {
    await stage.look(given);
    const start = performance.now();
    stage.draw();
    return (performance.now() - start) / 1000;
  }, view);
}

async function compare(): Promise<void> {
  const field = bake("field", 721.085);
  grassbake("export", field, "-o", "field.json");
  const views = circle(field, 20, 4);
  const measure = (level: string, isFirstRun: boolean) =>
    inBrowser({ width: 960, height: 540, ground: "/scenes/field.glb" }, views[0], async (page, megabytes) => {
      const { filled, drawn: first } = await firstPicture(page, level);
      const frames = [];
      const coverages = [];
      for (const view of views) {
        frames.push(await timeFrame(page, view));
        if (isFirstRun) coverages.push(await page.evaluate(() => stage.coverage()));
      }
      return { filled, first, frame: mean(frames), memory: await megabytes(), coverages };
    });
  const runs = [];
  for (let run = 0; run < Number(flags.runs); ++run)
    runs.push({ Grass: await measure(field, run === 0), InstancedMesh: await measure("field.json", run === 0) });

  printHeading("Drawn by", "Coverage", "Frame", "Memory", "Loaded", "First picture");
  const figures = [];
  for (const name of ["Grass", "InstancedMesh"] as const) {
    const results = runs.map((run) => run[name]);
    const middle = (key: "frame" | "memory" | "filled" | "first") => median(results.map((result) => result[key]));
    const [frame, memory, filled, first] = [middle("frame"), middle("memory"), middle("filled"), middle("first")];
    const coverage = percent(mean(results.flatMap(({ coverages }) => coverages)));
    printRow(name, coverage, seconds(frame), `${memory.toFixed(0)} MB`, seconds(filled), seconds(first));
    figures.push([frame, memory, filled, first]);
  }
  const [ours = [], theirs = []] = figures;
  printRow("Ratio", "", ...theirs.map((figure, index) => `${(figure / (ours[index] ?? NaN)).toFixed(1)}×`));
}

async function fetchFirstPicture(valley: string): Promise<void> {
  const [view] = circle(valley, 200, 1);
  printHeading("`gap`", "Requests", "Fetched", "Of the file", `Complete, at ${ROUND_TRIP_MILLISECONDS} ms a request`);
  for (const gap of [0, undefined, 16384, 65536]) {
    server.reset();
    server.delayMilliseconds = ROUND_TRIP_MILLISECONDS;
    const { filled } = await inBrowser({ width: 1920, height: 1080 }, view, (page) =>
      firstPicture(page, valley, gap === undefined ? {} : { gap }),
    );
    const { requests, bytes } = server;
    const share = percent(bytes / statSync(`${PROJECT}/${valley}`).size);
    printRow(gap ?? "the default", requests, `${(bytes / 1e6).toFixed(1)} MB`, share, `${filled.toFixed(1)} s`);
  }
  server.reset();
}

/** At 30 m/s and 10 updates a second, of which a few are drawn, since a software rasteriser is slow. */
async function fly(valley: string): Promise<void> {
  const [laps, legs, updatesInLeg] = [3, 40, 16];
  const views = circle(valley, 300, legs);
  printHeading("Lap", "Most memory", "Of textures", "`update()`, mean", "99%");
  await inBrowser({ width: 960, height: 540 }, views[0], async (page, megabytes) => {
    await firstPicture(page, valley);
    for (let lap = 1; lap <= laps; ++lap) {
      const [memory, times]: [number[], number[]] = [[], []];
      for (const [leg, from] of views.entries()) {
        const path = { from, to: views[(leg + 1) % legs] ?? from, updates: updatesInLeg };
        times.push(...(await page.evaluate((given) => stage.fly(given), path)));
        if (leg % 8 !== 0) continue;
        assert((await page.evaluate(() => stage.coverage())) > 0.1);
        memory.push(await megabytes());
      }
      const { textureBytes } = await page.evaluate(() => stage.grass.statistics);
      const slow = times.toSorted((a, b) => a - b)[Math.floor(0.99 * times.length)] ?? NaN;
      printRow(
        lap,
        ...[Math.max(...memory), textureBytes / 1e6].map((size) => `${size.toFixed(0)} MB`),
        ...[mean(times), slow].map((time) => `${time.toFixed(1)} ms`),
      );
    }
  });
}

try {
  rmSync(`${PROJECT}/scenes`, { force: true });
  symlinkSync(resolve(positionals[0] ?? "build/scenes"), `${PROJECT}/scenes`);
  const wants = (table: string) => (flags.only ?? table) === table;
  if (wants("compare")) await compare();
  if (wants("fetch")) await fetchFirstPicture(bake("valley", 61.456));
  if (wants("fly")) await fly(bake("valley", 61.456));
} finally {
  server.close();
}
