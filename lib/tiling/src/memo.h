#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <mutex>
#include <optional>
#include <span>

namespace grassbake {

/// Answers that took reading files to find, kept between bakes. A question is a digest that covers the stamps of those
/// files, so an answer is never out of date: it is only no longer asked for. Several threads may use it at once.
class Memo {
public:
    /// Starts with the answers in files that save() wrote. One that is missing or damaged has none.
    explicit Memo(std::span<const std::filesystem::path> files);

    /// Writes the answers that were found or added, unless those are what was loaded.
    void save(const std::filesystem::path& path) const;

    template <class Answer>
    [[nodiscard]] std::optional<Answer> find(uint64_t question) {
        const std::scoped_lock lock(mutex_);
        const auto found = loaded_.find(question);
        if (found == loaded_.end())
            return std::nullopt;
        used_[question] = found->second;
        return found->second.template get<Answer>();
    }

    void add(uint64_t question, nlohmann::json answer) {
        const std::scoped_lock lock(mutex_);
        used_[question] = std::move(answer);
    }

private:
    void load(const std::filesystem::path& path);

    std::mutex mutex_;
    std::map<uint64_t, nlohmann::json> loaded_;
    std::map<uint64_t, nlohmann::json> used_;
};

} // namespace grassbake
