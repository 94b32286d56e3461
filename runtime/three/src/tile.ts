import { Box3, Vector3 } from "three";
import * as c from "./c_api.js";
import { GrassError } from "./error.js";
import { f32, u32, type ValueOf } from "./layout.js";
import type { Level } from "./level.js";
import type { GrassSource } from "./source.js";

export interface GrassLayer {
  readonly name: string;
  /** 0 in a tile set, whose files are opened only as the camera comes near them. */
  readonly bladeCount: number;
  /** Around every blade at rest, in the space of the Grass. It is empty in a tile set. */
  readonly bounds: Box3;
}

/** By the keys of a recipe's `look`. A colour is linear red, green and blue. */
export type Look = Record<string, number | readonly number[]>;

/** @internal */
export function box3Of({ min, max }: ValueOf<typeof c.Box>): Box3 {
  return new Box3(new Vector3().fromArray(min), new Vector3().fromArray(max));
}

/** An open file or tile set. */
export class GrassTile {
  readonly #level: () => Level;
  readonly #id: bigint;
  #layers: GrassLayer[];

  /** @internal */
  constructor(level: () => Level, id: bigint) {
    this.#level = level;
    this.#id = id;
    this.#layers = this.#readLayers();
  }

  /** @internal */
  get id(): bigint {
    return this.#id;
  }

  get layers(): readonly GrassLayer[] {
    return this.#layers;
  }

  /** Takes a new bake and its looks. Chunks that have not changed stay, and so does the old file if this fails. */
  async reload(source: GrassSource): Promise<void> {
    await this.#level().load(source, this.#id);
    this.#layers = this.#readLayers();
  }

  getLook(layer: string): Look {
    const { native, handle } = this.#level();
    const look: Look = {};
    for (const [key, { name, components }] of this.#lookFields())
      native.scope(() => {
        const out = native.reserve(components * f32.size);
        native.call("grassbakeGetLook", handle, this.#id, this.#indexOf(layer), name, out);
        look[key] = components === 1 ? native.read(f32, out) : native.readAll(f32, out, components);
      });
    return look;
  }

  /** Changes the keys that are given. Values out of range are clamped. */
  setLook(layer: string, look: Look): void {
    const { native, handle } = this.#level();
    const fields = this.#lookFields();
    for (const [key, value] of Object.entries(look)) {
      const [field, values] = [fields.get(key), [value].flat()];
      if (!field)
        throw new GrassError("bad-argument", `a look has no "${key}". Give one of ${[...fields.keys()].join(", ")}.`);
      if (values.length !== field.components)
        throw new GrassError("bad-argument", `"${key}" has ${values.length} numbers. Give it ${field.components}.`);
      native.scope(() =>
        native.call("grassbakeSetLook", handle, this.#id, this.#indexOf(layer), field.name, native.putAll(f32, values)),
      );
    }
  }

  #lookFields(): Map<string, ValueOf<typeof c.LookField>> {
    const { native } = this.#level();
    const length = native.exports.grassbakeLookFieldCount();
    const fields = Array.from({ length }, (_, index) => native.ask(c.LookField, "grassbakeGetLookField", index));
    return new Map(fields.map((field) => [native.readText(field.name), field]));
  }

  #indexOf(layer: string): number {
    const names = this.#layers.map(({ name }) => name);
    if (!names.includes(layer))
      throw new GrassError("bad-argument", `there is no layer "${layer}". Give one of ${names.join(", ")}.`);
    return names.indexOf(layer);
  }

  #readLayers(): GrassLayer[] {
    const { native, handle } = this.#level();
    const file = native.ask(u32, "grassbakeOpenTile", handle, this.#id);
    try {
      return Array.from({ length: native.exports.grassbakeLayerCount(file) }, (_, index) => {
        const { name, bladeCount, bounds } = native.ask(c.Layer, "grassbakeGetLayer", file, index);
        return { name: native.readText(name), bladeCount, bounds: box3Of(bounds) };
      });
    } finally {
      native.exports.grassbakeClose(file);
    }
  }
}
