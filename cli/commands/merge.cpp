#include "command.h"

#include "base/output_guard.h"
#include "base/text.h"
#include "format/grass_output.h"
#include "support/option_checks.h"
#include "support/terminal.h"

#include <grassbake/file.h>
#include <grassbake/merge.h>

#include <fmt/core.h>

namespace grassbake::cli {
namespace {

struct MergeArguments {
    std::vector<std::string> parts;
    std::string output;
    bool force = false;
};

Outcome mergeFiles(const MergeArguments& arguments) {
    const std::filesystem::path output = pathFromUtf8(arguments.output);
    OutputGuard guard{.force = arguments.force};
    for (const std::string& part : arguments.parts)
        std::ranges::copy(filesNamedBy(part), std::back_inserter(guard.inputs));
    guard.check(output, grassOutput());
    std::vector<Reader> shards;
    shards.reserve(guard.inputs.size());
    for (const std::filesystem::path& part : guard.inputs)
        shards.emplace_back(openOneOfMany(part));
    OutputFile file(output);
    const uint64_t blades = mergeShards(shards, file).bladeCount();
    file.commit();
    return {.json = {{"blades", blades}, {"bytes", file.size()}, {"shards", shards.size()}},
            .message = fmt::format("{}: {} blades in {}, from {} shards\n", printable(arguments.output),
                                   countText(blades), sizeText(file.size()), shards.size())};
}

} // namespace

Run defineMerge(CLI::App& app) {
    auto arguments = std::make_shared<MergeArguments>();
    app.add_option("PART", arguments->parts, "Every shard of one bake, in any order")->required();
    app.add_option("-o,--output", arguments->output, "The .grass file to write")->type_name("FILE")->required();
    addForceFlag(app, arguments->force);
    return [arguments] { return mergeFiles(*arguments); };
}

} // namespace grassbake::cli
