// node probe.js FILE.glb: validates the file, loads and draws it with three.js, and writes probe.json and probe.png.
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import validator from "gltf-validator";
import { chromium } from "playwright-core";

const glb = readFileSync(process.argv[2]);
const { issues } = await validator.validateBytes(new Uint8Array(glb));

const browser = await chromium.launch({
    executablePath: execSync("command -v chromium").toString().trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
try {
    const page = await browser.newPage();
    // Every request is answered from here, and none reaches a network.
    await page.route("**/*", (route) => {
        const name = new URL(route.request().url()).pathname;
        return route.fulfill(name === "/grass.glb" ? { body: glb } : { path: import.meta.dirname + name });
    });
    await page.goto("http://localhost/scene.html");
    const { blades, surfaces, coverage, picture } = await page.evaluate(() => window.probe());
    writeFileSync("probe.png", Buffer.from(picture.split(",")[1], "base64"));
    const problems = issues.messages.filter((message) => message.severity <= 1);
    writeFileSync("probe.json", JSON.stringify({ problems, blades, surfaces, coverage }));
} finally {
    await browser.close();
}
