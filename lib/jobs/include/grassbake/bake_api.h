/* Bakes, compares and exports grass from C, and from any language that can call C. Link grassbake_bake_c, which has the
 * calls of c_api.h too.
 *
 * A member that is 0 or null takes its default. Each call works on all cores, and several threads may call at once.
 * A `report` may be null. Otherwise it gets the JSON that the command prints with --json, which is valid until this
 * thread's next call with a report. */
#ifndef GRASSBAKE_BAKE_API_H
#define GRASSBAKE_BAKE_API_H

#include <grassbake/c_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Wherever the recipe names a file `name`, it gets this mesh. The arrays are only read, and only during the call. */
typedef struct GrassbakeMesh {
    const char* name;
    const double* positions;   /* X, Y and Z of each vertex, in metres; Y is up unless the recipe says "up" */
    const uint32_t* triangles; /* three vertices each, counter-clockwise from the front */
    const float* normals;      /* three a vertex; by default smoothed from the triangles */
    const float* uvs;          /* two a vertex, with v = 0 at an image's top row; may be null */
    const float* colors;       /* linear RGBA for each vertex; may be null */
    uint64_t vertexCount;
    uint64_t triangleCount;
} GrassbakeMesh;

/* Integers count from 0 to their highest value, as in a PNG. Floats are taken as in an EXR. */
typedef enum GrassbakeSampleType {
    GRASSBAKE_SAMPLE_UINT8 = 0,
    GRASSBAKE_SAMPLE_UINT16 = 1,
    GRASSBAKE_SAMPLE_FLOAT32 = 2
} GrassbakeSampleType;

/* The same for a heightmap or a map. */
typedef struct GrassbakeImage {
    const char* name;
    const void* pixels; /* the top row first, with channels side by side and no padding */
    uint32_t width;
    uint32_t height;
    uint32_t channels;   /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
    uint32_t sampleType; /* a GrassbakeSampleType */
} GrassbakeImage;

typedef struct GrassbakeBakeJob {
    const char* recipePath; /* beside `recipeText` it is not read, but files are still found from its folder */
    const char* recipeText;
    const char* output;
    const GrassbakeMesh* meshes;
    const GrassbakeImage* images;
    uint32_t meshCount;
    uint32_t imageCount;

    /* As the flags of `grassbake bake`. */
    const double* region; /* X0, Z0, X1, Z1 */
    const double* tileSize;
    const double* densityScale;
    uint32_t threads; /* limits all of the process's oneTBB for as long as the call lasts */
    uint32_t dryRun;
    uint32_t force;

    /* Gets the share that is done, once the inputs are loaded. It is called on any thread, but on one at a time. Return
     * other than 0 to cancel: a file is then left as it was, and a tile set is left for the next bake to finish. */
    int (*progress)(void* user, double done);
    void* user;
} GrassbakeBakeJob;

GRASSBAKE_API GrassbakeStatus grassbakeBake(const GrassbakeBakeJob* job, const char** report);

/* The built-in species, as `grassbake species` lists them. */
GRASSBAKE_API GrassbakeStatus grassbakeSpecies(const char** report);

typedef struct GrassbakeDiffJob {
    const char* oldPath; /* a file, or a tile set's folder */
    const char* newPath;

    /* As the flags of `grassbake diff`. */
    const char* image;
    const double* maxChangedPercent;
    double tolerance;
    uint32_t ignoreLook;
    uint32_t force;
} GrassbakeDiffJob;

/* Files that differ are no failure: the report has "passed". */
GRASSBAKE_API GrassbakeStatus grassbakeDiff(const GrassbakeDiffJob* job, const char** report);

/* Which blades to take, and in whose axes, as the flags of `grassbake export` say it. */
typedef struct GrassbakeSelection {
    const char* const* layers; /* names */
    uint32_t layerCount;
    uint32_t widen;
    const double* region; /* X0, Z0, X1, Z1 */
    const double* fraction;
    const char* preset;
} GrassbakeSelection;

typedef struct GrassbakeExportJob {
    const char* path; /* a file, or a tile set's folder */
    const char* output;
    const char* mesh;
    GrassbakeSelection selection;
    uint32_t force;
} GrassbakeExportJob;

GRASSBAKE_API GrassbakeStatus grassbakeExport(const GrassbakeExportJob* job, const char** report);

/* A row of a PLY export, and an id. */
typedef struct GrassbakePoint {
    double base[3];
    float up[3];
    float facing[3];
    float height;
    float width;
    float forward;
    uint8_t color[3]; /* sRGB */
    uint8_t layer;    /* among the selected ones */
    int16_t plant;    /* among their different plants, or -1 for a blade */
    uint8_t unused[6];
    uint64_t id; /* the same in any selection, and in any bake that leaves the blade's root where it is */
} GrassbakePoint;

/* Calls `makeRoom` once, on this thread, and fills what it returns. Null cancels, unless `count` is 0. */
GRASSBAKE_API GrassbakeStatus grassbakeReadPoints(const GrassbakeFile* file, const GrassbakeSelection* selection,
                                                  GrassbakePoint* (*makeRoom)(void* user, uint64_t count), void* user);

/* Two-sided triangles of one material, laid out as in a GrassbakeMesh. */
typedef struct GrassbakePart {
    const char* material;
    const float* positions;
    const float* normals;
    const float* uvs;
    const float* colors; /* linear RGB */
    const uint32_t* triangles;
    const uint8_t* texture; /* the bytes of a PNG file, or null */
    uint64_t textureBytes;
    uint32_t vertexCount;
    uint32_t triangleCount;
    float color[3];    /* linear; it multiplies the vertices' colours and the texture */
    float alphaCutoff; /* there is no surface where the texture's alpha is below this */
    uint32_t wrap[2];  /* a GrassbakeWrap for u, and one for v */
} GrassbakePart;

/* A layer's blade or one of its plants, and how often it grows. It is valid during the call that gets it. */
typedef struct GrassbakePrototype {
    const char* layer;
    const char* look; /* JSON, with the keys of a recipe's look */
    const GrassbakePart* parts;
    uint32_t partCount;
    int32_t plant; /* among the layer's, or -1 for a blade */
    uint64_t instanceCount;
    double origin[3];
} GrassbakePrototype;

/* Each is null, or has room for every instance. An instance is its prototype scaled, then rotated, and then moved. */
typedef struct GrassbakeInstances {
    float* positions;   /* 3 each, from the prototype's origin */
    float* quaternions; /* 4 each: X, Y, Z, W */
    float* eulers;      /* 3 each: the same rotation, as radians about X, then Y, then Z */
    float* scales;      /* 3 each */
    float* tints;       /* 4 each: linear RGBA that multiplies the prototype's colours */
    float* ranks;       /* 1 each, from 0 to 1; those below any number are an even thinning */
} GrassbakeInstances;

/* Calls `makeRoom` on this thread for each prototype that has instances, and then fills the arrays that it has set.
 * Other than 0 cancels. */
GRASSBAKE_API GrassbakeStatus grassbakeReadInstances(const GrassbakeFile* file, const GrassbakeSelection* selection,
                                                     int (*makeRoom)(void* user, const GrassbakePrototype* prototype,
                                                                     GrassbakeInstances* instances),
                                                     void* user);

#ifdef __cplusplus
}
#endif

#endif
