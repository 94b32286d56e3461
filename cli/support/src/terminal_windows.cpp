#include "base/paths.h"
#include "support/terminal.h"

#include <grassbake/error.h>
#include <grassbake/file.h>

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>

namespace grassbake::cli {
namespace {

/// A console's code page outlasts the program. Zero if there is no console.
const UINT usualCodePage = GetConsoleOutputCP();

void restoreConsole() {
    SetConsoleOutputCP(usualCodePage);
}

/// Runs on a thread of its own, for Ctrl+C, Ctrl+Break and a closing console.
BOOL WINAPI cleanUp(DWORD /*event*/) {
    removeTemporaries();
    restoreConsole();
    ExitProcess(CONTROL_C_EXIT);
}

} // namespace

void setUpTerminal() {
    // Output is UTF-8 with line feeds, as everywhere. utf8.manifest sees to arguments and the environment.
    for (FILE* stream : {stdout, stderr})
        _setmode(_fileno(stream), _O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0); // Windows' C library buffers it, unless it is a console
    if (usualCodePage != 0 && SetConsoleOutputCP(CP_UTF8))
        std::atexit([] {
            std::fflush(nullptr);
            restoreConsole();
        });
    SetConsoleCtrlHandler(cleanUp, TRUE);
}

bool stderrIsTerminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0; // isatty() says yes to NUL too
}

std::vector<std::filesystem::path> filesNamedBy(const std::string& argument) {
    const std::filesystem::path pattern = pathFromUtf8(argument);
    WIN32_FIND_DATAW entry;
    const HANDLE search = FindFirstFileW(systemPath(pattern).c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return {pattern};
    std::vector<std::filesystem::path> files;
    do
        files.push_back(pattern.parent_path() / entry.cFileName);
    while (FindNextFileW(search, &entry));
    FindClose(search);
    return files;
}

} // namespace grassbake::cli
