#include "command.h"
#include "text.h"
#include "validate_gpu.h"

#include <grassbake/reader.h>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

namespace grassbake::cli {
namespace {

struct ValidateArguments {
    std::string file;
    bool gpu = false;
};

void validateChunks(const Reader& file) {
    for (const Layer& layer : file.layers()) {
        tbb::parallel_for(tbb::blocked_range<size_t>(0, layer.chunks.size()), [&](const auto& range) {
            ChunkData scratch;
            for (size_t index = range.begin(); index < range.end(); ++index)
                file.validate(layer, layer.chunks[index], scratch);
        });
    }
}

Outcome validateFile(const ValidateArguments& arguments) {
    try {
        const Reader file(pathFromUtf8(arguments.file));
        validateChunks(file);
        const uint64_t blades = file.directory().bladeCount();
        Outcome outcome{.json = {{"valid", true}, {"blades", blades}},
                        .result = fmt::format("{}: valid, {} blades\n", printable(arguments.file), countText(blades))};
        if (arguments.gpu)
            validateOnGpu(file, outcome);
        return outcome;
    } catch (const Error& error) {
        if (error.id() != kInvalidFileError)
            throw;
        Outcome outcome = failure(error, Status::No);
        outcome.json["valid"] = false;
        return outcome;
    }
}

} // namespace

Run defineValidate(CLI::App& app) {
    auto arguments = std::make_shared<ValidateArguments>();
    app.add_option("FILE", arguments->file, "A .grass file")->required();
    app.add_flag("--gpu", arguments->gpu,
                 "Also stream, cull and draw it on the Vulkan device, and compare with the CPU");
    return [arguments] { return validateFile(*arguments); };
}

} // namespace grassbake::cli
