#include "edit/history.h"

#include <utility>

namespace grassbake::edit {
namespace {

constexpr int kSide = Canvas::kSquareSide;
/// Each text is merged again when the recipe changes on disk.
constexpr size_t kMostSteps = 1000;

} // namespace

size_t History::Step::bytes() const {
    size_t sum = text.size();
    for (const auto& [square, pixels] : squares)
        sum += pixels.size();
    return sum;
}

template <class Visit>
void History::forEachRow(const Square& square, const Visit& visit) {
    const glm::ivec2 extent = glm::min(square.canvas->size() - glm::ivec2(square.x, square.y), kSide);
    const size_t texelBytes = square.canvas->texelBytes();
    for (int y = 0; y < extent.y; ++y)
        visit(glm::ivec2(square.x, square.y + y), static_cast<size_t>(extent.x) * texelBytes,
              static_cast<size_t>(y) * kSide * texelBytes);
}

void History::open(std::string_view label, const std::string& text) {
    open_ = {std::string(label), text, {}};
    lastSquare_ = nullptr;
}

Canvas::Sample History::original(const std::shared_ptr<Canvas>& canvas, glm::ivec2 texel) {
    const glm::ivec2 corner = texel / kSide * kSide;
    if (lastSquare_ == nullptr || lastSquare_->first.canvas != canvas || lastSquare_->first.x != corner.x ||
        lastSquare_->first.y != corner.y) {
        const auto [square, isNew] =
            open_.squares.try_emplace({canvas, corner.x, corner.y}, canvas->texelBytes() * kSide * kSide);
        if (std::byte* kept = square->second.data(); isNew)
            forEachRow(square->first, [&](glm::ivec2 first, size_t bytes, size_t offset) {
                std::memcpy(kept + offset, canvas->bytesAt(first), bytes);
            });
        lastSquare_ = &*square;
    }
    const auto index = static_cast<uint32_t>((texel.y - corner.y) * kSide + texel.x - corner.x);
    return canvas->sampleIn(&lastSquare_->second[index * canvas->texelBytes()]);
}

bool History::close(const std::string& text) {
    lastSquare_ = nullptr;
    Step step = std::exchange(open_, {});
    if (step.text == text)
        step.text.clear();
    std::erase_if(step.squares, [](const Squares::value_type& square) {
        bool same = true;
        forEachRow(square.first, [&](glm::ivec2 first, size_t bytes, size_t offset) {
            same = same && std::memcmp(&square.second[offset], square.first.canvas->bytesAt(first), bytes) == 0;
        });
        return same;
    });
    if (step.bytes() == 0)
        return false;
    done_.push_back(std::move(step));
    undone_.clear();

    size_t bytes = 0;
    for (const Step& each : done_)
        bytes += each.bytes();
    for (; done_.size() > kMostSteps || (done_.size() > 1 && bytes > maxBytes_); done_.pop_front())
        bytes -= done_.front().bytes();
    return true;
}

std::string_view History::undoLabel() const {
    return !open_.label.empty() || done_.empty() ? open_.label : done_.back().label;
}

std::string_view History::redoLabel() const {
    return !open_.label.empty() || undone_.empty() ? std::string_view() : undone_.back().label;
}

bool History::replay(std::deque<Step>& from, std::deque<Step>& to, std::string& text) {
    if (from.empty())
        return false;
    Step& step = to.emplace_back(std::move(from.back()));
    from.pop_back();
    if (!step.text.empty())
        std::swap(step.text, text);
    for (Squares::value_type& square : step.squares) {
        Canvas& canvas = *square.first.canvas;
        forEachRow(square.first, [&](glm::ivec2 texel, size_t bytes, size_t offset) {
            for (size_t at = offset; at < offset + bytes; at += canvas.texelBytes(), ++texel.x) {
                const Canvas::Sample kept = canvas.sampleIn(&square.second[at]);
                std::memcpy(&square.second[at], canvas.bytesAt(texel), canvas.texelBytes());
                canvas.setSample(texel, kept);
            }
        });
    }
    return true;
}

void History::forget(const Canvas& canvas) {
    const auto isOfCanvas = [&](const Squares::value_type& square) { return square.first.canvas.get() == &canvas; };
    lastSquare_ = nullptr;
    std::erase_if(open_.squares, isOfCanvas);
    for (std::deque<Step>* steps : {&done_, &undone_}) {
        for (Step& step : *steps)
            std::erase_if(step.squares, isOfCanvas);
        std::erase_if(*steps, [](const Step& step) { return step.text.empty() && step.squares.empty(); });
    }
}

void History::rewriteTexts(const std::function<std::string(const std::string&)>& rewrite) {
    const auto rewriteIn = [&](Step& step) {
        if (!step.text.empty())
            step.text = rewrite(step.text);
    };
    rewriteIn(open_);
    std::ranges::for_each(done_, rewriteIn);
    std::ranges::for_each(undone_, rewriteIn);
}

} // namespace grassbake::edit
