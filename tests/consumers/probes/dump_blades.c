/* Writes every blade of a file to stdout, as the C API gives it. */
#include <grassbake/c_api.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    GrassbakeFile* file;
    if (argc != 2 || grassbakeOpen(argv[1], &file) != GRASSBAKE_OK)
        return 2;
    GrassbakeLayer layer;
    for (uint32_t index = 0; grassbakeGetLayer(file, index, &layer) == GRASSBAKE_OK; ++index) {
        GrassbakeBlade* blades = calloc(layer.maxChunkBlades, sizeof *blades);
        uint32_t count;
        for (uint32_t chunk = 0; chunk < layer.chunkCount; ++chunk)
            if (grassbakeDecode(file, index, chunk, blades, layer.maxChunkBlades, &count) == GRASSBAKE_OK)
                fwrite(blades, sizeof *blades, count, stdout);
        free(blades);
    }
    grassbakeClose(file);
    return 0;
}
