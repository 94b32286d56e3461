#include "side_files.h"

#include "base/parsing.h"
#include "base/paths.h"

#include <tiny_gltf.h>

#include <algorithm>

namespace grassbake::importer {
namespace {

namespace fs = std::filesystem;

/// `folder / name`, with each part of `name` that does not exist replaced by one that differs only in letter case.
fs::path matchLetterCase(fs::path folder, const fs::path& name) {
    std::error_code error;
    for (fs::path part : partsOf(name)) {
        if (!isThere(pathFrom(folder, part))) {
            const std::string wanted = lowerCase(toUtf8(part));
            std::vector<fs::path> matches;
            for (const std::string& entry : listFolder(folder.empty() ? "." : folder, error))
                if (lowerCase(entry) == wanted)
                    matches.push_back(pathFromUtf8(entry));
            if (matches.size() == 1)
                part = matches.front();
        }
        folder = pathFrom(folder, part);
    }
    return folder;
}

} // namespace

std::vector<std::byte> decodeBase64(std::string_view text, const ByteSource& file) {
    std::vector<unsigned char> bytes;
    std::string mediaType;
    if (!tinygltf::DecodeDataURI(&bytes, mediaType, "data:application/octet-stream;base64," + std::string(text), 0,
                                 false))
        throw malformed(file, "its embedded data is not base64");
    const auto decoded = std::as_bytes(std::span(bytes));
    return {decoded.begin(), decoded.end()};
}

fs::path findSideFile(const fs::path& folder, std::string name) {
    std::replace(name.begin(), name.end(), '\\', '/');
    const fs::path given = pathFromUtf8(name);
    // Longer endings come first, since textures in different folders often share a name.
    const fs::path inFolder = given.parent_path().filename() / given.filename();
    const fs::path inTwoFolders = given.parent_path().parent_path().filename() / inFolder;
    for (const fs::path& candidate : {given, inTwoFolders, inFolder, given.filename()})
        if (fs::path found = matchLetterCase(folder, candidate); isThere(found))
            return found;
    return pathFrom(folder, given);
}

} // namespace grassbake::importer
