// Opens a file in the streamer, and links the rest of the runtime.

#include <grassbake/grass.h>

#include <iostream>

/// Has external linkage, so the linker must find all that a Grass needs.
std::unique_ptr<grassbake::Grass> createGrass(const grassbake::HostDevice& device) {
    return std::make_unique<grassbake::Grass>(device);
}

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    const grassbake::StreamLimits limits;
    std::vector<std::byte> staging(3 * grassbake::SlotLayout(limits).size);
    grassbake::Streamer streamer(limits, staging);
    streamer.add(grassbake::Reader(argv[1]));
    std::cout << streamer.storedBlades() << " blades\n";
}
