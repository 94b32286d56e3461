#include "app.h"
#include "arguments.h"
#include "text.h"

#include <grassbake/platform.h>

#include <cstdio>

int main(int argc, char** argv) {
    using namespace grassbake;
    constexpr int kTrouble = 2;
    try {
        const std::optional<viewer::Arguments> arguments = viewer::parseArguments(argc, argv);
        if (!arguments)
            return 0;
        removeTemporariesOnInterrupt();
        viewer::Session session(arguments->sources, !arguments->options.tessellates);
        viewer::App(session, arguments->options).run();
        return 0;
    } catch (const std::exception&) {
        const Error error = caughtError();
        std::fprintf(stderr, "%s\n  %s\n", cli::printable(viewer::headline(error)).c_str(),
                     cli::printable(error.remedy()).c_str());
    }
    return kTrouble;
}
