// Times the grass of a frame with GPU timestamps, under a moving camera. docs/performance.md has the results.

#include "baseline.h"
#include "flight.h"
#include "steadiness.h"
#include "tessellation.h"

#include "import/import.h"

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include <chrono>
#include <map>

namespace grassbake::bench {
namespace {

constexpr const char* kUsage = R"(Usage: frame_bench compare|fly|walk FILE.grass GROUND [NAME=NUMBER...]
  compare   against the two baselines, and against drawing with no culling
  fly       the default limits alone, plain and with shadows, motion vectors, multisampling or mowing
  walk      shimmer, and the error of reprojection
  scale=1 (of the ground)  legs=8  frames=60 (a leg)  height=1080 (pixels, at 16:9)
Or: frame_bench tessellation FILE.grass GROUND [map=IMAGE] [density=40] [NAME=NUMBER...]
  against the tessellation technique, given the map and density that the file was baked with
)";

struct Setup {
    std::filesystem::path file;
    GroundPart ground;
    uint32_t legs;
    uint32_t framesPerLeg;
    VkExtent2D size;
};

double cullCost(const Sample& sample) {
    return sample.times.cpu + sample.times.upload + sample.times.cull;
}

/// Milliseconds of the grass on the GPU.
double gpuCost(const Sample& sample) {
    const FrameTimes& times = sample.times;
    return times.upload + times.cull + times.pose + times.draw + times.shadow;
}

double frameCost(const Sample& sample) {
    return sample.times.cpu + gpuCost(sample);
}

void printHeading() {
    fmt::print(
        "\n| Mean milliseconds | Resident | Drawn | Triangles | CPU | Upload | Cull | Pose | Draw | Shadow | GPU | "
        "CPU + GPU | Median | 99% | Slowest |\n|---|{}\n",
        "--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
}

Samples printRow(std::string_view name, Samples samples) {
    fmt::print("| {} ", name);
    for (const auto count : {&Sample::residentBlades, &Sample::drawnBlades, &Sample::triangles})
        fmt::print("| {:.0f}k ", samples.mean(count) / 1000);
    for (const auto part : {&FrameTimes::cpu, &FrameTimes::upload, &FrameTimes::cull, &FrameTimes::pose,
                            &FrameTimes::draw, &FrameTimes::shadow})
        fmt::print("| {:.3f} ", samples.mean([&](const Sample& sample) { return sample.times.*part; }));
    fmt::print("| {:.3f} | {:.3f} | {:.3f} | {:.3f} | {:.3f} |\n", samples.mean(gpuCost), samples.mean(frameCost),
               samples.percentile(0.5, frameCost), samples.percentile(0.99, frameCost),
               samples.percentile(1, frameCost));
    std::fflush(stdout);
    return samples;
}

Shot plainShot() {
    return {.shadows = false, .tintsGround = false};
}

struct BaselineResults {
    Samples bestTree;
    Samples grid;
};

BaselineResults timeBaselines(const Device& device, Preview& preview, const Reader& file, std::span<const Leg> flight) {
    const Field field(file);
    Shot shot = plainShot();
    shot.occlusion = false;
    const auto time = [&](Baseline& baseline, uint32_t trianglesPerBlade, std::span<const Leg> legs) {
        preview.setGuest(&baseline);
        Samples samples = fly(preview, shot, legs, [&](const Shot&, Sample& sample) {
            const VkDrawIndirectCommand draw = baseline.lastDraw();
            sample.residentBlades = static_cast<double>(field.roots.size());
            sample.drawnBlades = trianglesPerBlade == 1 ? draw.vertexCount / 3 : draw.instanceCount;
            sample.triangles = sample.drawnBlades * trianglesPerBlade;
        });
        preview.setGuest(nullptr);
        return samples;
    };

    // The preview still calls the runtime, which has no tiles. What that costs is not the baselines'.
    const Samples idle = fly(preview, shot, flight.first(1));
    const auto withoutIdle = [&](Samples samples) {
        for (const auto part :
             {&FrameTimes::cpu, &FrameTimes::upload, &FrameTimes::cull, &FrameTimes::pose, &FrameTimes::draw}) {
            const double overhead = idle.percentile(0.5, [&](const Sample& sample) { return sample.times.*part; });
            for (Sample& sample : samples.frames)
                sample.times.*part = std::max(sample.times.*part - overhead, 0.0);
        }
        return samples;
    };

    BaselineResults results;
    TreeBaseline tree(device, preview, field);
    for (const uint32_t depth : {4U, 5U, 6U, 7U, 8U}) {
        tree.buildTree(field, depth);
        Samples samples =
            printRow(fmt::format("tree and ID list, depth {}", depth), withoutIdle(time(tree, 7, flight)));
        if (results.bestTree.frames.empty() || samples.mean(cullCost) < results.bestTree.mean(cullCost))
            results.bestTree = std::move(samples);
    }
    GridBaseline grid(device, preview, field);
    results.grid = printRow("grid", withoutIdle(time(grid, 1, flight)));
    return results;
}

void compare(const Device& device, const Setup& setup) {
    const Reader file(setup.file);
    const std::vector<Leg> flight = planFlight(file, setup.legs, setup.framesPerLeg);
    const uint32_t room =
        std::min<uint32_t>(device.gpu().properties.limits.maxStorageBufferRange / sizeof(glsl::DrawnBlade), 1U << 24);
    Preview preview(device,
                    {.size = setup.size,
                     .multisampling = false,
                     .limits = {.stream = {.poolBytes = size_t{120} << 20, .blades = 1U << 24}, .viewBlades = {room}}});
    preview.setGround(setup.ground);
    fmt::print("{} blades stored\n", file.directory().bladeCount());
    printHeading();
    const BaselineResults baselines = timeBaselines(device, preview, file, flight);

    preview.grass().tiles().add(file);
    Shot everyBlade = plainShot();
    everyBlade.detail.bladePixels = 0;
    Shot asGrid = everyBlade;
    asGrid.occlusion = false;
    asGrid.finestLod = glsl::kLodCount - 1;
    const Samples same =
        printRow("grassbake, as the grid: no thinning or occlusion, one triangle", fly(preview, asGrid, flight));
    asGrid.culling = false;
    printRow("the same with no culling", fly(preview, asGrid, flight));
    Shot shot = plainShot();
    const Samples defaults = printRow("grassbake, defaults", fly(preview, shot, flight));
    shot.occlusion = false;
    printRow("defaults with no occlusion", fly(preview, shot, flight));
    shot.culling = false;
    printRow("defaults with no culling", fly(preview, shot, flight));

    const double posed = same.mean([](const Sample& sample) { return cullCost(sample) + sample.times.pose; });
    fmt::print(
        "\nCull cost (CPU + upload + cull) of the same blades: {:.1f}x below the best tree, {:.1f}x below the grid\n",
        baselines.bestTree.mean(cullCost) / same.mean(cullCost), baselines.grid.mean(cullCost) / same.mean(cullCost));
    fmt::print("With our pose pass counted too: {:.1f}x and {:.1f}x\n", baselines.bestTree.mean(cullCost) / posed,
               baselines.grid.mean(cullCost) / posed);
    fmt::print("Whole grass frame with the defaults: {:.1f}x faster than the faster baseline\n",
               std::min(baselines.bestTree.mean(frameCost), baselines.grid.mean(frameCost)) / defaults.mean(frameCost));

    const std::vector<double> thinned = coverage(preview, plainShot(), flight);
    const std::vector<double> full = coverage(preview, everyBlade, flight);
    fmt::print("Pixels covered with the defaults (and with every blade):");
    for (size_t leg = 0; leg < full.size(); ++leg)
        fmt::print(" {:.1f}% ({:.1f}%)", 100 * thinned[leg], 100 * full[leg]);
    fmt::print("\n");
}

struct Variant {
    const char* name;
    bool shadows = false;
    bool multisampling = false;
    bool mows = false;
    bool motion = false;
    Detail detail{};
};
constexpr Variant kVariants[] = {
    {"no shadows"},
    {"shadows", true},
    {.name = "motion vectors", .motion = true},
    {.name = "motion vectors and shadows", .shadows = true, .motion = true},
    {"4 samples", false, true},
    {"a cut each frame, and 256 tramplers", false, false, true},
    {.name = "0.1.0's settings", .detail = kDetailOfFirstRelease},
    {.name = "0.1.0's settings and shadows", .shadows = true, .detail = kDetailOfFirstRelease}};

void flyAlone(const Device& device, const Setup& setup) {
    using Clock = std::chrono::steady_clock;
    const auto secondsSince = [](Clock::time_point start) {
        return std::chrono::duration<double>(Clock::now() - start).count();
    };
    const std::vector<Leg> flight = planFlight(Reader(setup.file), setup.legs, setup.framesPerLeg);
    std::string notes;
    printHeading();
    for (const auto& [name, shadows, multisampling, mows, motion, detail] : kVariants) {
        GrassLimits limits;
        if (shadows)
            limits.viewBlades.push_back(256U << 10);
        Clock::time_point start = Clock::now();
        Preview preview(device,
                        {.size = setup.size, .multisampling = multisampling, .limits = limits, .motion = motion});
        const double startUp = secondsSince(start);
        preview.setGround(setup.ground);

        Shot shot = plainShot();
        shot.shadows = shadows;
        shot.detail = detail;
        shot.camera = flight[0][0];
        start = Clock::now();
        Streamer& tiles = preview.grass().tiles();
        is_directory(setup.file) ? tiles.add(TileSet(setup.file)) : tiles.add(Reader(setup.file));
        preview.settle(shot);
        const double firstPicture = secondsSince(start);

        for (size_t index = 0; mows && index < glsl::kMaxTramplers; ++index) {
            const Leg& leg = flight[index % flight.size()];
            shot.tramplers.push_back({leg[index / flight.size() % leg.size()].target});
        }
        const auto mow = [&](const Shot& drawn, Sample& sample) {
            const Clock::time_point before = Clock::now();
            preview.grass().cut({drawn.camera.target, 1}, drawn.seconds);
            sample.times.cpu += 1000 * secondsSince(before);
        };
        const Samples samples = printRow(name, fly(preview, shot, flight, mows ? AfterFrame(mow) : nullptr));
        const GrassStatistics& statistics = preview.grass().statistics();
        notes += fmt::format(
            "{}: {} blades stored, {:.1f} MB allocated, {:.1f} MB of roots resident, {} of {} frames short of roots; "
            "{:.3f} s to create the preview, {:.3f} s from opening the file to a complete picture\n",
            name, statistics.storedBlades, static_cast<double>(statistics.allocatedBytes) / 1e6,
            static_cast<double>(statistics.residentBytes) / 1e6,
            std::ranges::count(samples.frames, true, &Sample::filling), samples.frames.size(), startUp, firstPicture);
    }
    fmt::print("\n{}", notes);
}

void walk(const Device& device, const Setup& setup) {
    const Reader file(setup.file);
    const std::vector<Leg> legs = planFlight(file, setup.legs, std::max(setup.framesPerLeg, 2U), 1.4);
    measureShimmer(device, file, setup.ground, setup.size, legs);
    measureReprojection(device, file, setup.ground, setup.size, legs);
}

void compareTessellation(const Device& device, const Setup& setup, const std::filesystem::path& map, double density) {
    const Reader file(setup.file);
    const std::vector<Leg> flight = planFlight(file, setup.legs, setup.framesPerLeg);
    Preview preview(device, {.size = setup.size, .multisampling = false});
    printHeading();
    timeTessellation(device, preview, recipeLike(file, setup.ground, map, density), plainShot(), flight, printRow);
    preview.setGround(setup.ground);
    preview.grass().tiles().add(file);
    printRow("baked, defaults", fly(preview, plainShot(), flight));
}

int run(std::span<char*> words) {
    std::map<std::string, double, std::less<>> numbers{
        {"scale", 1}, {"legs", 8}, {"frames", 60}, {"height", 1080}, {"density", 40}};
    const std::string_view mode = words.size() >= 3 ? words[0] : "";
    bool understood = mode == "compare" || mode == "fly" || mode == "walk" || mode == "tessellation";
    std::filesystem::path map;
    for (size_t index = 3; understood && index < words.size(); ++index) {
        const std::string_view word = words[index];
        if (word.starts_with("map=")) {
            map = word.substr(4);
            continue;
        }
        const auto number = numbers.find(word.substr(0, word.find('=')));
        understood = number != numbers.end() && word.size() > number->first.size() &&
                     (number->second = std::strtod(&word[number->first.size()] + 1, nullptr)) >= 1;
    }
    if (!understood) {
        std::fputs(kUsage, stderr);
        return 2;
    }
    const auto whole = [&](const char* name) { return static_cast<uint32_t>(numbers[name]); };
    const auto ground = std::make_shared<Scene>(importScene(words[2]));
    for (Instance& instance : ground->instances)
        instance.toWorld = glm::scale(glm::dmat4(1), glm::dvec3(numbers["scale"])) * instance.toWorld;
    const Setup setup{words[1], {ground}, whole("legs"), whole("frames"), {whole("height") * 16 / 9, whole("height")}};
    const Device device;
    fmt::print("{}, {}x{}, {} legs of {} frames\n", device.name(), setup.size.width, setup.size.height, setup.legs,
               setup.framesPerLeg);
    if (mode == "tessellation")
        compareTessellation(device, setup, map, numbers["density"]);
    else
        (mode == "fly" ? flyAlone : mode == "walk" ? walk : compare)(device, setup);
    return 0;
}

} // namespace
} // namespace grassbake::bench

int main(int argc, char** argv) {
    try {
        return grassbake::bench::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
