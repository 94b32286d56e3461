#include "formats.h"
#include "usda_prototypes.h"
#include "usda_text.h"

#include <grassbake/file.h>

namespace grassbake::exporting {
namespace {

/// What every file has before its unit, and after its up axis.
constexpr std::string_view kUsdaStart = "#usda 1.0\n(\n    defaultPrim = \"Grass\"\n    metersPerUnit = ";
constexpr std::string_view kUsdaAfterAxis = "\"\n)\n\ndef Xform \"Grass\"\n{\n    over \"Prototypes\"\n    {\n";

/// USD is always right-handed: Unity and Unreal mirror one axis as they import it.
Space usdSpace(ExportPreset preset) {
    const Space program = spaceOf(preset);
    Space space = spaceOf(program.zUp ? ExportPreset::Blender : ExportPreset::Gltf);
    space.unitsPerMetre = program.unitsPerMetre;
    return space;
}

/// The prim name of each prototype. A blade's is that of its layer.
std::vector<std::string> prototypeNames(const Selection& selection, const Prototypes& prototypes) {
    std::vector<std::string> names(prototypes.all().size());
    for (size_t layer = 0; layer < selection.layers().size(); ++layer) {
        for (const size_t index : prototypes.ofLayer(layer)) {
            const Prototype& prototype = prototypes.all()[index];
            names[index] = prototype.kind == Prototype::Kind::Blade ? primName("Layer", layer, prototype.name)
                                                                    : primName("Plant", index, prototype.name);
        }
    }
    if (!names.empty() && prototypes.all().front().kind == Prototype::Kind::UsersMesh)
        names.front() = "Plant";
    return names;
}

/// How far a prototype reaches from its origin along each axis.
glm::vec3 reachOf(const Prototype& prototype) {
    glm::vec3 reach(0);
    for (const Part& part : prototype.parts)
        for (const glm::vec3 position : part.positions)
            reach = glm::max(reach, glm::abs(position));
    return reach;
}

/// The prototypes of a layer's instancers. A relationship holds no target twice, though a layer may list a plant twice.
struct InstancerTargets {
    std::string text;
    std::vector<uint32_t> ofPlants; ///< the protoIndex of each of the layer's plants

    InstancerTargets(std::span<const size_t> prototypes, std::span<const std::string> names) {
        std::map<size_t, uint32_t> places;
        for (const size_t prototype : prototypes) {
            const auto [place, isNew] = places.try_emplace(prototype, static_cast<uint32_t>(places.size()));
            if (isNew)
                text += fmt::format("{}<{}/{}>", text.empty() ? "" : ", ", kUsdPrototypes, names[prototype]);
            ofPlants.push_back(place->second);
        }
        if (places.size() > 1)
            text = '[' + text + ']';
    }
};

class UsdaEncoder {
public:
    UsdaEncoder(const Selection& selection, const Prototypes& prototypes, const Space& space)
        : selection_(selection), prototypes_(prototypes), space_(space), names_(prototypeNames(selection, prototypes)) {
        for (size_t layer = 0; layer < selection.layers().size(); ++layer)
            targets_.emplace_back(prototypes.ofLayer(layer), names_);
        std::ranges::transform(prototypes.all(), std::back_inserter(reaches_), reachOf);
    }

    /// Prototypes lie under an `over`, where they are drawn only as instances. It is within the default prim, so that
    /// a reference to this file brings them along.
    [[nodiscard]] Buffer head(const TextureFiles& textures) const {
        Buffer out;
        out.append(fmt::format("{}{}\n    upAxis = \"{}{}", kUsdaStart, 1 / space_.unitsPerMetre,
                               space_.zUp ? 'Z' : 'Y', kUsdaAfterAxis));
        for (size_t index = 0; index < names_.size(); ++index)
            appendPrototype(out, names_[index], prototypes_.all()[index], textures);
        out.append("    }\n");
        return out;
    }

    void encode(const Slice& slice, Buffer& out) const {
        const Excerpt* excerpt = slice.excerpt;
        if (slice.begin == 0 && (excerpt == &selection_.excerpts().front() || excerpt[-1].layer != excerpt->layer))
            out.append(fmt::format("    def Xform \"{}\" (customData = {{string layer = {}}})\n    {{\n",
                                   primName("Layer", excerpt->layerIndex, excerpt->layer->name),
                                   usdString(excerpt->layer->name)));
        appendInstancer(slice, out);
        if (slice.end == excerpt->rootCount &&
            (excerpt == &selection_.excerpts().back() || excerpt[1].layer != excerpt->layer))
            out.append("    }\n");
    }

private:
    void appendInstancer(const Slice& slice, Buffer& out) const {
        const glm::ivec3 cell = slice.excerpt->chunk->cell;
        std::string name = fmt::format("Chunk_{}_{}_{}", cell.x, cell.y, cell.z);
        std::ranges::replace(name, '-', 'n');
        if (slice.begin > 0)
            name += fmt::format("_from{}", slice.begin);
        const size_t layer = slice.excerpt->layerIndex;
        const glm::dvec3 place = space_.point(slice.excerpt->origin());
        out.append(fmt::format("        def PointInstancer \"{}\"\n        {{\n"
                               "            rel prototypes = {}\n"
                               "            double3 xformOp:translate = ({},{},{})\n"
                               "            uniform token[] xformOpOrder = [\"xformOp:translate\"]\n",
                               name, targets_[layer].text, place.x, place.y, place.z));

        std::vector<Fitter> fitters;
        for (const size_t prototype : prototypes_.ofLayer(layer))
            fitters.emplace_back(prototypes_.all()[prototype], *slice.excerpt, space_);
        const size_t count = slice.bladeCount;
        std::vector<Transform> transforms;
        std::vector<glm::vec3> colors;
        std::vector<uint32_t> protoIndices;
        transforms.reserve(count);
        colors.reserve(count);
        protoIndices.reserve(count);
        Box<3, float> extent;
        slice.forEachBlade([&](const ColoredBlade& blade, size_t plant) {
            const Transform& transform = transforms.emplace_back(fitters[plant](blade));
            const float reach = glm::length(reaches_[prototypes_.ofLayer(layer)[plant]] * transform.scale);
            extent.include(transform.translation - reach);
            extent.include(transform.translation + reach);
            colors.push_back(blade.color);
            protoIndices.push_back(targets_[layer].ofPlants[plant]);
        });
        // USD cannot work it out from prototypes that lie under an `over`, and a viewer frames the grass by it.
        appendArray(out, "float3[] extent", 2, [&](size_t end) { return end == 0 ? extent.min : extent.max; });
        appendArray(out, "int[] protoIndices", count, [&](size_t at) { return protoIndices[at]; });
        appendArray(out, "point3f[] positions", count, [&](size_t at) { return transforms[at].translation; });
        appendArray(out, "quath[] orientations", count, [&](size_t at) { return transforms[at].quaternion(); });
        appendArray(out, "float3[] scales", count, [&](size_t at) { return transforms[at].scale; });
        // A plant has a displayColor of its own, which would hide its instances'.
        if (const Prototype::Kind kind = prototypes_.of(layer, 0).kind; kind != Prototype::Kind::UsersMesh)
            appendArray(out,
                        kind == Prototype::Kind::Blade ? "color3f[] primvars:displayColor" : "color3f[] primvars:tint",
                        count, [&](size_t at) { return colors[at]; });
        out.append("        }\n");
    }

    const Selection& selection_;
    const Prototypes& prototypes_;
    Space space_;
    std::vector<std::string> names_;
    std::vector<glm::vec3> reaches_;        ///< one a prototype
    std::vector<InstancerTargets> targets_; ///< one a layer
};

ExportReport writeUsda(const Selection& selection, const std::filesystem::path& output, const ExportOptions& options) {
    const Space space = usdSpace(options.preset);
    const Prototypes prototypes(selection, options, space);
    const TextureFiles textures(prototypes, output, options.guard);
    const UsdaEncoder encoder(selection, prototypes, space);
    OutputFile file(output);
    file.append(encoder.head(textures).bytes());
    streamSlices(selection, file, {file.size()},
                 [&](const Slice& slice, std::span<Buffer> streams) { encoder.encode(slice, streams[0]); });
    file.append("}\n");
    ExportReport report{selection.bladeCount(), file.size(), {output}};
    textures.write(report);
    file.commit();
    return report;
}

} // namespace

const Format kUsdaFormat{
    .write = writeUsda, .starts = {std::string(kUsdaStart)}, .mark = kUsdaAfterAxis, .hasInstances = true};

} // namespace grassbake::exporting
