#include "sheet_packer.h"

#include "layout.h"
#include "vectorised.h"

namespace grassbake::packed {
namespace {

/// Where grass is densest, a cell has up to this many candidates. Smaller cells need more thresholds, and larger ones
/// more flags.
constexpr uint32_t kCellCandidates = 64;

/// In place of a root's index. It is the bit that marks a point as bare.
constexpr uint32_t kNoRoot = kIsBare.with(1);

/// The part of the curve that some roots lie on, and the highest of their thresholds' codes.
struct Extent {
    uint32_t firstStation = UINT32_MAX;
    uint32_t lastStation = 0;
    int32_t highestCode = 0;
};

/// Sets the code of the least threshold that is true to each root's density, and makes its point a candidate. Returns
/// `extent` with these roots in it.
GRASSBAKE_VECTORISED Extent findCodes(const GrownRoots& grown, Members::Run run, const uint32_t* stations,
                                      uint32_t* __restrict codes, Extent extent) {
    const uint32_t* const sources = grown.sources.data();
    const float* const thresholds = grown.thresholds.data();
    uint32_t first = extent.firstStation;
    uint32_t last = extent.lastStation;
    int32_t highest = extent.highestCode;
    for (size_t index = run.first; index < run.end; ++index) {
        const auto least = static_cast<float>(static_cast<int32_t>(sources[index] % kPatternPoints) + 1);
        const int32_t code =
            std::clamp(std::max(thresholdCode(thresholds[index]), thresholdCode(least)), 1, kThresholdCodes - 1);
        codes[index] = static_cast<uint32_t>(code);
        first = std::min(first, uint32_t{stations[index]});
        last = std::max(last, uint32_t{stations[index]});
        highest = std::max(highest, int32_t{code});
    }
    return {first, last, highest};
}

/// Whether any candidate that is not bare has a bearing of its own.
GRASSBAKE_VECTORISED bool hasBearings(size_t count, const uint32_t* points, const PackedColor* colors) {
    uint32_t common = UINT32_MAX;
    for (size_t at = 0; at < count; ++at)
        common &= colors[at] | static_cast<uint32_t>(-kIsBare.of(points[at]));
    return bearingOf(common) != glsl::kLooksBearing;
}

} // namespace

SheetPacker::SheetPacker(const LayerInfo& layer)
    : layer_(layer), curve_(PatternCurve::shared(layer.pattern.shift)), rootAtRank_(kPatternPoints, kNoRoot) {}

void SheetPacker::begin(uint32_t chunkRoots) {
    chunkRoots_ = chunkRoots;
    blockCount_ = blockCount(turnCount(chunkRoots));
    for (std::vector<std::byte>& block : blocks_)
        block.clear();
    blockRoots_ = {};
}

std::span<const std::byte> SheetPacker::finish() {
    bytes_.resize(tableBytes(chunkRoots_));
    BlockRecord row{};
    for (uint32_t block = 0; block < blockCount_; ++block) {
        layout::appendBytes(bytes_, blocks_[block]);
        row = {checksum(blocks_[block]), static_cast<uint32_t>(bytes_.size()), row.roots + blockRoots_[block]};
        std::memcpy(&bytes_[block * sizeof(row)], &row, sizeof(row));
    }
    return bytes_;
}

void SheetPacker::add(const GrownRoots& grown, const Members& members) {
    if (!enter(grown, members)) {
        addEntered(grown, members);
        return;
    }
    for (const Members& floor : unstack(grown, members)) {
        enter(grown, floor);
        addEntered(grown, floor);
    }
}

bool SheetPacker::enter(const GrownRoots& grown, const Members& members) {
    uint32_t* const rootStations = stations_.reserve(grown.count);
    const uint32_t* const sources = grown.sources.data();
    const uint16_t* const stations = curve_->stations().data();
    uint32_t* const rootAtRank = rootAtRank_.data();
    uint32_t allWereFree = kNoRoot;
    members.forEach([&](uint32_t index) {
        const uint32_t rank = sources[index] % kPatternPoints;
        allWereFree &= std::exchange(rootAtRank[rank], index);
        rootStations[index] = stations[rank];
    });
    return allWereFree == 0;
}

// Undoes enter(). The first floor has each point's lowest root along the axis, the second has the next, and so on.
std::vector<Members> SheetPacker::unstack(const GrownRoots& grown, const Members& members) {
    const auto rootAt = [&](uint32_t index) -> uint32_t& { return rootAtRank_[grown.sources[index] % kPatternPoints]; };
    members.forEach([&](uint32_t index) { rootAt(index) = kNoRoot; });
    Scratch<uint32_t> below; // links the roots of one point
    below.reserve(grown.count);
    members.forEach([&](uint32_t index) { below[index] = std::exchange(rootAt(index), index); });

    const auto depthOrder = [&](uint32_t index) {
        const auto axis = static_cast<int>(grown.sources[index] >> kRankBits);
        return std::pair(glsl::rootPosition(grown.roots[index])[axis], grown.tieBreak(index));
    };
    std::vector<Members> floors;
    std::vector<uint32_t> stack;
    members.forEach([&](uint32_t index) {
        stack.clear();
        for (uint32_t top = std::exchange(rootAt(index), kNoRoot); top != kNoRoot; top = below[top])
            stack.push_back(top);
        std::ranges::sort(stack, {}, depthOrder);
        floors.resize(std::max(floors.size(), stack.size()));
        for (size_t floor = 0; floor < stack.size(); ++floor)
            floors[floor].runs.push_back({stack[floor], stack[floor] + 1});
    });
    return floors;
}

// Also sets the cells' codes. The typical one is the mean of its roots'.
SheetHeader SheetPacker::chooseCells(const GrownRoots& grown, const Members& members) {
    uint32_t* const codes = rootCodes_.reserve(grown.count);
    Extent extent;
    for (const Members::Run run : members.runs)
        extent = findCodes(grown, run, stations_.data(), codes, extent);
    const uint32_t highest = thresholdOf(static_cast<uint32_t>(extent.highestCode));
    const uint32_t cellBits =
        std::min(static_cast<uint32_t>(std::bit_width(highest / kCellCandidates)), PatternCurve::kStationBits);
    const uint32_t shift = PatternCurve::kStationBits - cellBits;
    const uint32_t firstCell = extent.firstStation >> shift;
    tallies_.assign((extent.lastStation >> shift) - firstCell + 1, {});
    members.forEach([=, stations = stations_.data(), cells = tallies_.data()](uint32_t index) {
        CellTally& tally = cells[(stations[index] >> shift) - firstCell];
        ++tally.count;
        tally.highest = static_cast<uint16_t>(std::max<uint32_t>(tally.highest, codes[index]));
        tally.sum += codes[index];
    });
    typicalCodes_.clear();
    uint16_t* excess = excesses_.reserve(tallies_.size());
    for (const auto [count, highestCode, sum] : tallies_) {
        typicalCodes_.push_back(static_cast<uint16_t>(count == 0 ? 0 : (sum + count / 2) / count));
        *excess++ = static_cast<uint16_t>(highestCode - typicalCodes_.back());
    }
    return {.cellBits = static_cast<uint8_t>(cellBits),
            .firstCell = static_cast<uint16_t>(firstCell),
            .cellCount = static_cast<uint16_t>(tallies_.size())};
}

// Marks the bare candidates, gives the coder the others' words, and sets the sheet's base and channels.
void SheetPacker::makeWords(const GrownRoots& grown, SheetHeader& sheet) {
    const size_t count = candidates_.count();
    uint32_t* const points = candidates_.points();
    PackedRoot* const roots = roots_.reserve(count);
    PackedColor* const colors = colors_.reserve(count);
    const auto gather = [&, ranks = candidates_.ranks(), rootAtRank = rootAtRank_.data(),
                         grownRoots = grown.roots.data()](const auto& takeColor) {
        for (size_t at = 0; at < count; ++at) {
            const uint32_t entered = std::exchange(rootAtRank[ranks[at]], kNoRoot);
            const uint32_t index = entered & ~kNoRoot; // any root will do for a bare one
            points[at] |= entered & kNoRoot;
            roots[at] = grownRoots[index];
            takeColor(at, index);
        }
    };
    if (layer_.hasColor) {
        gather([&](size_t at, uint32_t index) { colors[at] = grown.colors[index]; });
    } else {
        gather([](size_t /*at*/, uint32_t /*index*/) {});
        std::fill_n(colors, count, 0);
    }

    size_t base = count / 2; // the middle is nearest to the most
    while (kIsBare.of(points[base]) != 0)
        base = (base + 1) % count;
    std::array<WordPair, kPairCount> basePairs{};
    toWords(sheet.axis, 1, points + base, roots + base, colors + base, {}, {&basePairs[0], &basePairs[1]});
    sheet.base = std::bit_cast<Words>(basePairs);
    const Words varying =
        toWords(sheet.axis, count, points, roots, colors, sheet.base, coder_.begin(count, sheet.base));
    for (size_t index = 0; index < kChannels.size(); ++index)
        if (kChannels[index].of(varying) != 0)
            sheet.channels |= static_cast<uint16_t>(1U << index);
}

void SheetPacker::takeBearings(SheetHeader& sheet) {
    const size_t count = candidates_.count();
    if (!layer_.hasColor || !hasBearings(count, candidates_.points(), colors_.data()))
        return;
    sheet.channels |= 1U << kBearingChannel;
    std::transform(colors_.data(), colors_.data() + count, coder_.bearings().begin(count),
                   [](PackedColor color) { return static_cast<uint8_t>(bearingOf(color)); });
}

void SheetPacker::addEntered(const GrownRoots& grown, const Members& members) {
    SheetHeader sheet = chooseCells(grown, members);
    sheet.axis = static_cast<uint8_t>(grown.sources[members.runs.front().first] >> kRankBits);
    candidates_.find(layer_, *curve_, sheet, {typicalCodes_.data(), excesses_.data()}, chunkRoots_, blockCount_);
    makeWords(grown, sheet);
    takeBearings(sheet);
    candidates_.split();

    layout::appendBytes(blocks_[0], layout::bytesOf(sheet));
    uint16_t* const steps = thresholds_.reserve(sheet.cellCount);
    for (size_t cell = 0; cell < sheet.cellCount; ++cell)
        steps[cell] = zigzag(typicalCodes_[cell] - (cell > 0 ? typicalCodes_[cell - 1] : 0));
    thresholds_.pack(sheet.cellCount, blocks_[0]);
    excesses_.pack(sheet.cellCount, blocks_[0]);
    for (uint32_t block = 0; block < blockCount_; ++block) {
        coder_.pack(sheet, candidates_, block, blocks_[block]);
        if (sheet.stores(kBearingChannel))
            coder_.bearings().pack(candidates_.block(block), blocks_[block]);
        blockRoots_[block] += static_cast<uint32_t>(candidates_.block(block).count);
    }
}

} // namespace grassbake::packed
