// Runs in the browser: three.js's own way to draw an export's matrices, with an InstancedMesh for each chunk.
import * as THREE from "three";

interface Manifest {
  buffer: string;
  layers: { mesh: { positions: number[]; normals: number[]; indices: number[] } }[];
  chunks: {
    layer: number;
    count: number;
    offset: number;
    color_offset: number;
    origin: number[];
    min: number[];
    max: number[];
  }[];
}

/** Metres by which a blade may reach beyond the box of its chunk's roots. */
const REACH = 1;

export async function loadInstanced(address: string): Promise<THREE.Group> {
  const manifest: Manifest = await (await fetch(address)).json();
  const buffer = await (await fetch(new URL(manifest.buffer, new URL(address, location.href)))).arrayBuffer();
  const blades = manifest.layers.map(({ mesh }) =>
    new THREE.BufferGeometry()
      .setAttribute("position", new THREE.Float32BufferAttribute(mesh.positions, 3))
      .setAttribute("normal", new THREE.Float32BufferAttribute(mesh.normals, 3))
      .setIndex(mesh.indices),
  );
  const material = new THREE.MeshLambertMaterial({ side: THREE.DoubleSide });
  const group = new THREE.Group();
  for (const chunk of manifest.chunks) {
    const mesh = new THREE.InstancedMesh(blades[chunk.layer], material, chunk.count);
    const rows = new Float32Array(buffer, chunk.offset, 12 * chunk.count);
    const columns = mesh.instanceMatrix.array;
    for (let blade = 0; blade < chunk.count; ++blade)
      for (let row = 0; row < 3; ++row)
        for (let column = 0; column < 4; ++column)
          columns[16 * blade + 4 * column + row] = rows[12 * blade + 4 * row + column] ?? 0;
    const colors = new Uint8Array(buffer, chunk.color_offset, 4 * chunk.count).slice();
    mesh.instanceColor = new THREE.InstancedBufferAttribute(colors, 4, true);
    mesh.position.fromArray(chunk.origin);
    mesh.boundingSphere = new THREE.Box3()
      .setFromArray([...chunk.min, ...chunk.max])
      .expandByScalar(REACH)
      .getBoundingSphere(new THREE.Sphere());
    group.add(mesh);
  }
  return group;
}
