#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

namespace grassbake {

/// Vector code may read and write this many elements past the end of an array.
constexpr size_t kVectorSlack = 16;

/// What every candidate has. A layer's own values follow these.
enum Attribute : uint32_t {
    kAttributeX, ///< whole lattice steps from the batch's origin, as are Y and Z
    kAttributeY,
    kAttributeZ,
    kAttributeShare,     ///< rank / threshold, below 1: the candidate lives while this is less than its factor
    kAttributeFactor,    ///< the product of the factors so far
    kAttributeSource,    ///< as in GrownRoots
    kAttributeThreshold, ///< of its triangle, before any factor
    kAttributeWeight,    ///< 1 ÷ the ceiling that it was found under: how many points it stands for, in the report
    kAttributeNormalX,
    kAttributeNormalY,
    kAttributeNormalZ,
    kFirstLayerAttribute,
};

/// Possible roots, as a structure of arrays: one array of floats for each attribute.
class Candidates {
public:
    /// Leaves the values unspecified. Afterwards `count` may be anything up to `newCount`.
    void reset(size_t newCount, uint32_t newAttributeCount) {
        count = newCount;
        attributeCount = newAttributeCount;
        // An odd number of cache lines, so that the attributes do not compete for the same cache sets.
        stride_ = (count + kVectorSlack + kFloatsPerLine - 1) / kFloatsPerLine | 1;
        if (const size_t needed = stride_ * (attributeCount + 1); capacity_ < needed) {
            capacity_ = std::max(needed, capacity_ * 3 / 2);
            storage_ = std::make_unique_for_overwrite<Line[]>(capacity_);
        }
    }

    [[nodiscard]] float* operator[](uint32_t attribute) {
        return reinterpret_cast<float*>(&storage_[attribute * stride_]);
    }
    /// One more attribute, for values that are used before any candidate is dropped.
    [[nodiscard]] float* scratch() { return (*this)[attributeCount]; }

    size_t count = 0;
    uint32_t attributeCount = 0;

private:
    static constexpr size_t kFloatsPerLine = 16;

    struct alignas(64) Line : std::array<float, kFloatsPerLine> {};

    size_t stride_ = 0; ///< in lines, as is the capacity
    size_t capacity_ = 0;
    std::unique_ptr<Line[]> storage_;
};

} // namespace grassbake
