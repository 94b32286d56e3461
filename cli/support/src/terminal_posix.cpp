#include "support/terminal.h"

#include <grassbake/error.h>
#include <grassbake/file.h>

#include <unistd.h>

#include <csignal>

namespace grassbake::cli {
namespace {

void removeTemporariesAndEnd(int signal) {
    removeTemporaries();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void cleanUpOn(int signal) {
    if (std::signal(signal, removeTemporariesAndEnd) == SIG_IGN)
        std::signal(signal, SIG_IGN); // under nohup, or in a background job
}

} // namespace

bool stderrIsTerminal() {
    return isatty(2) != 0;
}

void setUpTerminal() {
    cleanUpOn(SIGINT);
    cleanUpOn(SIGTERM);
    cleanUpOn(SIGHUP);
    std::signal(SIGXFSZ, SIG_IGN); // a file size limit then fails the write, as a full disk does
}

std::vector<std::filesystem::path> filesNamedBy(const std::string& argument) {
    return {pathFromUtf8(argument)};
}

} // namespace grassbake::cli
