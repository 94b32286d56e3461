/* The part of the runtime's C API that every renderer shares: tiles, looks, cuts, and the conditions of a frame.
 * Link grassbake_runtime_c, which has the calls of c_api.h too. docs/runtime.md says what each setting does.
 *
 * Call one renderer and its level from one thread at a time. No exception crosses this API. */
#ifndef GRASSBAKE_STREAM_API_H
#define GRASSBAKE_STREAM_API_H

#include <grassbake/c_api.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The open tiles and the cuts. It belongs to a renderer, and lasts as long. */
typedef struct GrassbakeLevel GrassbakeLevel;

/* An open file or tile set. It is never 0. */
typedef uint64_t GrassbakeTile;

/* Has job(argument) run once, soon, on any thread, even the calling one. A job reads files, and may take milliseconds.
 * Run it even if the renderer has been destroyed since: it then only frees `argument`. */
typedef void (*GrassbakeRunJob)(void* user, void (*job)(void* argument), void* argument);

/* A file that the host reads, such as an entry of a pak. Its callbacks may be called from any thread. */
typedef struct GrassbakeSource {
    const char* name; /* for error messages; it is copied */
    uint64_t size;
    void* user;
    bool (*read)(void* user, uint64_t offset, void* bytes, size_t count); /* all of them, or it returns false */
    void (*close)(void* user); /* optional: called once, when the file is no longer needed or has been refused */
} GrassbakeSource;

/* A tile set whose files the host opens. */
typedef struct GrassbakeSetSource {
    const char* name;
    const char* const* fileNames; /* what the set's folder holds; they are copied */
    uint32_t fileCount;
    void* user; /* keep it until the renderer is destroyed */
    bool (*open)(void* user, const char* fileName, GrassbakeSource* source); /* from any thread */
} GrassbakeSetSource;

/* Any member that is 0 takes its default. */
typedef struct GrassbakeStreamLimits {
    size_t poolBytes;   /* GPU memory for roots and colours */
    size_t uploadBytes; /* the most of them that one frame uploads */
    uint32_t chunks;    /* with more in range, the draw distance shortens */
    uint32_t blades;    /* with more in range all around the eye, grass thins evenly */
} GrassbakeStreamLimits;

typedef struct GrassbakeDetail {
    float fadeStart; /* blades shrink away between these distances from the eye */
    float fadeEnd;
    float bladePixels;   /* where blades would be narrower, fewer and wider ones are drawn; 0 draws them all */
    float segmentPixels; /* about how long on screen a blade's straight segments are */
    size_t memoryBudget; /* for roots; grass thins evenly to fit */
    bool thinsWhenFull;
    float overlap;          /* far blades behind about this many others are left out; 0 keeps them */
    float shadowCoarseness; /* shadows are cast by blades like those this many times as far away */
} GrassbakeDetail;

typedef struct GrassbakeWind {
    float direction[2]; /* toward which it blows, in X and Z */
    float strength;     /* 1 is a stiff breeze */
    float speed;        /* at which gusts travel, in metres a second */
    float scale;        /* metres across a gust */
} GrassbakeWind;

/* Colours are linear, and 1 lights a white surface to white. */
typedef struct GrassbakeLight {
    float toSun[3];
    float sunColor[3];
    float skyColor[3];
    float hazeColor[3];
    float hazeDensity; /* per metre */
} GrassbakeLight;

/* Presses a blade at distance d from its centre away by strength * (1 - d / radius)^2, where 1 lays it flat. */
typedef struct GrassbakeTrampler {
    double centre[3];
    float radius;
    float strength;
} GrassbakeTrampler;

typedef enum GrassbakeDebugView {
    GRASSBAKE_DEBUG_NONE = 0,
    GRASSBAKE_DEBUG_LEVEL = 1,
    GRASSBAKE_DEBUG_CHUNK = 2,
    GRASSBAKE_DEBUG_MASK = 3
} GrassbakeDebugView;

/* Start from grassbakeDefaultConditions(). All of it may change from frame to frame. */
typedef struct GrassbakeConditions {
    double seconds;
    double eye[3];     /* every matrix takes positions that are measured from here */
    float focalPixels; /* half the picture's height, over the tangent of half its vertical field of view */
    GrassbakeDetail detail;
    GrassbakeWind wind;
    GrassbakeLight light;
    const GrassbakeTrampler* tramplers;
    uint32_t tramplerCount;
    float recoverySeconds; /* that trampled grass takes to stand up again; with 0 there are no trails */
    uint32_t debugView;    /* a GrassbakeDebugView */
} GrassbakeConditions;

/* One of the numbers or colours that make up a layer's look. The strings are static. */
typedef struct GrassbakeLookField {
    const char* name;
    const char* help;
    uint32_t components; /* 1 for a number, 3 for a linear colour */
    float min;
    float max;
} GrassbakeLookField;

GRASSBAKE_API GrassbakeStatus grassbakeDefaultConditions(GrassbakeConditions* out);

/* Opens a file, or the folder of a tile set, whose files are then opened as the eye comes near them. If `*tile` is 0 it
 * is set to a new tile. Otherwise that tile gets the new file, and the chunks that have not changed stay resident. */
GRASSBAKE_API GrassbakeStatus grassbakeLoadTile(GrassbakeLevel* level, const char* path, GrassbakeTile* tile);
GRASSBAKE_API GrassbakeStatus grassbakeLoadTileFrom(GrassbakeLevel* level, const GrassbakeSource* source,
                                                    GrassbakeTile* tile);
GRASSBAKE_API GrassbakeStatus grassbakeLoadSetFrom(GrassbakeLevel* level, const GrassbakeSetSource* source,
                                                   GrassbakeTile* tile);
GRASSBAKE_API GrassbakeStatus grassbakeRemoveTile(GrassbakeLevel* level, GrassbakeTile tile);

/* The tile's file, for the calls of c_api.h. Of a set, it has the layers and no blades. Close it when done. */
GRASSBAKE_API GrassbakeStatus grassbakeOpenTile(GrassbakeLevel* level, GrassbakeTile tile, GrassbakeFile** file);

/* Fails once for each chunk, or file of a set, that streaming has found damaged or unreadable. Call it each frame until
 * it succeeds. Such a chunk keeps the roots that it had, and is tried again. */
GRASSBAKE_API GrassbakeStatus grassbakeTakeError(GrassbakeLevel* level);

GRASSBAKE_API uint32_t grassbakeLookFieldCount(void);
GRASSBAKE_API GrassbakeStatus grassbakeGetLookField(uint32_t index, GrassbakeLookField* out);
/* `values` has the field's components. Those out of its range are clamped. A change shows in the next frame. */
GRASSBAKE_API GrassbakeStatus grassbakeGetLook(GrassbakeLevel* level, GrassbakeTile tile, uint32_t layer,
                                               const char* field, float* values);
GRASSBAKE_API GrassbakeStatus grassbakeSetLook(GrassbakeLevel* level, GrassbakeTile tile, uint32_t layer,
                                               const char* field, const float* values);

/* Shortens the blades that leave the ground inside a sphere to `height` metres. Clippings fly from `*seconds`, on the
 * clock of GrassbakeConditions; with null there are none. */
GRASSBAKE_API GrassbakeStatus grassbakeCut(GrassbakeLevel* level, const double centre[3], double radius, double height,
                                           const double* seconds);
GRASSBAKE_API GrassbakeStatus grassbakeRegrow(GrassbakeLevel* level, const double centre[3], double radius);
/* Sets `*size` to the bytes of the cut state, and writes them unless `bytes` is null. */
GRASSBAKE_API GrassbakeStatus grassbakeSaveCuts(GrassbakeLevel* level, void* bytes, size_t capacity, size_t* size);
/* Replaces all cuts. With null and 0, it removes them. */
GRASSBAKE_API GrassbakeStatus grassbakeLoadCuts(GrassbakeLevel* level, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
