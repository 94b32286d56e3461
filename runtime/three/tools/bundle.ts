// bundle BUILD: writes dist/index.js, dist/grassbake.wasm and dist/viewer.html from the sources and CMake's folder.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build, type BuildOptions } from "esbuild";

const built = resolve(process.argv[2] ?? "");
const options: BuildOptions = {
  bundle: true,
  format: "esm",
  target: "es2022",
  alias: { generated: `${built}/grassbake/shaders`, built },
  loader: { ".glsl": "text", ".wasm": "base64" },
};

await build({ ...options, entryPoints: ["src/index.ts"], external: ["three"], outdir: "dist" });
copyFileSync(`${built}/grassbake.wasm`, "dist/grassbake.wasm");

const viewer = await build({ ...options, entryPoints: ["viewer/main.ts"], minify: true, write: false });
const notices = ["dist/NOTICES.txt", "node_modules/three/LICENSE"].map((path) => readFileSync(path, "utf8"));
writeFileSync(
  "dist/viewer.html",
  readFileSync("viewer/page.html", "utf8").replace(
    '<script type="module" src="main.ts"></script>',
    () =>
      `<script type="module">${viewer.outputFiles[0]?.text}</script>\n` +
      `<script type="text/plain" id="notices">\n${notices.join("\n")}</script>`,
  ),
);
