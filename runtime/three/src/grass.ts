import { Matrix4, Object3D, Vector2, Vector3, type Camera, type Light, type Vector3Like } from "three";
import type { WebGLRenderer } from "three";
import * as c from "./c_api.js";
import { Draws } from "./draws.js";
import { GrassError } from "./error.js";
import { f64, u32, type ValueOf } from "./layout.js";
import { Level, type GrassOptions } from "./level.js";
import type { GrassSource } from "./source.js";
import { directionTo, findSun } from "./sun.js";
import { Textures } from "./textures.js";
import { GrassTile } from "./tile.js";

/** How much grass is drawn. */
export interface Detail {
  /** Blades shrink away between these distances from the camera, in metres. */
  fadeStart: number;
  fadeEnd: number;
  /** Where blades would be narrower on screen, fewer and wider ones are drawn. 0 draws them all. */
  bladePixels: number;
  /** About how long on screen a blade's straight segments are. */
  segmentPixels: number;
  /** Bytes for roots. Grass thins evenly to fit. */
  memoryBudget: number;
  /** Far blades behind about this many others are left out. 0 keeps them. */
  overlap: number;
  /** Shadows are cast by blades like those this many times as far away. */
  shadowCoarseness: number;
}

export interface Wind {
  /** Toward which it blows, in X and Z. */
  direction: Vector2;
  /** 1 is a stiff breeze. */
  strength: number;
  /** At which gusts travel, in metres a second. */
  speed: number;
  /** Metres across a gust. */
  scale: number;
}

/** Presses a blade at distance d from the object away by strength × (1 - d / radius)², where 1 lays it flat. */
export interface Trampler {
  object: Object3D;
  radius: number;
  /** 4 by default. */
  strength?: number;
}

export interface GrassStatistics {
  /** In the open files. */
  storedBlades: number;
  residentBlades: number;
  /** In the camera's draws, whose shader still thins some away. */
  listedBlades: number;
  /** The furthest, for want of room in the table. */
  droppedBlades: number;
  triangles: number;
  /** The WebAssembly holds as many again. */
  textureBytes: number;
  /** Below 1 while a limit thins the grass. */
  densityScale: number;
  /** The detail's fadeEnd, unless a limit shortens it. */
  drawDistance: number;
}

const now = () => performance.now() / 1000;

function pictureHeight(renderer: WebGLRenderer): number {
  return renderer.getRenderTarget()?.viewport.w ?? renderer.getDrawingBufferSize(new Vector2()).y;
}

/** Streams and draws .grass files and tile sets. Distances are in its own space, and points in the world's. */
export class Grass extends Object3D {
  override receiveShadow = true;
  readonly detail: Detail;
  readonly wind: Wind;
  tramplers: Trampler[] = [];
  /** That trampled grass takes to stand up again. With 0 there are no trails. */
  recoverySeconds: number;
  /** With castShadow, the metres from the camera within which grass casts shadows. */
  shadowDistance = 30;
  /** The light that gets the runtime's own shading. By default, the brightest DirectionalLight or SunLight. */
  sun: Light | undefined;
  /** Called once for each chunk, or file of a set, that is damaged or cannot be fetched. The rest is still drawn. */
  onError: (error: GrassError) => void = console.error;

  #levelUnlessDisposed: Level | undefined;
  readonly #defaults: ValueOf<typeof c.Conditions>;
  readonly #textures = new Textures();
  readonly #lighting = { grassToSun: { value: new Vector3() }, grassShadowDistance: { value: 0 } };
  readonly #draws = new Draws({ ...this.#textures.uniforms, ...this.#lighting });
  #tiles: GrassTile[] = [];
  #isFilling = false;
  #seconds = 0;

  private constructor(level: Level) {
    super();
    this.#levelUnlessDisposed = level;
    const { detail, wind, recoverySeconds } = (this.#defaults = level.native.ask(
      c.Conditions,
      "grassbakeDefaultConditions",
    ));
    this.detail = { ...detail };
    this.wind = { ...wind, direction: new Vector2().fromArray(wind.direction) };
    this.recoverySeconds = recoverySeconds;
    this.add(this.#draws);
  }

  /** With no tiles. */
  static async create(options: GrassOptions = {}): Promise<Grass> {
    return new Grass(await Level.create(options));
  }

  /** With one file or tile set. */
  static async load(source: GrassSource, options: GrassOptions = {}): Promise<Grass> {
    const grass = await Grass.create(options);
    await grass.addTile(source);
    return grass;
  }

  get tiles(): readonly GrassTile[] {
    return this.#tiles;
  }

  /** Whether more had to be fetched or decoded after the last update. */
  get isFilling(): boolean {
    return this.#isFilling;
  }

  get statistics(): GrassStatistics {
    const { native, renderer } = this.#level;
    return native.ask(c.PortableStatistics, "grassbakePortableGetStatistics", renderer);
  }

  /** Fetches only the directory. Rejects with a GrassError if it is missing or damaged. */
  async addTile(source: GrassSource): Promise<GrassTile> {
    const tile = new GrassTile(() => this.#level, await this.#level.load(source));
    this.#tiles = [...this.#tiles, tile];
    return tile;
  }

  removeTile(tile: GrassTile): void {
    if (!this.#tiles.includes(tile)) return;
    this.#level.remove(tile.id);
    this.#tiles = this.#tiles.filter((each) => each !== tile);
  }

  /** Call it once a frame, after the camera and the sun have moved, and before rendering. `seconds` drives the wind. */
  update(renderer: WebGLRenderer, camera: Camera, seconds = now()): void {
    const level = this.#level;
    const { native } = level;
    this.#seconds = seconds;
    const lists = native.scope(() =>
      native.ask(
        c.Lists,
        "grassbakePortableUpdate",
        level.renderer,
        native.put(c.PortableFrame, this.#frame(renderer, camera)),
      ),
    );
    this.#isFilling = lists.filling !== 0;
    this.#textures.upload(renderer, native, lists);
    this.#draws.follow(native, lists, this);
    level.fetchWanted();
    this.#reportErrors();
  }

  /** For a loading screen or a still picture. Updates until the camera has all its grass, or the rest has failed. */
  async fill(renderer: WebGLRenderer, camera: Camera, seconds?: number): Promise<void> {
    for (this.update(renderer, camera, seconds); this.#isFilling; this.update(renderer, camera, seconds))
      await this.#level.fetchAllWanted();
  }

  /** Shortens the blades that leave the ground inside a sphere to `height`. */
  cut(centre: Vector3Like, radius: number, height = 0.08): void {
    const { native, handle } = this.#level;
    native.scope(() =>
      native.call("grassbakeCut", handle, this.#putPoint(centre), radius, height, native.put(f64, this.#seconds)),
    );
  }

  regrow(centre: Vector3Like, radius: number): void {
    const { native, handle } = this.#level;
    native.scope(() => native.call("grassbakeRegrow", handle, this.#putPoint(centre), radius));
  }

  saveCuts(): Uint8Array {
    const { native, handle } = this.#level;
    return native.scope(() => {
      const size = native.ask(u32, "grassbakeSaveCuts", handle, 0, 0);
      const bytes = native.reserve(size);
      native.ask(u32, "grassbakeSaveCuts", handle, bytes, size);
      return new Uint8Array(native.buffer, bytes, size).slice();
    });
  }

  /** Replaces all cuts. With nothing, it removes them. */
  loadCuts(saved?: Uint8Array): void {
    const { native, handle } = this.#level;
    native.scope(() =>
      native.call("grassbakeLoadCuts", handle, saved ? native.putBytes(saved) : 0, saved?.length ?? 0),
    );
  }

  /** Stops fetching, and frees all its memory. */
  override dispose(): void {
    super.dispose();
    this.#levelUnlessDisposed?.close();
    this.#levelUnlessDisposed = undefined;
    this.#tiles = [];
    this.#draws.free();
    this.#textures.dispose();
  }

  get #level(): Level {
    if (!this.#levelUnlessDisposed) throw new GrassError("bad-argument", "this grass has been disposed. Load another.");
    return this.#levelUnlessDisposed;
  }

  #putPoint(point: Vector3Like): number {
    return this.#level.native.put(c.dvec3, this.worldToLocal(new Vector3().copy(point)).toArray());
  }

  /** It also moves the draws to the eye, and tells their shaders of the sun. */
  #frame(renderer: WebGLRenderer, camera: Camera): ValueOf<typeof c.PortableFrame> {
    if ("isOrthographicCamera" in camera)
      throw new GrassError(
        "bad-argument",
        "grass thins with distance, which needs perspective. Give a PerspectiveCamera.",
      );
    this.updateWorldMatrix(true, false);
    const toLocal = this.matrixWorld.clone().invert();
    const localPlaceOf = (object: Object3D) => object.getWorldPosition(new Vector3()).applyMatrix4(toLocal);
    const eye = this.#draws.position.copy(localPlaceOf(camera));
    const toView = new Matrix4().multiplyMatrices(camera.matrixWorldInverse, this.matrixWorld).setPosition(0, 0, 0);

    const sun = this.sun ?? findSun(this);
    const toSun = this.#lighting.grassToSun.value.copy(sun ? directionTo(sun) : new Vector3());
    const shadowDistance = this.castShadow && renderer.shadowMap.enabled ? this.shadowDistance : 0;
    this.#lighting.grassShadowDistance.value = this.receiveShadow && sun?.castShadow ? shadowDistance : 0;

    const tramplers = this.tramplers.map(({ object, radius, strength = 4 }) => ({
      centre: localPlaceOf(object).toArray(),
      radius,
      strength,
    }));
    return {
      conditions: {
        ...this.#defaults,
        seconds: this.#seconds,
        eye: eye.toArray(),
        focalPixels: 0.5 * Math.max(pictureHeight(renderer), 1) * Math.abs(camera.projectionMatrix.elements[5]),
        detail: { ...this.#defaults.detail, ...this.detail },
        wind: { ...this.wind, direction: this.wind.direction.toArray() },
        // three.js adds the sun's colour, the sky and the fog.
        light: {
          ...this.#defaults.light,
          toSun: toSun.clone().transformDirection(toLocal).toArray(),
          sunColor: [1, 1, 1],
          hazeDensity: 0,
        },
        tramplers: this.#level.native.putAll(c.Trampler, tramplers),
        tramplerCount: tramplers.length,
        recoverySeconds: this.recoverySeconds,
      },
      toClip: toView.premultiply(camera.projectionMatrix).elements,
      margin: 0,
      shadowDistance,
    };
  }

  #reportErrors(): void {
    for (;;) {
      try {
        return this.#level.native.call("grassbakeTakeError", this.#level.handle);
      } catch (error) {
        if (!(error instanceof GrassError)) throw error;
        this.onError(error);
        if (!this.#levelUnlessDisposed) return;
      }
    }
  }
}
