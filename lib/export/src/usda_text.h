#pragma once

// Names and values, as USD's text format spells them.

#include "stream.h"

#include <glm/gtc/quaternion.hpp>

namespace grassbake::exporting {

constexpr size_t kMaxTupleBytes = 4 * 18 + 4;

[[nodiscard]] inline bool isAsciiAlphanumeric(char letter) {
    return (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

[[nodiscard]] inline std::string usdString(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text)
        quoted += isAsciiAlphanumeric(letter) || letter == ' ' || letter == '_' || letter == '-'
                      ? std::string(1, letter)
                      : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    return quoted + '"';
}

/// The index keeps two names apart when only their punctuation differs.
[[nodiscard]] inline std::string primName(std::string_view kind, size_t index, std::string_view text) {
    std::string name(text.substr(0, 64));
    std::ranges::replace_if(name, std::not_fn(isAsciiAlphanumeric), '_');
    return fmt::format("{}{}_{}", kind, index, name);
}

inline void appendTuple(Buffer& out, glm::vec2 value) {
    out.print(kMaxTupleBytes, FMT_COMPILE("({},{}),"), value.x, value.y);
}

inline void appendTuple(Buffer& out, glm::vec3 value) {
    out.print(kMaxTupleBytes, FMT_COMPILE("({},{},{}),"), value.x, value.y, value.z);
}

inline void appendTuple(Buffer& out, glm::quat value) {
    out.print(kMaxTupleBytes, FMT_COMPILE("({},{},{},{}),"), value.w, value.x, value.y, value.z);
}

inline void appendTuple(Buffer& out, uint32_t value) {
    out.print(kMaxTupleBytes, FMT_COMPILE("{},"), value);
}

/// An attribute with `count` elements, at least 1. A primvar has one for each point or each instance.
template <class ValueAt>
void appendArray(Buffer& out, std::string_view declaration, size_t count, const ValueAt& valueAt) {
    out.append(fmt::format("            {} = [", declaration));
    for (size_t index = 0; index < count; ++index)
        appendTuple(out, valueAt(index));
    out.dropLast(); // a comma
    out.append(declaration.find("primvars:") == std::string_view::npos ? "]\n" : "] (interpolation = \"vertex\")\n");
}

} // namespace grassbake::exporting
