// Whatever befalls a command that writes, the old output or the new one is there, whole.

#include "common/command.h"
#include "common/mesh_files.h"
#include "common/process.h"

#include <fmt/core.h>

#include <csignal>
#include <map>
#include <random>
#include <thread>

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Words = std::vector<std::string>;

/// A hash of each file in a folder, by name.
using Contents = std::map<std::string, size_t>;

Contents contentsOf(const fs::path& folder) {
    Contents contents;
    for (const fs::path& file : fs::directory_iterator(folder))
        contents[toUtf8(file.filename())] = std::hash<std::string>()(readText(file));
    return contents;
}

bool holds(const Contents& contents, const Contents& files) {
    return std::ranges::includes(contents, files);
}

struct Job {
    std::string command;
    std::string extension; ///< of the output; a .json comes with a second file
};

void PrintTo(const Job& job, std::ostream* out) {
    *out << job.command << job.extension;
}

/// Each job has three versions, which write different bytes. Version 0 is small, and is there before each run.
class Output : public testing::TestWithParam<Job> {
protected:
    void SetUp() override {
        // Roots on rough ground take bytes to store, and so time to write.
        const auto bumps = [](double x, double z) { return std::sin(x * z) / 8; };
        folder.write("ground.glb", glbOf({makeGrid({.size = {100, 100}, .cells = 100, .height = bumps})}));
        prepare(0);
        prepare(1);
        fs::create_directory(out);
        ASSERT_EQ(Process(words(0)).wait(), 0);
        fs::copy(out, folder / "old");
        before = contentsOf(out);
        after = finished(1);
        ASSERT_FALSE(holds(after, before));
    }

    [[nodiscard]] std::string input(int version, int shard) const {
        return toUtf8(folder / fmt::format("{}-{}.grass", version, shard));
    }

    [[nodiscard]] Words bakeWords(int version, const std::string& output) const {
        const int density = version == 0 ? 1 : GetParam().command == "export" ? 3 + version : 30 + version;
        return {GRASSBAKE_PROGRAM,
                "bake",
                toUtf8(folder / "ground.glb"),
                "--density",
                std::to_string(density),
                "-o",
                output};
    }

    void prepare(int version) const {
        const int shards = GetParam().command == "merge" ? 2 : GetParam().command == "export" ? 1 : 0;
        for (int shard = 1; shard <= shards; ++shard) {
            Words bake = bakeWords(version, input(version, shard));
            if (shards > 1)
                bake.push_back(fmt::format("--shard={}/{}", shard, shards));
            ASSERT_EQ(Process(bake).wait(), 0);
        }
    }

    [[nodiscard]] Words words(int version) const {
        const std::string output = toUtf8(out / ("level" + GetParam().extension));
        if (GetParam().command == "bake")
            return bakeWords(version, output);
        Words all{GRASSBAKE_PROGRAM, GetParam().command, input(version, 1), "-o", output};
        if (GetParam().command == "merge")
            all.push_back(input(version, 2));
        return all;
    }

    void restore() const {
        fs::remove_all(out);
        fs::copy(folder / "old", out, fs::copy_options::create_hard_links | fs::copy_options::recursive);
    }

    /// Until the process has made a file or ended. Nothing can go wrong before that, and most of a run lies there.
    void awaitWriting(Process& process) const {
        while (process.running() && !process.hasFileIn(out))
            std::this_thread::sleep_for(std::chrono::microseconds(100));
    }

    /// What an undisturbed run leaves. It also sets `writingTime`.
    Contents finished(int version) {
        restore();
        Process process(words(version));
        awaitWriting(process);
        const Clock::time_point start = Clock::now();
        EXPECT_EQ(process.wait(), 0);
        writingTime = Clock::now() - start;
        return contentsOf(out);
    }

    /// Signals runs at random moments until `count` have died of it. They are the arguments of `wrapper`, if any.
    void interrupt(int signal, int count, Words wrapper = {}) {
        std::ranges::copy(words(1), std::back_inserter(wrapper));
        for (int died = 0, runs = 0; died < count && !HasFailure(); ++runs) {
            ASSERT_LT(runs, 50 * count) << "the runs keep ending before the signal";
            restore();
            Process process(wrapper);
            awaitWriting(process);
            std::this_thread::sleep_for(writingTime * std::uniform_real_distribution(0.0, 1.0)(random));
            process.send(signal);
            const int status = process.wait();
            ASSERT_THAT(status, testing::AnyOf(0, -signal));
            died += status == 0 ? 0 : 1;
            writingTime *= status == 0 ? 0.8 : 1.05; // keeps the end of the run in range as the machine's load changes
            const Contents left = contentsOf(out);
            EXPECT_TRUE(holds(left, after) || (status != 0 && holds(left, before))) << "run " << runs;
            // A kill that cannot be caught may fall in the moment when a whole file, new or old, has a temporary name.
            const auto isWhole = [&](size_t hash) {
                const auto hashOf = &Contents::value_type::second;
                return std::ranges::count(before, hash, hashOf) + std::ranges::count(after, hash, hashOf) > 0;
            };
            for (const auto& [name, hash] : left)
                EXPECT_TRUE(before.contains(name) || after.contains(name) || (signal == kKillSignal && isWhole(hash)))
                    << name;
        }
    }

    /// Runs version 1 as the arguments of `wrapper`, which must make it fail.
    void expectCleanFailure(Words wrapper, const std::string& cause, const std::string& id = "file-unwritable") {
        restore();
        std::ranges::copy(words(1), std::back_inserter(wrapper));
        const CommandResult result = runProgram(folder, wrapper);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, testing::AllOf(testing::StartsWith("error[" + id), testing::HasSubstr(cause)));
        EXPECT_THAT(result.err, testing::HasSubstr(id == "file-unwritable" ? "out/level" : "ground.glb"));
        EXPECT_EQ(contentsOf(out), before);
    }

    const TempFolder folder;
    const fs::path out = folder / "out";
    Contents before;
    Contents after;
    std::chrono::duration<double> writingTime{};
    std::mt19937 random{1};
};

TEST_P(Output, SurvivesKillsAndLeavesNoPartialFile) {
    interrupt(kKillSignal, 40);
}

#ifndef _WIN32 // tests/consumers/windows presses Ctrl+C in a console

TEST_P(Output, SurvivesCtrlC) {
    interrupt(SIGINT, 2);
}

TEST_P(Output, CtrlCRemovesATemporaryFileThatHasAName) {
    // Without /proc a file cannot be nameless, just as on a network drive.
    const Words withoutProc{
        "/usr/bin/env", "unshare", "-rm", "sh", "-c", R"(mount -t tmpfs none /proc && exec "$@")", "sh"};
    Words probe = withoutProc;
    probe.insert(probe.end(), {GRASSBAKE_PROGRAM, "--version"});
    if (runProgram(folder, probe).status != 0)
        GTEST_SKIP() << "this machine lets no test mount a file system, or a sanitizer needs /proc";
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        interrupt(signal, 2, withoutProc);
}

TEST_P(Output, SurvivesASizeLimitAndAReadOnlyFolder) {
    uintmax_t size = 0;
    for (const fs::path& file : fs::directory_iterator(out))
        size = std::max(size, fs::file_size(file));
    for (const uintmax_t limit : {size / 100, size - 1})
        expectCleanFailure({"prlimit", fmt::format("--fsize={}", limit)}, "File too large");

    // Root ignores permissions for as long as it holds this capability.
    const std::string asUser = geteuid() == 0 ? "setpriv --inh-caps=-all --bounding-set=-dac_override" : "";
    expectCleanFailure({"sh", "-c", "chmod a-w out; " + asUser + R"( "$@"; s=$?; chmod u+w out; exit $s)", "sh"},
                       "Permission denied");
}

TEST_P(Output, SurvivesAFullDisk) {
    if (runProgram(folder, {"unshare", "-rm", "mount", "-t", "tmpfs", "none", "out"}).status != 0)
        GTEST_SKIP() << "this machine lets no test mount a file system";
    const bool bakes = GetParam().command == "bake";
    const std::string room = GetParam().command == "export" ? "1500k" : "200k";
    // The mount is private to the script, which copies out what it holds at the end.
    expectCleanFailure(
        {"unshare", "-rm", "sh", "-c",
         R"(mount -t tmpfs -o size=$0 none out && cp -r old/. out && "$@"; s=$?; cp -r out left; exit $s)", room},
        bakes ? "100 m by 100 m" : "No space left", bakes ? "disk-too-small" : "file-unwritable");
    EXPECT_EQ(contentsOf(folder / "left"), before);
}

#endif

TEST_P(Output, OfTwoWritersIsOneOfThemWhole) {
    prepare(2);
    const Contents other = finished(2);
    for (int round = 0; round < 4; ++round) {
        restore();
        Process first(words(1));
        Process second(words(2));
        EXPECT_EQ(first.wait(), 0);
        EXPECT_EQ(second.wait(), 0);
        const Contents left = contentsOf(out);
        EXPECT_NE(holds(left, after), holds(left, other));
    }
}

INSTANTIATE_TEST_SUITE_P(, Output,
                         testing::Values(Job{"bake", ".grass"}, Job{"merge", ".grass"}, Job{"export", ".ply"},
                                         Job{"export", ".glb"}, Job{"export", ".json"}));

} // namespace
} // namespace grassbake::test
