#include "edit/recovery.h"

#include "base/checksum.h"
#include "base/file_lock.h"
#include "base/paths.h"
#include "edit/map_file.h"
#include "image/write.h"

#include <grassbake/file.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <random>

namespace grassbake::edit {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::chrono::seconds kKeepEvery{3};
constexpr std::string_view kWorkExtension = ".work";

bool isReady(const std::future<void>& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

Json describe(const Canvas& canvas) {
    Json json{{"file", toUtf8(absolutePath(canvas.file))}, {"new", canvas.isNew}, {"saved", canvas.savedChecksum}};
    if (canvas.channel)
        json["channel"] = *canvas.channel;
    if (canvas.page)
        json["page"] = {canvas.page->kind, canvas.page->x, canvas.page->z};
    return json;
}

/// Null if `json` is not a canvas that could have been written.
std::shared_ptr<Canvas> canvasOf(const Json& json) {
    const Json::binary_t& png = json.at("png").get_binary();
    const Image image = decodeImage({png.begin(), png.end()});
    if (!image.pixels || image.type == SampleType::F32)
        return nullptr;
    auto canvas = std::make_shared<Canvas>(pathFromUtf8(json.at("file").get<std::string>()), std::nullopt, image);
    canvas->isNew = json.at("new");
    canvas->savedChecksum = json.at("saved");
    if (json.contains("channel"))
        canvas->channel = json["channel"].get<Channel>();
    if (!json.contains("page"))
        return image.channels == 1 ? canvas : nullptr;
    const Json& page = json["page"];
    const PaintKind kind = canvas->page.emplace(Paint::Place{page.at(0), page.at(1), page.at(2)}).kind;
    const bool isPage = canvas->size() == glm::ivec2(Paint::kPageTexels) && image.type == SampleType::U8 &&
                        image.channels == (kind == PaintKind::Color ? 4 : 1);
    return isPage ? canvas : nullptr;
}

} // namespace

fs::path usualRecoveryFolder() {
    for (const auto& [variable, below] :
         {std::pair("XDG_STATE_HOME", ""), {"LOCALAPPDATA", ""}, {"HOME", ".local/state"}})
        if (const char* value = std::getenv(variable); value != nullptr && fs::path(value).is_absolute())
            return fs::path(value) / below / "grassbake" / "recovery";
    return {};
}

/// A file of work, and the lock that says that a session has it.
class Recovery::Claim {
public:
    explicit Claim(fs::path work) : file(std::move(work)), lock_(lockFile(lockPath())) {}
    ~Claim() {
        if (!isHeld())
            return;
        lock_.reset();
        if (!isThere(file))
            deleteFile(lockPath());
    }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    [[nodiscard]] bool isHeld() const { return lock_ != nullptr; }
    void removeWork() const { deleteFile(file); }

    const fs::path file;

private:
    [[nodiscard]] fs::path lockPath() const { return fs::path(file).replace_extension(".lock"); }

    std::shared_ptr<const void> lock_;
};

/// A canvas, as the other thread gets it.
struct Recovery::Entry {
    Json description;
    uint64_t checksum;
    Image pixels; ///< a copy, unless `pngs_` has them
};

Recovery::Recovery(const fs::path& folder, const fs::path& recipe) {
    if (folder.empty() || recipe.empty())
        return;
    const std::string place = toUtf8(resolvedPath(recipe));
    folder_ = folder / fmt::format("{:016x}", Digest().addRange(place).value());

    std::multimap<fs::file_time_type, fs::path, std::greater<>> newestFirst;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored))
        if (entry.path().extension() == kWorkExtension)
            newestFirst.emplace(entry.last_write_time(ignored), entry.path());
    for (const auto& [time, file] : newestFirst) {
        // Its session may have ended cleanly since the folder was listed.
        if (auto claim = std::make_unique<Claim>(file); claim->isHeld() && isThere(file)) {
            left_ = std::move(claim);
            leftAt_ = time;
            break;
        }
    }
}

Recovery::~Recovery() {
    if (writing_.valid())
        writing_.wait();
    if (!staysBehind_)
        remove();
}

bool Recovery::isDue() const {
    return !folder_.empty() && (!writing_.valid() || isReady(writing_)) &&
           (!lastKept_ || std::chrono::steady_clock::now() - *lastKept_ >= kKeepEvery);
}

void Recovery::keep(const UnsavedWork& work) {
    if (folder_.empty())
        return;
    if (writing_.valid())
        writing_.wait();
    std::vector<Entry> entries;
    for (const std::shared_ptr<Canvas>& canvas : work.canvases) {
        Entry& entry = entries.emplace_back(Entry{describe(*canvas), canvas->checksum(), {}});
        if (const Image& image = canvas->image; !pngs_.contains(entry.checksum)) {
            entry.pixels = Image::allocate(image.width, image.height, image.channels, image.type);
            std::copy_n(image.pixels.get(), image.byteSize(), entry.pixels.pixels.get());
        }
    }
    lastKept_ = std::chrono::steady_clock::now();
    writing_ = std::async(std::launch::async, &Recovery::write, this, UnsavedWork{work.savedText, work.text},
                          std::move(entries));
}

void Recovery::write(const UnsavedWork& work, const std::vector<Entry>& entries) {
    std::map<uint64_t, std::string> pngs;
    Json canvases = Json::array();
    for (const Entry& entry : entries) {
        const std::string& png = pngs[entry.checksum] =
            entry.pixels.pixels ? encodePng(entry.pixels) : pngs_.at(entry.checksum);
        canvases.emplace_back(entry.description)["png"] = Json::binary({png.begin(), png.end()});
    }
    pngs_ = std::move(pngs);

    if (!own_ || !own_->isHeld()) {
        makeFolders(folder_);
        std::random_device random;
        own_ = std::make_unique<Claim>(folder_ / fmt::format("{:08x}{:08x}{}", random(), random(), kWorkExtension));
        if (!own_->isHeld())
            throw Error("recovery-unwritable", toUtf8(folder_) + ": unsaved work cannot be kept here against a crash",
                        "Set XDG_STATE_HOME to a folder that you can write to, or save often.");
    }
    const std::vector<uint8_t> bytes =
        Json::to_cbor({{"saved_text", work.savedText}, {"text", work.text}, {"canvases", std::move(canvases)}});
    writeWhole(own_->file, std::as_bytes(std::span(bytes)));
}

void Recovery::wait() {
    if (writing_.valid())
        writing_.get();
}

std::optional<Error> Recovery::takeError() {
    try {
        if (writing_.valid() && isReady(writing_))
            wait();
    } catch (const std::exception&) {
        if (!std::exchange(hasToldError_, true))
            return caughtError();
    }
    return std::nullopt;
}

void Recovery::remove() {
    if (writing_.valid())
        writing_.wait();
    if (own_)
        std::exchange(own_, nullptr)->removeWork();
    pngs_.clear();
    lastKept_.reset();
}

std::optional<fs::path> Recovery::leave() {
    staysBehind_ = true;
    wait();
    return own_ ? std::optional(own_->file) : std::nullopt;
}

UnsavedWork Recovery::readLeft() const {
    const auto damaged = [&] {
        return Error("recovery-damaged", toUtf8(left_->file) + ": the work that was left here cannot be read",
                     "Discard it, and carry on from the last save.");
    };
    try {
        const Json json = Json::from_cbor(readWhole(*openFile(left_->file)));
        UnsavedWork work{json.at("saved_text"), json.at("text")};
        for (const Json& canvas : json.at("canvases"))
            if (!work.canvases.emplace_back(canvasOf(canvas)))
                throw damaged();
        return work;
    } catch (const Json::exception&) {
        throw damaged();
    }
}

void Recovery::discardLeft() {
    if (left_)
        std::exchange(left_, nullptr)->removeWork();
    leftAt_.reset();
}

} // namespace grassbake::edit
