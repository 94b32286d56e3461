#include "base/parsing.h"

#include <grassbake/file.h>

namespace grassbake {

Error cutOff(const ByteSource& file) {
    return {"input-cut-off", fmt::format("{}: the file is cut off after {} bytes", file.name(), file.size()),
            "Copy or export it again."};
}

Error unsupported(const ByteSource& file, std::string_view feature, std::string remedy) {
    return {"input-unsupported", fmt::format("{}: cannot read {}", file.name(), feature), std::move(remedy)};
}

Error overLimit(const ByteSource& file, uint64_t count, uint64_t limit, std::string_view things) {
    return {"input-too-large", fmt::format("{}: {} {} is over the limit of {}", file.name(), count, things, limit),
            "Simplify the file, or split it into several."};
}

std::vector<std::byte> readBytes(const ByteSource& file, uint64_t offset, uint64_t size) {
    if (offset > file.size() || size > file.size() - offset)
        throw cutOff(file);
    std::vector<std::byte> bytes(static_cast<size_t>(size));
    file.read(offset, bytes);
    return bytes;
}

std::shared_ptr<const ByteSource> openInput(const std::filesystem::path& path) {
    auto file = openFile(path);
    if (file->size() == 0)
        throw malformed(*file, "the file is empty");
    if (readStart(*file, 64).starts_with("version https://git-lfs"))
        throw Error("input-lfs-pointer", file->name() + ": this is a Git LFS pointer, not the file itself",
                    "Run git lfs pull.");
    return file;
}

} // namespace grassbake
