#include "process.h"

#include <grassbake/error.h>
#include <grassbake/file.h>

#include <windows.h>

#include <algorithm>
#include <system_error>

namespace grassbake::test {
namespace {

/// As the C library splits a command line: backslashes are special only before a quote.
std::string quoted(const std::string& word) {
    std::string text = "\"";
    size_t backslashes = 0;
    for (const char letter : word) {
        text.append(letter == '"' ? backslashes + 1 : 0, '\\').push_back(letter);
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return text.append(backslashes, '\\') + "\" ";
}

HANDLE createInherited(const std::filesystem::path& path) {
    SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
    return CreateFileW(path.empty() ? L"NUL" : path.c_str(), GENERIC_WRITE,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited, OPEN_ALWAYS, 0, nullptr);
}

} // namespace

Process::Process(std::vector<std::string> words, const ProcessFiles& files) {
    std::string line;
    for (const std::string& word : words)
        line += line.empty() ? quoted(toUtf8(pathFromUtf8(word).make_preferred())) : quoted(word);
    std::wstring wideLine = pathFromUtf8(line).native();

    STARTUPINFOW start{.cb = sizeof(start),
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdOutput = createInherited(files.out),
                       .hStdError = createInherited(files.err)};
    PROCESS_INFORMATION process{};
    const bool started = CreateProcessW(nullptr, wideLine.data(), nullptr, nullptr, TRUE, DETACHED_PROCESS, nullptr,
                                        files.folder.empty() ? nullptr : files.folder.c_str(), &start, &process) != 0;
    const DWORD error = GetLastError();
    for (const HANDLE handle : {start.hStdOutput, start.hStdError, process.hThread})
        CloseHandle(handle);
    if (!started)
        throw std::system_error(static_cast<int>(error), std::system_category(), words[0]);
    id_ = reinterpret_cast<intptr_t>(process.hProcess);
}

Process::~Process() {
    send(kKillSignal);
    wait();
    CloseHandle(reinterpret_cast<HANDLE>(id_));
}

void Process::reap(bool waits) {
    const auto process = reinterpret_cast<HANDLE>(id_);
    if (DWORD status = 0;
        WaitForSingleObject(process, waits ? INFINITE : 0) == WAIT_OBJECT_0 && GetExitCodeProcess(process, &status))
        status_ = static_cast<int>(status);
}

bool Process::running() {
    reap(false);
    return !status_;
}

bool Process::hasFileIn(const std::filesystem::path& folder) const {
    return std::ranges::any_of(listFolder(folder), [](const std::string& name) { return name.ends_with(".tmp"); });
}

void Process::send(int signal) {
    if (signal != kKillSignal)
        throw std::invalid_argument("Windows has no signals");
    if (running())
        TerminateProcess(reinterpret_cast<HANDLE>(id_), static_cast<UINT>(-signal));
}

int Process::wait() {
    reap(true);
    return status_.value_or(-1);
}

} // namespace grassbake::test
