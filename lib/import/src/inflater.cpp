#include "inflater.h"

#include <isa-l/igzip_lib.h>

#include <utility>

namespace grassbake::importer {

Inflater::Inflater(Supply supply) : supply_(std::move(supply)), state_(std::make_unique<inflate_state>()) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
}

Inflater::~Inflater() = default;

bool Inflater::read(std::span<std::byte> out) {
    inflate_state& state = *state_;
    state.next_out = reinterpret_cast<uint8_t*>(out.data());
    state.avail_out = static_cast<uint32_t>(out.size());
    while (!damaged_ && state.avail_out > 0 && state.block_state != ISAL_BLOCK_FINISH) {
        if (state.avail_in == 0) {
            if (const std::span<std::byte> next = supply_(); !next.empty()) {
                state.next_in = reinterpret_cast<uint8_t*>(next.data());
                state.avail_in = static_cast<uint32_t>(next.size());
            }
        }
        const std::pair before(state.avail_in, state.avail_out);
        damaged_ = isal_inflate(&state) != ISAL_DECOMP_OK ||
                   (before == std::pair(state.avail_in, state.avail_out) && state.block_state != ISAL_BLOCK_FINISH);
    }
    return !damaged_ && state.avail_out == 0;
}

bool Inflater::finish() {
    std::byte extra{};
    return !read({&extra, 1}) && !damaged_;
}

} // namespace grassbake::importer
