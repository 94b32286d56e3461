#include "export/look_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace grassbake {

// As text, so that 0.45f shows as 0.45 and not as the double nearest to it.
std::string lookJsonText(const Look& look) {
    std::vector<std::string> members;
    for (const LookField& field : lookFields()) {
        const std::string numbers = fmt::format("{}", fmt::join(field.in(look), ","));
        members.push_back(fmt::format(R"("{}":{})", field.name, field.components == 1 ? numbers : '[' + numbers + ']'));
    }
    return fmt::format("{{{}}}", fmt::join(members, ","));
}

} // namespace grassbake
