// The calls and structs of the C API that this package uses. The build exports these calls from the WebAssembly, and
// fails if a struct differs from that of the headers, whose name has Grassbake in front.
import { array, bool, f32, f64, struct, u32, u64 } from "./layout.js";

export const CALLS = [
  "free",
  "grassbakeClose",
  "grassbakeCut",
  "grassbakeDefaultConditions",
  "grassbakeGetLayer",
  "grassbakeGetLook",
  "grassbakeGetLookField",
  "grassbakeLastError",
  "grassbakeLayerCount",
  "grassbakeLoadCuts",
  "grassbakeLookFieldCount",
  "grassbakeOpenTile",
  "grassbakePortableCreate",
  "grassbakePortableFail",
  "grassbakePortableFetchSet",
  "grassbakePortableFetchTile",
  "grassbakePortableGetStatistics",
  "grassbakePortableLevel",
  "grassbakePortableSupply",
  "grassbakePortableTakeRequests",
  "grassbakePortableUpdate",
  "grassbakeRegrow",
  "grassbakeRemoveTile",
  "grassbakeSaveCuts",
  "grassbakeSetLook",
  "grassbakeStandInGround",
  "grassbakeTakeError",
  "malloc",
] as const;
export type Call = (typeof CALLS)[number];

export const TABLE_WIDTH = 1024;
export const PAGES_SIDE = 256;
export const DRAW_PLANT = 1;
export const DRAW_SHADOW = 2;
export const DRAW_CUTS_OUT = 4;

export const vec3 = array(f32, 3);
export const dvec3 = array(f64, 3);

export const Box = struct({ min: dvec3, max: dvec3 });
export const Layer = struct({
  name: u32,
  bladeCount: u64,
  bounds: Box,
  chunkCount: u32,
  maxChunkBlades: u32,
  tuftBlades: u32,
  curve: f32,
  rootColor: vec3,
});
export const LookField = struct({ name: u32, help: u32, components: u32, min: f32, max: f32 });

export const StreamLimits = struct({ poolBytes: u32, uploadBytes: u32, chunks: u32, blades: u32 });
export const PortableOptions = struct({
  stream: StreamLimits,
  cutBytes: u32,
  fetchedBytes: u32,
  testedBlades: u32,
  runJob: u32,
  user: u32,
  hasNoThreads: bool,
});

export const Detail = struct({
  fadeStart: f32,
  fadeEnd: f32,
  bladePixels: f32,
  segmentPixels: f32,
  memoryBudget: u32,
  thinsWhenFull: bool,
  overlap: f32,
  shadowCoarseness: f32,
});
export const Wind = struct({ direction: array(f32, 2), strength: f32, speed: f32, scale: f32 });
export const Light = struct({ toSun: vec3, sunColor: vec3, skyColor: vec3, hazeColor: vec3, hazeDensity: f32 });
export const Trampler = struct({ centre: dvec3, radius: f32, strength: f32 });
export const Conditions = struct({
  seconds: f64,
  eye: dvec3,
  focalPixels: f32,
  detail: Detail,
  wind: Wind,
  light: Light,
  tramplers: u32,
  tramplerCount: u32,
  recoverySeconds: f32,
  debugView: u32,
});
export const PortableFrame = struct({
  conditions: Conditions,
  toClip: array(f32, 16),
  margin: f32,
  shadowDistance: f32,
});

export const Draw = struct({
  indices: u32,
  indexCount: u32,
  vertexCount: u32,
  instanceCount: u32,
  id: u32,
  lod: u32,
  flags: u32,
});
export const PageRows = struct({ layer: u32, firstRow: u32, rowCount: u32 });
export const Lists = struct({
  draws: u32,
  table: u32,
  pages: u32,
  changedRows: u32,
  atlas: u32,
  drawCount: u32,
  tableHeight: u32,
  tableRows: u32,
  pageLayers: u32,
  changedRowsCount: u32,
  atlasWidth: u32,
  atlasHeight: u32,
  atlasBytes: u32,
  plantsChanged: u32,
  filling: u32,
});
export const PortableStatistics = struct({
  storedBlades: u64,
  residentBlades: u64,
  listedBlades: u64,
  droppedBlades: u64,
  triangles: u64,
  textureBytes: u64,
  densityScale: f32,
  drawDistance: f32,
});
export const Request = struct({ offset: u64, size: u32, id: u32, file: u32 });

export const GroundVertex = struct({ position: vec3, normal: vec3, color: vec3 });
export const Ground = struct({ bounds: Box, vertices: u32, indices: u32, vertexCount: u32, indexCount: u32 });
