/* Reads .grass files from C, and from any language that can call C. Link grassbake_c.
 *
 * Space is right-handed, Y up, in metres. Strings are UTF-8. A file may be damaged or hostile: that gives a status.
 * Several threads may use one open file at once. */
#ifndef GRASSBAKE_C_API_H
#define GRASSBAKE_C_API_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define GRASSBAKE_API __attribute__((visibility("default")))
#elif defined(GRASSBAKE_EXPORTS)
#define GRASSBAKE_API __declspec(dllexport)
#else
#define GRASSBAKE_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum GrassbakeStatus {
    GRASSBAKE_OK = 0,
    GRASSBAKE_BAD_ARGUMENT = 1, /* a null pointer, an index out of range, or too small a buffer */
    GRASSBAKE_UNREADABLE = 2,   /* the system could not open, read or write the file */
    GRASSBAKE_INVALID_FILE = 3, /* damaged, cut short, unfinished or not a .grass file */
    GRASSBAKE_TOO_NEW = 4,      /* written in a later version of the format */
    GRASSBAKE_OUT_OF_MEMORY = 5,
    GRASSBAKE_DEVICE_FAILED = 6, /* from the runtime: the GPU is lost, or lacks something */
    GRASSBAKE_BAD_INPUT = 7,     /* from the baker: a recipe, a mesh, an image or a setting is refused */
    GRASSBAKE_CANCELLED = 8
} GrassbakeStatus;

typedef struct GrassbakeFile GrassbakeFile;

typedef struct GrassbakeBox {
    double min[3];
    double max[3];
} GrassbakeBox;

/* A point p is inside if dot(normal, p) + distance >= 0. The normal may have any length. */
typedef struct GrassbakePlane {
    double normal[3];
    double distance;
} GrassbakePlane;

typedef struct GrassbakeLayer {
    const char* name; /* valid until the file is closed */
    uint64_t bladeCount;
    GrassbakeBox bounds; /* holds every blade at rest; min is above max if there are none */
    uint32_t chunkCount;
    uint32_t maxChunkBlades; /* a buffer this long holds any chunk of the layer */
    uint32_t tuftBlades;     /* blades on each root; they are decoded side by side */
    float curve;             /* see GrassbakeBlade */
    float rootColor[3];      /* linear */
} GrassbakeLayer;

typedef struct GrassbakeChunk {
    GrassbakeBox bounds; /* holds every blade at rest */
    uint64_t checksum;   /* of the stored roots: with the same bounds and look, the same blades */
    uint32_t bladeCount;
} GrassbakeChunk;

/* At fraction t of its length a blade's centre is at base + height * (t * up + forward * pow(t, curve) * facing).
 *
 * In a layer of plants a blade places one: scale the plant evenly by height / GrassbakePlant.height, and put its origin
 * at `base`, with X along cross(up, facing), Y along `up` and Z along `facing`. Then `color` is a tint, which may be
 * above 1, `width` is the plant's diameter, and `forward` is 0. */
typedef struct GrassbakeBlade {
    double base[3];
    float up[3];     /* unit */
    float facing[3]; /* unit, at right angles to `up` */
    float color[3];  /* of the tip, linear */
    float height;
    float width; /* at the base */
    float forward;
} GrassbakeBlade;

/* A mesh that grows in place of blades. It stands on its origin with +Y up, and is two-sided. */
typedef struct GrassbakePlant {
    uint64_t digest;   /* plants with the same one are the same plant, in any layer or file */
    float share;       /* of the layer's blades */
    float height;      /* of its highest point, as modelled */
    float depth;       /* of its lowest point below the origin, or 0 */
    float radius;      /* about the Y axis */
    uint32_t lodCount; /* at least 1; LOD 0 is the finest */
    uint32_t materialCount;
    uint32_t textureCount;
} GrassbakePlant;

typedef struct GrassbakePlantLod {
    uint32_t vertexCount;
    uint32_t indexCount; /* three a triangle */
    float error;         /* as modelled: it can stand in for LOD 0 where this length covers about a pixel or less */
} GrassbakePlantLod;

/* A surface's colour is the product of its vertices', its material's, its texture's and the blade's tint. */
typedef struct GrassbakePlantVertex {
    float position[3];
    float normal[3]; /* unit */
    float uv[2];     /* v is 0 at a texture's top row */
    float color[3];  /* linear */
    uint32_t material;
} GrassbakePlantVertex;

typedef enum GrassbakeWrap {
    GRASSBAKE_WRAP_CLAMP = 0,
    GRASSBAKE_WRAP_REPEAT = 1,
    GRASSBAKE_WRAP_MIRROR = 2
} GrassbakeWrap;

typedef struct GrassbakePlantMaterial {
    const char* name;  /* valid until the file is closed */
    float color[3];    /* linear */
    int32_t texture;   /* an index into the plant's textures, or -1 */
    uint32_t wrap[2];  /* a GrassbakeWrap for u, and one for v */
    float alphaCutoff; /* there is no surface where the texture's alpha is below this; 0 if it is opaque */
} GrassbakePlantMaterial;

typedef struct GrassbakePlantTexture {
    uint32_t width; /* each side is a power of two, from 4 to 1024 */
    uint32_t height;
} GrassbakePlantTexture;

/* The cause of this thread's latest failure, and what to do about it. Valid until its next failure. */
GRASSBAKE_API const char* grassbakeLastError(void);

typedef struct GrassbakeError {
    const char* id; /* stable, such as "file-not-found" */
    const char* cause;
    const char* remedy;
} GrassbakeError;

/* The same failure in its parts, which are valid for as long. */
GRASSBAKE_API const GrassbakeError* grassbakeLastErrorParts(void);

/* Opens a file, or the folder of a tile set. Reads and checks the directory, but no blades. On failure `*file` is null.
 */
GRASSBAKE_API GrassbakeStatus grassbakeOpen(const char* path, GrassbakeFile** file);

/* The bytes are not copied: keep them, unchanged, until the file is closed. */
GRASSBAKE_API GrassbakeStatus grassbakeOpenMemory(const void* bytes, size_t size, GrassbakeFile** file);

/* Accepts null. */
GRASSBAKE_API void grassbakeClose(GrassbakeFile* file);

/* 0 for null. */
GRASSBAKE_API uint32_t grassbakeLayerCount(const GrassbakeFile* file);

GRASSBAKE_API GrassbakeStatus grassbakeGetLayer(const GrassbakeFile* file, uint32_t layer, GrassbakeLayer* out);

GRASSBAKE_API GrassbakeStatus grassbakeGetChunk(const GrassbakeFile* file, uint32_t layer, uint32_t chunk,
                                                GrassbakeChunk* out);

/* Finds the chunks whose bounds touch `box`. `*count` is how many there are, and the first `capacity` of their
 * indices go to `chunks`, which may be null if `capacity` is 0. Reads nothing from the file. */
GRASSBAKE_API GrassbakeStatus grassbakeQueryBox(const GrassbakeFile* file, uint32_t layer, const GrassbakeBox* box,
                                                uint32_t* chunks, uint32_t capacity, uint32_t* count);

/* As grassbakeQueryBox, for the chunks whose bounds are not wholly outside any one of the planes. */
GRASSBAKE_API GrassbakeStatus grassbakeQueryFrustum(const GrassbakeFile* file, uint32_t layer,
                                                    const GrassbakePlane* planes, uint32_t planeCount, uint32_t* chunks,
                                                    uint32_t capacity, uint32_t* count);

/* Decodes the chunk's first `capacity` blades, or all if it has fewer, and sets `*count` to their number. Any such
 * prefix is an even thinning, and costs only the reading and checking of its own part of the file. */
GRASSBAKE_API GrassbakeStatus grassbakeDecode(const GrassbakeFile* file, uint32_t layer, uint32_t chunk,
                                              GrassbakeBlade* blades, uint32_t capacity, uint32_t* count);

/* As grassbakeDecode. `plants` has room for `capacity` too, and gets each blade's index among the layer's plants, or 0
 * in a layer of grass. */
GRASSBAKE_API GrassbakeStatus grassbakeDecodeWithPlants(const GrassbakeFile* file, uint32_t layer, uint32_t chunk,
                                                        GrassbakeBlade* blades, uint8_t* plants, uint32_t capacity,
                                                        uint32_t* count);

/* At most 16, and 0 for a layer of grass. This call and those below read nothing from the file. */
GRASSBAKE_API GrassbakeStatus grassbakeGetPlantCount(const GrassbakeFile* file, uint32_t layer, uint32_t* count);

GRASSBAKE_API GrassbakeStatus grassbakeGetPlant(const GrassbakeFile* file, uint32_t layer, uint32_t plant,
                                                GrassbakePlant* out);

GRASSBAKE_API GrassbakeStatus grassbakeGetPlantLod(const GrassbakeFile* file, uint32_t layer, uint32_t plant,
                                                   uint32_t lod, GrassbakePlantLod* out);

GRASSBAKE_API GrassbakeStatus grassbakeGetPlantMaterial(const GrassbakeFile* file, uint32_t layer, uint32_t plant,
                                                        uint32_t material, GrassbakePlantMaterial* out);

GRASSBAKE_API GrassbakeStatus grassbakeGetPlantTexture(const GrassbakeFile* file, uint32_t layer, uint32_t plant,
                                                       uint32_t texture, GrassbakePlantTexture* out);

/* Unpacks a LOD into buffers with room for its vertexCount and its indexCount. Triangles run counter-clockwise and are
 * in order of material, and a triangle's corners all have the same material. */
GRASSBAKE_API GrassbakeStatus grassbakeDecodePlantLod(const GrassbakeFile* file, uint32_t layer, uint32_t plant,
                                                      uint32_t lod, GrassbakePlantVertex* vertices,
                                                      uint32_t vertexCapacity, uint32_t* indices,
                                                      uint32_t indexCapacity);

/* Writes 4 * width * height bytes, row by row from the top: sRGB red, green and blue, and alpha, which does not
 * multiply them. `capacity` is in bytes. */
GRASSBAKE_API GrassbakeStatus grassbakeDecodePlantTexture(const GrassbakeFile* file, uint32_t layer, uint32_t plant,
                                                          uint32_t texture, uint8_t* rgba, uint32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
