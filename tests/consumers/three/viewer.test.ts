// The package's viewer.html, opened from the disk as a reviewer would.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { openPage } from "./browser.js";
import { PROJECT } from "./server.js";
import { assertBetween, bakeSquare, browser, complaints, server, withDamagedChunk, writeChanged } from "./suite.js";

const VIEWER = "node_modules/grassbake-three/dist/viewer.html";
const MARKUP = "<b>bold";
const violet = [{ name: MARKUP, density: 60, look: { root_color: "#8000ff", tip_color: "#8000ff" } }];
bakeSquare("violet.grass", 6, violet);
bakeSquare("violet", 6, violet, "--tile-size", 4);

async function inViewer(address: string, action: (page: Page) => Promise<void>): Promise<void> {
  const page = await openPage(browser, address, complaints);
  await action(page).finally(() => page.close());
}

const fromDisk = (action: (page: Page) => Promise<void>) => () =>
  inViewer(pathToFileURL(`${PROJECT}/${VIEWER}`).href, action);

/** As the desktop does, so that a folder is one too. */
async function drop(page: Page, ...names: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: names.map((name) => `${PROJECT}/${name}`), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
}

async function assertShowsViolet(page: Page): Promise<void> {
  await page.getByText("Drag to turn").waitFor();
  const share = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame); // the page has just drawn
    const copy = new OffscreenCanvas(160, 90).getContext("2d") as OffscreenCanvasRenderingContext2D;
    copy.drawImage(document.querySelector("canvas") as HTMLCanvasElement, 0, 0, 160, 90);
    const { data } = copy.getImageData(0, 0, 160, 90);
    return data.filter((blue, at) => at % 4 === 2 && blue > 1.5 * (data[at - 1] ?? 0)).length / (160 * 90);
  });
  assertBetween(share, 0.1, 0.9);
}

const errorAbout = (page: Page, text: string | RegExp) => page.getByRole("alert").getByText(text).waitFor();

test(
  "a dropped file is drawn, and its layers' names stay text",
  fromDisk(async (page) => {
    await drop(page, "violet.grass");
    await assertShowsViolet(page);
    await page.getByText("Layers").click();
    assert.match(await page.locator("#layers").innerText(), new RegExp(`^${MARKUP}\\s+2,\\d{3}$`));
    assert.equal(await page.getByRole("alert").innerText(), "");
  }),
);

test(
  "so is a tile set's folder",
  fromDisk(async (page) => {
    await drop(page, "violet");
    await assertShowsViolet(page);
  }),
);

test("so is a folder in a browser that has no file handles", () =>
  inViewer(`${server.origin}/${VIEWER}`, async (page) => {
    await page.evaluate(() => Reflect.deleteProperty(DataTransferItem.prototype, "getAsFileSystemHandle"));
    await drop(page, "violet");
    await assertShowsViolet(page);
  }));

test(
  "a bad file is shown as an error, and the last good one stays",
  fromDisk(async (page) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button").click()]);
    await chooser.setFiles(`${PROJECT}/violet.grass`);
    await assertShowsViolet(page);
    writeChanged("violet.grass", `${MARKUP}.grass`, (bytes) => bytes.subarray(0, 100));
    await drop(page, `${MARKUP}.grass`);
    await errorAbout(page, `${MARKUP}.grass: `);
    writeChanged("violet.grass", "ground.glb", (bytes) => bytes);
    await drop(page, "violet.grass", "ground.glb");
    await errorAbout(page, "ground.glb: this is not a binary glTF file. Give");
    await assertShowsViolet(page);
    writeChanged("violet.grass", "spoilt.grass", withDamagedChunk);
    await drop(page, "spoilt.grass");
    await errorAbout(page, "spoilt.grass: ");
  }),
);

test("?grass= opens an address, or says why it cannot", async () => {
  await inViewer(`${server.origin}/${VIEWER}?grass=/violet.grass`, assertShowsViolet);
  await inViewer(`${server.origin}/${VIEWER}?grass=/gone.grass`, (page) => errorAbout(page, /gone\.grass: HTTP 404/));
});
