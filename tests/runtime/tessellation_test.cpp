#include "stage.h"

#include "common/command.h"
#include "common/mesh_files.h"
#include "preview/tessellation.h"

#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

using testing::HasSubstr;

/// A map whose value follows from U.
Image mapOf(const std::function<double(double)>& value) {
    return makeImage(64, 4, 1, SampleType::U16, [&](uint32_t x, uint32_t, uint32_t) { return value((x + 0.5) / 64); });
}

MapLookup lookupOf(const std::function<double(double)>& value) {
    return {.file = "map.png", .images = {mapOf(value)}};
}

/// A horizontal square about `centre`. With a side of 1.4 m or less it is two patches.
Recipe squareRecipe(double side, glm::dvec3 centre = {0, 0, 0}) {
    Scene scene = *squareGround(centre - glm::dvec3(side, 0, side) / 2.0, side).scene;
    scene.nodes = {{}};
    return {.ground = {{.file = "square.glb", .scene = std::make_shared<Scene>(std::move(scene))}}, .layers = {{}}};
}

class Tessellated : public Stage {
protected:
    Tessellated() {
        shot.camera = {{0, 2, 5}, {0, 0, 0}};
        shot.shadows = false;
    }
    ~Tessellated() override { preview.setGuest(nullptr); }

    void show(const Recipe& recipe) {
        technique = std::make_unique<Tessellation>(device(), preview, recipe);
        preview.setGuest(technique.get());
    }

    Image look() {
        technique->settings = settings;
        return picture();
    }

    uint32_t raised() {
        look();
        return technique->counts().drawnBlades;
    }

    double covered() {
        shot.debugView = DebugView::Mask;
        const double share = meanColor(look()).g;
        shot.debugView = DebugView::None;
        return share;
    }

    TessellationSettings settings{.countsBlades = true};
    std::unique_ptr<Tessellation> technique;
};

TEST_F(Tessellated, EachPartitioningRaisesABladeFromEachOfItsTriangles) {
    const auto trianglesAt = [](uint32_t cuts) { return 3 * cuts * cuts / 2; };
    show(squareRecipe(1.4));
    settings.mode = FactorMode::Fixed;
    for (const auto& [partitioning, factor, cuts] : {std::tuple(Partitioning::Integer, 1.0F, 1U),
                                                     {Partitioning::Integer, 4.5F, 5},
                                                     {Partitioning::Integer, 5.5F, 6},
                                                     {Partitioning::FractionalEven, 4.5F, 6},
                                                     {Partitioning::FractionalOdd, 5.5F, 7},
                                                     {Partitioning::PowerOfTwo, 4.0F, 4},
                                                     {Partitioning::PowerOfTwo, 4.5F, 8}}) {
        settings.partitioning = partitioning;
        settings.factor = factor;
        EXPECT_EQ(raised(), 2 * trianglesAt(cuts)) << static_cast<int>(partitioning) << " at " << factor;
    }
}

TEST_F(Tessellated, NearTheEyeLargeTrianglesGetTheLayersDensity) {
    show(squareRecipe(8));
    shot.camera = {{0, 9, 0}, {0, 0, 0}};
    EXPECT_NEAR(raised(), 40 * 8 * 8, 200);
}

TEST_F(Tessellated, FactorsFallWithDistanceAndOnlyTheScreenModeFollowsTheLens) {
    Recipe recipe = squareRecipe(1.4);
    recipe.layers[0].density = 1e4;
    show(recipe);
    settings.edgePixels = 0.5F;
    settings.edgeScale = 0.02F;
    const auto from = [&](double height, double fieldOfView) {
        shot.camera = {{0, height, 0}, {0, 0, 0}, fieldOfView};
        return static_cast<double>(raised());
    };
    EXPECT_NEAR(from(10, 40) / from(40, 40), 4, 0.7);
    EXPECT_EQ(from(40, 20), from(40, 40));
    settings.mode = FactorMode::Screen;
    EXPECT_NEAR(from(10, 40) / from(20, 40), 4, 0.7);
    EXPECT_NEAR(from(20, 20) / from(20, 40), 4, 0.7);
}

TEST_F(Tessellated, TheMapScalesTheFactorsAndLeavesBlackGroundBare) {
    settings = {.mode = FactorMode::Fixed, .factor = 39, .countsBlades = true};
    Recipe recipe = squareRecipe(1.4);
    recipe.layers[0].visibility = {lookupOf([](double) { return 4.0 / 9; })};
    show(recipe);
    EXPECT_NEAR(raised(), 2 * 600 * 4.0 / 9, 60) << "half the factor, and then each blade by the map's value";

    const Image& map = recipe.layers[0].visibility[0].images[0];
    std::copy_n(mapOf([](double u) { return u < 0.5 ? 0 : 1; }).pixels.get(), map.byteSize(), map.pixels.get());
    technique->refreshMaps();
    Look stubble = defaultLook();
    stubble.height = 0.05F;
    technique->look = stubble;
    shot.camera = {{0.4, 1, 0}, {0.4, 0, 0}, 15};
    EXPECT_GT(covered(), 0.02);
    shot.camera = {{-0.4, 1, 0}, {-0.4, 0, 0}, 15};
    EXPECT_EQ(covered(), 0);
}

TEST_F(Tessellated, AMapKeepsItsStrength) {
    settings = {.mode = FactorMode::Fixed, .factor = 39, .countsBlades = true};
    Recipe recipe = squareRecipe(1.4);
    recipe.layers[0].visibility = {lookupOf([](double) { return 0; })};
    recipe.layers[0].visibility[0].strength = 5.0 / 9;
    show(recipe);
    EXPECT_NEAR(raised(), 2 * 600 * 4.0 / 9, 60);
}

TEST_F(Tessellated, CullingNeverChangesThePicture) {
    Recipe recipe = squareRecipe(11);
    recipe.layers[0].density = 8;
    recipe.layers[0].look.height = 2;
    shot.wind.strength = 3;
    shot.shadows = true;
    const auto check = [&](const char* what, const Camera& camera) {
        SCOPED_TRACE(what);
        shot.camera = camera;
        shot.culling = false;
        const Image whole = look();
        const uint32_t all = technique->counts().drawnBlades;
        shot.culling = true;
        EXPECT_EQ(differingPixels(look(), whole), 0U);
        EXPECT_LT(technique->counts().drawnBlades, all);
        EXPECT_GT(covered(), 0.001);
    };
    show(recipe);
    check("a patch that is larger than the picture", {{0.9, 3, 0.4}, {0.9, 0, 0.4}, 5});
    check("every root below the picture", {{0, 0.5, 3}, {0, 1.5, 0}, 30});
    check("every root beside the picture", {{5.8, 0.8, 4}, {8.3, 0.8, 0}, 35});

    recipe.ground[0].displacement = {lookupOf([](double u) { return u; }), 16, 0};
    show(recipe);
    check("ground that is displaced into the picture", {{0, 14, 0}, {3, 13, 0}, 30});
}

TEST_F(Tessellated, ATextureWrapsAlongEachAxisAsItsMaterialSaysUnderEitherTechnique) {
    // Three texels a side, with red rising along U and blue along V. The ground spans two repeats.
    const Image ramps = makeImage(3, 3, 3, SampleType::U8, [](uint32_t x, uint32_t y, uint32_t channel) {
        return channel == 0 ? x / 2.0 : channel == 2 ? y / 2.0 : 0.5;
    });
    Recipe recipe = squareRecipe(6);
    recipe.layers[0].visibility = {lookupOf([](double) { return 0; })};
    const auto colorAt = [&](glm::dvec2 texel) {
        const glm::dvec3 place(texel.x - 2.5, 0, texel.y - 2.5);
        shot.camera = {place + glm::dvec3(0, 2, 0), place, 1};
        return meanColor(picture());
    };
    for (const std::array<Wrap, 2> wrap :
         {std::array{Wrap::Mirror, Wrap::Clamp}, {Wrap::Clamp, Wrap::Repeat}, {Wrap::Repeat, Wrap::Mirror}}) {
        Scene scene = *recipe.ground[0].scene;
        scene.materials[0] = {.uvTransform = glm::mat3x2(2), .wrap = wrap};
        recipe.ground[0].scene = std::make_shared<Scene>(scene);
        const GroundPart ground{recipe.ground[0].scene, {ramps}};
        preview.setGround(ground);
        technique = std::make_unique<Tessellation>(device(), preview, recipe, 0, ground.textures);
        for (Guest* guest : std::initializer_list<Guest*>{nullptr, technique.get()}) {
            preview.setGuest(guest);
            for (const int texel : {3, 5}) {
                const auto shown = [&](Wrap way) {
                    return way == Wrap::Clamp ? 2 : way == Wrap::Repeat ? texel - 3 : 5 - texel;
                };
                EXPECT_LT(glm::distance(colorAt({texel, texel}), colorAt({shown(wrap[0]), shown(wrap[1])})), 0.2)
                    << static_cast<int>(wrap[0]) << " at " << texel << (guest != nullptr ? ", tessellated" : "");
            }
        }
        preview.setGuest(nullptr);
    }
}

TEST_F(Tessellated, DisplacementMovesGroundAndRootsTogether) {
    shot.camera.target.y = 1;
    show(squareRecipe(3, {0, 1, 0}));
    const Image raisedMesh = look();
    Recipe recipe = squareRecipe(3);
    show(recipe);
    ASSERT_GT(differingPixels(look(), raisedMesh, 8), 500U);

    recipe.ground[0].displacement = {lookupOf([](double) { return 0.75; }), 4};
    show(recipe);
    EXPECT_LT(differingPixels(look(), raisedMesh, 8), 50U);
    EXPECT_NEAR(technique->groundHeightAt({0.3, 0.2}), 1, 1e-3);
}

TEST_F(Tessellated, AnEyeStandsOnGroundTooSteepForGrass) {
    Recipe recipe = squareRecipe(4);
    Scene scene = *recipe.ground[0].scene;
    Mesh cliff = scene.meshes[0];
    for (glm::dvec3& corner : cliff.positions)
        corner = {corner.x + 4, 4 * (corner.x + 2), corner.z};
    scene.meshes.push_back(cliff);
    scene.instances.push_back({.mesh = 1});
    recipe.ground[0].scene = std::make_shared<Scene>(scene);
    show(recipe);
    EXPECT_NEAR(technique->groundHeightAt({5, 0.3}), 12, 1e-3);
    EXPECT_NEAR(technique->groundHeightAt({-5, 0.3}), 0, 1e-3);
}

TEST_F(Tessellated, ARidgeBetweenAPatchsCornersIsDrawnAndCastsAShadow) {
    Recipe recipe = squareRecipe(1.4);
    recipe.layers[0].visibility = {lookupOf([](double) { return 0; })};
    shot.camera = {{0, 1, 1.5}, {0, 0, 0}};
    shot.light.toSun = {-1, 0.4, 0};
    show(recipe);
    const Image flat = look();

    recipe.ground[0].displacement = {lookupOf([](double u) { return std::max(1 - 6 * std::abs(u - 0.3), 0.0); }), 0.6,
                                     0};
    show(recipe);
    const Image ridge = look();
    EXPECT_GT(differingPixels(ridge, flat, 8), 500U);
    shot.shadows = true;
    EXPECT_LT(meanColor(look()).r, meanColor(ridge).r - 0.005);
}

TEST_F(Tessellated, BladesCastShadowsSwayAndAreTrampled) {
    show(squareRecipe(4));
    shot.camera = {{0, 0.8, 2.5}, {0, 0, 0}, 30};
    const Image still = look();
    shot.seconds = 1;
    EXPECT_EQ(differingPixels(look(), still), 0U);

    shot.shadows = true;
    const Image shadowed = look();
    EXPECT_GT(differingPixels(shadowed, still, 8), 1000U);
    shot.shadows = false;

    shot.wind.strength = 1;
    const Image blown = look();
    shot.seconds = 2;
    EXPECT_GT(differingPixels(look(), blown, 8), 1000U);

    shot.camera = {{0, 0.3, 3}, {0, 1.1, 0}, 30}; // sees only what stands tall
    const double standing = covered();
    shot.tramplers = {{.radius = 20}};
    EXPECT_LT(covered(), standing / 4);
}

TEST_F(Tessellated, GrassFarFromTheOriginStaysPutAsTheEyeMoves) {
    const glm::dvec3 far(4e6, 300, -5e6);
    show(squareRecipe(3, far));
    shot.camera = {far + glm::dvec3(0, 2, 3), far};
    const Image first = look();
    ASSERT_GT(technique->counts().drawnBlades, 250U);
    shot.camera.eye.x += 1e-4;
    EXPECT_LT(differingPixels(look(), first, 40), 20U);
}

TEST_F(Tessellated, SteepFacesAreDrawnButGrowNothing) {
    Recipe recipe = squareRecipe(1.4);
    recipe.ground.push_back(recipe.ground[0]);
    recipe.ground[1].placement = {.rotate = {70, 0, 0}, .translate = {0, 0, -3}};
    settings = {.mode = FactorMode::Fixed, .factor = 1, .countsBlades = true}; // a blade from each patch
    shot.culling = false;
    show(recipe);
    EXPECT_EQ(raised(), 2U);
    EXPECT_LT(technique->groundBounds().min.z, -3);
    recipe.layers[0].maxSlope = 75;
    show(recipe);
    EXPECT_EQ(raised(), 4U);
}

TEST_F(Tessellated, TooManyTrianglesAndTooLargeAMapAreRefused) {
    Recipe recipe = squareRecipe(1);
    const uint32_t tooWide = device().gpu().properties.limits.maxImageDimension2D + 1;
    const Image strip = makeImage(tooWide, 1, 1, SampleType::U8, [](uint32_t, uint32_t, uint32_t) { return 1; });
    recipe.layers[0].visibility = {{.file = "map.png", .images = {strip}}};
    EXPECT_THAT(errorOf([&] { show(recipe); }), HasSubstr("map-too-large"));

    recipe = squareRecipe(1);
    Scene tiled = *recipe.ground[0].scene;
    tiled.meshes[0].triangles.resize(1 << 15, {0, 1, 2});
    tiled.instances.resize((1 << 10) + 1);
    recipe.ground[0].scene = std::make_shared<Scene>(std::move(tiled));
    EXPECT_THAT(errorOf([&] { show(recipe); }), HasSubstr("tessellation-too-large"));
}

TEST(TessellationRules, ThoseThatOnlyABakeFollowsAreNamed) {
    Recipe recipe{.layers = {{.visibility = {{.file = "map.png"}}}}};
    EXPECT_THAT(Tessellation::ignoredSettings(recipe, 0), testing::IsEmpty());
    recipe.layers[0].visibility.resize(2);
    recipe.layers[0].noise.emplace();
    recipe.layers[0].combMap.emplace();
    recipe.layers[0].tuftBlades = 4;
    EXPECT_THAT(Tessellation::ignoredSettings(recipe, 0),
                testing::ElementsAre("visibility maps after the first", "noise", "comb_map", "tuft_blades"));
}

TEST(TessellationDevice, OneWithoutTheStagesIsNamed) {
    EXPECT_THAT(errorOf([] { Tessellation::requireStages(false, "Small GPU"); }),
                HasSubstr("no-tessellation: Small GPU lacks the tessellation and geometry shaders"));
}

class TessellationCommand : public testing::Test {
protected:
    TessellationCommand() {
        folder.write("z_up.obj", "v -2 -2 1\nv 2 -2 1\nv 2 2 1\nv -2 2 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                                 "f 1/1 2/2 3/3 4/4\n");
        folder.write("splat.png",
                     pngOf(makeImage(32, 32, 3, SampleType::U8, [](uint32_t x, uint32_t, uint32_t channel) {
                         return x < 8 * (channel + 1) ? 1 : 0;
                     })));
    }

    [[nodiscard]] CommandResult render(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"render", "z_up.obj", "--resolution", "64x36", "--no-shadows"});
        return runGrassbake(folder, arguments);
    }

    TempFolder folder;
};

TEST_F(TessellationCommand, DrawsAMeshByOneChannelOfItsMap) {
    const CommandResult result = render({"--technique=tessellation", "--up=z", "--scale=2", "--visibility=splat.png",
                                         "--channel=g", "--eye=1,~12,0", "--target=1,~0,0", "-o", "a.png", "--json"});
    ASSERT_EQ(result.status, 0) << result.err;
    const nlohmann::json report = nlohmann::json::parse(result.out);
    EXPECT_NEAR(report["blades_drawn"].get<double>(), 40 * 8 * 8 / 2.0, 150);
    EXPECT_NEAR(report["eye"][1].get<double>(), 14, 1e-6);
    EXPECT_TRUE(std::filesystem::exists(folder / "a.png"));
}

TEST_F(TessellationCommand, NamesWhatItCannotDo) {
    const auto refusal = [&](std::vector<std::string> arguments, const char* output = "a.png") {
        arguments.insert(arguments.end(), {"-o", output});
        const CommandResult result = render(arguments);
        EXPECT_EQ(result.status, 2);
        return result.err;
    };
    const std::string technique = "--technique=tessellation";
    EXPECT_THAT(refusal({"--factor=4"}), HasSubstr("--factor needs --technique tessellation"));
    EXPECT_THAT(refusal({technique, "--cut=0,0,0,1"}), HasSubstr("needs baked grass"));
    EXPECT_THAT(refusal({technique, "--factor=65"}), HasSubstr("from 1 to 64"));
    EXPECT_THAT(refusal({technique, "--visibility=splat.png"}), HasSubstr("--channel"));
    EXPECT_THAT(refusal({technique, "--visibility=splat.png", "--channel=r"}, "splat.png"), HasSubstr("splat.png"));
    EXPECT_THAT(refusal({technique}), HasSubstr("--up z"));
    EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
}

} // namespace
} // namespace grassbake::test
