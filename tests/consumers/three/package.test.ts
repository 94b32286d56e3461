// The packed package in a project of its own, whose source is the manual's examples.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { openPage } from "./browser.js";
import { PROJECT } from "./server.js";
import { bakeSquare, browser, complaints, server } from "./suite.js";

const examples = Array.from(readFileSync("docs/three.md", "utf8").matchAll(/```ts\n(.*?)```/gs), (found) => found[1]);

function run(tool: string, ...words: string[]): string {
  const path = `${process.cwd()}/runtime/three/node_modules/.bin/${tool}`;
  const { status, stdout, stderr } = spawnSync(path, words, { cwd: PROJECT, encoding: "utf8" });
  return status === 0 ? "" : `${tool} failed: ${stdout}${stderr}`;
}

function typeErrorsIn(source: string): string {
  writeFileSync(`${PROJECT}/typed.mts`, source);
  return run("tsc", "--ignoreConfig", "--strict", "--noEmit", "--module", "nodenext", "typed.mts");
}

test("the manual's examples fit the types, and a mistake does not", () => {
  assert.equal(typeErrorsIn(examples.join("")), "");
  assert.match(typeErrorsIn(`${examples[0]}grass.wind.strength = "gale";`), /'string' is not assignable/);
});

test("they run when bundled, and say what to do if the WebAssembly is left behind", async () => {
  bakeSquare("meadow.grass", 4, [{ name: "grass", density: 50 }]);
  const finish = "await grass.fill(renderer, camera);\ndocument.title = `${grass.statistics.triangles} triangles`;";
  writeFileSync(`${PROJECT}/game.ts`, examples.join("") + finish);
  writeFileSync(`${PROJECT}/game.html`, '<body><script type="module" src="game.js"></script>');
  assert.equal(run("esbuild", "game.ts", "--bundle", "--minify", "--format=esm", "--outfile=game.js"), "");

  const page = await openPage(browser, `${server.origin}/stage.html`, complaints);
  const [thrown] = await Promise.all([page.waitForEvent("pageerror"), page.goto(`${server.origin}/game.html`)]);
  assert.match(thrown.message, /grassbake\.wasm: HTTP 404.*setWasm/);
  complaints.length = 0;

  copyFileSync(`${PROJECT}/node_modules/grassbake-three/dist/grassbake.wasm`, `${PROJECT}/grassbake.wasm`);
  await page.reload();
  await page.waitForFunction(() => document.title !== "");
  assert.match(await page.title(), /^\d{3,} triangles/);
});
