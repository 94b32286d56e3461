#include "app.h"
#include "arguments.h"

#include "base/text.h"
#include "support/terminal.h"

#include <cstdio>

namespace grassbake::viewer {
namespace {

void printCaughtError() {
    const Error error = caughtError();
    std::fprintf(stderr, "%s\n  %s\n", printable(headline(error)).c_str(), printable(error.remedy()).c_str());
}

/// Leaves a session's unsaved work for the next start if the viewer ends unexpectedly.
struct Rescuer {
    ~Rescuer() { rescue(); }

    void rescue() noexcept {
        try {
            if (session != nullptr && std::exchange(session, nullptr)->rescue())
                std::fputs("Your unsaved changes are kept. Open the level again to recover them.\n", stderr);
        } catch (const std::exception&) {
            printCaughtError();
        }
    }

    Session* session = nullptr;
};

void show(const Arguments& arguments) {
    Session session(arguments.sources, !arguments.tessellates);
    App app(session, arguments);
    // Xlib calls exit() when it loses its display. That unwinds no stack, but destroys this before any static.
    thread_local Rescuer rescuer;
    rescuer.session = &session;
    try {
        app.run();
    } catch (...) {
        rescuer.rescue(); // before the destructors meet a lost device
        throw;
    }
    rescuer.session = nullptr;
}

} // namespace
} // namespace grassbake::viewer

int main(int argc, char** argv) {
    using namespace grassbake;
    constexpr int kTrouble = 2;
    cli::setUpTerminal();
    try {
        const std::optional<viewer::Arguments> arguments = viewer::parseArguments(argc, argv);
        if (!arguments)
            return 0;
        viewer::show(*arguments);
        return 0;
    } catch (const std::exception&) {
        viewer::printCaughtError();
    }
    return kTrouble;
}
