import { Box3, Group, LoadingManager, Mesh, Texture, type Material, type Object3D } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { messageOf } from "../src/error.js";
import { Grass, isOfTileSet, standInGround, type GrassSource } from "../src/index.js";

async function loadGround(file: File): Promise<Object3D> {
  // A dropped file must not make the page fetch anything.
  const manager = new LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : "data:,"));
  try {
    if ((await file.slice(0, 4).text()) !== "glTF") throw new Error("this is not a binary glTF file");
    const { scene } = await new GLTFLoader(manager).parseAsync(await file.arrayBuffer(), "");
    scene.traverse((part) => (part.castShadow = part.receiveShadow = true));
    return scene;
  } catch (error) {
    throw new Error(`${file.name}: ${messageOf(error)}. Give an uncompressed .glb that holds its own textures.`);
  }
}

/** Grass and its ground. */
export class Level extends Group {
  readonly ground = new Group();
  /** Around the roots. */
  readonly bounds = new Box3();

  private constructor(readonly grass: Grass) {
    super();
    grass.castShadow = true;
    this.add(grass, this.ground);
  }

  static async open(sources: GrassSource[], grounds: File[]): Promise<Level> {
    if (sources.length === 0) throw new Error("There is no grass among those. Give a .grass file too.");
    const level = new Level(await Grass.create());
    for (const source of sources) {
      await level.grass.addTile(source);
      const { mesh, bounds } = await standInGround(source);
      level.bounds.union(bounds);
      if (mesh && grounds.length === 0) level.ground.add(mesh);
    }
    for (const file of grounds) level.ground.add(await loadGround(file));
    return level;
  }

  static openFiles(files: File[]): Promise<Level> {
    const grounds = files.filter(({ name }) => /\.glb$/i.test(name));
    const tiles = files.filter(({ name }) => isOfTileSet(name));
    const others = files.filter((file) => !grounds.includes(file) && !tiles.includes(file));
    return Level.open(tiles.length > 0 ? [tiles, ...others] : others, grounds);
  }

  override dispose(): void {
    super.dispose();
    this.removeFromParent();
    this.grass.dispose();
    this.ground.traverse((part) => {
      if (!(part instanceof Mesh)) return;
      part.geometry.dispose();
      for (const material of [part.material].flat() as Material[]) {
        for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
        material.dispose();
      }
    });
  }
}
