#include "editing.h"

#include <csignal>

namespace grassbake::test {
namespace {

class Recovering : public Editing {
protected:
    void SetUp() override {
        sources.recoveryFolder = state / "recovery";
        folder.write("map.png", pngOf(flatMap(1)));
        openField(R"("visibility": "map.png")");
    }

    void work() {
        strokeMap(hardBrush(BrushMode::Erase, 3), {8, 0, 8});
        stroke({.radius = 3, .color = {1, 0, 0}}, {8, 0, 24}, {.kind = PaintKind::Color});
        stroke(hardBrush(BrushMode::Erase, 3), {24, 0, 24});
        setDensity(12);
    }

    [[nodiscard]] std::vector<std::filesystem::path> copies() const {
        std::vector<std::filesystem::path> files;
        std::error_code missing;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(sources.recoveryFolder, missing))
            if (entry.path().extension() == ".work")
                files.push_back(entry.path());
        return files;
    }

    void awaitCopies(size_t count) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
        while (copies().size() != count) {
            ASSERT_LT(std::chrono::steady_clock::now(), deadline) << "not " << count << " copies";
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            session->update();
        }
    }

    void recover() {
        ASSERT_TRUE(session->leftWork());
        const edit::Refusal refusal = session->recoverLeftWork();
        ASSERT_FALSE(refusal) << refusal->what();
        session->finish();
    }

    TempFolder state;
};

TEST_F(Recovering, RescuedWorkComesBackWholeAndTouchesNothingOfTheLevel) {
    const std::string recipe = readText(sources.recipe);
    EXPECT_EQ(session->rescue(), std::nullopt);
    work();
    const std::string before = held();
    session->undo();
    session->redo(); // still waiting
    EXPECT_EQ(session->rescue(), copies().at(0));
    reopen();
    EXPECT_TRUE(!session->isUnsaved() && readText(sources.recipe) == recipe && !exists(folder / "level_paint"));
    reopen(); // it is offered until it is dealt with
    recover();
    EXPECT_TRUE(held() == before && session->isUnsaved() && !session->leftWork());
    EXPECT_EQ(copies().size(), 1U);
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(copies().empty() && heldIsTheCommandsBake());
}

TEST_F(Recovering, IsLaidOverFilesThatHaveChangedSince) {
    work();
    session->rescue();
    folder.write("map.png", pngOf(flatMap(0.5)));
    openField(R"("visibility": "map.png", "seed": 5)");
    recover();
    EXPECT_TRUE(session->recipe().layers[0].seed == 5 && session->recipe().layers[0].density == 12);
    EXPECT_EQ(rootsNear({8, 0, 8}, 2.5) + rootsNear({24, 0, 24}, 2.5), 0);
    EXPECT_EQ(save(), edit::kChangedOnDiskError);
}

TEST_F(Recovering, TheCopyGoesWithDiscardUndoOrACleanExit) {
    for (const auto& end :
         std::vector<std::function<void()>>{[&] { session->discard(); }, [&] { session->undo(); }, [&] { reopen(); }}) {
        setDensity(12);
        awaitCopies(1);
        end();
        awaitCopies(0);
    }
    EXPECT_FALSE(session->leftWork());
}

TEST_F(Recovering, TwoViewersOnOneRecipeKeepTheirWorkApart) {
    setDensity(12);
    awaitCopies(1);
    const std::unique_ptr<edit::Session> first = std::move(session);
    reopen();
    EXPECT_FALSE(session->leftWork()) << "the first is still running";
    setDensity(7);
    session->rescue();
    reopen();
    EXPECT_FALSE(edit::Session(sources).leftWork()) << "it is offered to one at a time";
    recover();
    EXPECT_EQ(session->recipe().layers[0].density, 7);
    ASSERT_EQ(save(), "no error");
    EXPECT_EQ(copies().size(), 1U);
}

TEST_F(Recovering, ADamagedCopyIsRefusedAndCanBeDiscarded) {
    work();
    const std::filesystem::path copy = session->rescue().value();
    std::filesystem::resize_file(copy, file_size(copy) / 2);
    reopen();
    EXPECT_EQ(session->recoverLeftWork().value().id(), "recovery-damaged");
    EXPECT_FALSE(session->isUnsaved());
    session->discardLeftWork();
    EXPECT_TRUE(is_empty(copy.parent_path()));
}

TEST_F(Recovering, AFolderThatCannotBeWrittenIsAnError) {
    sources.recoveryFolder = state.write("a file", "");
    reopen();
    setDensity(12);
    EXPECT_THAT(errorOf([&] { return session->rescue(); }), testing::StartsWith("recovery-unwritable"));
}

#ifndef _WIN32
TEST_F(Recovering, WorkOutlastsAProcessThatIsKilled) {
    // The process that dies runs this test from its start, and so has to be told where the first one's level is.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    setenv("GRASSBAKE_TEST_LEVEL", toUtf8(sources.recipe).c_str(), 0);
    const auto workAndDie = [&] {
        sources.recipe = pathFromUtf8(std::getenv("GRASSBAKE_TEST_LEVEL"));
        sources.recoveryFolder = sources.recipe.parent_path() / "state";
        for (const TempFolder* unused : {&folder, &state})
            std::filesystem::remove_all(*unused / "");
        reopen();
        stroke(hardBrush(BrushMode::Erase, 3), {24, 0, 24});
        awaitCopies(1);
        std::raise(SIGKILL);
    };
    EXPECT_EXIT(workAndDie(), testing::KilledBySignal(SIGKILL), "");
    unsetenv("GRASSBAKE_TEST_LEVEL");

    sources.recoveryFolder = folder / "state";
    reopen();
    recover();
    EXPECT_TRUE(rootsNear({24, 0, 24}, 2.5) == 0 && rootsNear({8, 0, 8}, 2.5) > 300);
}
#endif

} // namespace
} // namespace grassbake::test
