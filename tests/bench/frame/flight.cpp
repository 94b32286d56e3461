#include "flight.h"

#include "preview/footing.h"

#include <numeric>

namespace grassbake::bench {

std::vector<Leg> planFlight(const Reader& file, uint32_t legs, uint32_t framesPerLeg, double metresPerSecond) {
    constexpr double kEyeHeight = 1.7;
    const WorldBox bounds = file.directory().worldBounds();
    const glm::dvec3 middle = (bounds.min + bounds.max) / 2.0;
    const double radius = 0.2 * std::min(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z);
    const auto onCircle = [&](double angle) {
        const glm::dvec2 place = glm::dvec2(middle.x, middle.z) + radius * glm::dvec2(std::cos(angle), std::sin(angle));
        return glm::dvec3(place.x, groundHeightAt({&file, 1}, {}, place) + kEyeHeight, place.y);
    };

    std::vector<Leg> flight(legs);
    for (uint32_t leg = 0; leg < legs; ++leg) {
        for (uint32_t frame = 0; frame < framesPerLeg; ++frame) {
            const double angle = glm::radians(360.0) * leg / legs + frame * metresPerSecond / 60 / radius;
            flight[leg].push_back({onCircle(angle), onCircle(angle + 25 / radius) - glm::dvec3(0, kEyeHeight, 0)});
        }
    }
    return flight;
}

double Samples::percentile(double share, const std::function<double(const Sample&)>& value) const {
    std::vector<double> values(frames.size());
    std::ranges::transform(frames, values.begin(), value);
    std::ranges::sort(values);
    return values[static_cast<size_t>(share * static_cast<double>(values.size() - 1))];
}

double Samples::mean(const std::function<double(const Sample&)>& value) const {
    return std::transform_reduce(frames.begin(), frames.end(), 0.0, std::plus(), value) /
           static_cast<double>(frames.size());
}

Samples fly(Preview& preview, Shot shot, std::span<const Leg> flight, const AfterFrame& after) {
    Samples samples;
    for (const Leg& leg : flight) {
        shot.camera = leg.front();
        preview.settle(shot);
        for (const Camera& camera : leg) {
            shot.camera = camera;
            shot.seconds += 1.0 / 60;
            preview.draw(shot);
            const GrassStatistics& statistics = preview.grass().statistics();
            const ViewStatistics& view = statistics.views[0];
            if (view.droppedBlades > 0 || statistics.densityScale < 1 || statistics.detailScale < 1)
                throw Error("usage", "the scene does not fit the limits, so it would be timed with fewer blades",
                            "Bake a smaller scene.");
            Sample& sample = samples.frames.emplace_back(
                Sample{preview.times(), static_cast<double>(statistics.residentBlades),
                       static_cast<double>(view.drawnBlades), static_cast<double>(view.triangles), statistics.filling});
            if (after)
                after(shot, sample);
        }
    }
    return samples;
}

std::vector<double> coverage(Preview& preview, Shot shot, std::span<const Leg> flight) {
    shot.debugView = DebugView::Mask;
    std::vector<double> shares;
    for (const Leg& leg : flight) {
        shot.camera = leg.front();
        preview.settle(shot);
        const Image mask = preview.readPicture();
        const std::span values(mask.samples<uint8_t>(), mask.byteSize());
        shares.push_back(std::accumulate(values.begin(), values.end(), 0.0) / 255 / static_cast<double>(values.size()));
    }
    return shares;
}

} // namespace grassbake::bench
