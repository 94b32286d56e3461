#pragma once

#include <grassbake/byte_source.h>

namespace grassbake {

/// A file that is a list of extents of other sources, so that it shares their chunks. What is written to it is kept in
/// memory. Extents never overlap, and it is read only once it has no gaps.
class SplicedFile : public ByteSource, public ByteSink {
public:
    explicit SplicedFile(std::string name) : name_(std::move(name)) {}

    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] std::string nameAt(uint64_t offset) const override;
    [[nodiscard]] uint64_t size() const override { return size_; }
    void read(uint64_t offset, std::span<std::byte> out) const override;
    void write(uint64_t offset, std::span<const std::byte> bytes) override;

    /// Puts `count` bytes of `source`, from `first` on, at `offset` without copying them.
    void borrow(uint64_t offset, const std::shared_ptr<const ByteSource>& source, uint64_t first, uint64_t count);

private:
    struct Extent {
        uint64_t offset;
        uint64_t size;
        std::shared_ptr<const ByteSource> source;
        uint64_t first; ///< in `source`
    };

    void insert(Extent extent);
    /// Calls visit(extent) with the part of each extent that lies in a range.
    template <class Visit>
    void forEachExtent(uint64_t offset, uint64_t count, const Visit& visit) const;

    std::string name_;
    std::vector<Extent> extents_; ///< by offset
    uint64_t size_ = 0;
    std::mutex inserting_;
};

} // namespace grassbake
