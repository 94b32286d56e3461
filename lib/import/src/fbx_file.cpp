#include "fbx_file.h"

#include "import_limits.h"
#include "text_cursor.h"

#include "base/parsing.h"

namespace grassbake::importer {
namespace {

/// A record's value, if it has one of that type there.
template <class Stored, class Result>
Result valueOr(const FbxRecord& record, size_t index, Result fallback) {
    const Stored* value = index < record.values.size() ? std::get_if<Stored>(&record.values[index]) : nullptr;
    return value != nullptr ? static_cast<Result>(*value) : fallback;
}

/// What the two encodings share: the limits that are checked as the tree grows.
class FbxParser {
protected:
    explicit FbxParser(const ByteSource& file) : file_(file) {}

    FbxRecord& addChild(FbxRecord& parent, std::string_view name, uint64_t depth) {
        requireWithinLimit(file_, depth, kMaxNesting, "levels of records");
        requireWithinLimit(file_, models_ += name == "Model" ? 1U : 0U, kMaxNodes, "nodes");
        return parent.children.emplace_back(FbxRecord{std::string(name)});
    }

    const ByteSource& file_;

private:
    uint64_t models_ = 0;
};

class BinaryFbxParser : FbxParser {
public:
    explicit BinaryFbxParser(const ByteSource& file) : FbxParser(file) {}

    FbxRecord parse() && {
        constexpr uint64_t kByteOrderOffset = 22;
        at_ = kByteOrderOffset;
        bigEndian_ = next<uint8_t>() != 0;
        wideOffsets_ = next<uint32_t>() >= 7500;
        FbxRecord root;
        readChildren(root, file_.size(), 1);
        return root;
    }

private:
    /// Valid until the next call.
    std::span<const std::byte> nextBytes(uint64_t size) {
        constexpr uint64_t kWindowBytes = 1 << 14;
        if (at_ > file_.size())
            throw cutOff(file_);
        if (at_ + size > windowStart_ + window_.size()) {
            windowStart_ = at_;
            window_ = readBytes(file_, at_, std::max(size, std::min(kWindowBytes, file_.size() - at_)));
        }
        at_ += size;
        return std::span(window_).subspan(at_ - size - windowStart_, size);
    }

    template <class Number>
    Number next() {
        return loadNumber<Number>(nextBytes(sizeof(Number)).data(), bigEndian_);
    }

    uint64_t nextOffset() { return wideOffsets_ ? next<uint64_t>() : next<uint32_t>(); }

    void readChildren(FbxRecord& parent, uint64_t limit, uint64_t depth) {
        while (at_ < limit) {
            const uint64_t end = nextOffset();
            nextOffset(); // the count of values
            const uint64_t valueBytes = nextOffset();
            const std::string_view name = asText(nextBytes(next<uint8_t>()));
            if (end == 0) // a list ends with a record of zeros
                return;
            if (end > file_.size())
                throw cutOff(file_);
            require(end >= at_ && end <= limit && valueBytes <= end - at_);
            FbxRecord& record = addChild(parent, name, depth);
            const uint64_t valuesEnd = at_ + valueBytes;
            while (at_ < valuesEnd)
                record.values.push_back(nextValue());
            require(at_ == valuesEnd);
            readChildren(record, end, depth + 1);
            require(at_ <= end);
            at_ = end;
        }
    }

    FbxRecord::Value nextValue() {
        FbxArray array{.type = next<char>(), .bigEndian = bigEndian_};
        switch (array.type) {
        case 'B':
        case 'C':
        case 'Z': return int64_t{next<uint8_t>()};
        case 'Y': return int64_t{next<int16_t>()};
        case 'I': return int64_t{next<int32_t>()};
        case 'L': return next<int64_t>();
        case 'F': return double{next<float>()};
        case 'D': return next<double>();
        case 'S': return std::string(asText(nextBytes(next<uint32_t>())));
        case 'R': array.count = array.storedBytes = next<uint32_t>(); break;
        default:
            require(std::string_view("bcdfil").find(array.type) != std::string_view::npos);
            array.count = next<uint32_t>();
            array.encoding = next<uint32_t>() == 0 ? FbxArray::Encoding::Plain : FbxArray::Encoding::Zlib;
            array.storedBytes = next<uint32_t>();
        }
        array.offset = at_;
        at_ += array.storedBytes;
        return array;
    }

    void require(bool sound) const {
        if (!sound)
            throw malformed(file_, "the record before byte {} is damaged", at_);
    }

    uint64_t at_ = 0; ///< never goes back
    bool bigEndian_ = false;
    bool wideOffsets_ = false;
    uint64_t windowStart_ = 0;
    std::vector<std::byte> window_;
};

/// A record is `Name: value, value { children }`, an array `*count { a: numbers }`, and a comment starts with `;`.
class TextFbxParser : FbxParser {
public:
    explicit TextFbxParser(const ByteSource& file) : FbxParser(file) {}

    FbxRecord parse() && {
        requireWithinLimit(file_, file_.size(), kMaxTextFbxBytes, "bytes of text FBX");
        text_ = readWhole(file_);
        at_ = byteOrderMarkSize(text_);
        FbxRecord root;
        readChildren(root, 1);
        return root;
    }

private:
    /// The first letter of what comes next, or 0 at the end of the file.
    char peek() {
        for (;; ++at_) {
            if (text_[at_] == ';')
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
            if (const char letter = text_[at_]; !isSeparator(letter))
                return letter;
        }
    }

    static bool isSeparator(char letter) {
        return letter == ' ' || letter == ',' || letter == '\t' || letter == '\r' || letter == '\n';
    }

    /// A record's name keeps its colon.
    [[nodiscard]] std::string_view word() const {
        size_t end = at_;
        while (text_[end] != '\0' && !isSeparator(text_[end]) && text_[end] != '{' && text_[end] != '}')
            if (text_[end++] == ':')
                break;
        return std::string_view(text_).substr(at_, end - at_);
    }

    /// Moves past the next `letter`, and returns what came before it.
    std::string_view takeUntil(char letter) {
        const size_t end = text_.find(letter, at_);
        if (end == std::string::npos)
            throw cutOff(file_);
        const size_t start = std::exchange(at_, end + 1);
        return std::string_view(text_).substr(start, end - start);
    }

    void readChildren(FbxRecord& parent, uint64_t depth) {
        for (char letter = peek(); letter != (depth == 1 ? '\0' : '}'); letter = peek()) {
            if (at_ == text_.size())
                throw cutOff(file_);
            if (!word().ends_with(':'))
                throw malformed(file_, "expected an FBX record at byte {}, found \"{:.20}\"", at_, word());
            FbxRecord& record = addChild(parent, takeUntil(':'), depth);
            for (letter = peek(); letter == '"' || !(word().empty() || word().ends_with(':')); letter = peek())
                record.values.push_back(nextValue());
            if (letter == '{') {
                ++at_;
                readChildren(record, depth + 1);
                ++at_;
            }
        }
    }

    FbxRecord::Value nextValue() {
        if (text_[at_] == '"') {
            ++at_;
            return std::string(takeUntil('"'));
        }
        const std::string_view typed = word();
        at_ += typed.size();
        if (typed.starts_with('*')) {
            takeUntil('{');
            if (peek() == 'a')
                takeUntil(':');
            return FbxArray{.encoding = FbxArray::Encoding::Text,
                            .count = TextCursor(typed.substr(1)).number<uint32_t>().value_or(0),
                            .offset = at_,
                            .storedBytes = takeUntil('}').size()};
        }
        if (const auto integer = TextCursor(typed).number<int64_t>())
            return *integer;
        if (const auto id = TextCursor(typed).number<uint64_t>())
            return static_cast<int64_t>(*id);
        if (const auto real = TextCursor(typed).number<double>())
            return *real;
        return std::string(typed);
    }

    std::string text_;
    size_t at_ = 0;
};

} // namespace

const FbxRecord& FbxRecord::operator[](std::string_view child) const {
    static const FbxRecord kAbsent;
    const auto found = std::ranges::find(children, child, &FbxRecord::name);
    return found == children.end() ? kAbsent : *found;
}

int64_t FbxRecord::integer(size_t index, int64_t fallback) const {
    return valueOr<int64_t>(*this, index, fallback);
}

double FbxRecord::number(size_t index, double fallback) const {
    return valueOr<int64_t>(*this, index, valueOr<double>(*this, index, fallback));
}

std::string_view FbxRecord::text(size_t index) const {
    return valueOr<std::string>(*this, index, std::string_view());
}

FbxArray FbxRecord::array() const {
    return valueOr<FbxArray>(*this, 0, FbxArray());
}

FbxRecord parseFbx(const ByteSource& file) {
    return readStart(file, 32).starts_with("Kaydara FBX Binary") ? BinaryFbxParser(file).parse()
                                                                 : TextFbxParser(file).parse();
}

} // namespace grassbake::importer
