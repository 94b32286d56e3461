#include "view.h"

#include "base/shell.h"

#include <fmt/format.h>

#include <bitset>
#include <numbers>

namespace grassbake::viewer {
namespace {

std::string pointText(glm::dvec3 point) {
    return fmt::format("{:.4f},{:.4f},{:.4f}", point.x, point.y, point.z);
}

std::string tessellationArguments(const TessellationSettings& settings) {
    const FactorField& factor = factorField(settings.mode);
    return fmt::format(" --technique tessellation --partitioning {} {} {}",
                       kPartitioningNames[static_cast<size_t>(settings.partitioning)], factor.flag,
                       settings.*factor.member);
}

} // namespace

std::string renderArguments(const View& view, const PreviewSettings& settings, const Camera& camera, VkExtent2D size) {
    std::string text = fmt::format("--eye={} --target={} --fov {:g} --resolution {}x{} --time {:.3f}",
                                   shellWord(pointText(camera.eye)), shellWord(pointText(camera.target)),
                                   camera.fieldOfView, size.width, size.height, view.seconds);
    text += " --sun=" + shellWord(fmt::format("{},{}", settings.sunBearing, settings.sunHeight));
    for (const PreviewField& field : previewFields()) {
        const bool needsBake = field.member == &PreviewSettings::budget;
        if (!field.flag.empty() && !(needsBake && view.tessellates))
            text += fmt::format(" {} {}", field.flag, settings.*field.member);
    }
    for (const Trampler& each : view.tramplers)
        text += " --trample=" + shellWord(fmt::format("{},{},{}", pointText(each.centre), each.radius, each.strength));
    if (!view.shadows)
        text += " --no-shadows";
    if (view.tessellates)
        return text + tessellationArguments(view.tessellation);
    if (view.showsTree)
        text += " --debug tree --tree-levels " + shellWord(fmt::format("{},{}", view.lowestTier, view.highestTier));
    else if (view.debugView != DebugView::None)
        text += view.debugView == DebugView::Level ? " --debug level" : " --debug chunk";
    return text;
}

double mownArea(const CutField& cuts) {
    constexpr size_t kCellsAbove = 256; // a brick's cells are stored one horizontal slice after another
    std::map<std::pair<int, int>, std::bitset<kCellsAbove>> columns;
    for (const auto& [brick, cells] : cuts.bricks()) {
        std::bitset<kCellsAbove>& column = columns[{brick.x, brick.z}];
        for (size_t cell = 0; cell < cells.size(); ++cell)
            if ((cells[cell] & 0xFF) != glsl::kUncut)
                column.set(cell % kCellsAbove);
    }
    double count = 0;
    for (const auto& [place, column] : columns)
        count += static_cast<double>(column.count());
    return count * glsl::kCutCellSize.x * glsl::kCutCellSize.z;
}

void appendRing(std::vector<Line>& lines, glm::dvec3 centre, glm::dvec3 axis, double radius, glm::vec3 color,
                const std::function<glm::dvec3(glm::dvec3)>& place) {
    constexpr int kSides = 48;
    const glm::dmat3 axes = Camera{axis, {0, 0, 0}}.axes();
    glm::dvec3 last(0);
    for (int side = 0; side <= kSides; ++side) {
        const double angle = 2 * std::numbers::pi * side / kSides;
        const glm::dvec3 onCircle = centre + radius * (std::cos(angle) * axes[0] + std::sin(angle) * axes[1]);
        const glm::dvec3 point = place ? place(onCircle) : onCircle;
        if (side > 0)
            lines.push_back({last, point, color});
        last = point;
    }
}

void appendFrustum(std::vector<Line>& lines, const Camera& camera, double aspect, double depth, glm::vec3 color) {
    const auto corner = [&](int index) {
        const glm::dvec3 ray = camera.rayThrough({index == 1 || index == 2, index >= 2}, aspect);
        return camera.eye + ray * depth / glm::dot(ray, -camera.axes()[2]);
    };
    for (int index = 0; index < 4; ++index) {
        lines.push_back({camera.eye, corner(index), color});
        lines.push_back({corner(index), corner((index + 1) % 4), color});
    }
}

} // namespace grassbake::viewer
