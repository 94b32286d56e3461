#pragma once

#include <gmock/gmock.h>

#include <regex>

namespace grassbake::test {

/// ContainsRegex, whose own patterns have no sets or groups on Windows.
MATCHER_P(HasMatch, pattern, "") {
    return std::regex_search(arg, std::regex(pattern));
}

} // namespace grassbake::test
