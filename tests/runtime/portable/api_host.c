#include "api_host.h"

GrassbakeStatus answerRequests(GrassbakePortable* grass, const void* bytes, size_t size) {
    GrassbakeRequest request;
    uint32_t count = 0;
    GrassbakeStatus status;
    while ((status = grassbakePortableTakeRequests(grass, 1024, &request, 1, &count)) == GRASSBAKE_OK && count > 0) {
        const size_t left = size - (size_t)request.offset;
        status = bytes == NULL ? grassbakePortableFail(grass, request.id, "HTTP 404")
                               : grassbakePortableSupply(grass, request.id, size, (const char*)bytes + request.offset,
                                                         request.size < left ? request.size : left);
        if (status != GRASSBAKE_OK)
            break;
    }
    return status;
}

GrassbakeStatus fetchTile(GrassbakePortable* grass, const void* bytes, size_t size, GrassbakeTile* tile) {
    for (;;) {
        bool isLoaded = false;
        GrassbakeStatus status = grassbakePortableFetchTile(grass, "level.grass", tile, &isLoaded);
        if (status == GRASSBAKE_OK && !isLoaded)
            status = answerRequests(grass, bytes, size);
        if (status != GRASSBAKE_OK || isLoaded)
            return status;
    }
}
