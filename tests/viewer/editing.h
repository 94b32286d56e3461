#pragma once

#include "common/command.h"
#include "common/mesh_files.h"
#include "edit/session.h"

#include <grassbake/blade.h>

#include <thread>

namespace grassbake::test {

using edit::Brush;
using edit::BrushMode;

inline Brush hardBrush(BrushMode mode, float radius) {
    return {.mode = mode, .radius = radius, .falloff = 0};
}

inline Image flatMap(double value, uint32_t side = 128) {
    return makeImage(side, side, 1, SampleType::U8, [=](uint32_t, uint32_t, uint32_t) { return value; });
}

/// A folder with a level in it, and a session on that.
class Editing : public testing::Test {
protected:
    /// 32 m square, with UVs from 0 to 1.
    static Mesh field(glm::dvec2 origin = {0, 0}) { return makeGrid({.origin = origin, .size = {32, 32}, .cells = 8}); }

    void open(std::string_view recipe) {
        folder.write("level.json", recipe);
        reopen();
    }

    void reopen() {
        session.reset();
        session = std::make_unique<edit::Session>(sources);
    }

    /// The field, and a layer with small chunks that has `keys` too.
    void openField(const std::string& keys) {
        folder.write("ground.glb", glbOf({field()}));
        open(R"({"ground": "ground.glb", "layers": {"density": 20, "chunk_size": 2, )" + keys + "}}");
    }

    void stroke(const Brush& brush, glm::dvec3 centre, edit::PaintTarget target = {}) {
        session->dab(target, brush, centre);
        session->endStep();
        session->finish();
    }

    /// On the first layer's first visibility map.
    void strokeMap(const Brush& brush, glm::dvec3 centre) { stroke(brush, centre, {.map = 0}); }

    /// As a step of its own.
    void set(const KeyPath& keys, std::string_view json) {
        const edit::Refusal refusal = session->set(keys, json, "Set");
        EXPECT_FALSE(refusal) << refusal->what();
        session->endStep();
        session->finish();
    }

    void setDensity(double density) { set({"layers", 0U, "density"}, testing::PrintToString(density)); }

    void undo() {
        session->undo();
        session->finish();
    }

    void redo() {
        session->redo();
        session->finish();
    }

    /// "no error", or the id of the one that stopped it.
    std::string save(bool overwrite = false) {
        session->save(overwrite);
        session->finish();
        const std::optional<Error> error = session->takeSaveError();
        return error ? error->id() : "no error";
    }

    /// Updates until the session has noticed a change on disk, and has finished with it.
    void awaitReload() {
        static_cast<void>(session->takeNews());
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
        while (session->takeNews().empty()) {
            ASSERT_LT(std::chrono::steady_clock::now(), deadline) << "no reload";
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            session->finish();
        }
    }

    [[nodiscard]] const Reader& grass() const { return session->grass().value().reader; }

    [[nodiscard]] const std::string& text() const { return session->document().text(); }

    [[nodiscard]] std::string held() const { return readWhole(grass().source()); }

    /// Whether the held bytes are those of a whole bake of the painted maps.
    [[nodiscard]] bool heldIsAWholeBake() const {
        MemoryFile whole;
        Baker(session->recipe()).bake(whole);
        return bytesOf(whole.bytes) == held();
    }

    [[nodiscard]] bool heldIsTheCommandsBake(const std::string& recipe = "level.json") const {
        const CommandResult result = runGrassbake(folder, {"bake", recipe, "-o", "check.grass"});
        EXPECT_EQ(result.status, 0) << result.err;
        return result.status == 0 && readText(folder / "check.grass") == held();
    }

    [[nodiscard]] int rootsNear(glm::dvec3 centre, double radius, size_t index = 0) const {
        const Layer& layer = grass().layers()[index];
        int count = 0;
        ChunkData data;
        for (const Chunk& chunk : layer.chunks) {
            if (distanceTo(layer.toWorld(layer.bounds(chunk)), centre) > radius)
                continue;
            grass().read(layer, chunk, data);
            for (const PackedRoot root : data.roots)
                count += glm::distance(BladeDecoder(layer, chunk).position(root), centre) < radius ? 1 : 0;
        }
        return count;
    }

    TempFolder folder;
    edit::Sources sources{.recipe = folder / "level.json"};
    std::unique_ptr<edit::Session> session;
};

} // namespace grassbake::test
