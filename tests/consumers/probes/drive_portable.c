/* Writes to stdout all that a host would upload and draw, in each frame until a file has streamed in. */
#include <grassbake/portable_api.h>

#include <stdio.h>

static void writeLists(const GrassbakeLists* lists) {
    fwrite(lists->table, 16 * GRASSBAKE_TABLE_WIDTH, lists->tableRows, stdout);
    if (lists->plantsChanged)
        fwrite(lists->atlas, 1, lists->atlasBytes, stdout);
    for (uint32_t index = 0; index < lists->changedRowsCount; ++index) {
        const GrassbakePageRows rows = lists->changedRows[index];
        const size_t rowBytes = 4 * GRASSBAKE_PAGES_SIDE;
        fwrite(lists->pages + rowBytes * (rows.layer * GRASSBAKE_PAGES_SIDE + rows.firstRow), rowBytes, rows.rowCount,
               stdout);
    }
    for (uint32_t index = 0; index < lists->drawCount; ++index) {
        const GrassbakeDraw draw = lists->draws[index];
        const uint32_t numbers[] = {draw.vertexCount, draw.instanceCount, draw.id, draw.lod, draw.flags};
        fwrite(draw.indices, sizeof(uint16_t), draw.indexCount, stdout);
        fwrite(numbers, sizeof numbers, 1, stdout);
    }
}

int main(int count, char** arguments) {
    const GrassbakeTrampler trampler = {{-3, 2, 16}, 2, 3};
    const double cutSeconds = 4.5;
    GrassbakePortable* grass = NULL;
    GrassbakeTile tile = 0;
    GrassbakePortableFrame frame = {.toClip = {[0] = 1, [5] = 2, [11] = -1}, .margin = 0.5F, .shadowDistance = 10};
    GrassbakeConditions* conditions = &frame.conditions;
    if (count != 2 || grassbakePortableCreate(&(GrassbakePortableOptions){.hasNoThreads = true}, &grass) ||
        grassbakeLoadTile(grassbakePortableLevel(grass), arguments[1], &tile) ||
        grassbakeCut(grassbakePortableLevel(grass), trampler.centre, 1, 0.1, &cutSeconds) ||
        grassbakeDefaultConditions(conditions))
        return 1;
    conditions->seconds = 5;
    conditions->eye[0] = -3;
    conditions->eye[1] = 3.5;
    conditions->eye[2] = 20;
    conditions->focalPixels = 300;
    conditions->detail.fadeStart = 20;
    conditions->detail.fadeEnd = 30;
    conditions->tramplers = &trampler;
    conditions->tramplerCount = 1;

    GrassbakeLists lists;
    do {
        if (grassbakePortableUpdate(grass, &frame, &lists))
            return 1;
        writeLists(&lists);
    } while (lists.filling);
    grassbakePortableDestroy(grass);
    return 0;
}
