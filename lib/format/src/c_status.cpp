#include "format/c_support.h"

#include <grassbake/tile_set.h>

#include <array>
#include <cstdio>

namespace grassbake {
namespace {

/// Of a fixed size, so that reporting a lack of memory needs none.
struct LastError {
    std::array<char, 64> id;
    std::array<char, 3072> cause;
    std::array<char, 1024> remedy;
    std::array<char, 4098> whole;
};
thread_local LastError lastError;

/// By the id of an Error.
constexpr std::pair<std::string_view, GrassbakeStatus> kStatuses[] = {
    {kInvalidFileError, GRASSBAKE_INVALID_FILE}, {kUnfinishedSetError, GRASSBAKE_INVALID_FILE},
    {"cuts-invalid", GRASSBAKE_INVALID_FILE},    {"grass-too-new", GRASSBAKE_TOO_NEW},
    {"cuts-too-new", GRASSBAKE_TOO_NEW},         {"cut-limit", GRASSBAKE_BAD_ARGUMENT},
    {"cut-range", GRASSBAKE_BAD_ARGUMENT},       {"frame-invalid", GRASSBAKE_BAD_ARGUMENT},
    {"render-target", GRASSBAKE_BAD_ARGUMENT},   {"runtime-limits", GRASSBAKE_BAD_ARGUMENT},
    {"vulkan-memory", GRASSBAKE_OUT_OF_MEMORY},  {"vulkan-failed", GRASSBAKE_DEVICE_FAILED},
    {"vulkan-lost", GRASSBAKE_DEVICE_FAILED},    {"vulkan-unsupported", GRASSBAKE_DEVICE_FAILED},
    {"file-unreadable", GRASSBAKE_UNREADABLE},   {"file-unwritable", GRASSBAKE_UNREADABLE},
    {"file-not-found", GRASSBAKE_UNREADABLE},    {"cancelled", GRASSBAKE_CANCELLED}};

GrassbakeStatus fail(GrassbakeStatus status, const char* id, const char* cause, const char* remedy) {
    std::snprintf(lastError.id.data(), lastError.id.size(), "%s", id);
    std::snprintf(lastError.cause.data(), lastError.cause.size(), "%s", cause);
    std::snprintf(lastError.remedy.data(), lastError.remedy.size(), "%s", remedy);
    std::snprintf(lastError.whole.data(), lastError.whole.size(), "%s. %s", cause, remedy);
    return status;
}

} // namespace

GrassbakeStatus caughtStatus(GrassbakeStatus otherwise) {
    try {
        throw;
    } catch (const Error& error) {
        const auto* known = std::ranges::find_if(kStatuses, [&](const auto& row) { return row.first == error.id(); });
        return fail(known == std::end(kStatuses) ? otherwise : known->second, error.id().c_str(), error.what(),
                    error.remedy().c_str());
    } catch (const std::bad_alloc&) {
        return fail(GRASSBAKE_OUT_OF_MEMORY, "out-of-memory", "there is not enough memory",
                    "Free some, and try again.");
    } catch (const std::exception& error) {
        return fail(GRASSBAKE_BAD_ARGUMENT, "bad-argument", error.what(), "Check the call against its header.");
    }
}

} // namespace grassbake

const char* grassbakeLastError() {
    return grassbake::lastError.whole.data();
}

const GrassbakeError* grassbakeLastErrorParts() {
    const auto& last = grassbake::lastError;
    thread_local const GrassbakeError parts{last.id.data(), last.cause.data(), last.remedy.data()};
    return &parts;
}
