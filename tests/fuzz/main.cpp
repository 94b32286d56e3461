// libFuzzer's entry points. FUZZ_TARGET names the target, and its seeds are written to the folder FUZZ_CORPUS.

#include "targets.h"

#include <fmt/core.h>

#include <fstream>

namespace {

const grassbake::fuzz::Target* chosen = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    const char* const name = std::getenv("FUZZ_TARGET");
    for (const auto* target : grassbake::fuzz::kTargets)
        if (name != nullptr && target->name == name)
            chosen = target;
    grassbake::fuzz::promise(chosen != nullptr, "FUZZ_TARGET names a target");
    if (const char* const corpus = std::getenv("FUZZ_CORPUS"))
        for (int number = 0; const std::string& seed : chosen->seeds())
            std::ofstream(fmt::format("{}/seed-{}", corpus, number++), std::ios::binary) << seed;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    try {
        chosen->run({reinterpret_cast<const char*>(bytes), size});
    } catch (const grassbake::Error&) { // a refusal
    }
    return 0;
}
