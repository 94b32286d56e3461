/* A host in C that serves one file from memory, as a browser would fetch it. */
#pragma once

#include <grassbake/portable_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Answers all the requests that there are. With null `bytes`, it fails them. */
GrassbakeStatus answerRequests(GrassbakePortable* grass, const void* bytes, size_t size);
GrassbakeStatus fetchTile(GrassbakePortable* grass, const void* bytes, size_t size, GrassbakeTile* tile);

#ifdef __cplusplus
}
#endif
