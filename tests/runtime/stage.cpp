#include "stage.h"

#include "common/posix.h"

namespace grassbake::test {
namespace {

/// Vulkan objects must go before main() returns, since layers and drivers have static objects of their own.
struct SharedObjects : testing::Environment {
    std::unique_ptr<Device> device;
    std::unique_ptr<Preview> preview;

    void TearDown() override {
        preview.reset();
        device.reset();
    }
};

SharedObjects& sharedObjects = static_cast<SharedObjects&>(*testing::AddGlobalTestEnvironment(new SharedObjects));

Preview& sharedPreview(VkExtent2D size, uint32_t capacity) {
    if (!sharedObjects.preview)
        sharedObjects.preview = std::make_unique<Preview>(
            device(), PreviewOptions{.size = size, .shadowSize = 512, .limits = {.viewBlades = {capacity, capacity}}});
    return *sharedObjects.preview;
}

} // namespace

const Device& device() {
    if (!sharedObjects.device)
        sharedObjects.device = std::make_unique<Device>(DeviceOptions{.validation = isPosix()});
    return *sharedObjects.device;
}

GroundPart squareGround(glm::dvec3 corner, double side, const glm::dmat4& toWorld) {
    const Mesh square{.positions = {corner, corner + glm::dvec3(0, 0, side), corner + glm::dvec3(side, 0, side),
                                    corner + glm::dvec3(side, 0, 0)},
                      .normals = Array<glm::vec3>(4, {0, 1, 0}),
                      .uvSets = {{{0, 0}, {0, 1}, {1, 1}, {1, 0}}},
                      .triangles = {{0, 1, 2}, {0, 2, 3}}};
    return {std::make_shared<Scene>(Scene{.meshes = {square}, .materials = {{}}, .instances = {{.toWorld = toWorld}}})};
}

TestLayer lawn(glm::dvec3 centre) {
    return {.roots = randomRoots(5120, centre - glm::dvec3(8, 0, 8), 16)};
}

size_t differingPixels(const Image& a, const Image& b, int tolerance) {
    size_t count = 0;
    for (size_t sample = 0; sample < a.byteSize(); sample += 3) {
        const auto differs = [&](size_t at) {
            return std::abs(a.samples<uint8_t>()[at] - b.samples<uint8_t>()[at]) > tolerance;
        };
        count += differs(sample) || differs(sample + 1) || differs(sample + 2) ? 1U : 0U;
    }
    return count;
}

glm::dvec3 meanColor(const Image& image) {
    glm::dvec3 sum(0);
    for (size_t sample = 0; sample < image.byteSize(); ++sample)
        sum[static_cast<int>(sample % 3)] += image.value(sample);
    return sum / static_cast<double>(image.pixelCount());
}

std::vector<PosedBlade> readPosedBlades(const Grass& grass, uint32_t view) {
    glsl::CullResults results{};
    device().download(grass.culledBuffers(view).results, std::as_writable_bytes(std::span(&results, 1)));
    std::vector<PosedBlade> blades;
    int lod = 0;
    for (const CulledBlade& blade : readCulledBlades(device(), grass, view)) {
        while (blades.size() >= results.firstBlade[lod] + results.bladeCount[lod])
            ++lod;
        const glm::vec4 ends(glm::unpackHalf2x16(blade.shape.w), glm::unpackHalf2x16(blade.shapeEnd));
        const glm::vec3 colorRoots(glm::unpackUnorm4x8(blade.color));
        blades.push_back({.layer = blade.layer,
                          .cell = blade.cell,
                          .index = blade.index,
                          .lod = static_cast<uint32_t>(lod),
                          .base = blade.base,
                          .stem = {glm::unpackHalf2x16(blade.shape.x), ends.x},
                          .arch = {glm::unpackHalf2x16(blade.shape.y), ends.y},
                          .side = {glm::unpackHalf2x16(blade.shape.z), ends.z},
                          .color = colorRoots * colorRoots,
                          .uncut = ends.w});
    }
    return blades;
}

Stage::Stage() : preview(sharedPreview(kSize, kCapacity)), grass(preview.grass()) {
    shot = {.camera = {{0, 3, 7}, {0, 0, 0}}, .shadows = false, .tintsGround = false};
    shot.detail = {.bladePixels = 0, .segmentPixels = 4};
    shot.wind.strength = 0;
}

Stage::~Stage() {
    while (!grass.tiles().tiles().empty())
        grass.tiles().remove(grass.tiles().tiles().front()->id);
    grass.cuts() = {};
    preview.setGround({});
    preview.setGuest(nullptr);
    preview.resize(kSize);
}

TileId Stage::plant(const std::vector<TestLayer>& layers) {
    return grass.tiles().add(Reader(writeGrass(layers)));
}

Image Stage::picture() {
    preview.settle(shot);
    return preview.readPicture();
}

std::vector<PosedBlade> Stage::blades() {
    preview.settle(shot);
    return readPosedBlades(grass);
}

ViewStatistics Stage::drawn() {
    preview.settle(shot);
    return grass.statistics().views[0];
}

} // namespace grassbake::test
