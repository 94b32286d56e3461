#include "plants/built_in.h"

namespace grassbake {

std::span<const BuiltInSpecies> builtInSpecies() {
    static constexpr std::array kSpecies{
        BuiltInSpecies{"meadow", "Knee-high grass", R"({ "name": "meadow", "density": 200, "tuft_blades": 4 })"}};
    return kSpecies;
}

std::optional<Scene> builtInMesh(std::string_view /*fileName*/) {
    return std::nullopt;
}

} // namespace grassbake
