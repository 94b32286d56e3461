#include "navigator.h"
#include "using_tools.h"

namespace grassbake::test {
namespace {

TEST_F(UsingTools, AQuickDragLeavesNoGapsAndIsOneUndo) {
    const std::string before = held();
    tools->pickTool(Tool::Add);
    tools->brush = hardBrush(BrushMode::Add, 1);
    tools->press(downAt(3, 16), {.control = true});
    tools->move(downAt(29, 16));
    EXPECT_EQ(tools->release(), Tool::Erase);
    session->finish();
    for (int x = 3; x <= 29; ++x)
        EXPECT_EQ(rootsNear({x, 0, 16}, 0.6), 0) << x;
    session->undo();
    session->finish();
    EXPECT_TRUE(held() == before);
}

TEST_F(UsingTools, ASourceMapIsPaintedOnlyWhileItIsPicked) {
    const std::string map = readText(folder / "map.png");
    tools->pickTool(Tool::Erase);
    tools->brush = hardBrush(BrushMode::Erase, 2);
    const auto eraseAndSave = [&](double x) {
        click(x, 16);
        EXPECT_EQ(save(), "no error");
        EXPECT_EQ(rootsNear({x, 0, 16}, 1), 0);
    };
    eraseAndSave(4);
    EXPECT_TRUE(readText(folder / "map.png") == map);

    tools->pickMap(0);
    eraseAndSave(20);
    EXPECT_FALSE(readText(folder / "map.png") == map);

    folder.write("other.png", map);
    ASSERT_FALSE(session->set({"layers", 0U, "visibility"}, R"("other.png")", "Swap"));
    tools->followSession();
    EXPECT_EQ(tools->target().map, edit::PaintTarget::kOwnPaint) << "a pick does not pass to another map";
}

TEST_F(UsingTools, UnpaintGoesBackToWhatTheRulesGive) {
    const int before = rootsNear({16, 0, 16}, 1.5);
    for (const auto& [tool, radius, roots] : {std::tuple(Tool::Erase, 2.0F, 0), {Tool::Unpaint, 3.0F, before}}) {
        tools->pickTool(tool);
        tools->brush = hardBrush(BrushMode::Add, radius);
        click(16, 16);
        EXPECT_EQ(rootsNear({16, 0, 16}, 1.5), roots);
    }
}

TEST_F(UsingTools, TramplersAreAddedDraggedAndRemoved) {
    tools->pickTool(Tool::Trample);
    for (const double x : {5.0, 20.0, 90.0, 5.5}) // the third misses the ground, and the last takes hold of the first
        tools->press(downAt(x, 5));
    tools->move(downAt(9, 12));
    ASSERT_EQ(view.tramplers.size(), 2U);
    EXPECT_LT(glm::distance(view.tramplers[0].centre, {9, 0, 12}), 1e-9);
    tools->removeSelected();
    ASSERT_EQ(view.tramplers.size(), 1U);
    EXPECT_EQ(view.tramplers[0].centre.x, 20);
}

TEST_F(UsingTools, ABakeWithoutGroundCanBeMownButNotPainted) {
    session = std::make_unique<edit::Session>(edit::Sources{.grass = folder.write("level.grass", held())});
    CutField cuts;
    startTools([&](const Cutter& cutter, bool) { cuts.cut(cutter, std::array{grass().directory().worldBounds()}); });
    tools->cutHeight = 0.2F;
    for (const Tool tool : {Tool::Clear, Tool::Mow}) {
        tools->pickTool(tool);
        tools->press({{5, 4, 5}, glm::normalize(glm::dvec3(0, -1, 1))});
        tools->move({{15, 4, 5}, glm::normalize(glm::dvec3(0, -1, 1))});
        tools->release();
    }
    session->finish();
    EXPECT_EQ(cuts.heightAt({10, 0, 9}), 0.2);
    EXPECT_NEAR(viewer::mownArea(cuts), 2 * 10 + 3.14, 3);
    EXPECT_FALSE(session->isUnsaved());
}

TEST_F(UsingTools, GrassIsPickedByItsRootsWhereNoGroundFitsThem) {
    const std::optional<glm::dvec3> point = edit::pickGrass(grass(), {{5, 4, 5}, glm::normalize(glm::dvec3(0, -1, 1))});
    EXPECT_LT(glm::distance(point.value_or(glm::dvec3(0)), {5, 0, 9}), 1e-6);
    EXPECT_FALSE(edit::pickGrass(grass(), downAt(40, 5)));
}

TEST_F(UsingTools, AWalkerFollowsTheGroundAndAnOrbitKeepsItsTarget) {
    folder.write("ground.glb",
                 glbOf({makeGrid({.size = {32, 32}, .height = [](double, double z) { return -z / 2; }})}));
    open(R"({"ground": "ground.glb"})");
    viewer::Navigator navigator([&](const edit::Ray& ray) {
        const auto hit = viewer::pickLevel(*session, ray);
        return hit ? std::optional(hit->point) : std::nullopt;
    });
    navigator.frame(grass().directory().worldBounds(), 1.5);
    const Camera framed = navigator.camera();
    for (const glm::dvec3 corner : grass().directory().worldBounds().corners()) {
        const glm::dvec4 clip = framed.toClip(1.5, {}) * glm::dvec4(corner, 1);
        EXPECT_LT(std::max(std::abs(clip.x), std::abs(clip.y)), 1.0001 * clip.w);
    }
    navigator.turn({0.1, 0.05});
    EXPECT_EQ(navigator.camera().target, framed.target);
    EXPECT_GT(navigator.camera().eye.y, framed.eye.y);
    EXPECT_NEAR(glm::distance(navigator.camera().eye, framed.target), glm::distance(framed.eye, framed.target), 1e-9);

    navigator.setMode(viewer::CameraMode::Walk);
    const glm::dvec3 start = navigator.camera().eye;
    navigator.move({0, 1, 2});
    const glm::dvec3 eye = navigator.camera().eye;
    EXPECT_LT(eye.z, start.z - 4);
    EXPECT_NEAR(eye.y, -eye.z / 2 + 1.7, 1e-6);
}

} // namespace
} // namespace grassbake::test
