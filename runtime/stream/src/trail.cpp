#include "stream/trail.h"

namespace grassbake {
namespace {

/// Near enough for one footprint to stand for both.
bool coincide(const Trampler& a, const Trampler& b) {
    const glm::dvec3 apart = a.centre - b.centre;
    return 9 * glm::dot(apart, apart) < a.radius * a.radius && std::abs(a.radius - b.radius) < 0.1F * a.radius &&
           std::abs(a.strength - b.strength) < 0.1F * a.strength;
}

template <class Sphere>
void keepNearest(std::vector<Sphere>& spheres, size_t most, glm::dvec3 eye) {
    if (spheres.size() <= most)
        return;
    std::ranges::stable_sort(spheres, {},
                             [&](const Sphere& each) { return glm::distance(each.centre, eye) - each.radius; });
    spheres.resize(most);
}

} // namespace

void Trail::layFootprints(std::span<const Trampler> now) {
    for (const Trampler& trampler : tramplers_) {
        const auto isHere = [&](const Trampler& other) { return coincide(trampler, other); };
        // One that has gone leaves a footprint exactly where it was, so that no blade jumps up.
        const auto under = std::ranges::find_if(footprints_, isHere);
        if (under != footprints_.end() && std::ranges::any_of(now, isHere))
            under->left = seconds_;
        else
            footprints_.push_back({trampler, seconds_, seconds_});
    }
}

std::vector<glsl::TramplerState> Trail::advance(const Conditions& conditions, glm::dvec3 eye) {
    const double seconds = conditions.seconds;
    std::vector<Trampler> now;
    for (const auto& [centre, radius, strength] : conditions.tramplers)
        if (radius > 0 && strength > 0 && std::isfinite(glm::length(centre)))
            now.push_back({centre, radius, std::min(strength, 1e6F)});
    keepNearest(now, glsl::kMaxTramplers, eye);
    if (seconds > seconds_)
        layFootprints(now);
    std::erase_if(footprints_, [&](const Footprint& each) {
        return seconds < seconds_ || !(seconds - each.left < conditions.recoverySeconds);
    });
    keepNearest(footprints_, glsl::kMaxPresses - now.size(), eye);
    tramplers_ = std::move(now);
    seconds_ = seconds;

    std::vector<glsl::TramplerState> states;
    for (const Trampler& each : tramplers_)
        states.push_back({each.centre - eye, each.radius, each.strength, false, 1, 1});
    for (const Footprint& each : footprints_) {
        constexpr double kSecondsToFullWeight = 0.25; // or each new one would turn the blades around it with a jerk
        const auto recovered = static_cast<float>((seconds - each.left) / conditions.recoverySeconds);
        states.push_back({each.centre - eye, each.radius, each.strength, true,
                          1 - glm::smoothstep(0.0F, 1.0F, recovered),
                          static_cast<float>(std::min((seconds - each.laid) / kSecondsToFullWeight, 1.0))});
    }
    return states;
}

} // namespace grassbake
