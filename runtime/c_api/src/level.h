#pragma once

// What the C APIs of the renderers share.

#include "format/c_support.h"

#include <grassbake/conditions.h>
#include <grassbake/cut_field.h>
#include <grassbake/stream_api.h>
#include <grassbake/streamer.h>

#include <bit>
#include <deque>

struct GrassbakeLevel {
    grassbake::Streamer& tiles;
    grassbake::CutField& cuts;
    std::deque<grassbake::Error> errors{}; ///< taken from `tiles`, and not yet by the host
};

namespace grassbake {

/// A C struct's 0 stands for the default, which `setting` already has.
template <class Value>
void setUnlessZero(Value& setting, Value value) {
    if (value != 0)
        setting = value;
}

/// `grass` is a Reader or a TileSet. It replaces `*tile`, unless that is 0.
template <class Grass>
void load(GrassbakeLevel* level, Grass grass, GrassbakeTile* tile) {
    if (given(tile) == 0)
        *tile = static_cast<GrassbakeTile>(given(level).tiles.add(std::move(grass)));
    else
        given(level).tiles.replace(TileId{*tile}, std::move(grass));
}

[[nodiscard]] std::vector<std::string> namesOf(const char* const* names, uint32_t count);
[[nodiscard]] StreamLimits fromC(const GrassbakeStreamLimits& limits);
[[nodiscard]] Conditions conditionsOf(const GrassbakeConditions& conditions);
[[nodiscard]] Focus focusOf(const GrassbakeConditions& conditions);
/// Empty for null.
[[nodiscard]] JobRunner jobRunnerOf(GrassbakeRunJob runJob, void* user);

template <class Texture>
[[nodiscard]] BasicWind<Texture> fromC(const GrassbakeWind& wind, Texture texture) {
    return {std::bit_cast<glm::vec2>(wind.direction), wind.strength, wind.speed, wind.scale, texture};
}

} // namespace grassbake
