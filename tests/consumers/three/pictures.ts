// pictures ORDER: draws each shot of the JSON ORDER as NAME.png and NAME.mask.png in the project's folder.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { launch, openStage } from "./browser.js";
import { PROJECT, Server } from "./server.js";
import type { Setup, View } from "./stage.js";

const order: { setup: Setup; shots: (View & { name: string; grass: string })[] } = JSON.parse(process.argv[2] ?? "");
const [server, browser] = await Promise.all([Server.start(), launch()]);
try {
  const complaints: string[] = [];
  const page = await openStage(browser, server, order.setup, complaints);
  for (const shot of order.shots) {
    const pictures = await page.evaluate(async (given) => {
      const encoded = (_: Uint8Array) => stage.renderer.domElement.toDataURL().split(",")[1] ?? "";
      await stage.load(given.grass);
      await stage.look(given);
      return { png: encoded(stage.draw()), "mask.png": encoded(stage.drawMask()) };
    }, shot);
    for (const [ending, picture] of Object.entries(pictures))
      writeFileSync(`${PROJECT}/${shot.name}.${ending}`, Buffer.from(picture, "base64"));
    assert.deepEqual(complaints, []);
  }
} finally {
  await browser.close();
  server.close();
}
