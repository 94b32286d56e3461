#include "grass_streamer.h"

#include "native_class.h"
#include "packed_file.h"

#include <grassbake/look.h>

#include <set>
#include <utility>

namespace grassbake::godot {
namespace {

namespace fs = std::filesystem;

template <class Action>
std::string errorOf(const Action& action) {
    try {
        action();
        return "";
    } catch (const std::exception&) {
        return caughtMessage();
    }
}

template <class Items>
const auto& itemAt(const Items& items, int64_t index) {
    if (index < 0 || index >= std::ssize(items))
        throw std::out_of_range("an index is out of range");
    return items[static_cast<size_t>(index)];
}

const LookField& fieldCalled(std::string_view name) {
    return itemAt(lookFields(), std::ranges::find(lookFields(), name, &LookField::name) - lookFields().begin());
}

glm::mat4 matrixOf(const Variant& projection) {
    glm::mat4 matrix;
    for (int column = 0; column < 4; ++column)
        for (int row = 0; row < 4; ++row)
            matrix[column][row] = projection[column][row].as<float>();
    return matrix;
}

PortableFrame frameOf(const Dictionary& given) {
    const auto number = [&](const char* key) { return given[key].as<float>(); };
    PortableFrame frame;
    frame.seconds = given["seconds"].as<double>();
    frame.eye = given["eye"].as<glm::dvec3>();
    frame.focalPixels = number("focal_pixels");
    frame.toClip = matrixOf(given["to_clip"]);
    frame.margin = number("margin");
    frame.shadowDistance = number("shadow_distance");
    frame.recoverySeconds = number("recovery_seconds");
    frame.detail = {.fadeStart = number("fade_start"),
                    .fadeEnd = number("fade_end"),
                    .bladePixels = number("blade_pixels"),
                    .segmentPixels = number("segment_pixels"),
                    .overlap = number("overlap"),
                    .shadowCoarseness = number("shadow_coarseness")};
    if (const auto budget = given["memory_budget"].as<int64_t>(); budget > 0)
        frame.detail.memoryBudget = static_cast<size_t>(budget);
    const Variant direction = given["wind_direction"];
    frame.wind = {{direction[0].as<float>(), direction[1].as<float>()},
                  number("wind_strength"),
                  number("wind_speed"),
                  number("wind_scale")};
    // The shader scales what this gives by Godot's own sun, and leaves the sky and the fog to Godot.
    frame.light = {.toSun = given["to_sun"].as<glm::dvec3>(),
                   .sunColor = glm::vec3(1),
                   .skyColor = glm::vec3(1),
                   .hazeDensity = 0};
    for (const Variant& trampler : given["tramplers"].as<std::vector<Variant>>())
        frame.tramplers.push_back(
            {trampler["centre"].as<glm::dvec3>(), trampler["radius"].as<float>(), trampler["strength"].as<float>()});
    return frame;
}

} // namespace

template <class Open>
std::string GrassStreamer::load(const Open& open) {
    return errorOf([&] {
        if (tile_)
            grass_.tiles().replace(*tile_, open());
        else
            tile_ = grass_.tiles().add(open());
    });
}

std::string GrassStreamer::open(const std::string& systemPath) {
    const fs::path path = pathFromUtf8(systemPath);
    if (std::error_code missing; is_directory(path, missing))
        return load([&] { return TileSet(path); });
    return load([&] { return Reader(path); });
}

std::string GrassStreamer::openPacked(const std::string& path) {
    return load([&] { return Reader(openPackedFile(path)); });
}

std::string GrassStreamer::openPackedSet(const std::string& folder, const std::vector<Variant>& fileNames) {
    std::vector<std::string> names;
    for (const Variant& name : fileNames)
        names.push_back(name.as<std::string>());
    return load([&] {
        return TileSet(folder, names,
                       [folder](const std::string& name) { return openPackedFile(folder + "/" + name); });
    });
}

void GrassStreamer::close() {
    if (const std::optional<TileId> open = std::exchange(tile_, std::nullopt))
        grass_.tiles().remove(*open);
}

int64_t GrassStreamer::stampOf(const std::string& systemPath) {
    const auto timeOf = [](const fs::path& path) {
        std::error_code missing;
        return static_cast<uint64_t>(last_write_time(path, missing).time_since_epoch().count());
    };
    const fs::path path = pathFromUtf8(systemPath);
    return static_cast<int64_t>(timeOf(path) * 31 + timeOf(path / kSetRecordsFolder));
}

Array GrassStreamer::takeErrors() {
    Array messages;
    for (const Error& error : grass_.tiles().takeErrors())
        messages.append(errorOf([&] { throw Error(error); }));
    return messages;
}

const Tile& GrassStreamer::tile() {
    if (!tile_)
        throw std::logic_error("no grass is open");
    return *grass_.tiles().find(*tile_);
}

Array GrassStreamer::layerNames() {
    Array names;
    if (tile_)
        for (const Layer& layer : tile().file.layers())
            names.append(layer.name);
    return names;
}

Array GrassStreamer::lookFields() {
    Array fields;
    for (const LookField& field : grassbake::lookFields())
        fields.append(Dictionary{{"name", field.name}, {"min", double{field.min}}, {"max", double{field.max}}});
    return fields;
}

Variant GrassStreamer::bakedLook(int64_t layer, const std::string& field) {
    const std::span<const float> values = fieldCalled(field).in(itemAt(tile().file.layers(), layer).look);
    return values.size() == 1 ? Variant(double{values[0]}) : Variant(glm::dvec3(values[0], values[1], values[2]));
}

void GrassStreamer::setLook(int64_t layer, const std::string& field, const Variant& value) {
    Look look = itemAt(tile().looks, layer);
    const std::span<float> values = fieldCalled(field).in(look);
    for (size_t index = 0; index < values.size(); ++index)
        values[index] = (values.size() == 1 ? value : value[index]).as<float>();
    grass_.tiles().setLook(tile().id, static_cast<size_t>(layer), look);
}

void GrassStreamer::cut(glm::dvec3 centre, double radius, double height, double seconds) {
    grass_.cut({centre, radius, height}, seconds);
}

void GrassStreamer::regrow(glm::dvec3 centre, double radius) {
    grass_.cuts().regrow(centre, radius);
}

Bytes GrassStreamer::saveCuts() {
    return Bytes(grass_.cuts().save());
}

std::string GrassStreamer::loadCuts(const Bytes& saved) {
    const BorrowedBytes source(saved.view(), "the saved cuts");
    return errorOf([&] { grass_.cuts() = source.size() == 0 ? CutField() : CutField::load(source); });
}

Dictionary GrassStreamer::update(const Dictionary& given, bool waitsForStreaming) {
    lists_ = nullptr;
    std::set<uint32_t> changed;
    bool plantsChanged = false;
    const std::string error = errorOf([&] {
        const PortableFrame frame = frameOf(given);
        do {
            lists_ = &grass_.update(frame);
            plantsChanged = plantsChanged || lists_->plantsChanged;
            for (const PageRows& rows : lists_->changedRows)
                changed.insert(rows.layer);
        } while (waitsForStreaming && grass_.waitForStreaming());
    });
    if (!error.empty())
        return {{"error", error}};

    Array draws;
    for (const PortableDraw& draw : lists_->draws)
        draws.append(Dictionary{{"id", draw.id},
                                {"instance_count", draw.instanceCount},
                                {"vertex_count", draw.vertexCount},
                                {"lod", draw.lod},
                                {"is_plant", draw.isPlant},
                                {"is_shadow", draw.isShadow},
                                {"cuts_out", draw.cutsOut}});
    Array changedLayers;
    for (const uint32_t layer : changed)
        changedLayers.append(layer);
    return {{"draws", draws},
            {"table_size",
             Variant::construct(GDEXTENSION_VARIANT_TYPE_VECTOR2I, {PortableLists::kTableWidth, lists_->tableHeight})},
            {"pages_side", PortableLists::kPagesSide},
            {"page_layers", lists_->pageLayers},
            {"changed_layers", changedLayers},
            {"atlas_size",
             Variant::construct(GDEXTENSION_VARIANT_TYPE_VECTOR2I, {lists_->atlasSize.x, lists_->atlasSize.y})},
            {"plants_changed", plantsChanged},
            {"filling", grass_.statistics().filling}};
}

Dictionary GrassStreamer::statistics() {
    const PortableStatistics& counts = grass_.statistics();
    return {{"stored_blades", counts.storedBlades},
            {"resident_blades", counts.residentBlades},
            {"listed_blades", counts.listedBlades},
            {"dropped_blades", counts.droppedBlades},
            {"triangles", counts.triangles},
            {"texture_bytes", counts.textureBytes},
            {"density_scale", double{counts.densityScale}},
            {"draw_distance", double{counts.drawDistance}}};
}

const PortableLists& GrassStreamer::lists() const {
    if (lists_ == nullptr)
        throw std::logic_error("update() has not succeeded");
    return *lists_;
}

Bytes GrassStreamer::table() {
    return Bytes(std::as_bytes(lists().table));
}

Bytes GrassStreamer::pageLayer(int64_t layer) {
    constexpr size_t kLayerTexels = size_t{PortableLists::kPagesSide} * PortableLists::kPagesSide;
    return Bytes(std::as_bytes(std::span(&itemAt(lists().pages, layer * int64_t{kLayerTexels}), kLayerTexels)));
}

Bytes GrassStreamer::atlas() {
    return Bytes(std::as_bytes(lists().atlas));
}

Bytes GrassStreamer::indices(int64_t draw) {
    const std::span<const uint16_t> narrow = itemAt(lists().draws, draw).indices;
    const std::vector<int32_t> wide(narrow.begin(), narrow.end());
    return Bytes(std::as_bytes(std::span(wide)));
}

} // namespace grassbake::godot
