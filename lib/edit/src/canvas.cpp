#include "edit/canvas.h"

#include "base/checksum.h"
#include "base/paths.h"

#include <utility>

namespace grassbake::edit {
namespace {

uint64_t checksumOf(const Image& map) {
    return checksum({map.pixels.get(), map.byteSize()}, map.width);
}

size_t squaresAcross(uint32_t texels) {
    return (size_t{texels} + Canvas::kSquareSide - 1) / Canvas::kSquareSide;
}

} // namespace

Canvas::Canvas(std::filesystem::path path, std::optional<Channel> fileChannel, Image pixels)
    : file(std::move(path)), channel(fileChannel), image(std::move(pixels)),
      changes_(squaresAcross(image.width) * squaresAcross(image.height)) {
    markSaved();
}

void Canvas::setSample(glm::ivec2 texel, Sample value) {
    if (value == sample(texel))
        return;
    std::memcpy(image.pixels.get() + offsetOf(texel), &value, texelBytes());

    const glm::uvec2 place(texel / kSquareSide);
    const size_t square = place.y * squaresAcross(image.width) + place.x;
    if (changes_[square].empty())
        changedSquares_.push_back(square);
    changes_[square].include(texel);
    checksum_.reset();
}

uint64_t Canvas::checksum() const {
    if (!checksum_)
        checksum_ = checksumOf(image);
    return *checksum_;
}

void Canvas::markSaved() {
    savedChecksum = checksum();
    isNew = false;
}

bool Canvas::cameFrom(const Image& map) const {
    return checksumOf(map) == savedChecksum;
}

std::vector<TexelBox> Canvas::takeChanges() {
    std::vector<TexelBox> boxes;
    for (const size_t square : std::exchange(changedSquares_, {}))
        boxes.push_back(std::exchange(changes_[square], {}));
    return boxes;
}

const std::filesystem::path& fileOf(const MapLookup& map, const Ground& ground) {
    return map.name.empty() ? map.file : ground.maps.at(map.name);
}

bool sameFile(const std::filesystem::path& a, const std::filesystem::path& b) {
    return normalPath(a) == normalPath(b) || isSameFile(a, b);
}

} // namespace grassbake::edit
