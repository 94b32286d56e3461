#include "command.h"
#include "names.h"
#include "tile_folder.h"

#include "bake/baker.h"
#include "base/output_guard.h"
#include "base/paths.h"
#include "base/text.h"
#include "image/read.h"
#include "import/import.h"
#include "recipe/recipe_edit.h"
#include "recipe/recipe_file.h"
#include "scene/lines.h"

#include <grassbake/file.h>

#include <fmt/format.h>

namespace grassbake::cli {
namespace {

constexpr std::string_view kSchemaName = "grassbake.schema.json";
constexpr size_t kNamesListed = 12;

constexpr std::string_view kStarter =
    R"(// A grassbake recipe. Paths are relative to this file, and lengths are in metres.
// Editors that follow "$schema" complete and explain every key; docs/recipe.md is the reference.
{{
  "$schema": "./{schema}",

  "ground": {{
    "file": {file},
{ground}  }},

  // No grass grows under or inside these.
  "blockers": [
    // {{ "include": ["Road*", "House*"], "margin": 0.2 }}, // parts of the ground's file, by name
    // {{ "exclude": [{terrain}], "margin": 0.2 }}, // or every part but these
    // {{ "file": "rocks.glb", "margin": 0.1, "soft": 0.5 }},
  ],

  // One layer for each species.
  "layers": [
    {{
      "name": "grass",
      "density": 40, // blades a square metre{blades}
      "tile_side": {tile_side}, // keeps the blades in place, from 3 to 512 roots (blades or tufts) a square metre
      // "max_slope": 60,
      // "visibility": "mask.png", // grows on white, and not on black
      // "slope": {{ "max": 30, "soft": 10 }},
      // "altitude": {{ "min": 0, "soft": 2 }},
      // "noise": {{ "size": 10, "coverage": 0.5 }},
      // "tuft_blades": 8, // an eighth of the file's size
      "look": {{
        "height": 0.45,
        // "tip_color": "#86aa45",
      }},
    }},
  ],
}}
)";

struct InitOptions {
    std::string ground;
    std::string output = "level.json";
    std::string schema;
    bool force = false;
};

/// What the starter says about its ground.
struct GroundNotes {
    std::string lines;
    std::string terrain = "\"Terrain\""; ///< the likeliest name, in quotes
    double area = 0;                     ///< square metres that can grow grass
    std::string advice;                  ///< what the user has to check
};

GroundNotes heightmapNotes(const std::filesystem::path& file) {
    const auto [samples, header] = importHeights(file);
    const bool inUnits = header.white.value_or(whiteOf(samples.type)) == 1;
    const glm::dvec2 size = glm::dvec2(samples.width - 1, samples.height - 1) * header.spacing.value_or(glm::dvec2(1));
    GroundNotes notes{.lines = fmt::format("    // The file has {} x {} samples.\n", samples.width, samples.height)};
    if (!header.georeferenced) {
        notes.lines +=
            "    // \"from\": \"unity\", // or \"unreal\", which at its default scale needs neither of the next two\n";
        notes.advice = "If Unity or Unreal exported it, say so in \"from\".\n";
    }
    if (!header.spacing)
        notes.advice += "Set its \"size\" and \"height_scale\", which the heightmap does not give.\n";
    notes.lines += fmt::format(R"(    {}"size": [{}, {}], // X and Z, from the first sample to the last
    {}"height_scale": {}, // metres {}
    "height_offset": 0,
    // "translate": [0, 0, 0], // where the top left sample lies
    // "holes": "holes.png",
)",
                               header.spacing ? "// " : "", size.x, size.y, header.georeferenced ? "// " : "",
                               inUnits ? 1 : 100, inUnits ? "for each unit of the file" : "from black to white");
    return notes;
}

/// As JSON, no name can end a comment's line, and each is ready to paste.
std::string quotedName(const NamedSurface& named) {
    return Json(named.name).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string nameComments(std::string_view kind, const std::vector<NamedSurface>& names) {
    std::string lines = names.empty() ? "" : fmt::format("    // {}, by area:\n", kind);
    for (size_t index = 0; index < std::min(names.size(), kNamesListed); ++index)
        lines += fmt::format("    // {:>12} m²  {}{}\n", areaText(names[index].surface.area), quotedName(names[index]),
                             noteAfterName(names[index]));
    if (names.size() > kNamesListed)
        lines += fmt::format("    //   and {} more, which grassbake names --all lists\n", names.size() - kNamesListed);
    return lines;
}

GroundNotes meshNotes(const std::filesystem::path& file) {
    const SceneNames names = namesIn(importScene(file));
    if (names.whole.triangles == 0)
        throw onlyLines(file);
    const bool looksZUp = names.whole.areaUpZ > names.whole.area / 2 && names.whole.areaUpY < names.whole.areaUpZ / 4;

    GroundNotes notes{.area = looksZUp ? names.whole.areaUpZ : names.whole.areaUpY};
    notes.lines = looksZUp ? "    \"up\": \"z\", // most of this mesh faces +Z\n" : "    // \"up\": \"z\",\n";
    notes.lines += R"(    // "scale": 0.01, // for a mesh in centimetres
    // "include": ["Terrain*"], // only these nodes, meshes or materials
    // "exclude": ["Water*"],
)";
    const auto isPart = [&](const NamedSurface& node) {
        return node.leftOut == Undrawn::No && node.surface.triangles > 0 &&
               node.surface.triangles < names.whole.triangles;
    };
    if (const auto largest = std::ranges::find_if(names.nodes, isPart); largest != names.nodes.end()) {
        notes.terrain = quotedName(*largest);
        notes.advice += "Grass grows on all of the mesh's parts. Name any roads, roofs or rocks under \"blockers\".\n";
    }
    notes.lines += nameComments("Nodes", names.nodes) + nameComments("Meshes", names.meshes) +
                   nameComments("Materials", names.materials);
    return notes;
}

GroundNotes fileNotes(const std::filesystem::path& file) {
    return isImagePath(file) ? heightmapNotes(file) : meshNotes(file);
}

GroundNotes tileNotes(const TileFolder& tiles, const std::filesystem::path& recipe) {
    GroundNotes notes = fileNotes(tiles.first);
    notes.area = 0;
    notes.lines =
        fmt::format("    // The pattern finds {} tiles. These notes are on the first.\n", tiles.count) + notes.lines;
    if (isImagePath(tiles.first))
        notes.advice += "Tile numbers run along the image's columns and down its rows. If yours run up, write {-z} for "
                        "{z} in \"file\".\n";
    if (tiles.maps.empty())
        return notes;
    notes.lines += "    \"maps\": { // a layer uses one as \"visibility\": { \"name\": NAME }\n";
    for (const auto& [name, pattern] : tiles.maps)
        notes.lines += fmt::format("      {}: {},\n", quotedName({.name = name}), fileText(pattern, recipe));
    notes.lines += "    },\n";
    return notes;
}

Outcome writeSchema(const InitOptions& options) {
    const std::filesystem::path path = pathFromUtf8(options.schema);
    OutputGuard{.force = options.force}.check(path, {});
    writeWhole(path, recipeSchema());
    return {.json = {{"schema", options.schema}}, .message = fmt::format("Wrote {}.\n", printable(options.schema))};
}

Outcome writeStarter(const InitOptions& options) {
    if (options.ground.empty())
        throw Error("usage", "GROUND is required", "See grassbake init --help.");
    const std::filesystem::path ground = pathFromUtf8(options.ground);
    const std::filesystem::path output = pathFromUtf8(options.output);
    const std::filesystem::path schema = output.parent_path() / kSchemaName;
    const OutputGuard guard{{ground}, options.force};
    guard.check(output, {});
    if (options.force)
        guard.check(schema, {});
    if (!hasExtension(options.output, ".json"))
        throw Error("usage", options.output + ": bake would take a file of this name for a mesh",
                    "Give the recipe a name that ends in .json.");

    std::filesystem::path file = ground;
    GroundNotes notes;
    if (isFolder(ground)) {
        const TileFolder tiles = recogniseTiles(ground);
        file = tiles.pattern;
        notes = tileNotes(tiles, output);
    } else {
        notes = fileNotes(ground);
    }
    const std::string blades = notes.area > 0 ? fmt::format(", on up to {} m²", areaText(notes.area)) : "";
    writeWhole(output, fmt::format(kStarter, fmt::arg("schema", kSchemaName), fmt::arg("file", fileText(file, output)),
                                   fmt::arg("ground", notes.lines), fmt::arg("terrain", notes.terrain),
                                   fmt::arg("blades", blades), fmt::arg("tile_side", roomyTileSide({}))));
    const bool addSchema = options.force || !isThere(schema);
    if (addSchema)
        writeWhole(schema, recipeSchema());

    const std::string shown = printable(options.output);
    const std::string baked = printable(toUtf8(std::filesystem::path(output).replace_extension(".grass")));
    return {
        .json = {{"recipe", options.output}, {"schema", toUtf8(schema)}},
        .message = fmt::format(
            "Wrote {0}{1}.\n{2}Next:\n  grassbake bake {0} -o {3}\n  grassbake render {3} --ground {0} -o shot.png\n",
            shown, addSchema ? fmt::format(", and {} for editors", printable(toUtf8(schema))) : "", notes.advice,
            baked)};
}

} // namespace

Run defineInit(CLI::App& app) {
    auto options = std::make_shared<InitOptions>();
    CLI::Option* ground = app.add_option("GROUND", options->ground, "A mesh, a heightmap, or a folder of tiles");
    CLI::Option* output = app.add_option("-o,--output", options->output, "The recipe to write")->capture_default_str();
    app.add_option("--schema", options->schema, "Write only the recipe's JSON Schema, to this file")
        ->excludes(ground, output);
    app.add_flag("--force", options->force, "Replace files that are already there");
    return [options] { return options->schema.empty() ? writeStarter(*options) : writeSchema(*options); };
}

} // namespace grassbake::cli
