#include "panels.h"

#include "widgets.h"

#include "base/text.h"

#include <fmt/core.h>
#include <imgui_internal.h>

namespace grassbake::viewer {
namespace {

using namespace widgets;

constexpr float kToolsWidth = 13.5F; ///< these are in heights of the font
constexpr float kInspectorWidth = 22;
constexpr float kGalleryWidth = 40;
constexpr float kReasonsWidth = 20;
constexpr double kNoticeSeconds = 6;

/// A panel at `anchor`, from (0, 0) at the window's top left to (1, 1), as high as its contents if they fit.
template <class Draw>
void panel(const char* name, ImVec2 anchor, float width, const Draw& draw, ImGuiWindowFlags flags = 0,
           ImVec2 shift = {}) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const ImVec2 room(window.x - em(2 * kPanelMargin), window.y - em(2 * kPanelMargin));
    ImGui::SetNextWindowPos(
        {em(kPanelMargin + shift.x) + anchor.x * room.x, em(kPanelMargin + shift.y) + anchor.y * room.y},
        ImGuiCond_Always, anchor);
    ImGui::SetNextWindowSizeConstraints({em(width), 0}, {width > 0 ? em(width) : FLT_MAX, std::max(room.y, 1.0F)});
    if (ImGui::Begin(name, nullptr,
                     flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                         ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav))
        draw();
    ImGui::End();
}

void drawHelp() {
    const std::span<const Shortcut> all = shortcuts();
    const size_t rows = (all.size() + 1) / 2;
    if (!ImGui::BeginTable("keys", 4, ImGuiTableFlags_SizingFixedFit))
        return;
    for (size_t line = 0; line < rows; ++line) {
        ImGui::TableNextRow();
        for (size_t index = line; index < all.size(); index += rows) {
            ImGui::TableNextColumn();
            text(all[index].keys, kAccent);
            ImGui::TableNextColumn();
            text(fmt::format("{}    ", all[index].help));
        }
    }
    ImGui::EndTable();
}

/// An error that stays on screen until its cause is fixed.
std::optional<Error> troubleOf(const Session& session) {
    try {
        if (const std::optional<HeldBake>& grass = session.grass(); grass && session.isEditable() && !session.error())
            budgetOf(session.recipe()).check(grass->reader.directory().bladeCount(), grass->source->size());
    } catch (const Error& error) {
        return error;
    }
    return session.error();
}

void drawStatus(App& app, float width, float shift) {
    constexpr ImGuiWindowFlags kPassive = ImGuiWindowFlags_NoInputs;
    if (const std::optional<Error> error = troubleOf(app.session)) {
        const auto draw = [&] {
            ImGui::PushTextWrapPos();
            text(printable(error->what()), kTrouble);
            text(printable(error->remedy()));
            ImGui::PopTextWrapPos();
            if (app.session.error())
                note("This is the last good grass.");
        };
        panel("trouble", {0.5F, 0}, std::clamp(width, 12.0F, 44.0F), draw, kPassive, {shift, 0});
    }

    std::erase_if(app.notices, [&](const Notice& notice) { return app.clock - notice.seconds > kNoticeSeconds; });
    const std::optional<double> progress = app.session.progress();
    const auto draw = [&] {
        ImGui::PushTextWrapPos(em(std::max(width - 2, 10.0F)));
        for (const Notice& notice : app.notices)
            text(notice.text, notice.text.starts_with("error[") ? kTrouble
                              : &notice == &app.notices.back()  ? ImVec4(1, 1, 1, 1)
                                                                : kMuted);
        ImGui::PopTextWrapPos();
        if (progress)
            ImGui::ProgressBar(static_cast<float>(*progress), {em(14), 0}, "Baking");
    };
    if (progress || !app.notices.empty())
        panel("notices", {0.5F, 1}, 0, draw, kPassive, {shift, 0});
}

void drawQuestion(App& app) {
    if (app.question != Question::None && !ImGui::IsPopupOpen("question"))
        ImGui::OpenPopup("question");
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    if (!ImGui::BeginPopupModal("question", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize))
        return;
    const QuestionInfo& info = kQuestionInfos[static_cast<size_t>(app.question)];
    ImGui::PushTextWrapPos(em(26));
    text(printable(app.questionText));
    ImGui::PopTextWrapPos();
    ImGui::Spacing();
    if (toggleButton(fmt::format("{} ({})", info.first, info.first[0]).c_str(),
                     app.question != Question::ChangedOnDisk))
        app.answer(true);
    ImGui::SameLine();
    if (ImGui::Button(fmt::format("{} (D)", info.discard).c_str()))
        app.answer(false);
    ImGui::SameLine();
    if (ImGui::Button("Cancel (Esc)"))
        app.answer(std::nullopt);
    if (app.question == Question::None)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

} // namespace

bool panelsTake(glm::dvec2 pointer) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const ImVec2 at(static_cast<float>(pointer.x) * size.x, static_cast<float>(pointer.y) * size.y);
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) || // a click outside closes it
           std::ranges::any_of(ImGui::GetCurrentContext()->Windows, [&](const ImGuiWindow* window) {
               return window->WasActive && !window->IsFallbackWindow &&
                      (window->Flags & ImGuiWindowFlags_NoMouseInputs) == 0 && window->OuterRectClipped.Contains(at);
           });
}

void drawPanels(App& app) {
    drawMarks(app);
    if (app.showsPanels) {
        panel(
            "tools", {0, 0}, kToolsWidth, [&] { drawTools(app); }, ImGuiWindowFlags_NoBringToFrontOnFocus);
        panel(
            "inspector", {1, 0}, kInspectorWidth, [&] { drawInspector(app); }, ImGuiWindowFlags_NoBringToFrontOnFocus);
    }
    const float taken = app.showsPanels ? kToolsWidth + kInspectorWidth + 2 * kPanelMargin : 0;
    const float between = ImGui::GetIO().DisplaySize.x / em(1) - taken - 2 * kPanelMargin;
    drawStatus(app, between, app.showsPanels ? (kToolsWidth - kInspectorWidth) / 2 : 0);
    if (const std::vector<RuleEffect> effects = app.reasons(); !effects.empty())
        panel("reasons", {0, troubleOf(app.session) ? 0.5F : 0}, std::clamp(between, 12.0F, kReasonsWidth),
              [&] { drawReasons(app, effects); }, ImGuiWindowFlags_NoInputs, {kToolsWidth + kPanelMargin, 0});
    if (app.showsGallery)
        panel("gallery", {0.5F, 0.5F}, kGalleryWidth, [&] { drawGallery(app); });
    if (app.showsHelp)
        panel("help", {0.5F, 0.5F}, 0, drawHelp);
    drawQuestion(app);
}

} // namespace grassbake::viewer
