#include "format/c_support.h"

#include <grassbake/tile_set.h>

#include <array>
#include <cstdio>

namespace grassbake {
namespace {

/// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> lastError;

/// By the id of an Error. Any other is GRASSBAKE_UNREADABLE.
constexpr std::pair<std::string_view, GrassbakeStatus> kStatuses[] = {
    {kInvalidFileError, GRASSBAKE_INVALID_FILE}, {kUnfinishedSetError, GRASSBAKE_INVALID_FILE},
    {"cuts-invalid", GRASSBAKE_INVALID_FILE},    {"grass-too-new", GRASSBAKE_TOO_NEW},
    {"cuts-too-new", GRASSBAKE_TOO_NEW},         {"cut-limit", GRASSBAKE_BAD_ARGUMENT},
    {"cut-range", GRASSBAKE_BAD_ARGUMENT},       {"frame-invalid", GRASSBAKE_BAD_ARGUMENT},
    {"render-target", GRASSBAKE_BAD_ARGUMENT},   {"runtime-limits", GRASSBAKE_BAD_ARGUMENT},
    {"vulkan-memory", GRASSBAKE_OUT_OF_MEMORY},  {"vulkan-failed", GRASSBAKE_DEVICE_FAILED},
    {"vulkan-lost", GRASSBAKE_DEVICE_FAILED},    {"vulkan-unsupported", GRASSBAKE_DEVICE_FAILED}};

GrassbakeStatus fail(GrassbakeStatus status, const char* cause, const char* remedy) {
    std::snprintf(lastError.data(), lastError.size(), "%s. %s", cause, remedy);
    return status;
}

} // namespace

GrassbakeStatus caughtStatus() {
    try {
        throw;
    } catch (const Error& error) {
        const auto* known = std::ranges::find_if(kStatuses, [&](const auto& row) { return row.first == error.id(); });
        return fail(known == std::end(kStatuses) ? GRASSBAKE_UNREADABLE : known->second, error.what(),
                    error.remedy().c_str());
    } catch (const std::bad_alloc&) {
        return fail(GRASSBAKE_OUT_OF_MEMORY, "there is not enough memory", "Free some, and try again.");
    } catch (const std::exception& error) {
        return fail(GRASSBAKE_BAD_ARGUMENT, error.what(), "Check the call against its header.");
    }
}

} // namespace grassbake

const char* grassbakeLastError() {
    return grassbake::lastError.data();
}
