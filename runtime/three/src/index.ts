export { GrassError, type GrassErrorCode } from "./error.js";
export { Grass, type Detail, type GrassStatistics, type Trampler, type Wind } from "./grass.js";
export { standInGround, type StandInGround } from "./ground.js";
export type { GrassOptions } from "./level.js";
export { setWasm } from "./native.js";
export { isOfTileSet, type GrassSource } from "./source.js";
export type { GrassLayer, GrassTile, Look } from "./tile.js";
