import { BufferAttribute, BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute, Mesh } from "three";
import { MeshLambertMaterial, type Box3 } from "three";
import * as c from "./c_api.js";
import { f32, type ValueOf } from "./layout.js";
import { Level, type GrassOptions } from "./level.js";
import type { GrassSource } from "./source.js";
import { box3Of } from "./tile.js";

export interface StandInGround {
  /** There is none if the roots are on walls, on ceilings or on several floors. */
  mesh: Mesh<BufferGeometry, MeshLambertMaterial> | undefined;
  /** Around the roots. */
  bounds: Box3;
}

function meshOf(memory: ArrayBuffer, ground: ValueOf<typeof c.Ground>): NonNullable<StandInGround["mesh"]> {
  const stride = c.GroundVertex.size / f32.size;
  const vertices = new InterleavedBuffer(
    new Float32Array(memory, ground.vertices, stride * ground.vertexCount).slice(),
    stride,
  );
  const geometry = new BufferGeometry();
  for (const [name, offset] of Object.entries(c.GroundVertex.offsets))
    geometry.setAttribute(name, new InterleavedBufferAttribute(vertices, 3, offset / f32.size));
  geometry.setIndex(new BufferAttribute(new Uint32Array(memory, ground.indices, ground.indexCount).slice(), 1));
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true }));
  mesh.position.fromArray(ground.bounds.min);
  mesh.receiveShadow = true;
  return mesh;
}

/**
 * Terrain through the roots, for grass whose own ground is not at hand. It reads a little of every chunk, and of a tile
 * set only within 512 m of its middle.
 */
export async function standInGround(source: GrassSource, options: GrassOptions = {}): Promise<StandInGround> {
  const level = await Level.create(options);
  const tile = await level.load(source);
  for (;;) {
    const ground = level.native.ask(c.Ground, "grassbakeStandInGround", level.handle, tile);
    const requests = level.requestCount;
    await level.fetchAllWanted();
    if (level.requestCount === requests)
      return {
        mesh: ground.vertexCount > 0 ? meshOf(level.native.buffer, ground) : undefined,
        bounds: box3Of(ground.bounds),
      };
  }
}
