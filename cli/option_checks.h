#pragma once

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace grassbake::cli {

/// Refuses NaN too, which CLI::Range lets through.
[[nodiscard]] inline CLI::Validator within(double least, double most) {
    return {[=](const std::string& text) {
                double number = 0;
                const bool fine = CLI::detail::lexical_cast(text, number) && number >= least && number <= most;
                return fine ? std::string() : fmt::format("{} is not a number from {} to {}", text, least, most);
            },
            ""};
}

/// For every option defined so far. An unset variable in a script must not pass for a flag that was left out.
inline void refuseEmptyValues(CLI::App& app) {
    for (CLI::Option* option : app.get_options())
        if (option->get_expected_min() > 0)
            option->check([](const std::string& text) -> std::string { return text.empty() ? "it is empty" : ""; });
}

} // namespace grassbake::cli
