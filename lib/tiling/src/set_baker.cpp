// A set is brought up to date in three steps, each dearer than the last and for fewer cells:
//
// 1. The memo gives a cell's digests if the stamps of its files are as they were. If its record agrees, it is done.
// 2. Otherwise its inputs are loaded and digested. If its record agrees now, it is done too.
// 3. Otherwise it is baked. Its tile is replaced only if it came out different.
//
// Before the first change to the folder, every cell that is not done is marked, and each loses its mark once it is.

#include "tiling/set_baker.h"

#include "set_plan.h"

#include "bake/digests.h"
#include "base/checksum.h"

#include <grassbake/file.h>

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

#include <deque>
#include <future>

namespace grassbake {
namespace {

constexpr size_t kTilesInFlight = 2; ///< each keeps every thread busy, so the second only hides the end of the first
constexpr size_t kTilesBeingSaved = 4;

class SetBaker {
public:
    SetBaker(const Recipe& recipe, const std::filesystem::path& folder, const BakeOptions& options)
        : options_(options), folder_(folder), memo_(folder_.memoFiles()), survey_(recipe, &memo_),
          settings_(digestOfSettings(survey_.recipe())), plan_(survey_, options), states_(plan_.own.size()),
          report_(startReport(survey_, plan_)), plantsAreStale_(folder_.readPlants() != plan_.plantsFile) {}

    SetReport run() && {
        tbb::parallel_for(size_t{0}, states_.size(), [&](size_t index) { lookAt(index); });
        findLeftovers();
        for (size_t index = 0; index < states_.size(); ++index)
            settleIfFresh(index);
        digestChangedBlockers();
        bakeStale();
        removeLeftovers();
        if (plantsAreStale_)
            beginChanges();
        if (!isChanging_)
            markOtherShards();
        folder_.saveMemo(memo_, options_);

        BakeReport whole = report_.totals;
        forEachOtherCell([&](glm::ivec2 cell) {
            if (const std::optional<TileRecord> record = currentRecord(cell))
                addCounts(*record, whole);
        });
        budgetOf(survey_.recipe()).check(whole.blades, whole.bytes);
        return std::move(report_);
    }

private:
    struct CellState {
        std::optional<TileRecord> record;
        uint64_t tileOnDisk = 0;
        std::optional<uint64_t> ground; ///< these two are the digests of its inputs as they are now, once known
        std::optional<uint64_t> blockers;
        bool isMarked = false;
        bool isDone = false;
    };

    [[nodiscard]] uint64_t groundQuestion(const SetCell& cell) const {
        return Digest()
            .addRange(std::string_view("ground"))
            .add(cell.at, survey_.stampOfGround(cell.inputs, squareOf(cell.at, *survey_.recipe().tileSize)))
            .value();
    }

    [[nodiscard]] uint64_t blockersQuestion(const SetCell& cell) const {
        return Digest()
            .addRange(std::string_view("blockers"))
            .add(cell.at, survey_.stampOfBlockers(cell.inputs))
            .value();
    }

    [[nodiscard]] std::optional<TileRecord> currentRecord(glm::ivec2 cell) const {
        const std::optional<TileRecord> record = folder_.readRecord(cell);
        return record && record->settings == settings_ ? record : std::nullopt;
    }

    void lookAt(size_t index) {
        const SetCell& cell = plan_.own[index];
        states_[index] = {.record = currentRecord(cell.at),
                          .tileOnDisk = folder_.digestTile(cell.at, memo_),
                          .ground = memo_.find<uint64_t>(groundQuestion(cell)),
                          .blockers = memo_.find<uint64_t>(blockersQuestion(cell)),
                          .isMarked = folder_.isMarked(cell.at)};
    }

    /// Cells that have no ground any more. Every shard removes them.
    void findLeftovers() {
        std::ranges::set_difference(folder_.cellsOnDisk(), plan_.all.cells, std::back_inserter(leftovers_),
                                    columnPrecedes);
        for (const glm::ivec2 cell : leftovers_)
            report_.counts.removed += folder_.digestTile(cell, memo_) != 0 ? 1U : 0U; // which refuses a stranger's file
    }

    void beginChanges() {
        if (std::exchange(isChanging_, true))
            return;
        folder_.create();
        for (size_t index = 0; index < states_.size(); ++index)
            if (!states_[index].isDone && !std::exchange(states_[index].isMarked, true))
                folder_.mark(plan_.own[index].at);
        for (const glm::ivec2 cell : leftovers_)
            folder_.mark(cell);
        markOtherShards();
        if (plantsAreStale_)
            folder_.writePlants(plan_.plantsFile);
    }

    void forEachOtherCell(const std::function<void(glm::ivec2)>& visit) const {
        for (size_t index = 0; index < plan_.all.cells.size(); ++index)
            if (index < plan_.share.first || index >= plan_.share.second)
                visit(plan_.all.cells[index]);
    }

    /// So that the set is unfinished until every shard has run. A shard writes a record before it takes the mark away,
    /// so if that happens meanwhile, the second look sees it.
    void markOtherShards() {
        forEachOtherCell([&](glm::ivec2 cell) {
            if (folder_.isMarked(cell) || currentRecord(cell))
                return;
            folder_.create();
            folder_.mark(cell);
            if (currentRecord(cell))
                folder_.unmark(cell);
        });
    }

    /// Counts a cell as done. Its mark stays until its files are in place.
    void count(size_t index, const TileRecord& record) {
        addCounts(record, report_.totals);
        report_.counts.tiles += record.tile != 0 ? 1U : 0U;
        states_[index].isDone = true;
        if (options_.progress)
            options_.progress(static_cast<double>(++done_) / static_cast<double>(states_.size()));
    }

    void settleIfFresh(size_t index) {
        const CellState& state = states_[index];
        if (state.isDone || !state.record || state.record->ground != state.ground ||
            state.record->blockers != state.blockers || state.record->tile != state.tileOnDisk)
            return;
        count(index, *state.record);
        if (state.isMarked) {
            beginChanges();
            folder_.unmark(plan_.own[index].at);
        }
    }

    /// Loads the `cells` in batches, and calls use(indices, places, baker) for each.
    void forEachBatchOf(std::span<const size_t> indices, std::span<const SetCell> cells, const auto& use) {
        std::vector<glm::ivec2> places(cells.size());
        std::ranges::transform(cells, places.begin(), &SetCell::at);
        forEachBatch(survey_, cells, report_, [&](size_t first, size_t end, Baker& baker) {
            use(indices.subspan(first, end - first), std::span(places).subspan(first, end - first), baker);
        });
    }

    void noteBlockers(size_t index, uint64_t digest) {
        states_[index].blockers = digest;
        memo_.add(blockersQuestion(plan_.own[index]), digest);
        settleIfFresh(index);
    }

    /// One file of blockers may span the world. Finding the few cells that an edit of it reaches needs no ground.
    void digestChangedBlockers() {
        std::vector<size_t> indices;
        std::vector<SetCell> cells;
        for (size_t index = 0; index < states_.size(); ++index) {
            if (const CellState& state = states_[index]; state.record && state.ground && !state.blockers) {
                indices.push_back(index);
                cells.emplace_back(plan_.own[index]).inputs = survey_.onlyBlockers(plan_.own[index].inputs);
            }
        }
        forEachBatchOf(indices, cells,
                       [&](std::span<const size_t> batch, std::span<const glm::ivec2> places, Baker& baker) {
                           const std::vector<uint64_t> digests = baker.digestBlockers(places);
                           for (size_t number = 0; number < batch.size(); ++number)
                               noteBlockers(batch[number], digests[number]);
                       });
    }

    void bakeStale() {
        std::vector<size_t> indices;
        std::vector<SetCell> cells;
        for (size_t index = 0; index < states_.size(); ++index) {
            if (!states_[index].isDone) {
                indices.push_back(index);
                cells.push_back(plan_.own[index]);
            }
        }
        forEachBatchOf(indices, cells,
                       [&](std::span<const size_t> batch, std::span<const glm::ivec2> places, Baker& baker) {
                           const std::vector<uint64_t> ground = baker.digestGround(places);
                           const std::vector<uint64_t> blockers = baker.digestBlockers(places);
                           std::vector<size_t> stale;
                           for (size_t number = 0; number < batch.size(); ++number) {
                               const size_t index = batch[number];
                               states_[index].ground = ground[number];
                               memo_.add(groundQuestion(plan_.own[index]), ground[number]);
                               noteBlockers(index, blockers[number]);
                               if (!states_[index].isDone)
                                   stale.push_back(index);
                           }
                           if (std::ranges::all_of(batch, [&](size_t index) {
                                   return states_[index].tileOnDisk == 0 && !states_[index].record;
                               }))
                               if (const std::optional<uint64_t> freeBytes = folder_.freeBytes())
                                   baker.requireRoom(*freeBytes);
                           bakeCells(stale, baker);
                       });
        for (std::future<void>& saved : saving_)
            saved.get();
    }

    struct BakedTile {
        size_t index;
        std::unique_ptr<OutputFile> file;
        BakeReport report;
        uint64_t digest = 0;
    };

    void bakeCells(std::span<const size_t> indices, Baker& baker) {
        using Tile = BakedTile*;
        using enum tbb::filter_mode;
        if (!indices.empty())
            folder_.create();
        // The tiles are owned here, since a pipeline that throws never destroys the items that wait in it.
        std::vector<BakedTile> ring(kTilesInFlight);
        size_t next = 0;
        const auto start = [&](tbb::flow_control& flow) -> Tile {
            if (next == indices.size()) {
                flow.stop();
                return nullptr;
            }
            BakedTile& tile = ring[next % ring.size()];
            tile = {indices[next++]};
            return &tile;
        };
        const auto bake = [&](Tile tile) {
            const glm::ivec2 cell = plan_.own[tile->index].at;
            tile->file = std::make_unique<OutputFile>(folder_.tilePath(cell));
            tile->digest = baker.bakeTile(*tile->file, cell, tile->report);
            return tile;
        };
        tbb::parallel_pipeline(kTilesInFlight,
                               tbb::make_filter<void, Tile>(serial_in_order, start) &
                                   tbb::make_filter<Tile, Tile>(parallel, bake) &
                                   tbb::make_filter<Tile, void>(serial_in_order, [&](Tile tile) { save(*tile); }));
    }

    /// The files are put in place on a thread of their own, since that is mostly waiting for the disk.
    void save(BakedTile& tile) {
        const CellState& state = states_[tile.index];
        TileRecord record = countsOf(tile.report);
        record.settings = settings_;
        record.ground = state.ground.value_or(0);
        record.blockers = state.blockers.value_or(0);
        record.tile = tile.report.blades > 0 ? tile.digest : 0;
        record.bytes = tile.report.blades > 0 ? tile.report.bytes : 0;
        budgetOf(survey_.recipe())
            .check(report_.totals.blades + tile.report.blades, report_.totals.bytes + record.bytes);

        beginChanges();
        count(tile.index, record);
        addRemoved(tile.report, report_.totals);
        ++report_.counts.baked;
        if (record.tile != state.tileOnDisk)
            ++(record.tile != 0 ? report_.counts.written : report_.counts.removed);
        if (saving_.size() == kTilesBeingSaved) {
            saving_.front().get();
            saving_.pop_front();
        }
        saving_.push_back(std::async(
            std::launch::async, [this, &state, record, cell = plan_.own[tile.index].at, file = std::move(tile.file)] {
                if (record.tile == 0) {
                    folder_.removeTile(cell);
                } else if (record.tile != state.tileOnDisk) {
                    file->commit();
                    folder_.rememberTile(cell, record.tile, memo_);
                }
                if (record != state.record)
                    folder_.writeRecord(cell, record);
                folder_.unmark(cell);
            }));
    }

    void removeLeftovers() {
        for (const glm::ivec2 cell : leftovers_) {
            beginChanges();
            folder_.removeTile(cell);
            folder_.removeRecord(cell);
            folder_.unmark(cell);
        }
    }

    const BakeOptions& options_;
    const SetFolder folder_;
    Memo memo_;
    Survey survey_;
    const uint64_t settings_;
    const SetPlan plan_;
    std::vector<CellState> states_; ///< for each of SetPlan::own
    std::vector<glm::ivec2> leftovers_;
    SetReport report_;
    const bool plantsAreStale_;
    size_t done_ = 0;
    bool isChanging_ = false;
    std::deque<std::future<void>> saving_; ///< last, since its destructor waits for threads that use the rest
};

} // namespace

SetReport bakeTileSet(const Recipe& recipe, const std::filesystem::path& folder, const BakeOptions& options) {
    options.check();
    return SetBaker(recipe, folder, options).run();
}

} // namespace grassbake
