#include "command.h"
#include "render_flags.h"
#include "render_tessellation.h"

#include "base/output_guard.h"
#include "base/text.h"
#include "ground/ground.h"
#include "image/read.h"
#include "image/write.h"
#include "preview/footing.h"
#include "recipe/inputs.h"
#include "support/option_checks.h"
#include "support/progress_bar.h"
#include "support/recipe_flags.h"

#include <grassbake/file.h>

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

#include <map>

namespace grassbake::cli {
namespace {

struct RenderArguments {
    std::vector<std::string> files;
    std::string output;
    GroundFlags ground;
    ShotFlags shot;
    TessellationFlags tessellation;
    std::string resolution = "1280x720";
    uint32_t supersampling = 1;
    bool isSequence = false; ///< --frames was given, even as 1
    uint32_t frames = 1;
    uint32_t framesPerSecond = 30;
    std::string windTexture;
    std::string cutsToLoad;
    std::string cutsToSave;
    bool force = false;
};

VkExtent2D parseResolution(const std::string& text) {
    const auto size = parsePair(text, 'x');
    if (!size || std::ranges::min(*size) == 0)
        throw Error("usage", fmt::format("--resolution {}: that is not WIDTHxHEIGHT", text), "Write it as 1920x1080.");
    return {(*size)[0], (*size)[1]};
}

/// In a sequence, the frame's number takes the place of the last run of # in the name.
std::filesystem::path framePath(const RenderArguments& arguments, uint32_t frame) {
    std::filesystem::path path = pathFromUtf8(arguments.output);
    if (!hasExtension(arguments.output, ".png"))
        throw Error("usage", arguments.output + ": pictures are written as PNG",
                    "Give the output a name that ends in .png.");
    std::string name = toUtf8(path.filename());
    const size_t end = name.rfind('#') + 1;
    if (!arguments.isSequence || (arguments.frames == 1 && end == 0))
        return path;
    if (end == 0)
        throw Error("usage", arguments.output + ": the name has no place for a frame's number",
                    "Put # for each digit, as in shot_###.png.");
    const size_t start = name.find_last_not_of('#', end - 1) + 1;
    return path.replace_filename(
        pathFromUtf8(name.replace(start, end - start, fmt::format("{:0{}}", frame, end - start))));
}

/// Red and green of an image, for Wind::texture.
gpu::Texture loadWindTexture(const Device& device, const std::filesystem::path& path) {
    const Image image = importImage(path);
    const uint32_t largest = device.gpu().properties.limits.maxImageDimension2D;
    if (image.channels < 3 || std::max(image.width, image.height) > largest)
        throw Error(
            "wind-texture", toUtf8(path) + ": a wind texture is a colour image that fits the device",
            fmt::format("Put the push along X in red and along Z in green, in at most {} texels a side.", largest));
    std::vector<uint16_t> texels(image.pixelCount());
    for (size_t pixel = 0; pixel < texels.size(); ++pixel)
        texels[pixel] =
            glm::packUnorm2x8(glm::dvec2(image.value(pixel * image.channels), image.value(pixel * image.channels + 1)));
    return device.upload(std::as_bytes(std::span(texels)), {VK_FORMAT_R8G8_UNORM, {image.width, image.height}});
}

/// Red and green are 127.5, and 32 more for each pixel moved right and down.
Image motionPicture(const Image& motion) {
    Image picture = Image::allocate(motion.width, motion.height, 3, SampleType::U8);
    for (size_t pixel = 0; pixel < picture.pixelCount(); ++pixel)
        picture.samples<glm::u8vec3>()[pixel] = {
            glm::round(glm::clamp(127.5F + 32.0F * motion.samples<glm::vec2>()[pixel], 0.0F, 255.0F)), 128};
    return picture;
}

/// One run of the command. Files are read before Vulkan starts, so that a bad one is named at once.
class Renderer {
public:
    explicit Renderer(const RenderArguments& arguments)
        : arguments_(arguments), shot_(arguments.shot), size_(parseResolution(arguments.resolution)) {
        const bool tessellates = arguments.tessellation.chosen();
        if (tessellates && showsMotion())
            throw Error("usage", "--debug motion is for baked grass", "Bake it, and render the .grass file.");
        if (!tessellates)
            for (const std::string& file : arguments.files)
                files_.emplace_back(input(file));
        if (!arguments.cutsToLoad.empty())
            cuts_ = CutField::load(*openFile(pathFromUtf8(arguments.cutsToLoad)));
        if (!arguments.windTexture.empty())
            input(arguments.windTexture);
        loadGround(tessellates);

        OutputGuard guard{inputs_, arguments.force};
        const auto isCuts = [](const ByteSource& file) { return readStart(file, 8) == "GRASSCUT"; };
        if (!arguments.cutsToSave.empty()) // which may replace the cuts that were loaded
            guard.check(pathFromUtf8(arguments.cutsToSave), {"a cut state", isCuts});
        guard.inputs.push_back(pathFromUtf8(arguments.cutsToLoad));
        for (uint32_t frame = 0; frame < arguments.frames; ++frame) {
            const std::filesystem::path picture = framePath(arguments, frame);
            guard.check(picture, pictureOutput());
            if (!arguments.cutsToSave.empty() && sameOutput(picture, pathFromUtf8(arguments.cutsToSave)))
                throw Error("usage", arguments.cutsToSave + ": the cut state would replace a picture",
                            "Give each its own name.");
        }
    }

    Outcome run() && {
        const Device device;
        const gpu::Texture wind = arguments_.windTexture.empty()
                                      ? gpu::Texture()
                                      : loadWindTexture(device, pathFromUtf8(arguments_.windTexture));
        Preview preview(device, {.size = size_,
                                 .supersampling = arguments_.supersampling,
                                 .shadowSize = std::max(size_.width, size_.height) > 1600 ? 4096U : 2048U,
                                 .motion = showsMotion()});
        Grass& grass = preview.grass();
        std::optional<Tessellation> tessellation;
        if (tessellated_) {
            tessellation.emplace(device, preview, *tessellated_, 0, ground_.textures);
            tessellation->settings = arguments_.tessellation.settings;
            preview.setGuest(&*tessellation);
            ground_ = {.scenery = ground_.scenery};
        }
        preview.setGround(ground_);
        ground_ = {.scene = ground_.scene}; // the rest is on the GPU
        for (const Reader& file : files_)
            grass.tiles().add(file);
        grass.cuts() = std::move(cuts_);

        const Camera last = drawFrames(preview, tessellation, wind.view);
        if (!arguments_.cutsToSave.empty())
            writeWhole(pathFromUtf8(arguments_.cutsToSave), grass.cuts().save());
        return report(device, grass, tessellation, last);
    }

private:
    [[nodiscard]] bool showsMotion() const { return shot_.debug == "motion"; }
    const std::filesystem::path& input(const std::string& name) { return inputs_.emplace_back(pathFromUtf8(name)); }

    void loadGround(bool tessellates) {
        GroundFlags flags = arguments_.ground;
        if (tessellates)
            flags.inputs = arguments_.files;
        Recipe recipe = tessellates ? arguments_.tessellation.makeRecipe(flags, warnings_) : flags.makeRecipe();
        if (recipe.ground.empty() && !tessellates)
            return;
        if (const std::filesystem::path& first = input(flags.inputs.front()); flags.namesRecipe())
            shot_.defaultTo(first);
        std::ranges::copy(inputFiles(recipe), std::back_inserter(inputs_));
        if (!tessellates)
            for (LayerRecipe& layer : recipe.layers)
                layer = {.name = layer.name}; // baked grass needs none of its maps loaded
        loadInputs(recipe);
        std::ranges::copy(inputFiles(recipe), std::back_inserter(inputs_));
        if (tessellates)
            tessellated_ = recipe;
        ground_ = groundOf(recipe, warnings_);
        std::ranges::copy(ground_.files, std::back_inserter(inputs_));
    }

    /// Makes terrain through the roots. A larger area is coarser, so it reaches only as far as blades are drawn.
    void standInForGround(Preview& preview, std::span<const Camera> path, const WorldBox& subject) {
        WorldBox window;
        for (const Camera& camera : path) {
            const double distance = shot_.drawDistance(camera, subject);
            window.include({camera.eye - distance, camera.eye + distance});
        }
        ground_ = standInGround(files_, window);
        preview.setGround(ground_);
    }

    Camera drawFrames(Preview& preview, const std::optional<Tessellation>& tessellation, VkImageView wind) {
        Grass& grass = preview.grass();
        std::map<std::pair<double, double>, double> heights; // tramplers ask again in each frame
        const GroundHeight ground = [&](glm::dvec2 place) {
            const auto [known, isNew] = heights.try_emplace({place.x, place.y});
            if (isNew)
                known->second =
                    tessellation ? tessellation->groundHeightAt(place) : groundHeightAt(files_, ground_, place);
            return known->second;
        };
        const WorldBox subject = preview.subject();
        const double aspect = static_cast<double>(size_.width) / size_.height;
        std::vector<Camera> path = shot_.cameras(subject, aspect, ground);
        if (path.size() > 1 && arguments_.frames == 1)
            throw Error("usage", "a path of cameras needs more than one frame",
                        "Add --frames, or give one --eye and --target.");
        if (arguments_.ground.inputs.empty() && !tessellation) {
            standInForGround(preview, path, subject);
            heights.clear();
            path = shot_.cameras(subject, aspect, ground);
        }
        const std::vector<TimedCut> cuts = shot_.cuts(ground);
        auto nextCut = cuts.begin();

        const double lastFrame = std::max(arguments_.frames - 1, 1U);
        const auto shotAt = [&](double frame) {
            const Camera camera = cameraOnPath(path, std::max(frame, 0.0) / lastFrame);
            Shot shot = shot_.shot(shot_.keptAboveGround(camera, ground), subject, grass.tiles().tiles(), ground);
            shot.seconds += frame / arguments_.framesPerSecond;
            shot.wind.texture = wind;
            return shot;
        };
        ProgressBar bar;
        for (uint32_t frame = 0; frame < arguments_.frames; ++frame) {
            const Shot shot = shotAt(frame);
            for (; nextCut != cuts.end() && nextCut->seconds.value_or(shot.seconds) <= shot.seconds; ++nextCut)
                grass.cut(nextCut->cutter, nextCut->seconds);
            preview.settle(shot);
            noteShortfall(grass.statistics(), shot);
            if (showsMotion()) {
                preview.draw(shotAt(frame - arguments_.framesPerSecond / 30.0));
                preview.draw(shot);
            }
            writeWhole(framePath(arguments_, frame),
                       encodePng(showsMotion() ? motionPicture(preview.readMotion()) : preview.readPicture()));
            if (arguments_.frames > 1)
                bar.update(frame / lastFrame);
        }
        return path.back();
    }

    /// The runtime's limits shorten the draw distance, which from afar can leave nothing within it.
    void noteShortfall(const GrassStatistics& statistics, const Shot& shot) {
        if (statistics.drawDistance < shot.detail.fadeEnd) {
            shortDistance_ = std::min(statistics.drawDistance, shortDistance_.value_or(HUGE_VALF));
            drewNothing_ = drewNothing_ || statistics.views.front().drawnBlades == 0;
        }
    }

    void reportShortfall(Outcome& outcome) const {
        if (!shortDistance_)
            return;
        const Error error(
            "too-much-grass",
            fmt::format("{} {:.0f} m from the eye, since the chunks in range exceed --budget or number over {}",
                        drewNothing_ ? "no blade is drawn: grass stops" : "grass stops", *shortDistance_,
                        countText(kMaxResidentChunks)),
            "Move the eye nearer, draw fewer files, raise --budget, or bake with a larger --chunk-size.");
        if (drewNothing_) {
            addRefusal(error, outcome);
        } else {
            const std::string warning = fmt::format("warning: {}. {}", error.what(), error.remedy());
            outcome.json["warnings"].push_back(warning);
            outcome.message += warning + "\n";
        }
    }

    Outcome report(const Device& device, Grass& grass, const std::optional<Tessellation>& tessellation,
                   const Camera& camera) const {
        const GrassStatistics& statistics = grass.statistics();
        const ViewStatistics view = tessellation ? tessellation->counts() : statistics.views.front();
        const auto point = [](glm::dvec3 value) { return Json{value.x, value.y, value.z}; };
        Outcome outcome{.json = {{"output", arguments_.output},
                                 {"frames", arguments_.frames},
                                 {"width", size_.width},
                                 {"height", size_.height},
                                 {"device", device.name()},
                                 {"eye", point(camera.eye)},
                                 {"target", point(camera.target)},
                                 {"blades_stored", statistics.storedBlades},
                                 {"blades_resident", statistics.residentBlades},
                                 {"blades_drawn", view.drawnBlades},
                                 {"blades_dropped", view.droppedBlades},
                                 {"triangles", view.triangles},
                                 {"damaged_chunks", Json::array()},
                                 {"warnings", warnings_}}};
        for (const std::string& warning : warnings_)
            outcome.message += warning + "\n";
        outcome.message +=
            fmt::format("{}: {}{} blades drawn, on {}\n", printable(arguments_.output), countText(view.drawnBlades),
                        tessellation ? "" : " of " + countText(statistics.storedBlades), printable(device.name()));
        if (view.droppedBlades > 0)
            outcome.message +=
                fmt::format("warning: the furthest {} blades did not fit; raise --blade-pixels above 0\n",
                            countText(view.droppedBlades));
        reportShortfall(outcome);
        for (const Error& error : grass.tiles().takeErrors()) {
            outcome.status = Status::No;
            outcome.json["damaged_chunks"].push_back(error.what());
            outcome.message += failure(error, Status::No).message;
        }
        return outcome;
    }

    const RenderArguments& arguments_;
    ShotFlags shot_; ///< with the recipe's "preview"
    VkExtent2D size_;
    std::vector<std::filesystem::path> inputs_;
    std::vector<Reader> files_;
    GroundPart ground_;
    std::optional<Recipe> tessellated_; ///< loaded, for --technique tessellation
    CutField cuts_;
    std::vector<std::string> warnings_;
    std::optional<float> shortDistance_; ///< the least draw distance that the limits forced on a frame, in metres
    bool drewNothing_ = false;           ///< in such a frame
};

} // namespace

Run defineRender(CLI::App& app) {
    auto arguments = std::make_shared<RenderArguments>();
    const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
        return app.add_option(name, value, help)->option_text(type)->allow_extra_args(false);
    };
    app.add_option("FILE", arguments->files, "One or more .grass files, or folders of tile sets")->required();
    add("-o,--output", arguments->output, "SHOT.png", "The picture; in a sequence, ### becomes the frame's number")
        ->required();
    add("--ground", arguments->ground.inputs, "FILE",
        "A mesh or heightmap (repeats), or a recipe [terrain through the roots]");
    add("--resolution", arguments->resolution, "WxH", "In pixels [1280x720]");
    add("--supersample", arguments->supersampling, "N", "Draw N times as wide and high, and average [1]")
        ->check(CLI::Range(1, 4));
    CLI::Option* frames = add("--frames", arguments->frames, "N", "Write a sequence along the cameras' path [1]")
                              ->check(CLI::Range(1, 1'000'000));
    add("--fps", arguments->framesPerSecond, "N", "Frames a second, with --frames [30]")
        ->check(CLI::Range(1, 10'000))
        ->needs(frames);
    add("--wind-texture", arguments->windTexture, "IMAGE", "Wind from red and green, in place of noise");
    add("--load-cuts", arguments->cutsToLoad, "FILE", "Start from a saved cut state");
    add("--save-cuts", arguments->cutsToSave, "FILE", "Save the cut state after the last frame");
    addForceFlag(app, arguments->force);
    arguments->shot.define(app);
    arguments->ground.define(app);
    arguments->tessellation.define(app);
    app.footer(
        "Example: grassbake render meadow.grass --ground meadow.glb --eye=0,~1.7,10 --target=0,~0,0 -o shot.png");
    return [arguments, frames] {
        arguments->isSequence = frames->count() > 0;
        return Renderer(*arguments).run();
    };
}

} // namespace grassbake::cli
