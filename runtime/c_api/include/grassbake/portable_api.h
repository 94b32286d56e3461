/* Draws grass on any graphics API whose vertex shaders can read textures, from C and from any language that can call C.
 * Link grassbake_portable_c, which has the calls of c_api.h and stream_api.h too, and needs no Vulkan.
 * docs/portable.md has the host's side. */
#ifndef GRASSBAKE_PORTABLE_API_H
#define GRASSBAKE_PORTABLE_API_H

#include <grassbake/stream_api.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GrassbakePortable GrassbakePortable;

/* Any member that is 0 takes its default. */
typedef struct GrassbakePortableOptions {
    GrassbakeStreamLimits stream; /* with a pool of 64 MiB at most; it takes memory only as it fills */
    size_t cutBytes;              /* 512 bytes a square metre; past it, the cuts nearest the eye show */
    size_t fetchedBytes;          /* of fetched files, kept in case they are read again */
    uint32_t testedBlades;  /* a budget: fewer give a faster update, and more a faster draw, of the same picture */
    GrassbakeRunJob runJob; /* streams on the host's threads, in place of one of its own */
    void* user;
    bool hasNoThreads; /* streams inside the calls themselves, as WebAssembly without threads always does */
} GrassbakePortableOptions;

typedef struct GrassbakePortableFrame {
    GrassbakeConditions conditions; /* its debugView has no effect */
    /* Column by column, from metres from the eye to the clip space of any API, since only its four sides count.
     * All zeros cull nothing. */
    float toClip[16];
    /* Metres outside the frustum within which grass is drawn too: for a second eye, for a camera that moves before it
     * draws, or for shadow passes that must reuse the camera's draws. */
    float margin;
    /* Above 0 there are draws for shadow passes too. They hold the grass within so many metres that can cast into the
     * picture, away from the light's toSun. */
    float shadowDistance;
} GrassbakePortableFrame;

typedef enum GrassbakeDrawFlags {
    GRASSBAKE_DRAW_PLANT = 1,   /* it takes grassbakePlant(), and not grassbakeBlade() */
    GRASSBAKE_DRAW_SHADOW = 2,  /* it is for shadow passes alone, and the others are not for them */
    GRASSBAKE_DRAW_CUTS_OUT = 4 /* its fragments need grassbakePlantTexel(), and may be discarded */
} GrassbakeDrawFlags;

/* An instanced draw of indexed, two-sided triangles that have no vertex attributes. */
typedef struct GrassbakeDraw {
    const uint16_t* indices; /* the same for an id, until plantsChanged */
    uint32_t indexCount;
    uint32_t vertexCount; /* above every index */
    uint32_t instanceCount;
    uint32_t id;    /* for the shader */
    uint32_t lod;   /* 0 is the finest */
    uint32_t flags; /* GrassbakeDrawFlags */
} GrassbakeDraw;

/* Whole rows of one layer of the pages. */
typedef struct GrassbakePageRows {
    uint32_t layer;
    uint32_t firstRow;
    uint32_t rowCount;
} GrassbakePageRows;

enum { GRASSBAKE_TABLE_WIDTH = 1024, GRASSBAKE_PAGES_SIDE = 256 };

/* What to upload and draw in a frame. Each texture is here whole, row by row with no padding, so a host that has lost
 * its own can make it anew. Every member is a pointer or a uint32_t. */
typedef struct GrassbakeLists {
    const GrassbakeDraw* draws;           /* none is empty; the camera's come first, from the finest LOD */
    const float* table;                   /* grassbakeTable: RGBA32F */
    const uint8_t* pages;                 /* grassbakePages: an array of square RGBA8 layers, not sRGB */
    const GrassbakePageRows* changedRows; /* since the last frame; a layer is here once at most */
    const uint8_t* atlas; /* grassbakeAtlas: sRGB with linear alpha, and every mip down to 1 x 1 in turn */
    uint32_t drawCount;
    uint32_t tableHeight; /* it seldom changes */
    uint32_t tableRows;   /* those in use, from the first; upload them in every frame */
    uint32_t pageLayers;  /* when it changes, all of them are among changedRows */
    uint32_t changedRowsCount;
    uint32_t atlasWidth;
    uint32_t atlasHeight;
    uint32_t atlasBytes;
    uint32_t plantsChanged; /* 1 if the atlas and the indices of plants are new, as they are in the first frame */
    uint32_t filling;       /* 1 while more has to be fetched, read or uploaded before the grass is as it should be */
} GrassbakeLists;

typedef struct GrassbakePortableStatistics {
    uint64_t storedBlades;
    uint64_t residentBlades;
    uint64_t listedBlades;  /* in the camera's draws, whose shader still thins some away */
    uint64_t droppedBlades; /* the furthest, for want of room in the table */
    uint64_t triangles;     /* in the camera's draws */
    uint64_t textureBytes;
    float densityScale; /* below 1 while the stream limits thin the grass */
    float drawDistance; /* the detail's fadeEnd, unless the stream limits shorten it */
} GrassbakePortableStatistics;

/* Bytes for the host to fetch, as by an HTTP range request. */
typedef struct GrassbakeRequest {
    uint64_t offset;
    uint32_t size; /* in a file's first request, it may reach past the end */
    uint32_t id;
    const char* file; /* the name that it was loaded by, or a set's name, a slash and the file's */
} GrassbakeRequest;

/* `options` may be null. */
GRASSBAKE_API GrassbakeStatus grassbakePortableCreate(const GrassbakePortableOptions* options,
                                                      GrassbakePortable** grass);
GRASSBAKE_API void grassbakePortableDestroy(GrassbakePortable* grass);
/* For the calls of stream_api.h. */
GRASSBAKE_API GrassbakeLevel* grassbakePortableLevel(GrassbakePortable* grass);

/* Call it once a frame, and apply every result. Its pointers hold until the next call. */
GRASSBAKE_API GrassbakeStatus grassbakePortableUpdate(GrassbakePortable* grass, const GrassbakePortableFrame* frame,
                                                      GrassbakeLists* out);
/* For a loading screen or a still picture. Blocks until streaming has something for the next update, and sets
 * `*needsMore` to false if nothing more is needed. It does not wait for fetched bytes. */
GRASSBAKE_API GrassbakeStatus grassbakePortableWaitForStreaming(GrassbakePortable* grass, bool* needsMore);
GRASSBAKE_API GrassbakeStatus grassbakePortableGetStatistics(GrassbakePortable* grass,
                                                             GrassbakePortableStatistics* out);

/* As grassbakeLoadTile(), for a file whose bytes the host has to fetch. While its directory is on its way, this
 * succeeds with `*isLoaded` false: answer the requests, and call it again. After it has loaded the file or failed,
 * another call fetches the file anew. */
GRASSBAKE_API GrassbakeStatus grassbakePortableFetchTile(GrassbakePortable* grass, const char* name,
                                                         GrassbakeTile* tile, bool* isLoaded);
/* The same for a tile set, whose folder holds `fileNames`. */
GRASSBAKE_API GrassbakeStatus grassbakePortableFetchSet(GrassbakePortable* grass, const char* name,
                                                        const char* const* fileNames, uint32_t fileCount,
                                                        GrassbakeTile* tile, bool* isLoaded);
/* Writes up to `capacity` requests, for the bytes that were wanted first. Ranges within `gap` bytes of each other are
 * merged, so a larger gap gives fewer requests and more bytes. Answer each with one of the next two calls, in any order
 * and any frame. Their names hold until this is next called. */
GRASSBAKE_API GrassbakeStatus grassbakePortableTakeRequests(GrassbakePortable* grass, uint32_t gap,
                                                            GrassbakeRequest* requests, uint32_t capacity,
                                                            uint32_t* count);
/* `bytes` are those of the request, up to the end of the file, and are copied. Any other number of them, or a file
 * whose size has changed, counts as a failed request. */
GRASSBAKE_API GrassbakeStatus grassbakePortableSupply(GrassbakePortable* grass, uint32_t request, uint64_t fileSize,
                                                      const void* bytes, size_t count);
/* `reason`, such as "HTTP 404", comes back in the error of the load, or from grassbakeTakeError(). Streaming asks for
 * the bytes again after a few seconds' frames. */
GRASSBAKE_API GrassbakeStatus grassbakePortableFail(GrassbakePortable* grass, uint32_t request, const char* reason);

#ifdef __cplusplus
}
#endif

#endif
