#include "by_hand.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>
#include <tuple>

namespace grassbake::test::by_hand {
namespace {

using Int = int64_t;

void require(bool condition) {
    if (!condition)
        throw std::runtime_error("the file is not as the manual says");
}

struct Bytes {
    std::span<const std::byte> left;

    [[nodiscard]] Int at(Int offset, int size) const {
        require(offset + size <= std::ssize(left));
        uint64_t value = 0;
        for (int byte = size; byte-- > 0;)
            value = value << 8 | static_cast<uint64_t>(left[static_cast<size_t>(offset + byte)]);
        return static_cast<Int>(value);
    }
    [[nodiscard]] Bytes part(Int first, Int end) const {
        return {left.subspan(static_cast<size_t>(first), static_cast<size_t>(end - first))};
    }
    [[nodiscard]] Int sum(Int seed = 0) const {
        return static_cast<Int>(XXH3_64bits_withSeed(left.data(), left.size(), static_cast<uint64_t>(seed)));
    }
    Int take(int size) {
        const Int value = at(0, size);
        left = left.subspan(static_cast<size_t>(size));
        return value;
    }

    std::vector<Int> takeSeries(size_t count) {
        if (count == 0)
            return {};
        const size_t groups = (count + 15) / 16;
        const std::vector<Int> widths = groups == 1 ? std::vector{take(1)} : takeSeries(groups);
        std::vector<Int> numbers(16 * groups);
        for (size_t group = 0; group < groups; ++group) {
            for (Int bit = 0; bit < widths[group]; ++bit) {
                const Int plane = take(2);
                for (size_t number = 0; number < 16; ++number)
                    numbers[16 * group + number] |= (plane >> number & 1) << bit;
            }
        }
        numbers.resize(count);
        return numbers;
    }
};

Int withSign(Int number) {
    return number % 2 == 0 ? number / 2 : -(number + 1) / 2;
}

struct Point {
    Int along; ///< the curve
    Int rank;
    Int u;
    Int v;
};

struct Layer {
    Int checksumSeed;
    bool hasColor;
    std::vector<Point> points; ///< in the curve's order
};

Int alongCurve(Int x, Int y) {
    Int along = 0;
    for (Int side = 128; side > 0; side /= 2) {
        const Int quarter = x < side ? (y < side ? 0 : 1) : (y < side ? 3 : 2);
        along += side * side * quarter;
        x %= side;
        y %= side;
        if (quarter == 0)
            std::swap(x, y);
        if (quarter == 3)
            std::tie(x, y) = std::pair(side - 1 - y, side - 1 - x);
    }
    return along;
}

Layer readLayer(Bytes record) {
    const Int chunkBits = record.at(4, 4);
    const Int periodBits = record.at(22, 2);
    const std::array shift{record.at(14, 2), record.at(18, 2)};
    Layer layer{shift[0] | shift[1] << 16 | periodBits << 32 | chunkBits << 48, record.at(16, 2) == 1};
    for (const Place place : pattern()) {
        const std::array phase{(16 * Int{place.u} + shift[0]) % 65536, (16 * Int{place.v} + shift[1]) % 65536};
        const auto inChunk = [&](Int value) { return (value >> (16 - periodBits)) % (1 << chunkBits); };
        layer.points.push_back(
            {alongCurve(phase[0] >> 8, phase[1] >> 8), std::ssize(layer.points), inChunk(phase[0]), inChunk(phase[1])});
    }
    std::ranges::stable_sort(layer.points, {}, &Point::along);
    return layer;
}

/// The first ten channels, the point's u and v, and the bearing.
using Values = std::array<Int, 13>;
constexpr size_t kU = 10;
constexpr size_t kV = 11;
constexpr size_t kBearing = 12;
/// The word, lowest bit and bits of each.
constexpr std::array<std::array<int, 3>, 12> kFields{{{1, 0, 7},
                                                      {1, 7, 7},
                                                      {1, 14, 14},
                                                      {1, 28, 3},
                                                      {2, 0, 15},
                                                      {2, 15, 15},
                                                      {3, 0, 5},
                                                      {3, 5, 8},
                                                      {3, 13, 9},
                                                      {3, 22, 9},
                                                      {0, 0, 14},
                                                      {0, 16, 14}}};

/// From (X, Y, Z) to (u, v, depth). Each order undoes itself.
std::array<Int, 3> turned(std::array<Int, 3> in, Int axis) {
    return axis == 0 ? std::array{in[2], in[1], in[0]} : axis == 1 ? std::array{in[0], in[2], in[1]} : in;
}

struct Neighbours {
    Neighbours(const Values& own, const Values& a, const Values& b) : before(a), after(b) {
        const auto distanceTo = [&](const Values& to) {
            return std::abs(own[kU] - to[kU]) + std::abs(own[kV] - to[kV]);
        };
        weight = 64 * distanceTo(a) / (distanceTo(a) + distanceTo(b) + 1);
    }

    [[nodiscard]] Int blend(size_t field) const { return 64 * before[field] + weight * (after[field] - before[field]); }

    [[nodiscard]] Int rise(const Values& own, Int axis) const {
        Int x = own[0] + ((blend(0) + 32) >> 6) - 126;
        Int z = own[1] + ((blend(1) + 32) >> 6) - 126;
        const Int y = 126 - std::abs(x) - std::abs(z);
        if (y < 0) {
            x += x < 0 ? -y : y;
            z += z < 0 ? -y : y;
        }
        const auto [m, n, o] = turned({x, y, z}, axis);
        const auto back = [&](size_t field) { return (blend(field) - 64 * own[field]) >> 3; };
        return std::abs(o) < 32 ? 0 : 8 * ((m * back(kU) + n * back(kV)) / o);
    }

    const Values& before;
    const Values& after;
    Int weight;
};

struct Candidate {
    size_t block;
    Int step;
    Values values;
    bool isRoot = false;
};

class Sheet {
public:
    Sheet(const Layer& layer, Int turns, Bytes& firstBlock) : axis_(firstBlock.take(1)) {
        const Int cellBits = firstBlock.take(1);
        const Int firstCell = firstBlock.take(2);
        const Int cells = firstBlock.take(2);
        channels_ = firstBlock.take(2);
        const std::array words{firstBlock.take(4), firstBlock.take(4), firstBlock.take(4), firstBlock.take(4)};
        std::ranges::transform(kFields, base_.begin(), [&](const auto& field) {
            return (words[static_cast<size_t>(field[0])] >> field[1]) % (1 << field[2]);
        });
        base_[kBearing] = 255;
        std::vector<Int> codes(size_t{1} << cellBits);
        auto code = codes.begin() + firstCell;
        Int last = 0;
        for (const Int difference : firstBlock.takeSeries(static_cast<size_t>(cells)))
            *code++ = last += withSign(difference);
        std::vector<Int> excesses(codes.size());
        std::ranges::copy(firstBlock.takeSeries(static_cast<size_t>(cells)), excesses.begin() + firstCell);
        for (const Point& point : layer.points) {
            const auto cell = static_cast<size_t>(point.along >> (16 - cellBits));
            consider(point, codes[cell], excesses[cell], turns);
        }
    }

    /// Returns how many roots it has.
    Int readBlock(size_t block, Bytes& bytes) {
        const auto flags = bytes.takeSeries(static_cast<size_t>(std::ranges::count(all_, block, &Candidate::block)));
        const auto roots = std::ranges::count(flags, 0);
        std::array<std::vector<Int>, 11> differences;
        for (size_t channel = 0; channel < 11; ++channel)
            if ((channels_ >> channel & 1) != 0)
                differences[channel] = bytes.takeSeries(static_cast<size_t>(roots));

        std::vector<const Values*> earlier;
        for (const Candidate& candidate : all_)
            if (candidate.block < block)
                earlier.push_back(&candidate.values);
        if (earlier.empty())
            earlier.push_back(&base_);
        size_t passed = 0;
        size_t root = 0;
        auto flag = flags.begin();
        for (Candidate& candidate : all_) {
            passed += candidate.block < block ? 1 : 0;
            if (candidate.block != block)
                continue;
            const Neighbours near(candidate.values, *earlier[passed > 0 ? passed - 1 : 0],
                                  *earlier[std::min(passed, earlier.size() - 1)]);
            candidate.isRoot = *flag++ == 0;
            if (candidate.isRoot)
                decode(near, differences, root++, candidate.values);
            else
                candidate.values = near.before;
        }
        return roots;
    }

    /// Each with its block and step.
    void appendRoots(bool hasColor, std::vector<std::pair<std::pair<size_t, Int>, Root>>& out) const {
        for (const auto& [block, step, of, isRoot] : all_) {
            const auto [x, y, z] = turned({(of[kU] + of[4]) % 16384, (of[kV] + of[5]) % 16384, of[2]}, axis_);
            const Int root = x | z << 14 | of[3] << 28 | of[6] << 31 | y << 36 | of[0] << 50 | of[1] << 57;
            const Int color = (of[8] + of[7]) % 256 | of[7] << 8 | (of[9] + of[7]) % 256 << 16 | of[kBearing] << 24;
            if (isRoot)
                out.push_back({{block, step}, {root, hasColor ? color : 0}});
        }
    }

private:
    void consider(const Point& point, Int code, Int excess, Int turns) {
        const auto thresholdOf = [](Int number) { return ((16 + number % 16) << number / 16) / 16; };
        const Int threshold = thresholdOf(code);
        if (code == 0 || point.rank >= thresholdOf(code + excess))
            return;
        Int unit = 1;
        while (turns * unit * 2 < Int{1} << 31)
            unit *= 2;
        const Int perRank = turns * unit / threshold;
        const Int turn = point.rank < threshold ? point.rank * perRank + perRank / 2 : turns * unit - 1;
        size_t block = 0;
        while (turn >= 64 * unit << block)
            ++block;
        const Int first = block == 0 ? 0 : 32 * unit << block;
        Values values = base_;
        values[kU] = point.u;
        values[kV] = point.v;
        all_.push_back({block, (turn - first) * 256 / ((64 * unit << block) - first), values});
    }

    void decode(const Neighbours& near, const std::array<std::vector<Int>, 11>& differences, size_t root,
                Values& own) const {
        for (size_t channel = 0; channel < 10; ++channel) {
            if (differences[channel].empty())
                continue;
            const Int prediction = near.blend(channel) + (channel == 2 ? near.rise(own, axis_) : 0);
            const Int nearest = (prediction + 32) >> 6;
            const Int difference = withSign(differences[channel][root]);
            own[channel] =
                (nearest + (prediction > 64 * nearest ? -difference : difference)) & ((1 << kFields[channel][2]) - 1);
        }
        const Int apart = (near.after[kBearing] - near.before[kBearing] + 384) % 256 - 128;
        if (!differences[10].empty())
            own[kBearing] = (near.before[kBearing] + apart / 2 + withSign(differences[10][root])) & 255;
    }

    Int axis_;
    Int channels_ = 0;
    Values base_{};
    std::vector<Candidate> all_;
};

std::vector<Root> readChunk(const Layer& layer, Bytes record, Bytes file) {
    const Int turns = record.at(12, 4) - record.at(12, 4) / 16;
    Int blockCount = 1;
    while (turns > 32 << blockCount)
        ++blockCount;
    const Bytes data = file.part(record.at(16, 8), record.at(16, 8) + (record.at(44, 4) >> 5));
    require(data.part(0, 16 * blockCount).sum(layer.checksumSeed) == record.at(24, 8));
    std::vector<Bytes> blocks;
    std::vector<Int> rootsLeft;
    for (Int row = 0; row < 16 * blockCount; row += 16) {
        blocks.push_back(data.part(row == 0 ? 16 * blockCount : data.at(row - 8, 4), data.at(row + 8, 4)));
        require(blocks.back().sum() == data.at(row, 8));
        rootsLeft.push_back(data.at(row + 12, 4) - (row == 0 ? 0 : data.at(row - 4, 4)));
    }

    std::vector<std::pair<std::pair<size_t, Int>, Root>> found;
    while (!blocks[0].left.empty()) {
        Sheet sheet(layer, turns, blocks[0]);
        for (size_t block = 0; block < blocks.size(); ++block)
            rootsLeft[block] -= sheet.readBlock(block, blocks[block]);
        sheet.appendRoots(layer.hasColor, found);
    }
    for (size_t block = 0; block < blocks.size(); ++block)
        require(rootsLeft[block] == 0 && blocks[block].left.empty());
    std::ranges::stable_sort(found, {}, [](const auto& each) { return each.first; });
    std::vector<Root> roots(found.size());
    std::ranges::transform(found, roots.begin(), [](const auto& each) { return each.second; });
    return roots;
}

} // namespace

std::vector<std::vector<Root>> packedChunks(std::span<const std::byte> file) {
    const Bytes whole{file};
    require(whole.at(8, 4) == 2);
    std::vector<std::vector<Root>> chunks;
    Layer layer{};
    for (Int at = whole.at(16, 8); at < std::ssize(file); at += 24 + whole.at(at + 8, 8)) {
        const std::string_view tag(reinterpret_cast<const char*>(file.data() + at), 4);
        const Bytes payload = whole.part(at + 24, at + 24 + whole.at(at + 8, 8));
        if (tag == "LAYR")
            layer = readLayer(payload);
        for (Int record = 0; tag == "CHNK" && record < std::ssize(payload.left); record += 48)
            if (payload.at(record + 44, 4) >> 5 != 0)
                chunks.push_back(readChunk(layer, payload.part(record, record + 48), whole));
    }
    return chunks;
}

} // namespace grassbake::test::by_hand
