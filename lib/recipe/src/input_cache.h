#pragma once

#include "image/read.h"
#include "import/import.h"
#include "recipe/inputs.h"

#include <functional>
#include <mutex>

namespace grassbake {

/// Throws an Error that says which part of a path is missing. A name typed on Windows or macOS may differ from the
/// file's in letter case, or in how its accents are encoded, and still have worked there.
void requireFile(const std::filesystem::path& file);

/// The array that stands in for `file`, or else the file, which must be there.
[[nodiscard]] Scene readScene(const std::filesystem::path& file, const InputArrays& arrays,
                              ListedLods lods = ListedLods::Skip);

/// Runs jobs 0 to `count` - 1 on TBB's threads. Throws the error of the lowest that failed, whichever failed first.
void runSideBySide(size_t count, const std::function<void(size_t)>& job);

/// Decoded files of one kind. Several threads may ask at once, for different keys.
template <class Key, class Value>
class Decoded {
public:
    template <class Decode>
    Value get(const Key& key, const Decode& decode) {
        std::unique_lock lock(mutex_);
        if (!entries_.contains(key)) {
            lock.unlock();
            Value value = decode();
            lock.lock();
            entries_[key].value = std::move(value);
        }
        entries_[key].used = true;
        return entries_[key].value;
    }

    void forgetUnused() {
        std::erase_if(entries_, [](const auto& entry) { return !entry.second.used; });
        for (auto& entry : entries_)
            entry.second.used = false;
    }

private:
    struct Entry {
        Value value;
        bool used = false;
    };

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

using ClassMapKey = std::tuple<std::filesystem::path, std::vector<uint32_t>, std::optional<Channel>, RawLayout>;

struct InputCache::State {
    using Path = std::filesystem::path;
    using Channels = std::vector<std::optional<Channel>>;

    Decoded<Path, std::shared_ptr<const Scene>> scenes;
    Decoded<std::pair<Path, HeightsOptions>, Heights> heights;
    /// A map for each channel, and then the whole image if the flag is set.
    Decoded<std::tuple<Path, RawLayout, Channels, bool>, std::vector<Image>> images;
    Decoded<std::pair<std::shared_ptr<const void>, Path>, Image> textures;
    Decoded<ClassMapKey, Image> classMaps;
    Decoded<Path, Image> pages;
    /// By file, `include`, `exclude` and placement.
    Decoded<std::tuple<Path, std::vector<std::string>, std::vector<std::string>, std::array<double, 16>>, PlantSource>
        plants;
};

} // namespace grassbake
