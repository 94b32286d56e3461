#include "os.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace grassbake {

FileStamp stampOf(const std::filesystem::path& path) {
    return os::stampOf(path);
}

void waitOutTick(const FileStamp& stamp) {
    using namespace std::chrono_literals;
    const std::chrono::nanoseconds changed(stamp.changed);
    const std::chrono::nanoseconds tick = changed % 1s == 0s ? 2000ms : 20ms; // FAT's, or else more than Windows' 16 ms
    const std::chrono::nanoseconds age = std::chrono::system_clock::now().time_since_epoch() - changed;
    if (age < tick && age > -tick) // a stamp from further ahead is by a server's clock, and tells nothing
        std::this_thread::sleep_for(tick - age);
}

} // namespace grassbake
