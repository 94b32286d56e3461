#include "widgets.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace grassbake::viewer::widgets {
namespace {

const char* formatFor(double value) {
    return std::abs(value) >= 1e5 ? "%.0f" : "%.6g";
}

/// Takes `moved` as it was typed, or if it was dragged, in the form `dragged`.
bool take(double& value, double moved, const std::string& dragged) {
    if (!std::isfinite(moved))
        return false;
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left))
        std::from_chars(dragged.data(), dragged.data() + dragged.size(), moved);
    return std::exchange(value, moved) != moved;
}

bool bar(double& value, double min, double max) {
    const bool isLogarithmic = min > 0 && max > 50 * min;
    double moved = value;
    const bool changed =
        ImGui::SliderScalar("##value", ImGuiDataType_Double, &moved, &min, &max, formatFor(value),
                            ImGuiSliderFlags_NoRoundToFormat | (isLogarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    const auto across = [&, left = ImGui::GetItemRectMin().x](double at) {
        const double share = isLogarithmic ? std::log(at / min) / std::log(max / min) : (at - min) / (max - min);
        return left + ImGui::GetItemRectSize().x * std::clamp(static_cast<float>(share), 0.0F, 1.0F);
    };
    const float start = across(std::clamp(0.0, min, max));
    ImGui::GetWindowDrawList()->AddRectFilled({std::min(start, across(value)), ImGui::GetItemRectMin().y},
                                              {std::max(start, across(value)), ImGui::GetItemRectMax().y},
                                              ImGui::GetColorU32({kAccent.x, kAccent.y, kAccent.z, 0.25F}),
                                              ImGui::GetStyle().FrameRounding);
    return changed && take(value, moved, fmt::format("{:.3g}", moved));
}

/// A pixel is worth a hundredth of the value. One that can be negative is a place, and has a top speed.
bool drag(double& value, double min, double max, bool isWhole) {
    constexpr double kFastestPlace = 0.25;
    double step = std::max(std::abs(value), min > 0 ? min : 1) / 100;
    if (min < 0 || isWhole)
        step = isWhole ? 0.1 : std::clamp(step, 0.05, kFastestPlace);
    double moved = value;
    const bool changed = ImGui::DragScalar("##value", ImGuiDataType_Double, &moved, static_cast<float>(step), &min,
                                           &max, isWhole ? "%.0f" : formatFor(value),
                                           isWhole ? ImGuiSliderFlags_None : ImGuiSliderFlags_NoRoundToFormat);
    if (ImGui::IsItemHovered() && !ImGui::GetIO().WantTextInput)
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (isWhole)
        moved = std::round(moved);
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step))));
    return changed && take(value, moved, fmt::format("{:.{}f}", moved, decimals));
}

} // namespace

bool number(double& value, double min, double max, bool isWhole) {
    constexpr double kWidestRatio = 1e5;
    constexpr double kWidestSpan = 720; // two turns
    const bool isLength = min == 0 && max >= 100 && max != 180 && max != 360;
    const bool fits = min > 0 ? max <= kWidestRatio * min : max - min <= kWidestSpan && !isLength;
    const double before = value;
    if (!(fits && !isWhole ? bar(value, min, max) : drag(value, min, max, isWhole)))
        return false;
    value = std::clamp(value, min, max);
    return value != before;
}

bool slider(std::string_view name, double& value, double min, double max, std::string_view help) {
    label(name, help);
    ImGui::PushID(name.data(), name.data() + name.size());
    const bool changed = bar(value, min, max);
    ImGui::PopID();
    return changed;
}

bool slider(std::string_view name, float& value, float min, float max, std::string_view help) {
    double wide = value;
    if (!slider(name, wide, min, max, help))
        return false;
    value = std::clamp(static_cast<float>(wide), min, max);
    return true;
}

} // namespace grassbake::viewer::widgets
