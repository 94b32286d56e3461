#include "values.h"

#include "base/text.h"
#include "scene/exact_math.h"

#include <fmt/format.h>

#include <charconv>

namespace grassbake {

std::optional<uint64_t> parseAmount(std::string_view typed) {
    static const std::map<std::string, double> kPrefixes{{"", 1},        {"k", 1e3},     {"m", 1e6},
                                                         {"g", 1e9},     {"t", 1e12},    {"ki", 0x1p10},
                                                         {"mi", 0x1p20}, {"gi", 0x1p30}, {"ti", 0x1p40}};
    const char* const end = typed.data() + typed.size();
    double number = -1;
    std::string unit = lowerCase(std::string_view(std::from_chars(typed.data(), end, number).ptr, end));
    std::erase(unit, ' ');
    if (unit.ends_with('b'))
        unit.pop_back();
    const auto prefix = kPrefixes.find(unit);
    if (prefix == kPrefixes.end() || !(number >= 0 && number * prefix->second < 0x1p63))
        return std::nullopt;
    return static_cast<uint64_t>(std::llround(number * prefix->second));
}

namespace recipe {
namespace {

/// The double with the float's own shortest digits, so that 0.45F is written as 0.45.
double widen(float value) {
    return Json::parse(fmt::format("{}", value)).get<double>();
}

template <class T>
Form<T> ofKind(ValueKind kind, Form<T> form) {
    const auto shape = std::make_shared<Shape>(*form.shape);
    shape->kind = kind;
    form.shape = shape;
    return form;
}

/// `form`, or else text that matches `pattern` and that `parse` turns into a value.
template <class T, class Parse>
Form<T> orText(const Form<T>& form, const std::string& expected, std::string_view pattern, Parse parse) {
    const Json schema{{"anyOf", {Json{{"type", "string"}, {"pattern", pattern}}, form.shape->schema}}};
    const auto shape = std::make_shared<const Shape>(Shape{.expected = expected, .schema = schema});
    const auto read = [=](const Place& place, T& out) {
        if (!place.is(Value::Kind::String))
            form.read(place, out);
        else if (const std::optional<T> parsed = parse(place.value.text))
            out = *parsed;
        else
            place.refuse(*shape, fmt::format("Write {}.", expected));
    };
    return {shape, read, form.write};
}

/// Written as hex where that reads back exactly.
Form<glm::vec3> color() {
    Form<glm::vec3> form = orText(vector<glm::vec3>(number(0, 1)), "\"#rrggbb\" in sRGB, or linear [r, g, b]",
                                  "^#[0-9a-fA-F]{6}$", parseHexColor);
    form.write = [](const glm::vec3& value, const std::filesystem::path&) {
        const auto byte = [](float linear) { return std::lround(255 * linearToSrgb(static_cast<double>(linear))); };
        const std::string hex = fmt::format("#{:02x}{:02x}{:02x}", byte(value.x), byte(value.y), byte(value.z));
        return parseHexColor(hex) == value ? Json(hex) : Json{widen(value.x), widen(value.y), widen(value.z)};
    };
    return ofKind(ValueKind::Color, form);
}

/// As throughMember(), for the member of Look that `field` describes, which is a T.
template <class T>
Form<Look> throughField(const LookField& field, const Form<T>& form) {
    return {form.shape,
            [=](const Place& place, Look& look) { form.read(place, *reinterpret_cast<T*>(field.in(look).data())); },
            [=](const Look& look, const std::filesystem::path& folder) {
                return form.write(*reinterpret_cast<const T*>(field.in(look).data()), folder);
            }};
}

} // namespace

std::optional<glm::vec3> parseHexColor(std::string_view typed) {
    uint32_t bits = 0;
    const char* end = typed.data() + typed.size();
    if (typed.size() != 7 || typed[0] != '#' || std::from_chars(typed.data() + 1, end, bits, 16).ptr != end)
        return std::nullopt;
    const auto linear = [bits](int shift) { return static_cast<float>(srgbToLinear((bits >> shift & 0xFF) / 255.0)); };
    return glm::vec3(linear(16), linear(8), linear(0));
}

Form<uint32_t> smallInteger(uint32_t min, uint32_t max) {
    return converted<uint32_t>(
        integer(min, max), [](uint64_t value) { return static_cast<uint32_t>(value); }, std::identity());
}

Form<double> powerOfTwo(double min, double max) {
    return checked(ofKind(ValueKind::PowerOfTwo, number(min, max)), [](const Place& place, double value) {
        int exponent = 0;
        if (std::frexp(value, &exponent) != 0.5)
            place.fail("must be a power of two",
                       fmt::format("Write {} or {}.", std::ldexp(0.5, exponent), std::ldexp(1.0, exponent)));
    });
}

Form<Rect> rectangle(bool mayMirror) {
    const auto form = converted<Rect>(
        vector<glm::dvec4>(number(-kFar, kFar)),
        [](const glm::dvec4& sides) {
            return Rect{{sides.x, sides.y}, {sides.z, sides.w}};
        },
        [](const Rect& rect) { return glm::dvec4(rect.min, rect.max); });
    return checked(form, [mayMirror](const Place& place, const Rect& rect) {
        const glm::dvec2 size = rect.max - rect.min;
        if (mayMirror ? std::min(std::abs(size.x), std::abs(size.y)) < 1e-3 : size.x <= 0 || size.y <= 0)
            place.fail("has no area", "Write [X0, Z0, X1, Z1] with X0 below X1 and Z0 below Z1.");
    });
}

Form<uint64_t> amount() {
    return orText(integer(0, UINT64_MAX), "a whole number, or an amount such as \"20M\", \"200 MB\" or \"1.5 GiB\"",
                  "^[0-9.eE+]+ *([kKmMgGtT]i?)?[bB]?$", parseAmount);
}

Form<std::map<std::string, std::filesystem::path>> namedFiles() {
    using Files = std::map<std::string, std::filesystem::path>;
    const auto each = file();
    const auto shape = std::make_shared<const Shape>(
        Shape{.expected = "an object such as { \"paths\": \"tile_paths.png\" }",
              .schema = {{"type", "object"}, {"additionalProperties", each.shape->schema}}});
    const auto read = [=](const Place& place, Files& out) {
        if (!place.is(Value::Kind::Object))
            place.refuse(*shape);
        for (const Value& member : place.value.items)
            each.read(place.member(member), out[member.key]);
    };
    const auto write = [=](const Files& files, const std::filesystem::path& folder) {
        Json members;
        for (const auto& [name, path] : files)
            members[name] = each.write(path, folder);
        return members;
    };
    return {shape, read, write};
}

Form<Look> lookField(const LookField& field) {
    if (field.components == 3)
        return throughField(field, color());
    const auto narrow = [](double value) { return static_cast<float>(value); };
    return throughField(field, converted<float>(number(widen(field.min), widen(field.max)), narrow, widen));
}

} // namespace recipe
} // namespace grassbake
