// The three textures that the shaders read, kept in step with their copies in the WebAssembly's memory.
import {
  Box2,
  Box3,
  Data3DTexture,
  DataArrayTexture,
  DataTexture,
  FloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  RGBAFormat,
  SRGBColorSpace,
  Vector2,
  Vector3,
  type Texture,
  type WebGLRenderer,
} from "three";
import * as c from "./c_api.js";
import type { ValueOf } from "./layout.js";
import type { Native } from "./native.js";

/** The browser's staging memory grows to hold all that is uploaded between flushes, and stays so. */
const LAYERS_IN_FLUSH = 4;

type Lists = ValueOf<typeof c.Lists>;

function withoutData<Kind extends Texture>(texture: Kind): Kind {
  texture.source.dataReady = false;
  texture.needsUpdate = true;
  return texture;
}

function atlasOf(native: Native, { atlas, atlasBytes, atlasWidth, atlasHeight }: Lists): DataTexture {
  const texture = new DataTexture(null, atlasWidth, atlasHeight);
  const bytes = new Uint8Array(native.buffer, atlas, atlasBytes).slice();
  for (let mip = 0, start = 0; start < bytes.length; ++mip) {
    const [width, height] = [Math.max(atlasWidth >> mip, 1), Math.max(atlasHeight >> mip, 1)];
    texture.mipmaps[mip] = { width, height, data: bytes.subarray(start, (start += 4 * width * height)) };
  }
  texture.colorSpace = SRGBColorSpace;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.needsUpdate = true;
  return texture;
}

export class Textures {
  readonly uniforms = {
    grassbakeTable: { value: new DataTexture() },
    grassbakePages: { value: new DataArrayTexture() },
    grassbakeAtlas: { value: new DataTexture() },
  };
  /** It changes with the renderer, and when a lost context is restored. */
  #owner: WebGLRenderer["properties"] | undefined;

  upload(renderer: WebGLRenderer, native: Native, lists: Lists): void {
    const isNew = this.#owner !== renderer.properties;
    this.#owner = renderer.properties;
    this.#uploadTable(renderer, native, lists);
    this.#uploadPages(renderer, native, lists, isNew);
    if (lists.plantsChanged) {
      this.uniforms.grassbakeAtlas.value.dispose();
      this.uniforms.grassbakeAtlas.value = atlasOf(native, lists);
    }
  }

  dispose(): void {
    for (const { value } of Object.values(this.uniforms)) value.dispose();
  }

  #uploadTable(renderer: WebGLRenderer, native: Native, lists: Lists): void {
    const table = this.uniforms.grassbakeTable;
    const textureOf = (data: Float32Array | null) =>
      new DataTexture(data, c.TABLE_WIDTH, lists.tableHeight, RGBAFormat, FloatType);
    if (table.value.image.height !== lists.tableHeight) {
      table.value.dispose();
      table.value = withoutData(textureOf(null));
    }
    const source = textureOf(new Float32Array(native.buffer, lists.table, 4 * c.TABLE_WIDTH * lists.tableHeight));
    renderer.copyTextureToTexture(
      source,
      table.value,
      new Box2(new Vector2(), new Vector2(c.TABLE_WIDTH, lists.tableRows)),
    );
  }

  /** A layer at a time, since the browser keeps a buffer as large as the largest upload. */
  #uploadPages(renderer: WebGLRenderer, native: Native, lists: Lists, isNew: boolean): void {
    const [pages, side, layers] = [this.uniforms.grassbakePages, c.PAGES_SIDE, lists.pageLayers];
    if (pages.value.image.depth !== layers) {
      pages.value.dispose();
      pages.value = withoutData(new DataArrayTexture(null, side, side, layers));
    }
    const changes = isNew
      ? Array.from({ length: layers }, (_, layer) => ({ layer, firstRow: 0, rowCount: side }))
      : native.readAll(c.PageRows, lists.changedRows, lists.changedRowsCount);
    if (changes.length === 0) return;
    const source = new Data3DTexture(
      new Uint8Array(native.buffer, lists.pages, 4 * side * side * layers),
      side,
      side,
      layers,
    );
    for (const { layer, firstRow, rowCount } of changes) {
      const region = new Box3(new Vector3(0, firstRow, layer), new Vector3(side, firstRow + rowCount, layer + 1));
      renderer.copyTextureToTexture(source, pages.value, region, region.min);
      if (layer % LAYERS_IN_FLUSH === 0) renderer.getContext().flush();
    }
  }
}
