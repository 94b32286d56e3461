#pragma once

// Forms for the values that are particular to recipes.

#include "form.h"

#include "bake/recipe.h"

namespace grassbake::recipe {

/// The largest coordinate or length, in metres: well past the size of the Earth.
constexpr double kFar = 1e9;

/// A GLM vector, as numbers() has it.
template <class Vector>
Form<Vector> vector(const Form<double>& each, bool uniform = false) {
    constexpr auto kCount = static_cast<size_t>(Vector::length());
    const auto fromList = [](const std::vector<double>& values) {
        Vector result{};
        for (size_t index = 0; index < kCount; ++index)
            result[static_cast<int>(index)] = static_cast<typename Vector::value_type>(values[index]);
        return result;
    };
    const auto toList = [](const Vector& value) { return std::vector<double>(&value.x, &value.x + kCount); };
    return converted<Vector>(numbers(kCount, each, uniform), fromList, toList);
}

/// The linear colour of sRGB "#rrggbb".
[[nodiscard]] std::optional<glm::vec3> parseHexColor(std::string_view typed);

[[nodiscard]] Form<uint32_t> smallInteger(uint32_t min, uint32_t max);
[[nodiscard]] Form<double> powerOfTwo(double min, double max);
/// [X0, Z0, X1, Z1]. With `mayMirror`, an axis can run backward.
[[nodiscard]] Form<Rect> rectangle(bool mayMirror);
/// A count or a size, as a number or as in "20M" and "200 MB".
[[nodiscard]] Form<uint64_t> amount();
/// An object of the user's own names, each for a file.
[[nodiscard]] Form<std::map<std::string, std::filesystem::path>> namedFiles();
/// One field of a Look: a number, or a colour as sRGB "#rrggbb" or linear [r, g, b].
[[nodiscard]] Form<Look> lookField(const LookField& field);

} // namespace grassbake::recipe
