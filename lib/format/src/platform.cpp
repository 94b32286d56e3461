#include <grassbake/error.h>
#include <grassbake/platform.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <random>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>
#endif

namespace grassbake {
namespace {

namespace fs = std::filesystem;

/// The system calls. Each reports failure through its result and lastError().
namespace os {

constexpr size_t kLargestTransfer = size_t{1} << 30;

#ifdef _WIN32

using Handle = HANDLE;
const Handle kNoHandle = INVALID_HANDLE_VALUE;

std::error_code lastError() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

Handle openToRead(const fs::path& path) {
    return CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                       FILE_ATTRIBUTE_NORMAL, nullptr);
}

Handle createNew(const fs::path& path) {
    return CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_DELETE, nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL,
                       nullptr);
}

int64_t sizeOf(Handle file) {
    LARGE_INTEGER size;
    return GetFileSizeEx(file, &size) ? size.QuadPart : -1;
}

OVERLAPPED at(uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

int64_t readSome(Handle file, uint64_t offset, std::byte* out, size_t size) {
    OVERLAPPED place = at(offset);
    DWORD done = 0;
    return ReadFile(file, out, static_cast<DWORD>(size), &done, &place) ? int64_t{done} : -1;
}

int64_t writeSome(Handle file, uint64_t offset, const std::byte* bytes, size_t size) {
    OVERLAPPED place = at(offset);
    DWORD done = 0;
    return WriteFile(file, bytes, static_cast<DWORD>(size), &done, &place) ? int64_t{done} : -1;
}

bool sync(Handle file) {
    return FlushFileBuffers(file) != 0;
}

void close(Handle file) {
    CloseHandle(file);
}

void remove(const fs::path::value_type* path) {
    DeleteFileW(path);
}

bool isTerminal(int descriptor) {
    return _isatty(descriptor) != 0;
}

AnyFunction vulkanEntryPoint() {
    const HMODULE loader = LoadLibraryW(L"vulkan-1.dll");
    return loader == nullptr ? nullptr : reinterpret_cast<AnyFunction>(GetProcAddress(loader, "vkGetInstanceProcAddr"));
}

constexpr std::array kInterrupts{SIGINT, SIGTERM};

#else

using Handle = int;
constexpr Handle kNoHandle = -1;

std::error_code lastError() {
    return {errno, std::system_category()};
}

Handle openToRead(const fs::path& path) {
    return ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

Handle createNew(const fs::path& path) {
    return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

int64_t sizeOf(Handle file) {
    return ::lseek(file, 0, SEEK_END);
}

int64_t readSome(Handle file, uint64_t offset, std::byte* out, size_t size) {
    return ::pread(file, out, size, static_cast<off_t>(offset));
}

int64_t writeSome(Handle file, uint64_t offset, const std::byte* bytes, size_t size) {
    return ::pwrite(file, bytes, size, static_cast<off_t>(offset));
}

bool sync(Handle file) {
    return ::fsync(file) == 0;
}

void close(Handle file) {
    ::close(file);
}

void remove(const fs::path::value_type* path) {
    ::unlink(path);
}

bool isTerminal(int descriptor) {
    return ::isatty(descriptor) != 0;
}

AnyFunction vulkanEntryPoint() {
    void* loader = ::dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    return loader == nullptr ? nullptr : reinterpret_cast<AnyFunction>(::dlsym(loader, "vkGetInstanceProcAddr"));
}

constexpr std::array kInterrupts{SIGINT, SIGTERM, SIGHUP};

#endif

} // namespace os

Error cannotRead(const fs::path& path, const std::string& cause) {
    return {"file-unreadable", fmt::format("{}: cannot read the file: {}", toUtf8(path), cause),
            "Check the path and its permissions."};
}

Error cannotWrite(const fs::path& path, const std::string& cause) {
    return {"file-unwritable", fmt::format("{}: cannot write the file: {}", toUtf8(path), cause),
            "Check that the folder exists, is writable and has room. Any previous file is untouched."};
}

class DiskFile final : public ByteSource {
public:
    explicit DiskFile(fs::path path) : path_(std::move(path)) {
        std::error_code error;
        if (!fs::is_regular_file(path_, error))
            throw cannotRead(path_, error ? error.message() : "it is not a regular file");
        handle_ = os::openToRead(path_);
        if (handle_ == os::kNoHandle)
            throw cannotRead(path_, os::lastError().message());
        size_ = static_cast<uint64_t>(std::max<int64_t>(os::sizeOf(handle_), 0));
    }
    ~DiskFile() override { os::close(handle_); }
    DiskFile(const DiskFile&) = delete;
    DiskFile& operator=(const DiskFile&) = delete;

    [[nodiscard]] std::string name() const override { return toUtf8(path_); }
    [[nodiscard]] uint64_t size() const override { return size_; }

    void read(uint64_t offset, std::span<std::byte> out) const override {
        while (!out.empty()) {
            const int64_t done = os::readSome(handle_, offset, out.data(), std::min(out.size(), os::kLargestTransfer));
            if (done <= 0)
                throw cannotRead(path_, done < 0 ? os::lastError().message() : "it shrank while it was open");
            offset += static_cast<uint64_t>(done);
            out = out.subspan(static_cast<size_t>(done));
        }
    }

private:
    fs::path path_;
    os::Handle handle_ = os::kNoHandle;
    uint64_t size_ = 0;
};

/// Names of the open temporary files, in a form that a signal handler may read.
std::array<std::atomic<const fs::path::value_type*>, 16> openTemporaries;

void replaceOpenTemporary(const fs::path::value_type* from, const fs::path::value_type* to) {
    for (auto& slot : openTemporaries)
        if (const auto* expected = from; slot.compare_exchange_strong(expected, to))
            return;
}

void removeTemporariesAndEnd(int signal) {
    for (const auto& slot : openTemporaries)
        if (const auto* path = slot.load())
            os::remove(path);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

std::shared_ptr<const ByteSource> openFile(const fs::path& path) {
    return std::make_shared<DiskFile>(path);
}

struct OutputFile::Temporary {
    explicit Temporary(fs::path finalPath) : destination(std::move(finalPath)), path(destination) {
        path.replace_filename(
            fmt::format(".grassbake-{:08x}{:08x}.tmp", std::random_device()(), std::random_device()()));
        replaceOpenTemporary(nullptr, path.c_str());
    }
    ~Temporary() {
        close();
        os::remove(path.c_str());
        replaceOpenTemporary(path.c_str(), nullptr);
    }
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;

    void close() {
        if (handle != os::kNoHandle)
            os::close(handle);
        handle = os::kNoHandle;
    }

    fs::path destination;
    fs::path path;
    os::Handle handle = os::kNoHandle;
};

OutputFile::OutputFile(const fs::path& path) : path_(path) {
    std::error_code error;
    const fs::file_status previous = fs::status(path, error);
    // Renaming over a device or a pipe would replace it.
    if (fs::exists(previous) && !fs::is_regular_file(previous))
        throw cannotWrite(path, "it is not a regular file");
    const fs::path destination = fs::weakly_canonical(path, error);
    if (error)
        throw cannotWrite(path, error.message());

    temporary_ = std::make_unique<Temporary>(destination);
    temporary_->handle = os::createNew(temporary_->path);
    if (temporary_->handle == os::kNoHandle)
        throw cannotWrite(path, os::lastError().message());
    if (fs::exists(previous))
        fs::permissions(temporary_->path, previous.permissions(), error); // some file systems have none to keep
}

OutputFile::~OutputFile() = default;

void OutputFile::write(uint64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const int64_t done =
            os::writeSome(temporary_->handle, offset, bytes.data(), std::min(bytes.size(), os::kLargestTransfer));
        if (done <= 0)
            throw cannotWrite(path_, os::lastError().message());
        offset += static_cast<uint64_t>(done);
        bytes = bytes.subspan(static_cast<size_t>(done));
    }
    size_ = std::max(size_, offset);
}

void OutputFile::commit() {
    if (!os::sync(temporary_->handle))
        throw cannotWrite(path_, os::lastError().message());
    temporary_->close();
    std::error_code error;
    fs::rename(temporary_->path, temporary_->destination, error);
    if (error)
        throw cannotWrite(path_, error.message());
}

void removeTemporariesOnInterrupt() {
    for (const int signal : os::kInterrupts)
        if (std::signal(signal, removeTemporariesAndEnd) == SIG_IGN)
            std::signal(signal, SIG_IGN); // under nohup, or in a background job
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN); // a file size limit then fails the write, as a full disk does
#endif
}

bool stderrIsTerminal() {
    return os::isTerminal(2);
}

AnyFunction loadVulkanEntryPoint() {
    return os::vulkanEntryPoint();
}

} // namespace grassbake
