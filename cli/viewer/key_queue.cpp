#include "panels.h"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <bitset>
#include <deque>

namespace grassbake::viewer {

#if IMGUI_VERSION_NUM < 18700

namespace {

struct KeyStroke {
    unsigned letter = 0; ///< 0 for a key that goes down or up
    size_t key = 0;
    bool isDown = false;
    bool isClick = false; ///< no key at all, but a mouse button that went down
};

using KeySet = std::bitset<GLFW_KEY_LAST + 1>;

// GLFW's callbacks carry no state but the window's user pointer, which Window has taken.
std::deque<KeyStroke> waitingStrokes;
KeySet keysSeenDown;
GLFWkeyfun earlierKeyCallback = nullptr;
GLFWmousebuttonfun earlierButtonCallback = nullptr;

} // namespace

void queueKeysForPanels(GLFWwindow* window) {
    glfwSetCharCallback(window, [](GLFWwindow*, unsigned letter) { waitingStrokes.push_back({.letter = letter}); });
    earlierKeyCallback = glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int scancode, int action, int mods) {
        earlierKeyCallback(from, key, scancode, action, mods);
        if (key != GLFW_KEY_UNKNOWN && action != GLFW_REPEAT)
            waitingStrokes.push_back({.key = static_cast<size_t>(key), .isDown = action == GLFW_PRESS});
    });
    earlierButtonCallback = glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int mods) {
        earlierButtonCallback(from, button, action, mods);
        if (action == GLFW_PRESS)
            waitingStrokes.push_back({.isClick = true});
    });
}

void passKeysToPanels() {
    ImGuiIO& io = ImGui::GetIO();
    const auto either = [](size_t left, size_t right) { return keysSeenDown[left] || keysSeenDown[right]; };
    const auto hasControl = [&] { return either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL); };
    // A field takes a frame's letters before its keys, so a key that edits must be the last of its frame. Clicks do
    // not wait, so the keys catch up with one: it must find Ctrl as it was then.
    const KeySet lastFrame = keysSeenDown;
    auto clicks = std::ranges::count(waitingStrokes, true, &KeyStroke::isClick);
    for (bool isLast = false; !isLast && !waitingStrokes.empty(); waitingStrokes.pop_front()) {
        const KeyStroke& stroke = waitingStrokes.front();
        if (stroke.isClick) {
            isLast = --clicks == 0;
        } else if (stroke.letter != 0) {
            io.AddInputCharacter(stroke.letter);
        } else {
            isLast = clicks == 0 && stroke.isDown && (stroke.key >= GLFW_KEY_ESCAPE || hasControl());
            if (isLast && lastFrame[stroke.key]) // a frame must see it up first
                break;
            keysSeenDown[stroke.key] = stroke.isDown;
        }
    }
    for (size_t key = 0; key < keysSeenDown.size(); ++key)
        io.KeysDown[key] = keysSeenDown[key];
    io.KeyCtrl = hasControl();
    io.KeyShift = either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
    io.KeyAlt = either(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
}

bool panelsHaveClicksWaiting() {
    return false;
}

#else

void queueKeysForPanels(GLFWwindow* /*window*/) {}

void passKeysToPanels() {}

bool panelsHaveClicksWaiting() {
    return std::ranges::any_of(ImGui::GetCurrentContext()->InputEventsQueue, [](const ImGuiInputEvent& event) {
        return event.Type == ImGuiInputEventType_MouseButton;
    });
}

#endif

} // namespace grassbake::viewer
