// The keys of the placement rules, and of the shapes and noises that they know by name.

#include "keys.h"
#include "values.h"

#include "bake/names.h"
#include "bake/rules.h"
#include "base/text.h"

#include <fmt/format.h>

namespace grassbake::recipe {
namespace {

constexpr size_t kMaxOfOneRule = 32;
constexpr size_t kMaxShapesOfOneRule = 1024;
constexpr size_t kMaxPathPoints = 65'536;
constexpr size_t kMaxClasses = 1024;
constexpr double kFurthestEffect = 1000; ///< metres

template <class Settings>
Key<Settings> strengthKey() {
    return key("strength", &Settings::strength, number(0, 1), "How much the rule thins the layer: 1 clears it.");
}

template <class Settings>
Keys<Settings> invertAndStrengthKeys() {
    return {key("invert", &Settings::invert, boolean(), "Grows the layer where the rule otherwise would not."),
            strengthKey<Settings>()};
}

/// A name among the level's `table`, whose entry the other keys then start from. It may be typed in any letter case.
template <class Entry>
Form<Entry> entryOf(std::vector<Entry> Recipe::*table, std::string_view tableKey) {
    const Form<std::string> name = nameAmong(std::string(tableKey));
    const auto read = [=](const Place& place, Entry& entry) {
        name.read(place, entry.name);
        if (place.source.level == nullptr)
            return;
        std::vector<std::string> names;
        for (const Entry& each : place.source.level->*table) {
            if (lowerCase(names.emplace_back(each.name)) == lowerCase(entry.name)) {
                entry = each;
                return;
            }
        }
        place.fail(fmt::format("names \"{}\", which is not among the recipe's {}", entry.name, tableKey),
                   fmt::format("{}Add it to \"{}\".", didYouMean(entry.name, names), tableKey));
    };
    return {name.shape, read, throughMember(&Entry::name, name).write};
}

/// A list of `form`, in which no name comes twice.
template <class Entry>
Form<std::vector<Entry>> tableOf(const Form<Entry>& form) {
    return checked(list(form, kMaxMeshes), [](const Place& place, const std::vector<Entry>& entries) {
        std::set<std::string> names;
        for (size_t index = 0; index < entries.size(); ++index)
            if (!names.insert(lowerCase(entries[index].name)).second)
                place.item(index).at("name").fail(fmt::format("repeats the name \"{}\"", entries[index].name),
                                                  "Give each a \"name\" of its own.");
    });
}

/// [[X, Z], [X, Z], ...]
Form<std::vector<glm::dvec2>> points(size_t fewest) {
    const Form<glm::dvec2> point = vector<glm::dvec2>(number(-kFar, kFar));
    const auto shape = std::make_shared<const Shape>(Shape{
        .expected = fmt::format("a list of {} or more points, as in [[0, 0], [10, 0], [10, 5]]", fewest),
        .schema = {
            {"type", "array"}, {"items", point.shape->schema}, {"minItems", fewest}, {"maxItems", kMaxPathPoints}}});
    const auto read = [=](const Place& place, std::vector<glm::dvec2>& out) {
        if (!place.is(Value::Kind::List) || place.value.items.size() < fewest)
            place.refuse(*shape);
        list(point, kMaxPathPoints).read(place, out);
    };
    const auto write = [=](const std::vector<glm::dvec2>& values, const std::filesystem::path& folder) {
        Json items;
        for (const glm::dvec2 value : values)
            items.push_back(point.write(value, folder));
        return items;
    };
    return {shape, read, write};
}

Keys<ShapeSource> shapeKeys() {
    const Keys<ShapeSource> sources{
        key("file", &ShapeSource::file, file(),
            "A mesh, or lines. Without one, include and exclude pick parts of the ground."),
        key("curve", &ShapeSource::curve, points(2), "In place of a file: a line through points [X, Z]."),
        key("outline", &ShapeSource::outline, points(3), "In place of a file: the corners [X, Z] of an area."),
        key("smooth", &ShapeSource::smooth, optional(boolean()),
            "Whether it bends through its points. By default a curve does, and an outline does not."),
    };
    return sources + keysOf(&ShapeSource::names, nameKeys()) + keysOf(&ShapeSource::placement, placementKeys());
}

void checkShape(const Place& place, const ShapeSource& shape) {
    const bool hasNames = !shape.names.include.empty() || !shape.names.exclude.empty();
    const std::array isAbsent{shape.file.empty(), shape.curve.empty(), shape.outline.empty()};
    if (std::ranges::count(isAbsent, false) > 1)
        place.fail("has more than one shape", R"(Give it one of "shape", "file", "curve" and "outline".)");
    if (shape.isDrawn() && hasNames)
        place.fail("picks parts of a curve or an outline", R"(Remove "include" and "exclude".)");
    if (shape.picksGround() && !hasNames && (!place.value.find("shape") || place.source.level != nullptr))
        place.fail("picks nothing",
                   R"(Give a "file", a "curve", an "outline", or "include" with names of parts of the ground.)");
    if (!shape.isDrawn() && shape.smooth)
        place.at("smooth").fail("is for a curve or an outline", "Remove it.");
    for (const Key<Placement>& placement : placementKeys())
        if (shape.file.empty() && place.value.find(placement.name))
            place.at(placement.name)
                .fail("needs a file",
                      shape.isDrawn() ? "Move its points." : "Parts of the ground stay where the ground puts them.");
}

/// Of a Blocker or a Near. A named shape is written out in full, unless only its name is known.
template <class Settings>
Form<Settings> shapeRuleForm(const std::string& title, const Keys<Settings>& own) {
    Form<ShapeSource> named = entryOf(&Recipe::shapes, "shapes");
    named.write = [](const ShapeSource& shape, const std::filesystem::path&) {
        return shape.picksGround() && shape.names == NameFilter() && !shape.name.empty() ? Json(shape.name) : Json();
    };
    const Keys<ShapeSource> shape = Keys<ShapeSource>{{"shape", "The name of one of the recipe's shapes.", named}};
    const Keys<Settings> heights{
        key("clearance", &Settings::clearance, number(0, 1e4), "Metres above the ground within which a mesh counts."),
        key("depth", &Settings::depth, number(0, 1e4), "Metres below the ground within which a mesh counts."),
    };
    return checked(object(title, keysOf(&Settings::shape, shape + shapeKeys()) + own + heights, "file"),
                   [](const Place& place, const Settings& settings) { checkShape(place, settings.shape); });
}

template <class Range>
Form<Range> rangeForm(const std::string& title, std::string_view unit, double min, double max) {
    const Keys<Range> keys{
        key("min", &Range::min, number(min, max), fmt::format("{} at which full density starts.", unit)),
        key("max", &Range::max, number(min, max), fmt::format("{} at which full density ends.", unit)),
        key("soft", &Range::soft, number(0, max), fmt::format("{} beyond each over which it falls to none.", unit)),
    };
    return checked(object(title, keys + invertAndStrengthKeys<Range>()), [](const Place& place, const Range& range) {
        if (range.min > range.max)
            place.at("min").fail("is above max", "Swap them.");
    });
}

Keys<Noise> patchKeys() {
    return {
        key("size", &Noise::size, number(0.01, 1e6), "Metres across a patch."),
        key("coverage", &Noise::coverage, number(0, 1), "The share of the ground that patches cover."),
        key("soft", &Noise::soft, number(0, 1), "The share of the ground that lies in their soft edges."),
    };
}

// How each row of kRules is written. The argument only chooses the overload.

Form<SlopeRange> ruleForm(const SlopeRange& /*type*/) {
    return rangeForm<SlopeRange>("slope", "Degrees", 0, 180);
}

Form<AltitudeRange> ruleForm(const AltitudeRange& /*type*/) {
    return rangeForm<AltitudeRange>("altitude", "Metres", -kFar, kFar);
}

Form<MapLookup> ruleForm(const MapLookup& /*type*/) {
    const Keys<MapLookup> own{
        key("classes", &MapLookup::classes, list(smallInteger(0, UINT16_MAX), kMaxClasses),
            "For a map of class numbers, which are not blended: those on which the layer grows."),
        strengthKey<MapLookup>(),
    };
    return checked(object("visibility", mapKeys() + own, "file"), checkMap);
}

Form<VertexColorFactor> ruleForm(const VertexColorFactor& /*type*/) {
    const Keys<VertexColorFactor> own{
        key("channel", &VertexColorFactor::channel, channel(), "The channel to use."),
        key("set", &VertexColorFactor::set, smallInteger(0, 7), "Which of the ground's colour sets to read."),
    };
    const Keys<VertexColorFactor> keys = own + keysOf(&VertexColorFactor::remap, remapKeys()) +
                                         Keys<VertexColorFactor>{strengthKey<VertexColorFactor>()};
    return checked(object("vertex_color", keys, "channel"),
                   [](const Place& place, const VertexColorFactor& factor) { checkRemap(place, factor.remap); });
}

Form<Noise> ruleForm(const Noise& /*type*/) {
    const Keys<Noise> named{{"name", "The name of one of the recipe's noises, whose patches to share.",
                             entryOf(&Recipe::noises, "noises")}};
    Form<Noise> form = object("noise", named + patchKeys() + invertAndStrengthKeys<Noise>(), "size");
    form.write = [write = form.write](const Noise& noise, const std::filesystem::path& folder) {
        Json json = write(noise, folder);
        if (!noise.name.empty()) // a default that is left out would be taken from the named noise
            for (const Key<Noise>& each : patchKeys())
                json[each.name] = each.form.write(noise, folder);
        return json;
    };
    return form;
}

Form<Near> ruleForm(const Near& /*type*/) {
    const Form<double> metres = number(0, kFurthestEffect);
    const Keys<Near> keys{
        key("min", &Near::min, metres, "Metres from the shape at which full density starts."),
        key("max", &Near::max, optional(metres),
            "Metres at which full density ends. By default 0, which is on the shape, or with a min no end."),
        key("soft", &Near::soft, metres, "Metres beyond each over which it falls to none."),
        key("margin", &Near::margin, metres, "Metres by which the shape is widened: half the width of a line."),
    };
    return checked(shapeRuleForm("near", keys + invertAndStrengthKeys<Near>()),
                   [](const Place& place, const Near& near) {
                       if (near.min > near.furthest())
                           place.at("min").fail("is above max", "Swap them.");
                   });
}

Form<Avoid> ruleForm(const Avoid& /*type*/) {
    constexpr double kWidestClearing = 100;
    const Keys<Avoid> keys{
        required(key("layer", &Avoid::layer, nameAmong("layers"), "The name of the layer to give way to.")),
        key("radius", &Avoid::radius, number(0, kWidestClearing),
            "Keeps this many metres clear around each of its roots, and not all the ground where it grows."),
        key("soft", &Avoid::soft, number(0, kWidestClearing),
            "Metres past the radius over which the grass comes back."),
    };
    return object("avoid", keys + invertAndStrengthKeys<Avoid>(), "layer");
}

Form<Paint> ruleForm(const Paint& /*type*/) {
    const Keys<Paint> keys{
        key("folder", &Paint::folder, file(), "The folder of the painted pages."),
        key("bare", &Paint::bare, boolean(), "Grows nothing where nothing has been painted."),
        key("page_size", &Paint::pageSize, powerOfTwo(1, 4096),
            "Metres across a page of 512 texels, a power of two. Changing it scales what is painted."),
    };
    return object("paint", keys, "folder");
}

Form<RowPattern> ruleForm(const RowPattern& /*type*/) {
    const Keys<RowPattern> keys{
        key("spacing", &RowPattern::spacing, number(0.01, 1000), "Metres from the middle of one row to the next."),
        key("bearing", &RowPattern::bearing, number(-360, 360),
            "Degrees along which they run: 0 toward -Z, 90 toward +X."),
        key("coverage", &RowPattern::coverage, number(0, 1), "The share of the ground that rows cover."),
        key("soft", &RowPattern::soft, number(0, 1), "The share of the ground that lies in their soft edges."),
        key("offset", &RowPattern::offset, number(-1000, 1000), "Metres by which they move to the right."),
    };
    return object("rows", keys + invertAndStrengthKeys<RowPattern>(), "spacing");
}

Form<Blocker> ruleForm(const Blocker& /*type*/) {
    return blockerForm();
}

template <class Settings>
Key<LayerRecipe> ruleKey(const RuleRow<std::optional<Settings>>& row) {
    return key(std::string(row.key), row.member, optional(ruleForm(Settings())), std::string(row.help));
}

template <class Settings>
Key<LayerRecipe> ruleKey(const RuleRow<std::vector<Settings>>& row) {
    const size_t most = requires {
        &Settings::shape;
    }
    ? kMaxShapesOfOneRule : kMaxOfOneRule;
    return key(std::string(row.key), row.member, list(ruleForm(Settings()), most), std::string(row.help));
}

} // namespace

Keys<LayerRecipe> ruleKeys() {
    return std::apply([](const auto&... rows) { return Keys<LayerRecipe>{ruleKey(rows)...}; }, kRules);
}

Form<Blocker> blockerForm() {
    const Form<double> metres = number(0, kFurthestEffect);
    return shapeRuleForm<Blocker>(
        "blocker",
        {key("margin", &Blocker::margin, metres, "Metres of bare ground around it: half the width of a line."),
         key("soft", &Blocker::soft, metres, "Metres past the margin over which the grass comes back."),
         strengthKey<Blocker>()});
}

Form<std::vector<ShapeSource>> namedShapesForm() {
    const Keys<ShapeSource> name{required(key("name", &ShapeSource::name, text(), "What rules call it."))};
    return tableOf(checked(object("shape", name + shapeKeys()), checkShape));
}

Form<std::vector<Noise>> namedNoisesForm() {
    const Keys<Noise> name{
        required(key("name", &Noise::name, text(), "What layers call it. Another name gives other patches."))};
    return tableOf(object("named_noise", name + patchKeys()));
}

} // namespace grassbake::recipe
