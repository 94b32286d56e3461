#pragma once

// Memory and bytes, as the packer and the unpacker use them.

#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>

namespace grassbake::packed {

/// An array that is not cleared, and only grows. Loops that store first and count afterwards may overrun it a little.
template <class Element>
class Scratch {
public:
    static constexpr size_t kSlack = 64;

    /// Room for `count` elements and kSlack more. What it held may be lost.
    Element* reserve(size_t count) {
        if (capacity_ < count + kSlack) {
            capacity_ = std::max(count + kSlack, capacity_ * 3 / 2);
            elements_ = std::make_unique_for_overwrite<Element[]>(capacity_);
        }
        return data();
    }

    [[nodiscard]] Element* data() const { return elements_.get(); }
    [[nodiscard]] Element& operator[](size_t index) const { return elements_[index]; }

private:
    std::unique_ptr<Element[]> elements_;
    size_t capacity_ = 0;
};

/// Bytes that pass their checksum, but are not a packed chunk.
class Malformed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What is left of one block. kOverread more bytes must be readable after it.
class Cursor {
public:
    static constexpr size_t kOverread = 32;

    Cursor() = default;
    explicit Cursor(std::span<const std::byte> bytes) : bytes_(bytes) {}

    [[nodiscard]] bool empty() const { return bytes_.empty(); }

    const std::byte* take(size_t size) {
        if (size > bytes_.size())
            throw Malformed("has a block that is cut short");
        const std::byte* taken = bytes_.data();
        bytes_ = bytes_.subspan(size);
        return taken;
    }

    template <class Record>
    Record take() {
        Record record;
        std::memcpy(&record, take(sizeof(record)), sizeof(record));
        return record;
    }

private:
    std::span<const std::byte> bytes_;
};

} // namespace grassbake::packed
