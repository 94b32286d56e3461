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
#elif defined(grassbake_c_EXPORTS)
#define GRASSBAKE_API __declspec(dllexport)
#else
#define GRASSBAKE_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum GrassbakeStatus {
    GRASSBAKE_OK = 0,
    GRASSBAKE_BAD_ARGUMENT = 1, /* a null pointer, or an index out of range */
    GRASSBAKE_UNREADABLE = 2,   /* the system could not open or read the file */
    GRASSBAKE_INVALID_FILE = 3, /* damaged, cut short, unfinished or not a .grass file */
    GRASSBAKE_TOO_NEW = 4,      /* written in a later version of the format */
    GRASSBAKE_OUT_OF_MEMORY = 5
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

/* At fraction t of its length a blade's centre is at base + height * (t * up + forward * pow(t, curve) * facing). */
typedef struct GrassbakeBlade {
    double base[3];
    float up[3];     /* unit */
    float facing[3]; /* unit, at right angles to `up` */
    float color[3];  /* of the tip, linear */
    float height;
    float width; /* at the base */
    float forward;
} GrassbakeBlade;

/* The cause of this thread's latest failure, and what to do about it. Valid until its next failure. */
GRASSBAKE_API const char* grassbakeLastError(void);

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

#ifdef __cplusplus
}
#endif

#endif
