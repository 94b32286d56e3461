#include "edit/sources.h"

#include "base/paths.h"

#include <fmt/core.h>

namespace grassbake::edit {

std::filesystem::path unusedPath(const std::filesystem::path& wanted,
                                 const std::function<bool(const std::filesystem::path&)>& isTaken) {
    std::filesystem::path path = wanted;
    for (int number = 2; isThere(path) || isLink(path) || (isTaken && isTaken(path)); ++number)
        path.replace_filename((wanted.stem() += fmt::format("_{}", number)) += wanted.extension());
    return path;
}

} // namespace grassbake::edit
