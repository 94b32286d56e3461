// A mesh for each of the runtime's draws.
import { BufferAttribute, InstancedBufferGeometry, Mesh, Object3D, Sphere, type Material } from "three";
import * as c from "./c_api.js";
import type { ValueOf } from "./layout.js";
import { depthMaterial, distanceMaterial, litMaterial, type Uniforms } from "./materials.js";
import type { Native } from "./native.js";

type Draw = ValueOf<typeof c.Draw>;

class DrawMesh extends Mesh<InstancedBufferGeometry, Material> {
  #instances = 0;

  constructor(native: Native, draw: Draw, shared: Uniforms) {
    const uniforms = { ...shared, grassDraw: { value: draw.id } };
    super(new InstancedBufferGeometry(), litMaterial(draw.flags, uniforms));
    this.geometry.setIndex(
      new BufferAttribute(new Uint16Array(native.buffer, draw.indices, draw.indexCount).slice(), 1),
    );
    this.geometry.boundingSphere = new Sphere();
    this.frustumCulled = false;
    this.matrixAutoUpdate = false;
    if (draw.flags & c.DRAW_SHADOW) {
      this.castShadow = true;
      this.customDepthMaterial = depthMaterial(draw.flags, uniforms);
      this.customDistanceMaterial = distanceMaterial(draw.flags, uniforms);
    }
  }

  /** A mesh that casts shadows has instances only while it does so, which keeps it out of the picture. */
  show(instances: number): void {
    this.visible = true;
    this.#instances = instances;
    this.geometry.instanceCount = this.castShadow ? 0 : instances;
  }

  override onBeforeShadow(): void {
    this.geometry.instanceCount = this.#instances;
  }

  override onAfterShadow(): void {
    this.show(this.#instances);
  }

  override raycast(): void {}

  free(): void {
    for (const part of [this.geometry, this.material, this.customDepthMaterial, this.customDistanceMaterial])
      part?.dispose();
    this.removeFromParent();
  }
}

/** It stands at the eye, from which the shaders measure positions. */
export class Draws extends Object3D {
  readonly #meshes = new Map<string, DrawMesh>();
  readonly #uniforms: Uniforms;

  constructor(uniforms: Uniforms) {
    super();
    this.#uniforms = uniforms;
  }

  follow(native: Native, lists: ValueOf<typeof c.Lists>, grass: Object3D): void {
    if (lists.plantsChanged) this.free();
    for (const mesh of this.#meshes.values()) mesh.visible = false;
    for (const draw of native.readAll(c.Draw, lists.draws, lists.drawCount)) {
      const key = `${draw.id} ${draw.flags}`;
      let mesh = this.#meshes.get(key);
      if (!mesh) {
        this.#meshes.set(key, (mesh = new DrawMesh(native, draw, this.#uniforms)));
        this.add(mesh);
      }
      mesh.show(draw.instanceCount);
      mesh.receiveShadow = grass.receiveShadow && !mesh.castShadow;
      mesh.layers.mask = grass.layers.mask;
      // Near grass hides far grass, and most of the ground.
      mesh.renderOrder = grass.renderOrder - 1 / (2 + draw.lod);
    }
  }

  free(): void {
    for (const mesh of this.#meshes.values()) mesh.free();
    this.#meshes.clear();
  }
}
