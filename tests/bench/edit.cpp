// Times the viewer's edits, from the command to the new chunks lying in the streamer's staging memory.
// Usage: edit_bench MESH MAP DENSITY. No file is changed. Prints a Markdown table.

#include "shape_tool.h"

#include "edit/session.h"
#include "preview/preview.h"
#include "recipe/recipe_file.h"

#include <fmt/format.h>

#include <random>

namespace grassbake::edit {
namespace {

constexpr size_t kRuns = 100;
constexpr size_t kRoadPoints = 21;
/// Metres from the camera, within which a slider's change has to show.
constexpr double kNear = 50;

template <class Action>
double millisecondsOf(const Action& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::string pointText(glm::dvec2 point) {
    return fmt::format("[{:.2f}, {:.2f}]", point.x, point.y);
}

class EditBench {
public:
    explicit EditBench(Session& session)
        : session_(session), staging_(2 * SlotLayout(limits_).size), streamer_(limits_, staging_),
          tile_(streamer_.add(grass())) {}

    void strokes(std::string_view name, PaintTarget target, const Brush& brush, double length) {
        row(name, [&] {
            const glm::dvec3 at = lookAt(somewhereInTheGrass());
            return timed([&] {
                const double spacing = brush.radius / 4.0;
                for (int dab = 0; dab * spacing <= length; ++dab)
                    if (const auto hit = terrain().pick({at + glm::dvec3(dab * spacing, 6, 8), {0, -0.6, -0.8}}))
                        session_.dab(target, brush, hit->point);
                session_.endStep();
                session_.finish();
            });
        });
    }

    /// A winding road from one side of the level to the other, whose points each move by a few metres.
    void road() {
        const WorldBox bounds = session_.bounds();
        std::vector<glm::dvec2> points;
        std::vector<std::string> texts;
        for (size_t index = 0; index < kRoadPoints; ++index) {
            const double along = static_cast<double>(index) / (kRoadPoints - 1);
            const glm::dvec2 share(along, 0.5 + 0.15 * std::sin(12 * along));
            texts.push_back(
                pointText(points.emplace_back(glm::mix(fromAbove(bounds.min), fromAbove(bounds.max), share))));
        }
        set({"blockers"}, fmt::format(R"({{"curve": [{}], "margin": 3, "soft": 2}})", fmt::join(texts, ", ")));
        session_.finish();
        row("Drag a road's point, until all is baked", [&] {
            const size_t index = random_() % kRoadPoints;
            const glm::dvec2 to = points[index] + 10.0 * glm::dvec2(share_(random_), share_(random_));
            lookAt(groundAt(to));
            return timed([&] {
                set({"blockers", 0U, "curve", index}, pointText(to));
                session_.finish();
            });
        });
    }

    /// Frames run until the grass near the camera is as it will stay.
    void slider(std::string_view name, const KeyPath& keys, double least, double most) {
        size_t runs = 0;
        row(
            name,
            [&] {
                const glm::dvec3 at = lookAt(somewhereInTheGrass());
                set(keys, fmt::to_string(runs++ % 2 == 0 ? least : most)); // untimed, to learn what it will be
                session_.finish();
                const std::vector<uint64_t> wanted = chunksNear(at);
                set(keys, fmt::to_string((least + most) / 2));
                session_.finish();
                showGrass();
                return timed([&] {
                    set(keys, fmt::to_string(runs % 2 == 1 ? least : most));
                    do
                        session_.update();
                    while (chunksNear(at) != wanted);
                });
            },
            kRuns / 5);
    }

    [[nodiscard]] const Reader& grass() const { return session_.grass().value().reader; }

private:
    struct Times {
        double baked;
        double streamed;
    };

    void row(std::string_view name, const std::function<std::optional<Times>()>& run, size_t runs = kRuns) {
        std::vector<double> baked;
        std::vector<double> whole;
        while (whole.size() < runs) {
            if (const std::optional<Times> times = run()) {
                baked.push_back(times->baked);
                whole.push_back(times->baked + times->streamed);
            }
        }
        std::ranges::sort(baked);
        std::ranges::sort(whole);
        fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n", name, runs, baked[runs / 2], whole[runs / 2],
                   whole[runs * 95 / 100], whole.back());
        std::fflush(stdout);
    }

    /// Nothing if the edit changed no grass.
    std::optional<Times> timed(const std::function<void()>& edit) {
        const std::shared_ptr<const ByteSource> before = session_.grass().value().source;
        const double baked = millisecondsOf(edit);
        if (session_.grass().value().source == before)
            return std::nullopt;
        return Times{baked, millisecondsOf([&] { showGrass(); })};
    }

    void set(const KeyPath& keys, const std::string& json) {
        if (const Refusal refusal = session_.set(keys, json, "Drag"))
            throw Error(*refusal);
        shapes_.follow(0); // as a frame does: the panels' settings are read again, and lines laid on the ground
    }

    [[nodiscard]] const Terrain& terrain() const { return session_.ground()->terrain; }

    [[nodiscard]] glm::dvec3 groundAt(glm::dvec2 place) const {
        const glm::dvec3 above(place.x, session_.bounds().max.y + 1, place.y);
        return terrain().pick({above, {0, -1, 0}}).value_or(Terrain::Hit{above}).point;
    }

    glm::dvec3 somewhereInTheGrass() {
        const Layer& layer = grass().layers().front();
        const WorldBox box = layer.toWorld(layer.bounds(layer.chunks[random_() % layer.chunks.size()]));
        return glm::mix(box.min, box.max, glm::dvec3(share_(random_), 0.5, share_(random_)));
    }

    /// Puts the camera 10 m from a point, and returns that.
    glm::dvec3 lookAt(glm::dvec3 point) {
        const glm::dvec3 eye = point + glm::dvec3(0, 6, 8);
        session_.setFocus(eye);
        streamer_.setFocus({.eye = eye, .focalPixels = 1158});
        session_.finish();
        showGrass();
        return point;
    }

    [[nodiscard]] std::vector<uint64_t> chunksNear(glm::dvec3 point) const {
        const Layer& layer = grass().layers().front();
        std::vector<uint64_t> checksums;
        for (const Chunk& chunk : layer.chunks)
            if (distanceTo(layer.toWorld(layer.bounds(chunk)), point) < kNear)
                checksums.push_back(chunk.checksum);
        return checksums;
    }

    void showGrass() {
        streamer_.replace(tile_, grass());
        while (streamer_.wait())
            if (const std::optional<Delivery> delivery = streamer_.take())
                streamer_.release(delivery->slot);
    }

    Session& session_;
    viewer::Settings settings_{session_};
    viewer::ShapeTool shapes_{session_, settings_};
    StreamLimits limits_ = PreviewOptions().limits.stream;
    std::vector<std::byte> staging_;
    Streamer streamer_;
    TileId tile_;
    std::mt19937 random_{1};
    std::uniform_real_distribution<double> share_;
};

bool run(const char* mesh, const char* map, double density) {
    const Recipe recipe{.ground = {{.file = pathFromUtf8(mesh)}},
                        .layers = {{.density = density, .visibility = {{.file = pathFromUtf8(map)}}}}};
    std::optional<Session> session;
    const double opening = millisecondsOf([&] {
        session.emplace(Sources{"bench.json", recipeText(recipe, "bench.json")});
    });
    EditBench bench(*session);
    fmt::print("{} blades, opened in {:.0f} ms. In milliseconds:\n\n"
               "| Edit | Runs | Baked, median | Also streamed, median | 95% | Slowest |\n|---|---|---|---|---|---|\n",
               fmt::group_digits(bench.grass().directory().bladeCount()), opening);
    bench.strokes("Erase the map, 2 m radius, one dab", {.map = 0}, {BrushMode::Erase, 2}, 0);
    bench.strokes("Erase the map, 20 m radius, one dab", {.map = 0}, {BrushMode::Erase, 20}, 0);
    bench.road();
    bench.slider("Density, within 50 m", {"layers", 0U, "density"}, 0.8 * density, density);
    bench.slider("Density onto another grid, within 50 m", {"layers", 0U, "density"}, density / 5, density);
    bench.slider("A slope's limit, within 50 m", {"layers", 0U, "slope", "max"}, 10, 40);
    bench.strokes("Erase, 2 m radius, one dab", {}, {BrushMode::Erase, 2}, 0);
    bench.strokes("Add, 2 m radius, dragged 4 m", {}, {BrushMode::Add, 2}, 4);
    bench.strokes("Erase, 20 m radius, one dab", {}, {BrushMode::Erase, 20}, 0);
    bench.strokes("Smooth the map, 2 m radius, dragged 4 m", {.map = 0}, {BrushMode::Smooth, 2}, 4);

    session->finish();
    const auto whole = std::make_shared<SplicedFile>("whole");
    const double baking = millisecondsOf([&] { Baker(session->recipe()).bake(*whole); });
    const bool same = Reader(whole).layers().front().chunks == bench.grass().layers().front().chunks;
    fmt::print("\nA whole bake takes {:.0f} ms, and gives {} chunks.\n", baking, same ? "the same" : "OTHER");
    return same;
}

} // namespace
} // namespace grassbake::edit

int main(int argc, char** argv) {
    try {
        if (argc == 4)
            return grassbake::edit::run(argv[1], argv[2], std::stod(argv[3])) ? 0 : 1;
        std::fputs("Usage: edit_bench MESH MAP DENSITY\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    return 2;
}
