// The keys that name a file, and lay it in the world.

#include "keys.h"
#include "values.h"

namespace grassbake::recipe {
namespace {

constexpr size_t kMaxNames = 4096;

/// Saying false is not the same as saying nothing.
Form<MapLookup> repeatForm() {
    const Form<bool> form = boolean();
    return {form.shape,
            [form](const Place& place, MapLookup& map) {
                form.read(place, map.repeat);
                map.edgeCarriesOn = !map.repeat;
            },
            [](const MapLookup& map, const std::filesystem::path&) {
                return map.repeat || map.edgeCarriesOn ? Json(map.repeat) : Json();
            }};
}

} // namespace

Form<Channel> channel() {
    return converted<Channel>(
        nameFrom({"r", "g", "b", "a", "red", "green", "blue", "alpha"}),
        [](size_t index) { return static_cast<Channel>(index % 4); },
        [](Channel value) { return static_cast<size_t>(value); });
}

Keys<Placement> placementKeys() {
    const auto factor = checked(number(-1e6, 1e6), [](const Place& place, double value) {
        if (value == 0)
            place.fail("cannot be 0", "Write 1 to keep the size, or 0.01 for a mesh in centimetres.");
    });
    return {
        key("up", &Placement::up, optional(choice<UpAxis>({"y", "z"})),
            "The axis that points up, if the file does not say."),
        key("scale", &Placement::scale, vector<glm::dvec3>(factor, true), "One factor, or [X, Y, Z]."),
        key("rotate", &Placement::rotate, vector<glm::dvec3>(number(-360, 360)), "Degrees about X, then Y, then Z."),
        key("translate", &Placement::translate, vector<glm::dvec3>(number(-kFar, kFar)),
            "Metres along [X, Y, Z], after scaling and rotating."),
    };
}

Keys<NameFilter> nameKeys() {
    return {
        key("include", &NameFilter::include, list(text(), kMaxNames),
            "Use only the parts whose node, mesh or material has one of these names. * and ? are wildcards."),
        key("exclude", &NameFilter::exclude, list(text(), kMaxNames),
            "Leave out the parts with these names, even if included."),
    };
}

Keys<Remap> remapKeys() {
    return {
        key("low", &Remap::low, number(0, 1), "Values at or below this become 0."),
        key("high", &Remap::high, number(0, 1), "Values at or above this become 1."),
        key("invert", &Remap::invert, boolean(), "Swaps black and white, after low and high."),
    };
}

void checkRemap(const Place& place, const Remap& remap) {
    if (remap.low >= remap.high)
        place.at("low").fail("needs low to be below high", "To swap black and white, write \"invert\": true.");
}

Keys<MapLookup> imageKeys() {
    return {
        key("file", &MapLookup::file, file(), "An image: PNG, JPEG, TGA, BMP, EXR or TIFF."),
        key("name", &MapLookup::name, text(), "In place of a file: a name from each ground's maps."),
        key("uv_set", &MapLookup::uvSet, smallInteger(0, 7), "Which of the ground's UV sets lays out the image."),
        key("rect", &MapLookup::rect, optional(rectangle(true)),
            "In place of UVs: project from above onto [X0, Z0, X1, Z1], with the image's top left at X0, Z0."),
        key("rotate", &MapLookup::rotate, number(-360, 360),
            "Degrees by which the image turns about its middle, counter-clockwise from above."),
        {"repeat", "True repeats the image, and false carries its edge outward. UVs outside 0..1 need one of them.",
         repeatForm()},
    };
}

Keys<MapLookup> mapKeys() {
    const Keys<MapLookup> own{
        key("channel", &MapLookup::channel, optional(channel()), "By default, the channel that varies."),
    };
    return imageKeys() + own + keysOf(&MapLookup::remap, remapKeys());
}

void checkMap(const Place& place, const MapLookup& map) {
    if (map.file.empty() == map.name.empty())
        place.fail("needs either a file or a name", "Give \"file\", or a \"name\" from each ground's \"maps\".");
    if (map.rect && map.uvSet != 0)
        place.at("uv_set").fail("has no effect beside rect", "Keep \"uv_set\" to use UVs, or \"rect\" to project.");
    checkRemap(place, map.remap);
}

Form<MapLookup> mapForm() {
    return checked(object("map", mapKeys(), "file"), checkMap);
}

} // namespace grassbake::recipe
