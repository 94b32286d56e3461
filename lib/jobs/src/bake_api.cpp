#include "export/arrays.h"
#include "export/look_json.h"
#include "format/c_support.h"
#include "jobs/reports.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"

#include <grassbake/bake_api.h>

#include <glm/gtc/type_ptr.hpp>

namespace grassbake {
namespace {

static_assert(sizeof(GrassbakePoint) == sizeof(BladePoint) &&
              offsetof(GrassbakePoint, height) == offsetof(BladePoint, height) &&
              offsetof(GrassbakePoint, color) == offsetof(BladePoint, color) &&
              offsetof(GrassbakePoint, plant) == offsetof(BladePoint, plant) &&
              offsetof(GrassbakePoint, id) == offsetof(BladePoint, id));
static_assert(sizeof(GrassbakeInstances) == sizeof(InstanceArrays) &&
              offsetof(GrassbakeInstances, eulers) == offsetof(InstanceArrays, eulers) &&
              offsetof(GrassbakeInstances, scales) == offsetof(InstanceArrays, scales) &&
              offsetof(GrassbakeInstances, tints) == offsetof(InstanceArrays, tints));
static_assert(GRASSBAKE_SAMPLE_UINT16 == static_cast<int>(SampleType::U16) &&
              GRASSBAKE_SAMPLE_FLOAT32 == static_cast<int>(SampleType::F32));

template <class Job>
GrassbakeStatus reported(const char** report, const Job& job) {
    thread_local std::string text;
    if (report != nullptr)
        *report = nullptr;
    return guarded(
        [&] {
            const Json json = job();
            if (report != nullptr)
                *report = (text = reportText(json)).c_str();
        },
        GRASSBAKE_BAD_INPUT);
}

void cancelIf(bool isCancelled) {
    if (isCancelled)
        throw Error("cancelled", "the caller cancelled the work", "Start it again to finish it.");
}

std::filesystem::path pathOr(const char* path, const char* otherwise) {
    return pathFromUtf8(path != nullptr ? path : otherwise);
}

std::optional<double> ifGiven(const double* number) {
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

template <class Vector>
std::span<const Vector> vectorsAt(const typename Vector::value_type* numbers, uint64_t count) {
    return {reinterpret_cast<const Vector*>(numbers), numbers != nullptr ? count : 0};
}

InputArrays arraysOf(const GrassbakeBakeJob& job, const std::filesystem::path& folder) {
    InputArrays arrays;
    const auto add = [&](const char* name, const InputArray& array) {
        const std::filesystem::path file = folder / pathFromUtf8(&given(name));
        require(!isTilePattern(file), "an array's name has a wildcard or a tile's field");
        require(arrays.emplace(file, array).second, "two arrays have the same name");
    };
    for (const GrassbakeMesh& mesh : given(job.meshes, job.meshCount)) {
        const uint64_t vertices = mesh.vertexCount;
        add(mesh.name,
            MeshArrays{vectorsAt<glm::dvec3>(mesh.positions, vertices),
                       vectorsAt<glm::uvec3>(mesh.triangles, mesh.triangleCount),
                       vectorsAt<glm::vec3>(mesh.normals, vertices), vectorsAt<glm::vec2>(mesh.uvs, vertices),
                       vectorsAt<glm::vec4>(mesh.colors, vertices)});
    }
    for (const GrassbakeImage& image : given(job.images, job.imageCount)) {
        require(image.sampleType <= GRASSBAKE_SAMPLE_FLOAT32, "an image's sample type is unknown");
        add(image.name, ImageArray{image.width, image.height, image.channels, static_cast<SampleType>(image.sampleType),
                                   &given(static_cast<const std::byte*>(image.pixels))});
    }
    return arrays;
}

BakeJob bakeJobOf(const GrassbakeBakeJob& job) {
    require(job.recipePath != nullptr || job.recipeText != nullptr, "the job has no recipe");
    const std::filesystem::path path = pathOr(job.recipePath, "recipe");
    const std::string text = job.recipeText != nullptr ? job.recipeText : readRecipeText(path);
    BakeJob bake{.recipe = parseRecipe(text, path, arraysOf(job, path.parent_path())),
                 .recipeFile = pathOr(job.recipePath, ""),
                 .output = pathOr(job.output, ""),
                 .threads = job.threads > 0 ? std::optional(job.threads) : std::nullopt,
                 .dryRun = job.dryRun != 0,
                 .force = job.force != 0};
    if (const double* corners = job.region)
        bake.recipe.region = {{corners[0], corners[1]}, {corners[2], corners[3]}};
    bake.recipe.tileSize = ifGiven(job.tileSize);
    bake.recipe.densityScale = ifGiven(job.densityScale).value_or(1);
    if (job.progress != nullptr)
        bake.options.progress = [&job](double done) { cancelIf(job.progress(job.user, done) != 0); };
    return bake;
}

ExportOptions optionsOf(const GrassbakeSelection* selection) {
    const GrassbakeSelection chosen = selection != nullptr ? *selection : GrassbakeSelection();
    ExportOptions options{.fraction = ifGiven(chosen.fraction).value_or(1), .widen = chosen.widen != 0};
    for (const char* name : given(chosen.layers, chosen.layerCount))
        options.layers.emplace_back(&given(name));
    if (chosen.region != nullptr)
        options.region = regionOf({chosen.region, 4});
    if (chosen.preset != nullptr)
        options.preset = presetCalled(chosen.preset);
    return options;
}

GrassbakePart viewOf(const Part& part) {
    const Material& material = part.material;
    const auto& png = material.baseColorTexture.embedded;
    return {.material = material.name.c_str(),
            .positions = glm::value_ptr(part.positions.front()),
            .normals = glm::value_ptr(part.normals.front()),
            .uvs = glm::value_ptr(part.uvs.front()),
            .colors = glm::value_ptr(part.colors.front()),
            .triangles = glm::value_ptr(part.triangles.front()),
            .texture = png ? reinterpret_cast<const uint8_t*>(png->data()) : nullptr,
            .textureBytes = png ? png->size() : 0,
            .vertexCount = countOf(part.positions),
            .triangleCount = countOf(part.triangles),
            .color = {material.baseColor.r, material.baseColor.g, material.baseColor.b},
            .alphaCutoff = material.alphaCutoff,
            .wrap = {static_cast<uint32_t>(material.wrap[0]), static_cast<uint32_t>(material.wrap[1])}};
}

} // namespace
} // namespace grassbake

using namespace grassbake;

GrassbakeStatus grassbakeBake(const GrassbakeBakeJob* job, const char** report) {
    return reported(report, [&] {
        const BakeSummary summary = runBake(bakeJobOf(given(job)));
        if (summary.refusal)
            throw Error(*summary.refusal);
        Json json = jsonOf(summary);
        json["warnings"] = jsonOf(summary.warnings);
        return json;
    });
}

GrassbakeStatus grassbakeSpecies(const char** report) {
    return reported(report, builtInSpeciesJson);
}

GrassbakeStatus grassbakeDiff(const GrassbakeDiffJob* job, const char** report) {
    return reported(report, [&] {
        return jsonOf(
            runDiff({.oldName = &given(given(job).oldPath),
                     .newName = &given(job->newPath),
                     .imageName = job->image != nullptr ? std::optional<std::string>(job->image) : std::nullopt,
                     .maxPercent = ifGiven(job->maxChangedPercent),
                     .options = {.tolerance = job->tolerance, .ignoresLook = job->ignoreLook != 0},
                     .force = job->force != 0}));
    });
}

GrassbakeStatus grassbakeExport(const GrassbakeExportJob* job, const char** report) {
    return reported(report, [&] {
        ExportJob wanted{.file = pathFromUtf8(&given(given(job).path)),
                         .output = pathFromUtf8(&given(job->output)),
                         .options = optionsOf(&job->selection)};
        if (job->mesh != nullptr)
            wanted.mesh = pathFromUtf8(job->mesh);
        wanted.options.guard.force = job->force != 0;
        return jsonOf(runExport(wanted));
    });
}

GrassbakeStatus grassbakeReadPoints(const GrassbakeFile* file, const GrassbakeSelection* selection,
                                    GrassbakePoint* (*makeRoom)(void*, uint64_t), void* user) {
    const auto askForRoom = [&](uint64_t count) {
        GrassbakePoint* points = given(makeRoom)(user, count);
        cancelIf(points == nullptr && count > 0);
        return reinterpret_cast<BladePoint*>(points);
    };
    return guarded([&] { readPoints(given(file).reader, optionsOf(selection), askForRoom); }, GRASSBAKE_BAD_INPUT);
}

GrassbakeStatus grassbakeReadInstances(const GrassbakeFile* file, const GrassbakeSelection* selection,
                                       int (*makeRoom)(void*, const GrassbakePrototype*, GrassbakeInstances*),
                                       void* user) {
    const auto askForRoom = [&](const InstanceGroup& group) {
        std::vector<GrassbakePart> parts;
        std::ranges::transform(group.parts, std::back_inserter(parts), viewOf);
        const std::string look = lookJsonText(group.layer->look);
        const GrassbakePrototype prototype{.layer = group.layer->name.c_str(),
                                           .look = look.c_str(),
                                           .parts = parts.data(),
                                           .partCount = countOf(parts),
                                           .plant = group.plant ? *group.plant : -1,
                                           .instanceCount = group.count,
                                           .origin = {group.origin.x, group.origin.y, group.origin.z}};
        GrassbakeInstances instances{};
        cancelIf(given(makeRoom)(user, &prototype, &instances) != 0);
        return std::bit_cast<InstanceArrays>(instances);
    };
    return guarded([&] { readInstances(given(file).reader, optionsOf(selection), askForRoom); }, GRASSBAKE_BAD_INPUT);
}
