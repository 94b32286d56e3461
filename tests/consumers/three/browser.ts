import { execFileSync, execSync } from "node:child_process";
import { chromium, type Browser, type Page } from "playwright-core";
import { PROJECT, type Server } from "./server.js";
import type { Setup } from "./stage.js";

/** Runs in the project's folder. */
export function grassbake(...words: (string | number)[]): void {
  execFileSync("grassbake", words.map(String), { cwd: PROJECT, stdio: ["ignore", "ignore", "pipe"] });
}

/** `angle` is what draws WebGL: "swiftshader" is Chromium's own rasteriser, and "gl-egl" is the system's driver. */
export function launch(angle = "swiftshader"): Promise<Browser> {
  return chromium.launch({
    executablePath: execSync("command -v chromium").toString().trim(),
    args: [
      `--use-angle=${angle}`,
      "--enable-unsafe-swiftshader",
      "--ignore-gpu-blocklist",
      "--disable-gpu-watchdog",
      // Nothing reaches a network.
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/** `complaints` gets what the page throws, and what three.js or WebGL finds wrong. */
export async function openPage(browser: Browser, address: string, complaints: string[]): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 640, height: 360 } });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type()) && !/Failed to load resource|GPU stall/.test(message.text()))
      complaints.push(message.text());
  });
  await page.goto(address);
  return page;
}

export async function openStage(browser: Browser, server: Server, setup: Setup, complaints: string[]): Promise<Page> {
  const page = await openPage(browser, `${server.origin}/stage.html`, complaints);
  await page.evaluate((given) => tools.setUp(given), setup);
  return page;
}
