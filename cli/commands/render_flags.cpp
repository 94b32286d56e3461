#include "render_flags.h"

#include "recipe/recipe_file.h"
#include "support/option_checks.h"

#include <fmt/core.h>

#include <charconv>

namespace grassbake::cli {
namespace {

/// The share of the draw distance at which blades begin to fade.
constexpr double kFadeStart = 0.6;
/// A fade distance that neither a flag nor the recipe has stated.
constexpr double kFollowsCamera = -1;

/// A flag's value that is a list of numbers.
struct ListForm {
    std::string_view flag;
    std::string_view form;
    size_t least;
    size_t most;
};
constexpr ListForm kEye{"--eye", "X,Y,Z", 3, 3};
constexpr ListForm kTarget{"--target", "X,Y,Z", 3, 3};
constexpr ListForm kSun{"--sun", "BEARING,HEIGHT", 2, 2};
constexpr ListForm kTrample{"--trample", "X,Y,Z,RADIUS[,STRENGTH]", 4, 5};
constexpr ListForm kCut{"--cut", "X,Y,Z,RADIUS[,HEIGHT[,TIME]]", 4, 6};
constexpr ListForm kTreeTiers{"--tree-levels", "LOWEST[,HIGHEST]", 1, 2};

/// With a `ground`, a ~ before the second number makes it a height above that.
std::vector<double> parseList(const ListForm& list, const std::string& text, const GroundHeight& ground = {}) {
    std::vector<double> numbers;
    bool aboveGround = false;
    bool wellFormed = true;
    for (const std::string& item : CLI::detail::split(text, ',')) {
        const std::string word = CLI::detail::trim_copy(item);
        const bool relative = ground && numbers.size() == 1 && word.starts_with('~');
        const char* const end = word.data() + word.size();
        double& number = numbers.emplace_back();
        const auto parsed = std::from_chars(word.data() + (relative || word.starts_with('+') ? 1 : 0), end, number);
        wellFormed = wellFormed && parsed.ec == std::errc() && parsed.ptr == end && std::abs(number) < 1e9;
        aboveGround = aboveGround || relative;
    }
    if (!wellFormed || numbers.size() < list.least || numbers.size() > list.most)
        throw Error("usage", fmt::format("{} {}: that is not {}", list.flag, text, list.form),
                    "Write numbers with commas between them.");
    if (aboveGround)
        numbers[1] += ground({numbers[0], numbers[2]});
    return numbers;
}

glm::dvec3 pointOf(const std::vector<double>& numbers) {
    return {numbers[0], numbers[1], numbers[2]};
}

std::string helpOf(const PreviewField& field) {
    const std::string_view sentence = field.help.substr(0, field.help.size() - 1); // without its full stop
    const double byDefault = PreviewSettings().*field.member;
    if (field.member == &PreviewSettings::fadeStart)
        return fmt::format("{} [{} of --distance]", sentence, kFadeStart);
    return fmt::format("{} [{:g}{}]", sentence, byDefault,
                       field.member == &PreviewSettings::fadeEnd ? ", more from afar" : "");
}

} // namespace

PreviewSettings ShotFlags::unstatedSettings() {
    PreviewSettings settings;
    settings.fadeStart = settings.fadeEnd = kFollowsCamera;
    return settings;
}

void ShotFlags::define(CLI::App& app) {
    const char* group = "Camera (a Y written as ~1.7 is that far above the ground)";
    const auto add = [&](std::string_view name, auto& value, std::string_view type, const char* help) {
        return app.add_option(std::string(name), value, help)
            ->option_text(std::string(type))
            ->allow_extra_args(false)
            ->group(group);
    };
    const auto addSettings = [&](std::string_view section) {
        for (const PreviewField& field : previewFields())
            if (field.section == section && !field.flag.empty())
                app.add_option_function<double>(
                       std::string(field.flag), [this, &field](double value) { given[&field] = value; }, helpOf(field))
                    ->option_text(std::string(field.valueName))
                    ->check(within(field.min, field.max))
                    ->group(group);
    };
    CLI::Option* eye =
        add(kEye.flag, eyes, kEye.form, "Where the camera is; repeat it for a path [sees all the grass]");
    CLI::Option* target = add(kTarget.flag, targets, kTarget.form, "What it looks at; one, or one for each --eye");
    add("--fov", fieldOfView, "DEGREES", "Vertical field of view [50 with --eye]")->check(within(0.1, 170));
    app.add_flag("--top-down", topDown, "Look straight down on all the grass, with -Z at the top")
        ->excludes(eye, target)
        ->group(group);

    group = "Motion and light";
    add("--time", seconds, "SECONDS", "The time of the first frame [0]")->check(within(-1e9, 1e9));
    addSettings("Wind");
    add(kTrample.flag, tramplers, kTrample.form, "A sphere that presses the grass away; repeats");
    add(kCut.flag, cutters, kCut.form, "Mows a sphere to HEIGHT [0.08]; clippings fly from TIME; repeats");
    add(kSun.flag, sun, kSun.form, "Where the sun is, in degrees");
    addSettings("Light");
    app.add_flag("--no-shadows", noShadows, "Draw no shadows")->group(group);

    group = "Detail";
    addSettings("Fade");
    addSettings("Detail and budget");
    add("--debug", debug, "VIEW", "tree (boxes), level (LODs), chunk, mask (white on black), or motion")
        ->transform(CLI::IsMember({"tree", "level", "chunk", "mask", "motion"}, CLI::ignore_case));
    add(kTreeTiers.flag, treeTiers, kTreeTiers.form, "The tiers that --debug tree shows; chunks are 0 [all]");
}

void ShotFlags::defaultTo(const std::filesystem::path& recipe) {
    defaults = parsePreviewSettings(readRecipeText(recipe), recipe, defaults);
    const bool givesDistance =
        std::ranges::any_of(given, [](const auto& flag) { return flag.first->member == &PreviewSettings::fadeEnd; });
    if (eyes.empty()) // a camera that stands back to see all the grass could be past the recipe's fade
        defaults.fadeStart = defaults.fadeEnd = kFollowsCamera;
    else if (defaults.fadeStart == kFollowsCamera && defaults.fadeEnd != kFollowsCamera && !givesDistance)
        defaults.fadeStart = PreviewSettings().fadeStart; // as in the viewer
}

PreviewSettings ShotFlags::settings() const {
    PreviewSettings settings = defaults;
    for (const auto& [field, value] : given)
        settings.*field->member = value;
    return settings;
}

std::vector<Camera> ShotFlags::cameras(const WorldBox& subject, double aspect, const GroundHeight& ground) const {
    // From above, a long lens makes the picture all but a map.
    const double lens = fieldOfView.value_or(topDown ? 10 : eyes.empty() ? 30 : 50);
    const Camera framing =
        frameBox(subject, topDown ? glm::dvec3(0, -1, 0) : glm::dvec3(-0.2, -0.5, -0.84), aspect, lens);
    if (targets.size() > 1 && eyes.size() > 1 && targets.size() != eyes.size())
        throw Error("usage", fmt::format("there are {} of --eye and {} of --target", eyes.size(), targets.size()),
                    "Give one of either, or as many of each.");

    std::vector<Camera> keys(std::max({eyes.size(), targets.size(), size_t{1}}), framing);
    for (size_t index = 0; index < keys.size(); ++index) {
        Camera& key = keys[index];
        if (!targets.empty())
            key.target = pointOf(parseList(kTarget, targets[std::min(index, targets.size() - 1)], ground));
        if (!eyes.empty())
            key.eye = pointOf(parseList(kEye, eyes[std::min(index, eyes.size() - 1)], ground));
        if (key.eye == key.target)
            throw Error("usage", "the camera's eye is at its target", "Move --eye or --target.");
    }
    return keys;
}

Camera ShotFlags::keptAboveGround(Camera camera, const GroundHeight& ground) const {
    if (eyes.empty() ||
        !std::ranges::all_of(eyes, [](const std::string& eye) { return eye.find('~') != std::string::npos; }))
        return camera;
    double clearance = HUGE_VAL;
    for (const std::string& eye : eyes)
        clearance = std::min(clearance, parseList(kEye, eye, [](glm::dvec2) { return 0.0; })[1]);
    camera.eye.y = std::max(camera.eye.y, ground({camera.eye.x, camera.eye.z}) + clearance);
    return camera;
}

double ShotFlags::drawDistance(const Camera& camera, const WorldBox& subject) const {
    if (const double stated = settings().fadeEnd; stated != kFollowsCamera)
        return stated;
    const double standoff = subject.empty() ? 0 : distanceTo(subject, camera.eye);
    const double furthest = subject.empty() ? 0 : standoff + glm::distance(subject.min, subject.max);
    const double reach = std::max(PreviewSettings().fadeEnd + 5 * standoff, eyes.empty() ? furthest / kFadeStart : 0);
    return std::min(reach, 1e8);
}

Shot ShotFlags::shot(const Camera& camera, const WorldBox& subject, std::span<const std::shared_ptr<const Tile>> tiles,
                     const GroundHeight& ground) const {
    PreviewSettings settings = this->settings();
    if (sun) {
        const std::vector<double> angles = parseList(kSun, *sun);
        settings.sunBearing = angles[0];
        settings.sunHeight = angles[1];
    }
    settings.fadeEnd = drawDistance(camera, subject);
    if (settings.fadeStart == kFollowsCamera)
        settings.fadeStart = kFadeStart * settings.fadeEnd;

    Shot shot = shotWith(settings, camera, subject);
    shot.seconds = seconds;
    shot.shadows = !noShadows;
    for (const std::string& text : tramplers) {
        const std::vector<double> numbers = parseList(kTrample, text, ground);
        if (numbers[3] < 0 || numbers.back() < 0)
            throw Error("usage", fmt::format("--trample {}: the radius or strength is negative", text),
                        "Give 0 or more.");
        shot.tramplers.push_back({pointOf(numbers), static_cast<float>(numbers[3]),
                                  numbers.size() > 4 ? static_cast<float>(numbers[4]) : Trampler().strength});
    }

    shot.debugView = debug == "level"   ? DebugView::Level
                     : debug == "chunk" ? DebugView::Chunk
                     : debug == "mask"  ? DebugView::Mask
                                        : DebugView::None;
    if (treeTiers && debug != "tree")
        throw Error("usage", "--tree-levels needs --debug tree", "Add that, or leave the flag out.");
    if (debug != "tree")
        return shot;
    const std::vector<double> tiers = parseList(kTreeTiers, treeTiers.value_or("0,64"));
    for (const std::shared_ptr<const Tile>& tile : tiles)
        for (const Layer& layer : tile->file.layers())
            appendTree(shot.lines, layer, static_cast<int>(tiers.front()), static_cast<int>(tiers.back()), camera.eye,
                       shot.detail.fadeEnd);
    return shot;
}

std::vector<TimedCut> ShotFlags::cuts(const GroundHeight& ground) const {
    std::vector<TimedCut> cuts;
    for (const std::string& text : cutters) {
        const std::vector<double> numbers = parseList(kCut, text, ground);
        cuts.push_back({{pointOf(numbers), numbers[3], numbers.size() > 4 ? numbers[4] : Cutter().height},
                        numbers.size() > 5 ? std::optional(numbers[5]) : std::nullopt});
    }
    std::ranges::stable_sort(cuts, {}, &TimedCut::seconds);
    return cuts;
}

Camera cameraOnPath(std::span<const Camera> keys, double progress) {
    const double along = progress * static_cast<double>(keys.size() - 1);
    const auto first = static_cast<size_t>(along);
    if (first + 1 >= keys.size())
        return keys.back();
    const double t = along - static_cast<double>(first);
    // A Catmull-Rom spline, whose ends run straight on.
    const auto spline = [&](glm::dvec3 Camera::*point) {
        const glm::dvec3 from = keys[first].*point;
        const glm::dvec3 span = keys[first + 1].*point - from;
        const glm::dvec3 leaving = first == 0 ? span : (keys[first + 1].*point - keys[first - 1].*point) / 2.0;
        const glm::dvec3 arriving = first + 2 == keys.size() ? span : (keys[first + 2].*point - from) / 2.0;
        return from + t * span + t * (1 - t) * ((1 - t) * (leaving - span) - t * (arriving - span));
    };
    return {spline(&Camera::eye), spline(&Camera::target), keys[first].fieldOfView};
}

} // namespace grassbake::cli
