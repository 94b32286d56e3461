/* The ground that `render` lays through the roots when it is given none. */
#ifndef GRASSBAKE_GROUND_API_H
#define GRASSBAKE_GROUND_API_H

#include <grassbake/stream_api.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GrassbakeGroundVertex {
    float position[3]; /* from the lowest corner of the bounds */
    float normal[3];
    float color[3]; /* linear: soil, tinted where grass grows */
} GrassbakeGroundVertex;

/* It has no vertices if the roots do not lie on terrain. */
typedef struct GrassbakeGround {
    GrassbakeBox bounds; /* of the roots; min is above max if there are none */
    const GrassbakeGroundVertex* vertices;
    const uint32_t* indices;
    uint32_t vertexCount;
    uint32_t indexCount;
} GrassbakeGround;

/* Of a large set it covers the middle. It leaves out what cannot be read yet, so call it again until it adds no
 * request. Its pointers hold until the next call. */
GRASSBAKE_API GrassbakeStatus grassbakeStandInGround(GrassbakeLevel* level, GrassbakeTile tile, GrassbakeGround* out);

#ifdef __cplusplus
}
#endif

#endif
