#include "command.h"

#include "bake/names.h"
#include "base/output_guard.h"
#include "base/paths.h"
#include "base/text.h"
#include "export/lod_file.h"
#include "plants/built_in.h"
#include "recipe/recipe_file.h"

#include <grassbake/file.h>

#include <fmt/format.h>

#include <list>

namespace grassbake::cli {
namespace {

struct SpeciesArguments {
    std::string name;
    std::string output;
    OutputGuard guard;
};

struct SpeciesFile {
    std::filesystem::path path;
    std::string contents;
};

Outcome listSpecies() {
    size_t nameWidth = 0;
    for (const BuiltInSpecies& species : builtInSpecies())
        nameWidth = std::max(nameWidth, species.name.size());
    Outcome outcome{.json = builtInSpeciesJson()};
    for (const BuiltInSpecies& species : builtInSpecies())
        outcome.result += fmt::format("{:{}}  {}\n", species.name, nameWidth, species.summary);
    return outcome;
}

/// The species file, and then its meshes.
std::vector<SpeciesFile> filesOfSpecies(const BuiltInSpecies& species, const std::filesystem::path& output) {
    std::vector<SpeciesFile> files{{output, std::string(species.text)}};
    for (const PlantSource& mesh : readSpecies(species.name).meshes) {
        const std::filesystem::path path = output.parent_path() / mesh.file.filename();
        const std::optional<Scene> scene = builtInMesh(toUtf8(path.filename()));
        if (scene && std::ranges::count(files, path, &SpeciesFile::path) == 0)
            files.push_back({path, encodeLodGlb(*scene, pickLods(*scene, {}), toUtf8(path.stem()))});
    }
    return files;
}

Outcome writeSpecies(const SpeciesArguments& arguments) {
    const BuiltInSpecies& species = builtInSpeciesCalled(arguments.name);
    const std::string output = arguments.output.empty() ? fmt::format("{}.json", species.name) : arguments.output;
    if (!hasExtension(output, ".json"))
        throw Error("usage", output + ": a species file's name ends in .json",
                    fmt::format("Give a name such as library/{}.json.", species.name));
    const std::vector<SpeciesFile> files = filesOfSpecies(species, pathFromUtf8(output));
    for (const SpeciesFile& file : files)
        arguments.guard.check(file.path, {});

    makeFolders(pathFromUtf8(output).parent_path()); // OutputFile reports a failure
    // None is put in place until all are written, and the species file goes last.
    std::list<OutputFile> written;
    std::vector<std::string> names;
    for (const SpeciesFile& file : files) {
        written.emplace_front(file.path).append(file.contents);
        names.push_back(toUtf8(file.path));
    }
    for (OutputFile& file : written)
        file.commit();
    return {.json = {{"name", species.name}, {"files", names}},
            .message = fmt::format("Wrote {}.\nA layer grows it with \"species\": {}\n",
                                   printable(fmt::format("{}", fmt::join(names, ", "))),
                                   printable(Json(output).dump(-1, ' ', false, Json::error_handler_t::replace)))};
}

} // namespace

Run defineSpecies(CLI::App& app) {
    auto arguments = std::make_shared<SpeciesArguments>();
    CLI::Option* name = app.add_option("NAME", arguments->name, "The species to write out; leave it out for the list");
    app.add_option("-o,--output", arguments->output, "The species file to write; its meshes go beside it [NAME.json]")
        ->type_name("FILE")
        ->needs(name);
    app.add_flag("--force", arguments->guard.force, "Replace files that are already there")->needs(name);
    return [arguments] { return arguments->name.empty() ? listSpecies() : writeSpecies(*arguments); };
}

} // namespace grassbake::cli
