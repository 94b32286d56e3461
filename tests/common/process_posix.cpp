#include "process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace grassbake::test {

Process::Process(std::vector<std::string> words, const ProcessFiles& files) {
    std::vector<char*> arguments(words.size() + 1);
    for (size_t index = 0; index < words.size(); ++index)
        arguments[index] = words[index].data();

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (const auto& [stream, file] : {std::pair(STDOUT_FILENO, &files.out), std::pair(STDERR_FILENO, &files.err)})
        posix_spawn_file_actions_addopen(&streams, stream, file->empty() ? "/dev/null" : file->c_str(),
                                         O_WRONLY | O_CREAT, 0600);
    if (!files.folder.empty())
        posix_spawn_file_actions_addchdir_np(&streams, files.folder.c_str());
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t id = 0;
    const int error = posix_spawnp(&id, arguments[0], &streams, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    if (error != 0)
        throw std::system_error(error, std::system_category(), words[0]);
    id_ = id;
}

Process::~Process() {
    send(SIGKILL);
    wait();
}

void Process::reap(bool waits) {
    if (int status = 0; !status_ && waitpid(static_cast<pid_t>(id_), &status, waits ? 0 : WNOHANG) == id_)
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

bool Process::running() {
    reap(false);
    return !status_;
}

bool Process::hasFileIn(const std::filesystem::path& folder) const {
    namespace fs = std::filesystem;
    std::error_code gone;
    for (fs::directory_iterator open("/proc/" + std::to_string(id_) + "/fd", gone); open != fs::directory_iterator();
         open.increment(gone))
        if (fs::equivalent(fs::read_symlink(*open, gone).parent_path(), folder, gone))
            return true;
    return false;
}

void Process::send(int signal) {
    if (running())
        kill(static_cast<pid_t>(id_), signal);
}

int Process::wait() {
    reap(true);
    return status_.value_or(-1);
}

} // namespace grassbake::test
