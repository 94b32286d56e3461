#include "window.h"

#include <grassbake/error.h>

#include <GLFW/glfw3.h>

namespace grassbake::viewer {
namespace {

Error noWindow() {
    const char* cause = nullptr;
    glfwGetError(&cause);
    Error error("no-window",
                std::string("a window cannot be opened: ") +
                    (cause != nullptr ? cause : "no Vulkan driver can draw to one"),
                "Run it on a desktop with a Vulkan driver. Without one, grassbake render draws pictures.");
    glfwTerminate();
    return error;
}

/// GLFW names keys by their place on a US keyboard, which would swap undo and redo on a German one.
int byLetter(int key, int scancode) {
    const char* name = glfwGetKeyName(key, scancode);
    return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

} // namespace

Window::Window(glm::ivec2 size) {
    if (glfwInit() == GLFW_FALSE || glfwVulkanSupported() == GLFW_FALSE)
        throw noWindow();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    handle_ = glfwCreateWindow(size.x, size.y, "grassview", nullptr, nullptr);
    if (handle_ == nullptr)
        throw noWindow();

    using Kind = Event::Kind;
    static constexpr auto kQueue = [](GLFWwindow* window, const Event& event) {
        static_cast<std::vector<Event>*>(glfwGetWindowUserPointer(window))->push_back(event);
    };
    glfwSetWindowUserPointer(handle_, &events_);
    glfwSetKeyCallback(handle_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        if (action == GLFW_PRESS ||
            (action == GLFW_REPEAT && (key == GLFW_KEY_LEFT_BRACKET || key == GLFW_KEY_RIGHT_BRACKET)))
            kQueue(window, {Kind::Key, byLetter(key, scancode), modifiers});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* window, int button, int action, int modifiers) {
        kQueue(window, {action == GLFW_PRESS ? Kind::Press : Kind::Release, button, modifiers});
    });
    glfwSetCursorPosCallback(handle_, [](GLFWwindow* window, double x, double y) {
        glm::ivec2 extent;
        glfwGetWindowSize(window, &extent.x, &extent.y);
        kQueue(window, {.kind = Kind::Move, .value = glm::dvec2(x / std::max(extent.x, 1), y / std::max(extent.y, 1))});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* window, double x, double y) {
        kQueue(window, {.kind = Kind::Scroll, .value = {x, y}});
    });
    glfwSetWindowCloseCallback(handle_, [](GLFWwindow* window) { kQueue(window, {Kind::Close}); });
}

Window::~Window() {
    glfwTerminate();
}

DeviceOptions Window::deviceOptions() {
    uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    return {.instanceExtensions = {extensions, extensions + count},
            .deviceExtensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME},
            .accepts = [](VkInstance instance, VkPhysicalDevice device, uint32_t family) {
                return glfwGetPhysicalDevicePresentationSupport(instance, device, family) == GLFW_TRUE;
            }};
}

VkExtent2D Window::pixels() const {
    glm::ivec2 size(0);
    if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_FALSE)
        glfwGetFramebufferSize(handle_, &size.x, &size.y);
    return {static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y)};
}

float Window::contentScale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    return scale > 0 ? scale : 1;
}

bool Window::isHeld(int key) const {
    return glfwGetKey(handle_, key) == GLFW_PRESS;
}

bool Window::hasAttention() const {
    return glfwGetWindowAttrib(handle_, GLFW_FOCUSED) == GLFW_TRUE ||
           glfwGetWindowAttrib(handle_, GLFW_HOVERED) == GLFW_TRUE;
}

void Window::setTitle(const std::string& title) {
    if (std::exchange(title_, title) != title)
        glfwSetWindowTitle(handle_, title.c_str());
}

std::vector<Event> Window::takeEvents(double seconds) {
    if (seconds > 0 && events_.empty())
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    return std::exchange(events_, {});
}

} // namespace grassbake::viewer
