#include "obj_parser.h"

#include "conventions.h"
#include "import_limits.h"
#include "text_cursor.h"

#include "base/parallel.h"
#include "base/parsing.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace grassbake::importer {
namespace {

/// Vertex colours as a file states them. Their scale is known only once all of it is parsed.
struct ObjColors {
    std::vector<std::optional<glm::dvec4>> afterPositions; ///< of the first positions
    std::vector<uint32_t> polypaint;                       ///< ZBrush's: 0xMMRRGGBB, where M is its mask
};

std::vector<glm::vec4> linearColors(ObjColors stated, size_t positionCount) {
    auto& colors = stated.afterPositions;
    double white = 1;
    if (colors.empty() && stated.polypaint.size() == positionCount) {
        white = 255;
        for (const uint32_t bits : stated.polypaint)
            colors.emplace_back(glm::dvec4(bits >> 16 & 255, bits >> 8 & 255, bits & 255, 1));
    }
    // Overexposed colours pass 1 by a little. Far beyond that, the file counts in bytes.
    constexpr double kBrightestFraction = 8;
    double brightest = 0;
    for (const std::optional<glm::dvec4>& color : colors)
        if (color)
            brightest = std::max({brightest, color->r, color->g, color->b});
    if (brightest > kBrightestFraction && brightest <= 255)
        white = 255;

    std::vector<glm::vec4> linear(colors.size(), glm::vec4(1));
    forEachRange(colors.size(), [&](size_t begin, size_t end) {
        for (size_t vertex = begin; vertex < end; ++vertex)
            if (const std::optional<glm::dvec4>& color = colors[vertex])
                linear[vertex] = colorFromSrgb(*color / glm::dvec4(white, white, white, color->a > 1 ? white : 1));
    });
    return linear;
}

/// Parses whole lines without knowing what came before them.
class ObjSection {
public:
    explicit ObjSection(std::string_view text) : text_(text) {
        while (!text_.atEnd() && parseLine())
            text_.nextLine();
        if (!fault_.empty())
            fault_ += fmt::format(", found \"{:.40}\"", text_.restOfLine());
    }

    /// `linesBefore` moves past the section.
    void appendTo(ObjContents& whole, ObjColors& colors, uint64_t& linesBefore, const ByteSource& file) && {
        linesBefore += text_.linesPassed();
        if (!fault_.empty())
            throw malformed(file, "line {}: {}", linesBefore + 1, fault_);

        const glm::uvec3 before(whole.positions.size(), whole.uvs.size(), whole.normals.size());
        for (const auto& [corner, kind] : relative_) {
            uint32_t& index = faces_.corners[corner][kind];
            index += before[kind];
            if (static_cast<int32_t>(index) > 0)
                continue;
            index = 0;
            if (kind == 0 || (kind == 1 && before[kind] + uvs_.size() > 0))
                throw malformed(file, "a face has a negative index that reaches back past the start of the file");
        }
        for (const size_t end : relativeLineEnds_) {
            uint32_t& index = faces_.lineEnds[end];
            index = static_cast<uint32_t>(std::max(static_cast<int32_t>(index + before.x), 0));
        }
        whole.hasFreeForms |= hasFreeForms_;
        if (!colors_.afterPositions.empty())
            colors.afterPositions.resize(whole.positions.size());
        const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
        append(whole.positions, positions_);
        append(colors.afterPositions, colors_.afterPositions);
        append(colors.polypaint, colors_.polypaint);
        append(whole.uvs, uvs_);
        append(whole.normals, normals_);
        whole.faces.push_back(std::move(faces_));
    }

private:
    using Kind = ObjContents::Label::Kind;

    bool fail(const char* expected) {
        fault_ = fmt::format("expected {}", expected);
        return false;
    }

    bool parseLine() {
        const std::string_view keyword = text_.word();
        if (keyword.size() == 1 && keyword[0] == 'f')
            return parseFace();
        if (keyword.size() == 1 && keyword[0] == 'v')
            return parseVertexData('v');
        if (keyword.size() == 2 && keyword[0] == 'v' && (keyword[1] == 't' || keyword[1] == 'n'))
            return parseVertexData(keyword[1]);
        if (keyword == "l")
            parsePolyline();
        hasFreeForms_ |= keyword == "curv" || keyword == "surf";
        if (text_.remaining().starts_with("#MRGB "))
            parsePolypaint();
        // Skipping a vertex that hides behind a no-break space would shift every later index.
        if (std::any_of(keyword.begin(), keyword.end(), [](char letter) { return (letter & 0x80) != 0; }))
            return fail("a keyword in ASCII, then a plain space");
        for (const auto& [name, kind] :
             {std::pair{"o", Kind::Object}, {"g", Kind::Group}, {"usemtl", Kind::Material}, {"mtllib", Kind::Library}})
            if (keyword == name)
                faces_.labels.push_back(
                    {kind, text_.restOfStatement(), faces_.cornerCounts.size(), faces_.lineEnds.size()});
        return true;
    }

    /// ZBrush lists the vertices' colours in comments, as runs of eight hexadecimal digits.
    void parsePolypaint() {
        constexpr size_t kDigits = 8;
        std::string_view digits = text_.restOfLine().substr(std::string_view("#MRGB").size());
        digits.remove_prefix(std::min(digits.find_first_not_of(' '), digits.size()));
        for (uint32_t bits = 0; digits.size() >= kDigits; digits.remove_prefix(kDigits))
            if (std::from_chars(digits.data(), digits.data() + kDigits, bits, 16).ptr == digits.data() + kDigits)
                colors_.polypaint.push_back(bits);
    }

    /// Skips a word that stands for a broken normal or UV, which a mesh can do without.
    bool skipBrokenNumber(char letter) {
        // Windows prints NaN as -1.#IND and the like.
        const bool isWindowsNan = TextCursor(text_).word().find(".#") != std::string_view::npos;
        return (letter == 'n' || (letter == 't' && isWindowsNan)) && !text_.word().empty();
    }

    /// `letter` is the last of v, vt or vn.
    bool parseVertexData(char letter) {
        std::array<double, 7> numbers{0, 0, 0, 0, 0, 0, 1}; // x y z r g b a
        const size_t fewest = letter == 't' ? 1 : 3;
        size_t count = 0;
        for (; count < fewest || (count < numbers.size() && text_.findWord()); ++count) {
            const auto number = text_.number<double>();
            if (!number && !skipBrokenNumber(letter))
                return fail(text_.findWord() ? "a number with a decimal point" : "another number");
            numbers[count] = number.value_or(std::numeric_limits<double>::quiet_NaN());
        }
        if (letter == 't') {
            uvs_.push_back(uvFromBottomUp(numbers[0], numbers[1]));
        } else if (letter == 'n') {
            normals_.emplace_back(numbers[0], numbers[1], numbers[2]);
        } else {
            if (count >= 6) {
                colors_.afterPositions.resize(positions_.size());
                colors_.afterPositions.emplace_back(glm::dvec4(numbers[3], numbers[4], numbers[5], numbers[6]));
            }
            positions_.emplace_back(numbers[0], numbers[1], numbers[2]);
        }
        return true;
    }

    /// Corners are v, v/vt, v//vn or v/vt/vn.
    bool parseFace() {
        const glm::uvec3 seen(positions_.size(), uvs_.size(), normals_.size());
        uint32_t count = 0;
        for (; text_.findWord(); ++count) {
            const TextCursor start = text_;
            ObjContents::Corner corner(0);
            for (int kind = 0; kind < 3 && (kind == 0 || text_.skip('/')); ++kind) {
                const int32_t index = text_.leadingNumber<int32_t>().value_or(0);
                corner[kind] = static_cast<uint32_t>(index);
                if (index < 0) {
                    corner[kind] += seen[kind] + 1; // wraps below zero, until appendTo() adds the earlier sections
                    relative_.emplace_back(faces_.corners.size(), kind);
                } else if (index == 0 && kind == 0) {
                    text_ = start;
                    return fail("a vertex index that counts from 1");
                }
            }
            if (!text_.atWordEnd()) {
                text_ = start;
                return fail("a corner such as 1/2/3");
            }
            faces_.corners.push_back(corner);
        }
        if (count < 2)
            return fail("more corners");
        faces_.cornerCounts.push_back(count);
        return true;
    }

    /// Points are v or v/vt. Any other word becomes 0, which is an error only if the line is kept.
    void parsePolyline() {
        const auto addEnd = [&](int32_t index) {
            if (index < 0)
                relativeLineEnds_.push_back(faces_.lineEnds.size());
            faces_.lineEnds.push_back(static_cast<uint32_t>(index) +
                                      (index < 0 ? static_cast<uint32_t>(positions_.size()) + 1 : 0));
        };
        for (std::optional<int32_t> previous; text_.findWord();) {
            const std::string_view word = text_.word();
            const int32_t index = TextCursor(word.substr(0, word.find('/'))).number<int32_t>().value_or(0);
            if (previous) {
                addEnd(*previous);
                addEnd(index);
            }
            previous = index;
        }
    }

    TextCursor text_;
    std::vector<glm::dvec3> positions_;
    ObjColors colors_;
    std::vector<glm::vec2> uvs_;
    std::vector<glm::vec3> normals_;
    ObjContents::Faces faces_;
    std::vector<std::pair<size_t, int>> relative_; ///< the corner and component of each negative index
    std::vector<size_t> relativeLineEnds_;
    bool hasFreeForms_ = false;
    std::string fault_;
};

/// Where the last whole statement of `text` ends, or 0.
size_t endOfWholeLines(std::string_view text) {
    size_t end = text.find_last_not_of("\r\n"); // a last CR may be half of a CRLF
    while ((end = text.find_last_of("\r\n", end)) != std::string_view::npos) {
        const size_t last = text.find_last_not_of("\r\n \t", end);
        if (last == std::string_view::npos || text[last] != '\\')
            return end + 1;
        end = last;
    }
    return 0;
}

/// Reads whole statements from `offset`, which moves past them.
Array<std::byte> readStatements(const ByteSource& file, uint64_t& offset) {
    constexpr uint64_t kLongestLine = 1 << 20;
    Array<std::byte> bytes(std::min(kLongestLine, file.size() - offset));
    file.read(offset, bytes);
    if (offset + bytes.size() < file.size())
        bytes.resize(endOfWholeLines(asText(bytes)));
    if (bytes.empty())
        throw malformed(file, "it has a line of over {} bytes", kLongestLine);
    offset += bytes.size();
    return bytes;
}

} // namespace

ObjContents parseObj(const ByteSource& file) {
    requireWithinLimit(file, file.size(), kMaxObjBytes, "bytes of OBJ");
    ObjContents contents;
    ObjColors colors;
    uint64_t offset = byteOrderMarkSize(readStart(file, 3));
    uint64_t lines = 0;
    struct Task {
        Array<std::byte> bytes;
        std::optional<ObjSection> section;
    };
    // The tasks are owned here, since a pipeline that throws never destroys the items that wait in it.
    std::vector<Task> ring(2 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()));
    size_t next = 0;
    const auto read = [&](tbb::flow_control& control) {
        Task* const task = &ring[next++ % ring.size()];
        if (offset < file.size())
            task->bytes = readStatements(file, offset);
        else
            control.stop();
        return task;
    };
    const auto parse = [](Task* task) {
        task->section.emplace(asText(task->bytes));
        return task;
    };
    const auto gather = [&](Task* task) { std::move(*task->section).appendTo(contents, colors, lines, file); };
    tbb::parallel_pipeline(ring.size(), tbb::make_filter<void, Task*>(tbb::filter_mode::serial_in_order, read) &
                                            tbb::make_filter<Task*, Task*>(tbb::filter_mode::parallel, parse) &
                                            tbb::make_filter<Task*, void>(tbb::filter_mode::serial_in_order, gather));
    contents.colors = linearColors(std::move(colors), contents.positions.size());
    return contents;
}

} // namespace grassbake::importer
