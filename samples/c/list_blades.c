/* Prints the blades that stand in a rectangle, one a line: list_blades FILE X0 Z0 X1 Z1 */
#include <grassbake/c_api.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(GrassbakeStatus status) {
    if (status != GRASSBAKE_OK) {
        fprintf(stderr, "%s\n", grassbakeLastError());
        exit(2);
    }
}

static int standsIn(const GrassbakeBlade* blade, const GrassbakeBox* box) {
    return blade->base[0] >= box->min[0] && blade->base[0] < box->max[0] && blade->base[2] >= box->min[2] &&
           blade->base[2] < box->max[2];
}

static void listLayer(const GrassbakeFile* file, uint32_t index, const GrassbakeBox* box) {
    GrassbakeLayer layer;
    check(grassbakeGetLayer(file, index, &layer));
    if (layer.chunkCount == 0)
        return;
    uint32_t* chunks = calloc(layer.chunkCount, sizeof *chunks);
    GrassbakeBlade* blades = calloc(layer.maxChunkBlades, sizeof *blades);

    uint32_t chunkCount;
    check(grassbakeQueryBox(file, index, box, chunks, layer.chunkCount, &chunkCount));
    for (uint32_t found = 0; found < chunkCount; ++found) {
        uint32_t count;
        check(grassbakeDecode(file, index, chunks[found], blades, layer.maxChunkBlades, &count));
        for (const GrassbakeBlade* blade = blades; blade < blades + count; ++blade)
            if (standsIn(blade, box))
                printf("layer %u at %.17g %.17g %.17g facing %.9g %.9g %.9g height %.9g\n", (unsigned)index,
                       blade->base[0], blade->base[1], blade->base[2], blade->facing[0], blade->facing[1],
                       blade->facing[2], blade->height);
    }
    free(blades);
    free(chunks);
}

int main(int argc, char** argv) {
    if (argc != 6) {
        fprintf(stderr, "usage: list_blades FILE X0 Z0 X1 Z1\n");
        return 2;
    }
    const GrassbakeBox box = {{atof(argv[2]), -HUGE_VAL, atof(argv[3])}, {atof(argv[4]), HUGE_VAL, atof(argv[5])}};
    GrassbakeFile* file;
    check(grassbakeOpen(argv[1], &file));
    for (uint32_t layer = 0; layer < grassbakeLayerCount(file); ++layer)
        listLayer(file, layer, &box);
    grassbakeClose(file);
    return 0;
}
