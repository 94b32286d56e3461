#pragma once

#include "arguments.h"
#include "navigator.h"
#include "screen.h"
#include "stage.h"
#include "tools.h"

namespace grassbake::viewer {

/// A modal dialogue.
enum class Question { None, Unsaved, ChangedOnDisk, LeftWork };

struct QuestionInfo {
    const char* first; ///< its key is its first letter
    const char* discard;
};

/// In the order of Question.
inline constexpr auto kQuestionInfos = std::to_array<QuestionInfo>({
    {" ", ""},
    {"Save", "Discard my changes"},
    {"Overwrite it", "Discard my changes"},
    {"Recover it", "Discard it"},
});

struct Notice {
    std::string text;
    double seconds; ///< when it was given, on App::clock
};

/// The running viewer. The panels read and change its members.
class App {
public:
    App(Session& opened, const Arguments& arguments);

    /// Until the window is closed.
    void run();

    // What keys and buttons do.
    void frameAll();
    void focusPointed();
    void toggleFreeze();
    void toggleTechnique();
    void copyView();
    void screenshot();
    void regrowAll();
    void undo();
    void redo();
    /// As Session::addLayer(). It becomes the chosen one.
    void addLayer(std::string_view species);
    void save(bool overwrite = false);
    /// Asks first if something is unsaved.
    void close();
    /// The question's first choice, its second, or with neither, Cancel.
    void answer(std::optional<bool> first);
    /// Shows a sentence in the window, and prints it.
    void tell(const std::string& text);

    [[nodiscard]] std::string layerName(size_t layer) const;
    /// Why the chosen layer grows as it does under the pointer. Empty if that is not to be shown.
    [[nodiscard]] std::vector<RuleEffect> reasons();

    Session& session;
    Settings settings;
    Window window;
    Device device;
    Screen screen;
    Stage stage;
    View view;
    Navigator navigator;
    Tools tools;

    bool showsPanels = true;
    bool showsHelp = false;
    bool showsGallery = false;
    bool addsBareLayers = false;
    std::optional<bool> renaming; ///< set while the chosen layer's name is typed; true until its field has the keyboard
    KeyPath lastAdded;            ///< its card starts open
    Question question = Question::None;
    std::string questionText;
    double clock = 0; ///< seconds since the start
    std::deque<Notice> notices;
    std::array<float, 120> frameMilliseconds{}; ///< the latest last

private:
    // input.cpp
    void handle(const Event& event);
    void handleKey(const Event& event);
    void handlePress(const Event& event);
    void handleMove(glm::dvec2 to);
    void endDrag();
    void moveByKeys(double seconds);
    [[nodiscard]] Ray pointerRay() const;

    // app.cpp
    void frame(std::span<const Event> events, double seconds);
    void followSession();
    void ask(Question next, const std::string& text);
    void mow(const Cutter& cutter, bool regrows);
    [[nodiscard]] Shot shot();
    [[nodiscard]] std::filesystem::path levelPath() const;
    [[nodiscard]] std::string renderInputs() const;

    enum class Drag { None, Tool, Turn, Pan };
    Drag drag_ = Drag::None;
    int dragButton_ = 0;
    bool keysMove_ = true; ///< off from a shortcut such as Ctrl+S until its key is up
    glm::dvec2 pointer_{0.5};
    Arguments arguments_;
    double lastInput_ = 0; ///< on `clock`
    bool closesOnceSaved_ = false;
    bool closed_ = false;
};

/// A key, and what it does.
struct Shortcut {
    const char* keys; ///< as shown
    const char* help;
    int key = 0; ///< 0 for a line that is only help
    int modifiers = 0;
    void (*run)(App&) = nullptr;
};

[[nodiscard]] std::span<const Shortcut> shortcuts();

} // namespace grassbake::viewer
