#include "level.h"

#include "base/paths.h"

#include <grassbake/look.h>

#include <glm/gtc/type_ptr.hpp>

namespace grassbake {
namespace {

static_assert(GRASSBAKE_DEBUG_LEVEL == glsl::kDebugLod && GRASSBAKE_DEBUG_CHUNK == glsl::kDebugChunk &&
              GRASSBAKE_DEBUG_MASK == glsl::kDebugMask);

const char* nameOr(const char* name) {
    return name == nullptr ? "(the host's file)" : name;
}

class HostSource final : public ByteSource {
public:
    explicit HostSource(const GrassbakeSource& source) : source_(source), name_(nameOr(source.name)) {}
    HostSource(const HostSource&) = delete;
    HostSource& operator=(const HostSource&) = delete;
    ~HostSource() override {
        if (source_.close != nullptr)
            source_.close(source_.user);
    }

    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] uint64_t size() const override { return source_.size; }
    void read(uint64_t offset, std::span<std::byte> out) const override {
        require(source_.read != nullptr, "the source has no read callback");
        if (!source_.read(source_.user, offset, out.data(), out.size()))
            throw Error("file-unreadable", name_ + ": the host could not read it", "Check where it is kept.");
    }

private:
    GrassbakeSource source_;
    std::string name_;
};

const Tile& tileAt(GrassbakeLevel* level, GrassbakeTile id) {
    const Tile* tile = given(level).tiles.find(TileId{id});
    require(tile != nullptr, "the tile is not open");
    return *tile;
}

const LookField& fieldCalled(const char* name) {
    const auto field = std::ranges::find(lookFields(), std::string_view(&given(name)), &LookField::name);
    require(field != lookFields().end(), "no field of a look has that name");
    return *field;
}

} // namespace

std::vector<std::string> namesOf(const char* const* names, uint32_t count) {
    std::vector<std::string> result;
    for (const char* name : given(names, count))
        result.emplace_back(&given(name));
    return result;
}

StreamLimits fromC(const GrassbakeStreamLimits& limits) {
    StreamLimits result;
    setUnlessZero(result.poolBytes, limits.poolBytes);
    setUnlessZero(result.uploadBytes, limits.uploadBytes);
    setUnlessZero(result.chunks, limits.chunks);
    setUnlessZero(result.blades, limits.blades);
    return result;
}

Conditions conditionsOf(const GrassbakeConditions& conditions) {
    require(conditions.debugView <= GRASSBAKE_DEBUG_MASK, "the debug view is out of range");
    Conditions result{.seconds = conditions.seconds,
                      .detail = std::bit_cast<Detail>(conditions.detail),
                      .light = std::bit_cast<Light>(conditions.light),
                      .debugView = DebugView{conditions.debugView},
                      .recoverySeconds = conditions.recoverySeconds};
    for (const GrassbakeTrampler& trampler : given(conditions.tramplers, conditions.tramplerCount))
        result.tramplers.push_back(std::bit_cast<Trampler>(trampler));
    return result;
}

Focus focusOf(const GrassbakeConditions& conditions) {
    return {glm::make_vec3(conditions.eye), conditions.focalPixels, std::bit_cast<Detail>(conditions.detail)};
}

JobRunner jobRunnerOf(GrassbakeRunJob runJob, void* user) {
    using Job = std::function<void()>;
    if (runJob == nullptr)
        return {};
    return [=](Job job) {
        runJob(
            user, [](void* argument) { (*std::unique_ptr<Job>(static_cast<Job*>(argument)))(); },
            new Job(std::move(job)));
    };
}

} // namespace grassbake

using namespace grassbake;

GrassbakeStatus grassbakeDefaultConditions(GrassbakeConditions* out) {
    return guarded([&] {
        const Conditions defaults;
        const BasicWind<bool> wind;
        cleared(out) = {.focalPixels = Focus().focalPixels,
                        .detail = std::bit_cast<GrassbakeDetail>(defaults.detail),
                        .wind = {{wind.direction.x, wind.direction.y}, wind.strength, wind.speed, wind.scale},
                        .light = std::bit_cast<GrassbakeLight>(defaults.light),
                        .recoverySeconds = defaults.recoverySeconds};
    });
}

GrassbakeStatus grassbakeLoadTile(GrassbakeLevel* level, const char* path, GrassbakeTile* tile) {
    return guarded([&] {
        const std::filesystem::path place = pathFromUtf8(&given(path));
        if (grassbake::isFolder(place))
            load(level, TileSet(place), tile);
        else
            load(level, Reader(place), tile);
    });
}

GrassbakeStatus grassbakeLoadTileFrom(GrassbakeLevel* level, const GrassbakeSource* source, GrassbakeTile* tile) {
    return guarded([&] { load(level, Reader(std::make_shared<HostSource>(given(source))), tile); });
}

GrassbakeStatus grassbakeLoadSetFrom(GrassbakeLevel* level, const GrassbakeSetSource* source, GrassbakeTile* tile) {
    return guarded([&] {
        require(given(source).open != nullptr, "the set has no open callback");
        const std::string name = nameOr(source->name);
        const auto open = [name, set = *source](const std::string& fileName) {
            GrassbakeSource file{.name = fileName.c_str()};
            if (!set.open(set.user, fileName.c_str(), &file))
                throw Error("file-unreadable", name + ": the host could not open " + fileName,
                            "Check that the whole set is there.");
            return std::make_shared<HostSource>(file);
        };
        load(level, TileSet(name, namesOf(source->fileNames, source->fileCount), open), tile);
    });
}

GrassbakeStatus grassbakeRemoveTile(GrassbakeLevel* level, GrassbakeTile tile) {
    return guarded([&] { given(level).tiles.remove(TileId{tile}); });
}

GrassbakeStatus grassbakeOpenTile(GrassbakeLevel* level, GrassbakeTile tile, GrassbakeFile** file) {
    return guarded([&] {
        GrassbakeFile*& opened = cleared(file);
        opened = new GrassbakeFile{tileAt(level, tile).file};
    });
}

GrassbakeStatus grassbakeTakeError(GrassbakeLevel* level) {
    return guarded([&] {
        std::deque<Error>& errors = given(level).errors;
        std::ranges::move(level->tiles.takeErrors(), std::back_inserter(errors));
        if (errors.empty())
            return;
        const Error first = errors.front();
        errors.pop_front();
        throw Error(first);
    });
}

uint32_t grassbakeLookFieldCount() {
    return countOf(lookFields());
}

GrassbakeStatus grassbakeGetLookField(uint32_t index, GrassbakeLookField* out) {
    return guarded([&] {
        GrassbakeLookField& info = cleared(out);
        const LookField& field = itemAt(lookFields(), index, "field");
        // Both views are of whole string literals.
        info = {field.name.data(), field.help.data(), static_cast<uint32_t>(field.components), field.min, field.max};
    });
}

GrassbakeStatus grassbakeGetLook(GrassbakeLevel* level, GrassbakeTile tile, uint32_t layer, const char* field,
                                 float* values) {
    return guarded([&] {
        std::ranges::copy(fieldCalled(field).in(itemAt(tileAt(level, tile).looks, layer, "layer")), &given(values));
    });
}

GrassbakeStatus grassbakeSetLook(GrassbakeLevel* level, GrassbakeTile tile, uint32_t layer, const char* field,
                                 const float* values) {
    return guarded([&] {
        Look look = itemAt(tileAt(level, tile).looks, layer, "layer");
        const std::span<float> changed = fieldCalled(field).in(look);
        std::ranges::copy(given(values, changed.size()), changed.begin());
        level->tiles.setLook(TileId{tile}, layer, look);
    });
}

GrassbakeStatus grassbakeCut(GrassbakeLevel* level, const double centre[3], double radius, double height,
                             const double* seconds) {
    return guarded([&] {
        const Cutter cutter{glm::make_vec3(&given(centre)), radius, height};
        const std::vector<WorldBox> grass = given(level).tiles.grassWithin(cutter.centre, radius);
        level->cuts.cut(cutter, grass, seconds == nullptr ? std::nullopt : std::optional(*seconds));
    });
}

GrassbakeStatus grassbakeRegrow(GrassbakeLevel* level, const double centre[3], double radius) {
    return guarded([&] { given(level).cuts.regrow(glm::make_vec3(&given(centre)), radius); });
}

GrassbakeStatus grassbakeSaveCuts(GrassbakeLevel* level, void* bytes, size_t capacity, size_t* size) {
    return guarded([&] {
        size_t& needed = cleared(size);
        const std::vector<std::byte> saved = given(level).cuts.save();
        needed = saved.size();
        if (bytes == nullptr)
            return;
        require(capacity >= needed, "the buffer is too small");
        std::ranges::copy(saved, static_cast<std::byte*>(bytes));
    });
}

GrassbakeStatus grassbakeLoadCuts(GrassbakeLevel* level, const void* bytes, size_t size) {
    return guarded([&] {
        const std::span saved = given(static_cast<const std::byte*>(bytes), size);
        given(level).cuts = bytes == nullptr ? CutField() : CutField::load(BorrowedBytes(saved));
    });
}
