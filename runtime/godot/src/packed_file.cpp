#include "packed_file.h"

#include "variant.h"

#include <grassbake/error.h>

namespace grassbake::godot {
namespace {

constexpr GDExtensionInt kFileAccessOpenHash = 1247358404;
constexpr int kFileAccessRead = 1;

class PackedFile final : public ByteSource {
public:
    explicit PackedFile(std::string path)
        : path_(std::move(path)),
          file_(Variant::callEngine("FileAccess", "open", kFileAccessOpenHash, nullptr, {path_, kFileAccessRead})) {
        if (!file_.as<bool>())
            throw unreadable("open");
        size_ = static_cast<uint64_t>(file_.call("get_length").as<int64_t>());
    }

    [[nodiscard]] std::string name() const override { return path_; }
    [[nodiscard]] uint64_t size() const override { return size_; }

    void read(uint64_t offset, std::span<std::byte> out) const override {
        const std::scoped_lock lock(reading_);
        file_.call("seek", {offset});
        const auto readInto = GODOT(FileAccessGetBuffer, file_access_get_buffer);
        if (readInto(file_.as<GDExtensionObjectPtr>(), reinterpret_cast<uint8_t*>(out.data()), out.size()) !=
            out.size())
            throw unreadable("read");
    }

private:
    [[nodiscard]] Error unreadable(const char* action) const {
        return {"file-unreadable", path_ + ": Godot could not " + action + " it",
                "Check the path, and in an exported game that the preset includes the file."};
    }

    std::string path_;
    Variant file_; ///< a FileAccess
    uint64_t size_ = 0;
    mutable std::mutex reading_;
};

} // namespace

std::shared_ptr<const ByteSource> openPackedFile(const std::string& path) {
    return std::make_shared<PackedFile>(path);
}

} // namespace grassbake::godot
