#include "base/file_lock.h"

#include "os.h"

namespace grassbake {

std::shared_ptr<const void> lockFile(const std::filesystem::path& path) {
    const os::Handle file = os::openLocked(path);
    if (file == os::kNoHandle)
        return nullptr;
    return std::shared_ptr<const os::Handle>(new os::Handle(file), [](const os::Handle* held) {
        os::close(*held);
        delete held;
    });
}

} // namespace grassbake
