// The page that shows a dropped file, or the one at ?grass=ADDRESS.
import wasm from "built/grassbake.wasm";
import { PerspectiveCamera, Raycaster, Scene, Sphere, Vector2, Vector3, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { setWasm } from "../src/index.js";
import { addDaylight } from "./daylight.js";
import { droppedFiles } from "./dropped.js";
import { Level } from "./level.js";
import { clearErrors, showError, showLayers, showStatus } from "./panel.js";

/** Metres from a place that is double-clicked. */
const CLOSE_UP = 7;

addEventListener("error", ({ error }) => showError(error));
setWasm(Uint8Array.from(atob(wasm), (byte) => byte.charCodeAt(0)));

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const picker = document.querySelector("input") as HTMLInputElement;
const renderer = new WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;
const scene = new Scene();
addDaylight(scene);
const camera = new PerspectiveCamera(50);
const controls = new OrbitControls(camera, canvas);
controls.screenSpacePanning = false;

let level: Level | undefined;
let opening: Promise<Level> | undefined;

function lookAt(target: Vector3, distance: number, toEye: Vector3): void {
  controls.target.copy(target);
  camera.position.copy(target).addScaledVector(toEye.normalize(), distance);
  controls.update();
}

/** Another bake of the same ground keeps the view, so that the two can be compared. */
function show(next: Level): void {
  const { center, radius } = next.bounds.getBoundingSphere(new Sphere());
  const before = level?.bounds.getBoundingSphere(new Sphere());
  const isSameGround = before && before.center.distanceTo(center) + Math.abs(before.radius - radius) < 0.2 * radius;
  if (!isSameGround) lookAt(center, Math.max(1.25 * radius, 1), new Vector3(0.3, 0.5, 1));
  level?.dispose();
  scene.add((level = next));
  next.grass.onError = showError;
  showLayers(next.grass);
}

/** What was shown stays if it fails. */
async function open(pending: Promise<Level>): Promise<void> {
  opening = pending;
  clearErrors();
  try {
    const opened = await pending;
    if (opening === pending) show(opened);
    else opened.dispose();
  } catch (error) {
    if (opening === pending) showError(error);
  }
  if (opening === pending) opening = undefined;
}

function draw({ grass }: Level): void {
  // In steps, since each change makes the streamer plan again.
  const distance = 2 ** Math.ceil(Math.log2(Math.max(controls.getDistance(), 1)));
  const fadeEnd = Math.max(250, 4 * distance);
  Object.assign(grass.detail, { fadeStart: 0.6 * fadeEnd, fadeEnd });
  Object.assign(camera, { aspect: innerWidth / innerHeight, near: distance / 100, far: 40 * fadeEnd });
  camera.updateProjectionMatrix();
  grass.update(renderer, camera);
  renderer.render(scene, camera);
}

function animate(): void {
  if (level) draw(level);
  if (opening || level?.grass.isFilling) showStatus("Loading…");
  else showStatus(level ? "Drag to turn, right-drag to move, scroll to zoom, and double-click to go close." : "");
}

function resize(): void {
  renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, 2));
}

canvas.addEventListener("dblclick", ({ clientX, clientY }) => {
  const ray = new Raycaster();
  ray.setFromCamera(new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
  const place = level && ray.intersectObject(level.ground)[0]?.point;
  if (place) lookAt(place, CLOSE_UP, camera.position.clone().sub(place));
});
document.querySelector("button")?.addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  if (picker.files?.length) void open(Level.openFiles(Array.from(picker.files)));
  picker.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer) void open(droppedFiles(event.dataTransfer).then(Level.openFiles));
});
addEventListener("resize", resize);

resize();
renderer.setAnimationLoop(animate);
const address = new URLSearchParams(location.search).get("grass");
if (address) void open(Level.open([address], []));
