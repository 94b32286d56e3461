#pragma once

#include "bake/footprint.h"
#include "recipe/inputs.h"

namespace grassbake {

class Memo;

/// How many grounds and shapes are loaded at a time.
constexpr size_t kInputsInFlight = 8;

/// The inputs that reach some ground, as sorted indices into a recipe.
struct Inputs {
    std::set<uint32_t> growers;    ///< ground that roots there can grow on
    std::set<uint32_t> neighbours; ///< other ground that may lend its rim, or that has parts which block
    std::set<uint32_t> shapes;     ///< in the order of forEachShapeRule()

    void include(const Inputs& other);
    /// How many of them take much memory.
    [[nodiscard]] size_t count() const { return growers.size() + shapes.size(); }
    bool operator==(const Inputs&) const = default;
};

/// Knows where each input of a level lies, and loads only those near the ground in hand.
///
/// A heightmap's place follows from the recipe, or if that gives no size, from the first tile of its grid. A mesh has
/// to be read to find out, unless a Memo remembers it.
class Survey {
public:
    /// `recipe` is not loaded. Without a `memo` it takes no stamps. Throws Error for a file that it has to read
    /// and cannot, and for a name that no mesh has.
    explicit Survey(Recipe recipe, Memo* memo = nullptr);

    /// With its tiles found, and nothing loaded but its plants.
    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    /// For each ground, where in the recipe's region it can have roots.
    [[nodiscard]] std::vector<Area> rootAreas() const;
    /// A lone ground is always among them, and so is all of the ground if none can grow, for the Baker to say why.
    [[nodiscard]] Inputs inputsFor(const Area& area) const;
    /// Those of `inputs` that Baker::digestBlockers() needs.
    [[nodiscard]] Inputs onlyBlockers(Inputs inputs) const;

    /// A loaded recipe of `inputs`, which are those for `area` or for a part of it. It keeps the files that the last
    /// call loaded only if they are wanted again.
    [[nodiscard]] Recipe load(Inputs inputs, const Area& area);

    /// Digests of the settings and file stamps behind Baker::digestGround() and digestBlockers(), to ask a Memo with.
    [[nodiscard]] uint64_t stampOfGround(const Inputs& inputs, const Area& area) const;
    [[nodiscard]] uint64_t stampOfBlockers(const Inputs& inputs) const;

    /// The plants' and the paint's files, those that decided where inputs lie, and then those of `inputs`. Some may be
    /// there twice.
    [[nodiscard]] std::vector<std::filesystem::path> filesOf(const Inputs& inputs) const;
    /// About shapes that lie beside all of the ground, which no Baker then sees.
    [[nodiscard]] std::vector<Error> warnings() const;

    /// What is learnt by reading a mesh or a heightmap.
    struct Facts {
        Area footprint;               ///< of what grows, or of a shape
        Area blockingParts;           ///< of a ground mesh: those that rules name
        glm::dvec2 size{0};           ///< of a heightmap
        std::vector<bool> namesFound; ///< of a ground mesh, for each of levelNames_
        std::vector<std::string> sideFiles;
    };

private:
    /// A ground, or a rule's shape. Grounds come first.
    struct Source {
        Facts facts;
        bool isRead = false;     ///< to find its facts
        uint32_t sizedLike = 0;  ///< the ground whose size a heightmap takes
        Area reach;              ///< where its roots can be, or those that it bears on
        uint64_t settings = 0;   ///< a digest of its own and the level's
        uint64_t shapeStamp = 0; ///< of `settings`, and of its files but for the maps
        uint64_t mapsStamp = 0;
    };

    struct Shape {
        ShapeSource source;
        double reach; ///< metres
    };

    void listShapes();
    void chooseGroundToRead();
    [[nodiscard]] uint64_t stampOfFiles(std::span<const std::filesystem::path> files, uint64_t settings) const;
    /// Takes the stamps, and returns the sources that have to be read.
    [[nodiscard]] std::vector<uint32_t> recallFacts(Memo& memo);
    void findFacts(Memo* memo);
    void readFacts(std::span<const uint32_t> sources);
    [[nodiscard]] Facts factsOf(const Ground& loaded) const;
    void requireLevelNames();
    void findReaches();
    [[nodiscard]] Recipe select(const Inputs& inputs) const;
    [[nodiscard]] Recipe entryOf(uint32_t source) const;
    [[nodiscard]] std::vector<std::filesystem::path> shapeFilesOf(uint32_t source) const;
    [[nodiscard]] std::vector<std::filesystem::path> mapFilesOf(uint32_t ground) const;
    [[nodiscard]] uint32_t sourceOfShape(uint32_t shape) const {
        return static_cast<uint32_t>(recipe_.ground.size()) + shape;
    }

    Recipe recipe_;
    Recipe level_; ///< what bears on every input: the layers, and the blockers that name parts of the ground
    std::vector<Shape> shapes_;
    std::vector<std::string> levelNames_; ///< that the layers and the rules need in some ground mesh
    double namedPartsReach_ = 0;          ///< metres
    std::vector<Source> sources_;
    std::map<std::filesystem::path, uint64_t> paintStamps_;
    std::map<std::filesystem::path, uint64_t> arrayStamps_; ///< digests of their contents
    bool canGrow_ = false;                                  ///< on some ground, in the region or not
    uint64_t placesDigest_ = 0;
    InputCache cache_;
};

} // namespace grassbake
