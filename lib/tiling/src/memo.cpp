#include "memo.h"

#include "bake/digests.h"
#include "base/checksum.h"
#include "base/paths.h"

#include <grassbake/error.h>
#include <grassbake/file.h>

#include <cstring>

namespace grassbake {
namespace {

/// The file is CBOR, and then this. Raise the seed whenever a question or an answer changes its meaning.
uint64_t sealOf(std::span<const std::byte> answers) {
    return checksum(answers, uint64_t{kBakerVersion} << 32 | 1);
}

} // namespace

Memo::Memo(std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files)
        load(file);
}

void Memo::load(const std::filesystem::path& path) {
    std::vector<std::byte> bytes;
    try {
        bytes = readWhole<std::vector<std::byte>>(*openFile(path));
    } catch (const Error&) { // it only saves time
        return;
    }
    uint64_t seal = 0;
    if (bytes.size() < sizeof(seal))
        return;
    const auto answers = std::span(bytes).first(bytes.size() - sizeof(seal));
    std::memcpy(&seal, &bytes[answers.size()], sizeof(seal));
    if (seal == sealOf(answers))
        loaded_.merge(nlohmann::json::from_cbor(answers.begin(), answers.end()).get<decltype(loaded_)>());
}

void Memo::save(const std::filesystem::path& path) const {
    if (used_ == loaded_ && isThere(path))
        return;
    const std::vector<uint8_t> answers = nlohmann::json::to_cbor(used_);
    const uint64_t seal = sealOf(std::as_bytes(std::span(answers)));
    OutputFile file(path);
    file.append(std::as_bytes(std::span(answers)));
    file.append(std::as_bytes(std::span(&seal, 1)));
    file.commit();
}

} // namespace grassbake
