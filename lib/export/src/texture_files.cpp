#include "texture_files.h"

#include "base/checksum.h"
#include "base/file_stamp.h"
#include "base/parsing.h"
#include "base/paths.h"

#include <grassbake/file.h>

namespace grassbake::exporting {
namespace {

bool holdsExactly(const std::filesystem::path& path, const std::vector<std::byte>& bytes) {
    return isFile(path) && stampOf(path).size == bytes.size() && readBytes(*openFile(path), 0, bytes.size()) == bytes;
}

} // namespace

TextureFiles::TextureFiles(const Prototypes& prototypes, const std::filesystem::path& output,
                           const OutputGuard& guard) {
    for (const Prototype& prototype : prototypes.all()) {
        for (const Part& part : prototype.parts) {
            const TextureSource& texture = part.material.baseColorTexture;
            if (prototype.kind != Prototype::Kind::Plant || texture.empty() || names_.contains(texture))
                continue;
            const std::string& name = names_[texture] = fmt::format("plant-{:016x}.png", checksum(*texture.embedded));
            const std::filesystem::path path = output.parent_path() / name;
            files_.push_back({path, texture.embedded, holdsExactly(path, *texture.embedded)});
            if (!files_.back().isThere)
                guard.check(path, {"this export's texture", nullptr});
        }
    }
}

void TextureFiles::write(ExportReport& report) const {
    for (const File& file : files_) {
        if (!file.isThere)
            writeWhole(file.path, *file.png);
        report.bytes += file.png->size();
        report.files.push_back(file.path);
    }
}

} // namespace grassbake::exporting
