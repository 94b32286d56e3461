#pragma once

// The meshes that an export repeats, and the transform that turns one into each blade.

#include "parts.h"
#include "selection.h"

#include <grassbake/blade.h>

#include <glm/gtc/quaternion.hpp>

namespace grassbake::exporting {

struct Prototype {
    enum class Kind { Blade, Plant, UsersMesh };

    Kind kind = Kind::Plant;
    std::string name;
    std::vector<Part> parts;
    float height = 1; ///< in metres

    /// The factor that turns an instance's colour into one that multiplies the mesh's own colours.
    [[nodiscard]] glm::vec3 colorToTint(const Look& look) const {
        return kind == Kind::Blade ? 1.0F / bladePartTipColor(look) : glm::vec3(1);
    }
};

/// The user's mesh if there is one. Otherwise our blade for each layer of grass, and each different plant once.
class Prototypes {
public:
    /// Throws Error for a user's mesh that is too large, or does not rise above its origin.
    Prototypes(const Selection& selection, const ExportOptions& options, const Space& space);

    [[nodiscard]] const std::vector<Prototype>& all() const { return all_; }
    /// Indices into all(), one for each of a layer's plants, or just one for a layer of grass.
    [[nodiscard]] std::span<const size_t> ofLayer(size_t layer) const { return ofLayers_[layer]; }
    [[nodiscard]] const Prototype& of(size_t layer, size_t plant) const { return all_[ofLayers_[layer][plant]]; }

private:
    std::vector<Prototype> all_;
    std::vector<std::vector<size_t>> ofLayers_;
};

/// Scale, then rotation, then translation.
struct Transform {
    glm::vec3 translation; ///< from the excerpt's origin
    glm::mat3 rotation;
    glm::vec3 scale;

    [[nodiscard]] glm::quat quaternion() const { return glm::quat_cast(rotation); }
};

/// Fits a prototype to the blades of an excerpt. Our blade is stretched to each, and other meshes are scaled evenly.
class Fitter {
public:
    Fitter(const Prototype& prototype, const Excerpt& excerpt, const Space& space)
        : space_(space), origin_(excerpt.origin()), meanForward_(excerpt.layer->look.forward),
          meshHeight_(prototype.kind == Prototype::Kind::Blade ? 0 : prototype.height) {}

    [[nodiscard]] Transform operator()(const ColoredBlade& blade) const {
        const glm::vec3 side = space_.turn(glm::cross(blade.up, blade.facing));
        const glm::vec3 up = space_.turn(blade.up);
        const glm::vec3 facing = space_.turn(blade.facing);
        // The mesh is in the export's space too, so its axes are swapped and reversed in the same way.
        const glm::mat3 rotation(side * space_.sign.x, (space_.zUp ? facing : up) * space_.sign.y,
                                 (space_.zUp ? up : facing) * space_.sign.z);
        const float arch = meanForward_ > 0 ? blade.forward / meanForward_ : 1;
        const glm::vec3 scale = meshHeight_ > 0 ? glm::vec3(blade.height / meshHeight_)
                                                : glm::vec3(blade.width, blade.height, blade.height * arch);
        return {space_.point(blade.base - origin_), rotation, space_.reorder(scale)};
    }

private:
    Space space_;
    glm::dvec3 origin_;
    float meanForward_;
    float meshHeight_; ///< 0 for our blade
};

} // namespace grassbake::exporting
