#include "command.h"

#include "base/paths.h"
#include "base/text.h"
#include "diff/diff.h"
#include "tiling/set_baker.h"

#include <grassbake/tile_set.h>

#include <fmt/core.h>

namespace grassbake::cli {
namespace {

struct ValidateArguments {
    std::string file;
    bool gpu = false;
};

Outcome validateFile(const ValidateArguments& arguments) {
    try {
        const std::filesystem::path path = pathFromUtf8(arguments.file);
        if (isFolder(path))
            requireRecordedTiles(path);
        const Reader file(path);
        validateChunks(file);
        const uint64_t blades = file.directory().bladeCount();
        Outcome outcome{.json = {{"valid", true}, {"blades", blades}, {"shard", nullptr}},
                        .result = fmt::format("{}: valid, {} blades\n", printable(arguments.file), countText(blades))};
        if (const std::optional<Shard>& shard = file.directory().shard) {
            outcome.json["shard"] = {{"index", shard->index}, {"count", shard->count}};
            outcome.result += fmt::format("This is shard {} of {}: merge it with the others for the finished bake.\n",
                                          shard->index, shard->count);
        }
        if (arguments.gpu)
            validateOnGpu(file, outcome);
        return outcome;
    } catch (const Error& error) {
        if (error.id() != kInvalidFileError && error.id() != kUnfinishedSetError)
            throw;
        Outcome outcome = failure(error, Status::No);
        outcome.json["valid"] = false;
        return outcome;
    }
}

} // namespace

Run defineValidate(CLI::App& app) {
    auto arguments = std::make_shared<ValidateArguments>();
    app.add_option("FILE", arguments->file, "A .grass file, or a tile set's folder")->required();
    app.add_flag("--gpu", arguments->gpu,
                 "Also stream, cull and draw it on the Vulkan device, and compare with the CPU");
    return [arguments] { return validateFile(*arguments); };
}

} // namespace grassbake::cli
