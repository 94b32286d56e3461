#include "using_tools.h"

namespace grassbake::test {
namespace {

using viewer::ShapeUse;
using Places = std::vector<glm::dvec2>;

class DrawingShapes : public UsingTools {
protected:
    void draw(Tool tool, const Places& places) {
        tools->pickTool(tool);
        for (const glm::dvec2 place : places)
            click(place.x, place.y);
        tools->pickTool(Tool::Points);
    }

    [[nodiscard]] bool growsAt(double x, double z, size_t layer = 0) const {
        session->finish();
        return rootsNear({x, 0, z}, 0.8, layer) > 0;
    }
};

TEST_F(DrawingShapes, ACurveIsARoadAtOnceAndOneUndo) {
    const std::string before = session->document().text();
    tools->pickTool(Tool::Curve);
    click(4.004, 16);
    EXPECT_EQ(session->document().text(), before) << "one point is no curve yet";
    click(16.3333, 16);
    EXPECT_FALSE(growsAt(10, 16.5));
    click(20, 30);
    tools->removeSelected();
    click(28, 16);
    click(28, 16); // a double click
    EXPECT_EQ(tools->tool(), Tool::Points);
    EXPECT_EQ(recipe().shapes.at(0).curve, (Places{{4, 16}, {16.33, 16}, {28, 16}}));
    EXPECT_EQ(recipe().blockers.at(0).shape.name, "road");
    EXPECT_FALSE(growsAt(24, 16));
    EXPECT_TRUE(growsAt(24, 19));

    session->undo();
    EXPECT_TRUE(growsAt(24, 16));
    EXPECT_EQ(session->document().text(), before);
}

TEST_F(DrawingShapes, AnOutlineHoldsTheChosenLayerAndItsUseCanBeSwapped) {
    openLevel(R"("layers": [{"name": "grass"}, {"name": "oats"}])");
    tools->pickLayer(1);
    draw(Tool::Outline, {{4, 4}, {14, 4}, {14, 14}, {4, 14}, {4, 4}});
    EXPECT_EQ(recipe().shapes.at(0).outline.size(), 4U) << "a click on the first corner closes it";
    const auto growth = [&] { return std::array{growsAt(9, 9), growsAt(9, 9, 1), growsAt(20, 20, 1)}; };
    EXPECT_EQ(growth(), (std::array{true, true, false}));
    for (const auto& [use, expected] : {std::pair(ShapeUse::ClearsLayer, std::array{true, false, true}),
                                        {ShapeUse::ClearsAll, {false, false, true}},
                                        {ShapeUse::Nothing, {true, true, true}}}) {
        tools->shapes.setUse(use);
        EXPECT_TRUE(tools->shapes.hasUse(use));
        EXPECT_EQ(growth(), expected);
    }
}

TEST_F(DrawingShapes, TheGrassFollowsAPointWhileItIsDragged) {
    draw(Tool::Curve, {{4, 16}, {16, 16}, {28, 16}});
    tools->press(downAt(16.1, 16));
    tools->move(downAt(16.1, 20));
    EXPECT_FALSE(growsAt(16, 20));
    tools->move(downAt(16.1, 26));
    EXPECT_TRUE(growsAt(16, 20));
    tools->release();
    EXPECT_EQ(recipe().shapes[0].curve[1], glm::dvec2(16, 26));
    EXPECT_TRUE(heldIsAWholeBake());

    session->undo();
    EXPECT_FALSE(growsAt(16, 16));
    EXPECT_EQ(recipe().shapes.at(0).curve[1], glm::dvec2(16, 16));
}

TEST_F(DrawingShapes, PointsOfAShapeInsideARuleAreAddedMovedAndDeleted) {
    openLevel(R"("layers": {"near": {"outline": [[4, 4], [14, 4], [14, 14]]}})");
    const auto corners = [&] { return recipe().layers[0].near.at(0).shape.outline; };
    tools->pickTool(Tool::Points);
    drag({{9, 9}, {4, 14}});
    EXPECT_EQ(corners().size(), 3U) << "the first click on a line only selects it";
    drag({{9, 9}, {4, 14}});
    EXPECT_EQ(corners(), (Places{{4, 4}, {14, 4}, {14, 14}, {4, 14}}));
    click(14, 4, {.control = true});
    drag({{4, 9}, {14, 10}}, {.shift = true});
    EXPECT_EQ(corners(), (Places{{14, 5}, {24, 15}, {14, 15}}));

    tools->removeSelected();
    EXPECT_TRUE(recipe().layers[0].near.empty());
}

TEST_F(DrawingShapes, DeletingAShapeTakesItsRulesAndLeavesTheOthers) {
    draw(Tool::Curve, {{4, 8}, {28, 8}});
    draw(Tool::Curve, {{4, 24}, {28, 24}});
    tools->shapes.setSelectedWidth(8);
    click(16, 8);
    tools->removeSelected();
    ASSERT_EQ(recipe().blockers.size(), 1U);
    EXPECT_EQ(recipe().blockers[0].shape.name, "road_2");
    EXPECT_TRUE(growsAt(16, 8));
    EXPECT_FALSE(growsAt(16, 27));
}

TEST_F(DrawingShapes, ALineLiesOnTheHillsBetweenItsPoints) {
    const auto ridge = [](double x, double) { return 8 - std::abs(x - 16) / 2; };
    folder.write("ground.glb", glbOf({makeGrid({.size = {32, 32}, .cells = 8, .height = ridge})}));
    openLevel(R"("shapes": {"name": "path", "curve": [[2, 9], [30, 9]]})");
    tools->pickTool(Tool::Points);
    const viewer::Marks marks = tools->marks();
    EXPECT_EQ(marks.dots.size(), 2U);
    ASSERT_GT(marks.lines.size(), 20U);
    for (const Line& line : marks.lines)
        EXPECT_NEAR(line.to.y, ridge(line.to.x, 9), 1e-6);
}

} // namespace
} // namespace grassbake::test
