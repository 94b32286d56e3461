#pragma once

#include "support/cli11.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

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

/// Rewrites a whole number in plain decimal, since CLI11 reads 010 as octal, wraps -1 around, and refuses the 1e3 and
/// 10.0 that a recipe takes. Returns the mistake, if there is one. A fraction or an amount is left to its option.
[[nodiscard]] inline std::string rewriteAsDecimal(std::string& text) {
    const std::string typed = CLI::detail::trim_copy(text);
    const std::string_view digits = std::string_view(typed).substr(typed.starts_with('+') ? 1 : 0);
    const char* const end = digits.data() + digits.size();
    uint64_t whole = 0;
    double real = 0;
    const auto [wholeEnd, wholeError] = std::from_chars(digits.data(), end, whole);
    const auto [realEnd, realError] = std::from_chars(digits.data(), end, real);
    const bool hasBase = digits.starts_with('0') && digits.find_first_of("xXoObB") == 1;
    if (hasBase || digits.starts_with('-') || wholeError == std::errc::result_out_of_range)
        return fmt::format("{} is not a decimal number from 0 to {}", text, UINT64_MAX);
    if (wholeError == std::errc() && wholeEnd == end)
        text = std::to_string(whole);
    else if (realError == std::errc() && realEnd == end && real <= 0x1p53 && real == std::floor(real))
        text = std::to_string(static_cast<uint64_t>(real));
    return "";
}

/// For every option defined so far. An unset variable in a script must not pass for a flag that was left out, and
/// counts are decimal: those of an unsigned type, and those whose type has been renamed N.
inline void checkAllValues(CLI::App& app) {
    for (CLI::Option* option : app.get_options()) {
        if (option->get_expected_min() == 0)
            continue;
        option->check([](const std::string& text) -> std::string { return text.empty() ? "it is empty" : ""; });
        const std::string type = option->get_type_name(); // validators follow a colon
        if (const std::string name = type.substr(0, type.find(':')); name == "UINT" || name == "N")
            option->transform(CLI::Validator(rewriteAsDecimal, ""));
    }
}

/// Sets OutputGuard::force.
inline void addForceFlag(CLI::App& app, bool& force) {
    app.add_flag("--force", force, "Replace a file that is not an earlier output of the same kind");
}

} // namespace grassbake::cli
