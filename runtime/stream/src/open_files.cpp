#include "open_files.h"

#include <fmt/core.h>

#include <utility>

namespace grassbake {

Tiles OpenFiles::within(const Tiles& tiles, glm::dvec3 eye, double radius, std::vector<Error>& errors) {
    decltype(files_) before = std::exchange(files_, {});
    Tiles open;
    for (const std::shared_ptr<const Tile>& tile : tiles) {
        if (!tile->set) {
            open.push_back(tile);
            continue;
        }
        for (const glm::ivec2 cell : tile->set->cellsWithin({eye.x, eye.z}, radius)) {
            const std::tuple key(tile->opening, cell.x, cell.y);
            File& file = files_[key] = std::move(before[key]);
            try {
                if (!file.reader && !file.failed)
                    file.reader = tile->set->open(cell);
            } catch (const std::exception& error) {
                file.failed = true;
                if (!isPending(error) && !std::exchange(file.reported, true))
                    errors.push_back(readError(tile->set->name(), error));
            }
            if (file.reader)
                open.push_back(
                    std::make_shared<Tile>(Tile{tile->id, tile->opening, *file.reader, tile->looks, tile->set}));
        }
    }
    return open;
}

bool OpenFiles::hasFailures() const {
    return std::ranges::any_of(files_, [](const auto& entry) { return entry.second.failed; });
}

void OpenFiles::retry() {
    for (auto& entry : files_)
        entry.second.failed = false;
}

Reader fileOfSet(const Tile& set, glm::ivec2 cell, const Tiles& open) {
    const auto found = std::ranges::find_if(open, [&](const std::shared_ptr<const Tile>& tile) {
        return tile->opening == set.opening && tile->file.directory().tile == TilePlace{cell, set.set->tileSize()};
    });
    return found != open.end() ? (*found)->file : set.set->open(cell);
}

bool isPending(const std::exception& error) {
    const auto* own = dynamic_cast<const Error*>(&error);
    return own != nullptr && own->id() == kPendingError;
}

Error readError(const std::string& source, const std::exception& error) {
    if (const auto* own = dynamic_cast<const Error*>(&error))
        return *own;
    return {"read-failed", fmt::format("{}: {}", source, error.what()),
            "Make the file readable again, and its grass comes back."};
}

} // namespace grassbake
