#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace grassbake {

/// Where a file's bytes come from. Implement it to read grass out of a pak file.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    /// How error messages refer to the source.
    [[nodiscard]] virtual std::string name() const = 0;
    /// The same for one of its bytes, where the source is made of several files.
    [[nodiscard]] virtual std::string nameAt(uint64_t /*offset*/) const { return name(); }
    [[nodiscard]] virtual uint64_t size() const = 0;
    /// Fills `out` or throws Error. The range lies within size(). Several threads may call this at once.
    virtual void read(uint64_t offset, std::span<std::byte> out) const = 0;
};

/// Where a file's bytes go.
class ByteSink {
public:
    virtual ~ByteSink() = default;

    /// Writes all of `bytes` or throws Error. The sink grows as needed. Several threads may call this at once, for
    /// ranges that do not overlap.
    virtual void write(uint64_t offset, std::span<const std::byte> bytes) = 0;
    /// How many more bytes it can take, if that is known.
    [[nodiscard]] virtual std::optional<uint64_t> freeBytes() const { return std::nullopt; }
};

/// A file held in memory.
class MemoryFile final : public ByteSource, public ByteSink {
public:
    MemoryFile() = default;
    explicit MemoryFile(std::vector<std::byte> contents) : bytes(std::move(contents)) {}

    [[nodiscard]] std::string name() const override { return "(memory)"; }
    [[nodiscard]] uint64_t size() const override { return bytes.size(); }
    void read(uint64_t offset, std::span<std::byte> out) const override;
    void write(uint64_t offset, std::span<const std::byte> data) override;

    std::vector<std::byte> bytes;

private:
    std::mutex writing_;
};

/// Bytes that belong to someone else, and outlive this.
class BorrowedBytes final : public ByteSource {
public:
    explicit BorrowedBytes(std::span<const std::byte> bytes, std::string name = "(memory)")
        : bytes_(bytes), name_(std::move(name)) {}

    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] uint64_t size() const override { return bytes_.size(); }
    void read(uint64_t offset, std::span<std::byte> out) const override;

private:
    std::span<const std::byte> bytes_;
    std::string name_;
};

/// The first `count` bytes of a source, or all if it has fewer, as a string or a vector of bytes.
template <class Bytes = std::string>
[[nodiscard]] Bytes readStart(const ByteSource& source, uint64_t count) {
    Bytes bytes(static_cast<size_t>(std::min(count, source.size())), typename Bytes::value_type{});
    source.read(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

template <class Bytes = std::string>
[[nodiscard]] Bytes readWhole(const ByteSource& source) {
    return readStart<Bytes>(source, source.size());
}

} // namespace grassbake
