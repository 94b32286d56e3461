// Times the viewer's brush, from the pointer's ray to the new chunks lying in the streamer's staging memory.
// Usage: brush_bench MESH MAP DENSITY. No file is changed. Prints a Markdown table.

#include "tools.h"

#include "recipe/recipe_file.h"

#include <fmt/format.h>

#include <random>

namespace grassbake::viewer {
namespace {

constexpr int kStrokes = 200;

template <class Action>
double millisecondsOf(const Action& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

class BrushBench {
public:
    explicit BrushBench(Session& session)
        : session_(session), tools_(session, view_, {}), staging_(2 * SlotLayout(limits_).size),
          streamer_(limits_, staging_), tile_(streamer_.add(grass())) {}

    void row(std::string_view name, Tool tool, float radius, double length) {
        tools_.tool = tool;
        tools_.brush.radius = radius;
        std::vector<double> baked, whole;
        while (whole.size() < kStrokes) {
            const glm::dvec3 at = somewhereInTheGrass();
            const auto rayAt = [&](double along) { return Ray{at + glm::dvec3(along, 6, 8), {0, -0.6, -0.8}}; };
            streamer_.setFocus({.eye = rayAt(0).origin, .focalPixels = 1158});
            stream();
            const ByteSource* before = &grass().source();
            const double baking = millisecondsOf([&] {
                tools_.press(rayAt(0), false);
                tools_.move(rayAt(length));
                tools_.release();
                session_.finish();
            });
            if (&grass().source() == before) // it changed no texel
                continue;
            baked.push_back(baking);
            whole.push_back(baking + millisecondsOf([&] {
                                streamer_.replace(tile_, grass());
                                stream();
                            }));
        }
        std::ranges::sort(baked);
        std::ranges::sort(whole);
        fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n", name, baked[kStrokes / 2], whole[kStrokes / 2],
                   whole[kStrokes * 95 / 100], whole.back());
    }

    [[nodiscard]] const Reader& grass() const { return session_.grass().value().reader; }

private:
    glm::dvec3 somewhereInTheGrass() {
        const Layer& layer = grass().layers().front();
        const WorldBox box = layer.toWorld(layer.bounds(layer.chunks[random_() % layer.chunks.size()]));
        std::uniform_real_distribution<double> share;
        return glm::mix(box.min, box.max, glm::dvec3(share(random_), 0.5, share(random_)));
    }

    void stream() {
        while (streamer_.wait())
            if (const std::optional<Delivery> delivery = streamer_.take())
                streamer_.release(delivery->slot);
    }

    Session& session_;
    View view_;
    Tools tools_;
    StreamLimits limits_ = PreviewOptions().limits.stream;
    std::vector<std::byte> staging_;
    Streamer streamer_;
    TileId tile_;
    std::mt19937 random_{1};
};

bool run(const char* mesh, const char* map, double density) {
    const Recipe recipe{.ground = {{.file = pathFromUtf8(mesh)}},
                        .layers = {{.density = density, .visibility = {{.file = pathFromUtf8(map)}}}}};
    std::optional<Session> session;
    const double opening = millisecondsOf([&] {
        session.emplace(Sources{"bench.json", recipeText(recipe, "bench.json")});
    });
    BrushBench bench(*session);
    fmt::print(
        "{} blades, opened in {:.0f} ms. Milliseconds over {} strokes each:\n\n"
        "| Stroke | Painted and baked, median | Also streamed, median | 95% | Slowest |\n|---|---|---|---|---|\n",
        fmt::group_digits(bench.grass().directory().bladeCount()), opening, kStrokes);
    bench.row("Erase, 2 m radius, one dab", Tool::Erase, 2, 0);
    bench.row("Add, 2 m radius, dragged 4 m", Tool::Add, 2, 4);
    bench.row("Smooth, 2 m radius, dragged 4 m", Tool::Smooth, 2, 4);
    bench.row("Erase, 20 m radius, one dab", Tool::Erase, 20, 0);

    const auto whole = std::make_shared<SplicedFile>("whole");
    const double baking = millisecondsOf([&] { Baker(session->recipe()).bake(*whole); });
    const bool same = Reader(whole).layers().front().chunks == bench.grass().layers().front().chunks;
    fmt::print("\nA whole bake takes {:.0f} ms, and gives {} chunks.\n", baking, same ? "the same" : "OTHER");
    return same;
}

} // namespace
} // namespace grassbake::viewer

int main(int argc, char** argv) {
    try {
        if (argc == 4)
            return grassbake::viewer::run(argv[1], argv[2], std::stod(argv[3])) ? 0 : 1;
        std::fputs("Usage: brush_bench MESH MAP DENSITY\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    return 2;
}
