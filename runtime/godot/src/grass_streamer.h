#pragma once

#include "variant.h"

#include <grassbake/portable.h>

namespace grassbake::godot {

/// The class GrassStreamer: PortableGrass with one file or tile set, in Godot's types. Only Grass3D uses it.
/// Places are in the space of the file.
class GrassStreamer {
public:
    /// Each opens a file or a tile set in place of the last, and gives "". Or it gives an error, and keeps the last.
    std::string open(const std::string& systemPath);
    std::string openPacked(const std::string& path);
    std::string openPackedSet(const std::string& folder, const std::vector<Variant>& fileNames);
    void close();
    /// It changes whenever a bake replaces the file, or changes or finishes the set.
    int64_t stampOf(const std::string& systemPath);
    /// Of what streaming has found damaged or unreadable since the last call.
    Array takeErrors();

    Array layerNames();
    /// The name, min and max of each. A colour's values are a linear Vector3, and the others are floats.
    Array lookFields();
    Variant bakedLook(int64_t layer, const std::string& field);
    void setLook(int64_t layer, const std::string& field, const Variant& value);

    void cut(glm::dvec3 centre, double radius, double height, double seconds);
    void regrow(glm::dvec3 centre, double radius);
    Bytes saveCuts();
    /// Gives "" or an error. No bytes remove all cuts.
    std::string loadCuts(const Bytes& saved);

    /// `given` has the members of PortableFrame, and the result those of PortableLists without the textures, or only
    /// an "error".
    Dictionary update(const Dictionary& given, bool waitsForStreaming);
    Dictionary statistics();
    // Of the last update().
    Bytes table();
    Bytes pageLayer(int64_t layer);
    Bytes atlas();
    /// As 32-bit numbers. `draw` counts from 0.
    Bytes indices(int64_t draw);

private:
    template <class Open>
    std::string load(const Open& open);
    [[nodiscard]] const Tile& tile();
    [[nodiscard]] const PortableLists& lists() const;

    PortableGrass grass_;
    std::optional<TileId> tile_;
    const PortableLists* lists_ = nullptr;
};

} // namespace grassbake::godot
