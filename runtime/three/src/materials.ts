// Puts the generated shader functions into three.js's own materials.
import fragmentFunctions from "generated/grassbake_fragment.glsl";
import vertexFunctions from "generated/grassbake_vertex.glsl";
import { DoubleSide, MeshDepthMaterial, MeshDistanceMaterial, MeshLambertMaterial } from "three";
import type { IUniform, Material } from "three";
import { DRAW_CUTS_OUT, DRAW_PLANT } from "./c_api.js";

export type Uniforms = Record<string, IUniform>;

/** The code that takes the place of each text in a stage of a material. */
type Edits = Record<string, string>;
interface Patch {
  vertex: Edits;
  fragment: Edits;
}

const CUT_OUT_VARYINGS = /* glsl */ `
#ifdef GRASS_CUTS_OUT
varying vec3 vGrassPlace;
flat varying vec4 vGrassAtlasBox;
flat varying vec4 vGrassAtlasRules;
#endif`;

const SHAPE: Patch = {
  vertex: {
    "#include <common>": `#include <common>\n${vertexFunctions}\nuniform int grassDraw;${CUT_OUT_VARYINGS}`,
    "void main() {": /* glsl */ `void main() {
#ifdef GRASS_PLANT
    GrassbakeVertex grass = grassbakePlant(grassDraw, gl_VertexID, gl_InstanceID);
#else
    GrassbakeVertex grass = grassbakeBlade(grassDraw, gl_VertexID, gl_InstanceID);
#endif
#ifdef GRASS_CUTS_OUT
    vGrassPlace = grass.place;
    vGrassAtlasBox = grass.atlasBox;
    vGrassAtlasRules = grass.atlasRules;
#endif`,
    "#include <begin_vertex>": "vec3 transformed = grass.position;",
  },
  fragment: {
    "#include <common>": `#include <common>\n${fragmentFunctions}${CUT_OUT_VARYINGS}`,
    "#include <map_fragment>": /* glsl */ `
#ifdef GRASS_CUTS_OUT
    diffuseColor *= grassbakePlantTexel(vGrassPlace, vGrassAtlasBox, vGrassAtlasRules);
    if (diffuseColor.a < 0.5) discard;
#endif`,
  },
};

// The geometry has no normals, so three.js would shade it flat. Colours are taken at the centroid, since beside a thin
// blade they run far out of range.
const LIT_DECLARATIONS = /* glsl */ `#define LAMBERT
#undef FLAT_SHADED
#define HAS_NORMAL
centroid varying vec4 vGrassLeaf; // albedo, and translucency
centroid varying vec3 vGrassSunlit;
#ifndef GRASS_PLANT
varying vec2 vGrassFold;
#endif`;

// The runtime's own shading, for a white sun, takes the colour and the shadow that three.js gives the real one.
// Every other light falls on a thin leaf.
const LIGHTING: Patch = {
  vertex: {
    "#define LAMBERT": `${LIT_DECLARATIONS}\nuniform float grassShadowDistance;`,
    "#include <beginnormal_vertex>": "vec3 objectNormal = grass.normal;",
    "#include <shadowmap_vertex>": /* glsl */ `#include <shadowmap_vertex>
    // Where the sun's shadow map does not hold the grass, the shade of its neighbours is an average.
    float inMap = clamp(4.0 - 4.0 * length(grass.position) / max(grassShadowDistance, 1e-6), 0.0, 1.0);
#if defined(USE_SHADOWMAP) && NUM_DIR_LIGHT_SHADOWS > 0 && NUM_SUN_LIGHT_SHADOWS == 0
    vec3 outward = abs(2.0 * vDirectionalShadowCoord[0].xyz - 1.0);
    inMap *= 1.0 - smoothstep(0.8, 1.0, max(outward.x, max(outward.y, outward.z)));
#endif
    vGrassSunlit = grass.sunlit * mix(grass.sunlight, grass.sunlightInMap, inMap);
    vGrassLeaf = vec4(grass.albedo * grass.occlusion, grass.translucency);
#ifndef GRASS_PLANT
    vGrassFold = grass.fold;
#endif`,
  },
  fragment: {
    "#define LAMBERT": `${LIT_DECLARATIONS}\nuniform vec3 grassToSun;`,
    "#include <lights_lambert_pars_fragment>": /* glsl */ `#include <lights_lambert_pars_fragment>
vec3 grassSunlit;

vec3 grassLitBy(IncidentLight light, vec3 normal, vec3 albedo) {
    float facing = dot(normal, light.direction);
    bool isSun = dot(light.direction, mat3(viewMatrix) * grassToSun) > 0.9999;
    return light.color * BRDF_Lambert(isSun ? grassSunlit : albedo * max(facing, -facing * vGrassLeaf.a));
}

#undef RE_Direct
#define RE_Direct(light, position, normal, toEye, coat, leaf, sum) sum.directDiffuse += grassLitBy(light, normal, leaf.diffuseColor)`,
    "#include <color_fragment>": /* glsl */ `
#ifndef GRASS_PLANT
    diffuseColor.rgb *= grassbakeFoldShade(vGrassFold);
#endif
    grassSunlit = diffuseColor.rgb * vGrassSunlit;
    diffuseColor.rgb *= vGrassLeaf.rgb;`,
    "#include <normal_fragment_begin>": "vec3 normal = normalize(vNormal); // it is on the eye's side already",
  },
};

function edited(code: string, edits: Edits): string {
  for (const [old, replacement] of Object.entries(edits)) {
    if (!code.includes(old)) throw new Error(`grassbake: this version of three.js has no "${old}" in its shaders`);
    code = code.replace(old, () => replacement);
  }
  return code;
}

function patched<Kind extends Material>(material: Kind, patches: Patch[], flags: number, uniforms: Uniforms): Kind {
  const defines =
    (flags & DRAW_PLANT ? "#define GRASS_PLANT\n" : "") + (flags & DRAW_CUTS_OUT ? "#define GRASS_CUTS_OUT\n" : "");
  material.side = DoubleSide;
  material.precision = "highp";
  material.customProgramCacheKey = () => `grassbake\n${defines}`;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = defines + patches.reduce((code, { vertex }) => edited(code, vertex), shader.vertexShader);
    shader.fragmentShader =
      defines + patches.reduce((code, { fragment }) => edited(code, fragment), shader.fragmentShader);
  };
  return material;
}

export function litMaterial(flags: number, uniforms: Uniforms): MeshLambertMaterial {
  return patched(new MeshLambertMaterial(), [SHAPE, LIGHTING], flags, uniforms);
}

export function depthMaterial(flags: number, uniforms: Uniforms): MeshDepthMaterial {
  return patched(new MeshDepthMaterial(), [SHAPE], flags, uniforms);
}

export function distanceMaterial(flags: number, uniforms: Uniforms): MeshDistanceMaterial {
  return patched(new MeshDistanceMaterial(), [SHAPE], flags, uniforms);
}
