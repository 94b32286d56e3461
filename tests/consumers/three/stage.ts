// Runs in the browser: a scene for the tests and the benchmark to drive.
import * as grassbake from "grassbake-three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { addDaylight } from "../../../runtime/three/viewer/daylight.js";
import { loadInstanced } from "./instanced.js";

export interface View {
  eye: number[];
  target: number[];
}

export interface Setup {
  width: number;
  height: number;
  fieldOfView?: number;
  seconds?: number;
  antialias?: boolean;
  shadows?: boolean;
  /** The address of a .glb. */
  ground?: string;
}

class Stage {
  readonly renderer: THREE.WebGLRenderer;
  readonly scene = new THREE.Scene();
  readonly sun = addDaylight(this.scene);
  readonly ground = new THREE.Group();
  readonly camera: THREE.PerspectiveCamera;
  readonly errors: string[] = [];
  seconds: number;
  /** What draws the grass. */
  drawn = new THREE.Object3D();

  constructor({ width, height, fieldOfView = 50, seconds = 5, antialias = false, shadows = false }: Setup) {
    this.renderer = new THREE.WebGLRenderer({ antialias });
    this.renderer.setSize(width, height);
    this.renderer.shadowMap.enabled = shadows;
    this.camera = new THREE.PerspectiveCamera(fieldOfView, width / height, 0.1, 2000);
    this.seconds = seconds;
    this.scene.add(this.ground);
  }

  get grass(): grassbake.Grass {
    return this.drawn as grassbake.Grass;
  }

  show(drawn: THREE.Object3D): void {
    this.drawn.removeFromParent().dispose();
    this.scene.add((this.drawn = drawn));
  }

  async load(source: grassbake.GrassSource, options?: grassbake.GrassOptions): Promise<void> {
    this.show(await grassbake.Grass.load(source, options));
    this.grass.castShadow = true;
    this.grass.onError = ({ message }) => this.errors.push(message);
  }

  async look({ eye, target }: View): Promise<void> {
    this.camera.position.fromArray(eye);
    this.camera.lookAt(new THREE.Vector3().fromArray(target));
    await this.fill();
  }

  async fill(): Promise<void> {
    if (this.drawn instanceof grassbake.Grass) await this.drawn.fill(this.renderer, this.camera, this.seconds);
  }

  /** Updates along a straight line without drawing or waiting for bytes, and gives the milliseconds of each update. */
  async fly({ from, to, updates }: { from: View; to: View; updates: number }): Promise<number[]> {
    const between = (key: keyof View, share: number) =>
      new THREE.Vector3().fromArray(from[key]).lerp(new THREE.Vector3().fromArray(to[key]), share);
    const times = [];
    for (let step = 0; step < updates; ++step) {
      this.camera.position.copy(between("eye", step / updates));
      this.camera.lookAt(between("target", step / updates));
      const start = performance.now();
      this.grass.update(this.renderer, this.camera, (this.seconds += 0.1));
      times.push(performance.now() - start);
      await new Promise(requestAnimationFrame);
    }
    return times;
  }

  /** Returns when the picture is finished. Its rows run upward. */
  draw(): Uint8Array {
    if (this.drawn instanceof grassbake.Grass) this.drawn.update(this.renderer, this.camera, this.seconds);
    this.renderer.render(this.scene, this.camera);
    const gl = this.renderer.getContext();
    const pixels = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
    gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }

  /** White grass on black. Only the lights and the colours change, so the shaders are those of a picture. */
  drawMask(): Uint8Array {
    const { background } = this.scene;
    const lights = this.scene.children.filter((child) => child instanceof THREE.Light);
    const intensities = lights.map(({ intensity }) => intensity);
    const glow = (value: number) =>
      this.drawn.traverse((part) => {
        if (part instanceof THREE.Mesh) (part.material as THREE.MeshLambertMaterial).emissive.setScalar(value);
      });
    this.scene.background = null;
    for (const light of lights) light.intensity = 0;
    glow(1);
    const pixels = this.draw();
    glow(0);
    lights.forEach((light, index) => (light.intensity = intensities[index] ?? 0));
    this.scene.background = background;
    return pixels;
  }

  /** Of a picture's red, green and blue, from 0 to 1. */
  mean(pixels: Uint8Array): [number, number, number] {
    const of = (channel: number) =>
      pixels.reduce((sum, value, at) => (at % 4 === channel ? sum + value : sum), 0) / (pixels.length / 4) / 255;
    return [of(0), of(1), of(2)];
  }

  /** The share of the pixels that differ plainly. */
  difference(one: Uint8Array, other: Uint8Array): number {
    return one.filter((value, at) => at % 4 === 1 && Math.abs(value - (other[at] ?? 0)) > 16).length / (one.length / 4);
  }

  /** The difference that `action` makes. */
  change(action: () => unknown): number {
    const before = this.draw();
    action();
    return this.difference(before, this.draw());
  }

  coverage(): number {
    return this.mean(this.drawMask())[1];
  }
}

async function setUp(setup: Setup): Promise<void> {
  globalThis.stage?.renderer.dispose();
  globalThis.stage?.renderer.forceContextLoss();
  globalThis.stage = new Stage(setup);
  if (!setup.ground) return;
  const { scene } = await new GLTFLoader().loadAsync(setup.ground);
  scene.traverse((part) => (part.castShadow = part.receiveShadow = true));
  stage.ground.add(scene);
}

/** The code and the message of the GrassError that `action` throws or rejects with. */
async function failureOf(action: () => unknown): Promise<string> {
  try {
    await action();
    return "no error";
  } catch (error) {
    if (!(error instanceof grassbake.GrassError)) throw error;
    return `${error.code}: ${error.message}`;
  }
}

const offered = { failureOf, grassbake, loadInstanced, setUp, THREE };
type Tools = typeof offered;

declare global {
  var tools: Tools;
  var stage: Stage;
}
globalThis.tools = offered;
