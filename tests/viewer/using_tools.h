#pragma once

#include "editing.h"
#include "tools.h"

namespace grassbake::test {

using viewer::Tool;

inline edit::Ray downAt(double x, double z) {
    return {{x, 20, z}, {0, -1, 0}};
}

/// The viewer's tools on the field, whose one layer has a white map.
class UsingTools : public Editing {
protected:
    void SetUp() override {
        folder.write("map.png", pngOf(flatMap(1)));
        openField(R"("visibility": "map.png")");
        startTools();
    }

    /// After each new session.
    void startTools(const viewer::Tools::Mow& mow = {}) {
        settings = std::make_unique<viewer::Settings>(*session);
        tools = std::make_unique<viewer::Tools>(*session, *settings, view, mow);
    }

    /// The field with a recipe that has `keys` beside its ground.
    void openLevel(const std::string& keys) {
        open(R"({"ground": "ground.glb", "defaults": {"density": 20, "chunk_size": 2}, )" + keys + "}");
        startTools();
    }

    void drag(std::initializer_list<glm::dvec2> places, viewer::Held held = {}) {
        tools->press(downAt(places.begin()->x, places.begin()->y), held);
        for (const glm::dvec2 place : places)
            tools->move(downAt(place.x, place.y));
        tools->release();
        session->finish();
    }

    void click(double x, double z, viewer::Held held = {}) { drag({{x, z}}, held); }

    [[nodiscard]] const Recipe& recipe() const { return session->document().settings(); }

    viewer::View view;
    std::unique_ptr<viewer::Settings> settings;
    std::unique_ptr<viewer::Tools> tools;
};

} // namespace grassbake::test
