// decode_bench FILE.grass: how fast one thread reads, verifies and decodes roots. Prints a Markdown table.

#include <grassbake/reader.h>

#include <fmt/core.h>

#include <chrono>

using namespace grassbake;

namespace {

void timePrefixes(const Reader& file, std::string_view name, uint32_t count) {
    ChunkData data;
    double roots = 0;
    double chunks = 0;
    const auto start = std::chrono::steady_clock::now();
    for (const Layer& layer : file.layers()) {
        for (const Chunk& chunk : layer.chunks) {
            file.read(layer, chunk, data, count);
            roots += static_cast<double>(data.roots.size());
            ++chunks;
        }
    }
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    fmt::print("| {} | {:.1f} µs | {:.0f}M |\n", name, seconds / chunks * 1e6, roots / seconds / 1e6);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2)
        throw std::invalid_argument("usage: decode_bench FILE.grass");
    const Reader file{std::filesystem::path(argv[1])};
    fmt::print("| Of every chunk | A chunk | Roots a second |\n|---|---|---|\n");
    timePrefixes(file, "every root", kMaxChunkRoots);
    timePrefixes(file, "the first 1,024", 1024);
    timePrefixes(file, "the first 64", 64);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
