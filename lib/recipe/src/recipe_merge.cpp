#include "text_editor.h"

namespace grassbake {
namespace recipe {
namespace {

/// What tells an entry of a named list from the others. A layer that states no name takes its species'.
Json nameOf(const Json& entry) {
    return entry.is_object() ? entry.value("name", entry.value("species", Json(LayerRecipe().name))) : Json();
}

/// The index of the entry that has the name of `like`, or the list's size.
size_t indexOf(const Json& list, const Json& like) {
    size_t index = 0;
    while (index < list.size() && nameOf(list[index]) != nameOf(like))
        ++index;
    return index;
}

/// For each of `base`, its index in `mine`, or the size of that if it was removed. Of the entries that left and came,
/// those that are more alike than not were renamed.
std::vector<size_t> followEntries(const Json& base, const Json& mine) {
    const auto isRenamed = [&](const Json& before, const Json& after) {
        size_t same = 0;
        for (const auto& member : before.items())
            same += after.value(member.key(), Json()) == member.value() ? 1U : 0U;
        return indexOf(base, after) == base.size() && 2 * same + 1 >= before.size() &&
               before.value("species", Json()) == after.value("species", Json());
    };
    std::vector<size_t> places;
    for (const Json& entry : base) {
        size_t place = indexOf(mine, entry);
        for (size_t other = 0; other < mine.size() && place == mine.size(); ++other)
            if (std::ranges::count(places, other) == 0 && isRenamed(entry, mine[other]))
                place = other;
        places.push_back(place);
    }
    return places;
}

/// Each function takes the value at `keys` in the three recipes, and edits `theirs`.
class Merge {
public:
    explicit Merge(TextEditor& theirs) : editor_(theirs) {}

    void objects(const KeyPath& keys, const Json& base, const Json& mine, const Json& theirs) {
        for (const auto& member : base.items())
            if (!mine.contains(member.key()))
                editor_.remove(keys / member.key());
        for (const auto& member : mine.items())
            if (const std::string& key = member.key(); !base.contains(key) || base[key] != member.value())
                values(keys / key, base.value(key, Json()), member.value(), theirs.value(key, Json()));
    }

private:
    void values(const KeyPath& keys, const Json& base, const Json& mine, const Json& theirs) {
        if (mine.is_object() && theirs.is_object())
            objects(keys, base.is_object() ? base : Json::object(), mine, theirs);
        else if (mine.is_array() && theirs.is_array())
            lists(keys, base.is_array() ? base : Json::array(), mine, theirs);
        else
            editor_.set(keys, inlineText(mine));
    }

    void lists(const KeyPath& keys, const Json& base, const Json& mine, const Json& theirs) {
        if (keys == KeyPath{"layers"} || keys == KeyPath{"shapes"} || keys == KeyPath{"noises"})
            return namedLists(keys, base, mine, theirs);
        const bool hasObjects = !mine.empty() && mine[0].is_object();
        if (hasObjects && base.size() == mine.size() && base.size() == theirs.size()) {
            for (size_t index = 0; index < mine.size(); ++index)
                if (base[index] != mine[index])
                    values(keys / index, base[index], mine[index], theirs[index]);
        } else if (hasObjects && base.size() < mine.size() && std::equal(base.begin(), base.end(), mine.begin())) {
            for (size_t index = base.size(); index < mine.size(); ++index)
                editor_.set(keys / (theirs.size() + index - base.size()), inlineText(mine[index]));
        } else {
            editor_.set(keys, inlineText(mine));
        }
    }

    void namedLists(const KeyPath& keys, const Json& base, const Json& mine, const Json& theirs) {
        if (keys == KeyPath{"layers"})
            editor_.stateFirstLayer();
        const std::vector<size_t> places = followEntries(base, mine);
        for (size_t end = theirs.size(), index = 0; index < mine.size(); ++index) {
            const auto origin = static_cast<size_t>(std::ranges::find(places, index) - places.begin());
            const bool isNew = origin == base.size();
            if (const size_t at = indexOf(theirs, isNew ? mine[index] : base[origin]); at < theirs.size())
                values(keys / at, isNew ? Json() : base[origin], mine[index], theirs[at]);
            else if (isNew)
                editor_.set(keys / end++, inlineText(mine[index]));
        }
        for (size_t at = theirs.size(); at-- > 0;)
            if (const size_t origin = indexOf(base, theirs[at]); origin < base.size() && places[origin] == mine.size())
                editor_.remove(keys / at);
    }

    TextEditor& editor_;
};

} // namespace
} // namespace recipe

std::string mergeRecipes(std::string_view base, std::string_view mine, std::string_view theirs,
                         const std::filesystem::path& path) {
    if (base == mine || base == theirs || mine == theirs)
        return std::string(base == mine ? theirs : mine);
    const auto valuesOf = [&](std::string_view text) {
        recipe::TextEditor editor(text, path);
        editor.stateFirstLayer();
        return editor.expanded();
    };
    recipe::TextEditor editor(theirs, path);
    recipe::Merge(editor).objects({}, valuesOf(base), valuesOf(mine), valuesOf(theirs));
    return editor.text();
}

} // namespace grassbake
