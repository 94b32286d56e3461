#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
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
    [[nodiscard]] virtual uint64_t size() const = 0;
    /// Fills `out` or throws Error. The range lies within size(). Several threads may call this at once.
    virtual void read(uint64_t offset, std::span<std::byte> out) const = 0;
};

/// Where a file's bytes go.
class ByteSink {
public:
    virtual ~ByteSink() = default;

    /// Writes all of `bytes` or throws Error. The sink grows as needed.
    virtual void write(uint64_t offset, std::span<const std::byte> bytes) = 0;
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
};

} // namespace grassbake
