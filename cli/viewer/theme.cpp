#include "theme.h"

#include "base/paths.h"

#include <cmath>
#include <filesystem>
#include <initializer_list>

namespace grassbake::viewer {

void applyTheme(float scale, float pixelsPerUnit) {
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {10, 9};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 5};
    style.WindowRounding = style.PopupRounding = 7;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 7;
    style.ScaleAllSizes(scale / pixelsPerUnit);

    const auto paint = [&](std::initializer_list<ImGuiCol> parts, const ImVec4& color) {
        for (const ImGuiCol part : parts)
            style.Colors[part] = color;
    };
    paint({ImGuiCol_Text}, {0.92F, 0.94F, 0.90F, 1});
    paint({ImGuiCol_TextDisabled}, kMuted);
    paint({ImGuiCol_WindowBg}, {0.085F, 0.10F, 0.09F, 0.93F});
    paint({ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive}, {0.11F, 0.13F, 0.115F, 1});
    paint({ImGuiCol_Border}, {0.34F, 0.40F, 0.34F, 1});
    paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Tab, ImGuiCol_Separator}, {0.18F, 0.21F, 0.19F, 1});
    paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
           ImGuiCol_TabHovered},
          {0.26F, 0.31F, 0.26F, 1});
    paint({ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TabActive},
          {0.28F, 0.42F, 0.18F, 1});
    paint({ImGuiCol_CheckMark, ImGuiCol_PlotLines}, kAccent);
    paint({ImGuiCol_PlotHistogram}, {0.36F, 0.54F, 0.22F, 1});
    paint({ImGuiCol_ScrollbarBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, {0, 0, 0, 0});
    paint({ImGuiCol_ModalWindowDimBg}, {0, 0, 0, 0.45F});

    ImGuiIO& io = ImGui::GetIO();
    io.Fonts->Clear();
    io.FontGlobalScale = 1 / pixelsPerUnit;
    static constexpr ImWchar kLetters[] = {0x20, 0x52F, 0x2010, 0x2026, 0}; // Latin, Greek, Cyrillic and punctuation
    ImFontConfig font;
    font.SizePixels = std::round(15 * scale);
    if (isFile(GRASSVIEW_FONT))
        io.Fonts->AddFontFromFileTTF(GRASSVIEW_FONT, font.SizePixels, &font, kLetters);
    else
        io.Fonts->AddFontDefault(&font);
}

} // namespace grassbake::viewer
