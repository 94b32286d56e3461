#include "depfile.h"

#include "base/paths.h"

#include <grassbake/error.h>

#include <sstream>

namespace grassbake {
namespace {

std::string depfileWord(const std::filesystem::path& path) {
    const std::string name = withSlashes(path);
    std::string word = withSlashes(path.root_name()); // the colon of a drive is not escaped
    for (const char letter : name.substr(word.size())) {
        // Make and Ninja have no escape for these that both understand.
        if (static_cast<unsigned char>(letter) < ' ' ||
            std::string_view(";=|\\").find(letter) != std::string_view::npos)
            throw Error("depfile-name", toUtf8(path) + ": a depfile cannot hold this name",
                        "Rename the file, without control characters or any of ; = | \\");
        if (letter == ' ' || letter == '#' || letter == ':')
            word += '\\';
        word.append(letter == '$' ? 2 : 1, letter);
    }
    return word;
}

constexpr std::string_view kBeforeInput = " \\\n  ";

std::string rulesOf(const std::string& output, std::span<const std::string> inputs) {
    std::string rule = output + ":";
    std::string emptyRules; // with these, Make carries on when an input is deleted along with its use
    for (const std::string& input : inputs) {
        rule += std::string(kBeforeInput) + input;
        emptyRules += input + ":\n";
    }
    return rule + "\n\n" + emptyRules;
}

/// Takes the names from the empty rules, and sees whether they give the same text.
bool isDepfile(const ByteSource& file) {
    constexpr uint64_t kMostBytes = 64U << 20;
    const std::string text = readStart(file, kMostBytes);
    const size_t ruleEnd = text.find("\n\n");
    if (ruleEnd == std::string::npos)
        return false;
    std::vector<std::string> inputs;
    std::istringstream emptyRules(text.substr(ruleEnd + 2));
    for (std::string line; std::getline(emptyRules, line) && line.ends_with(':');)
        inputs.push_back(line.substr(0, line.size() - 1));
    return !inputs.empty() && text == rulesOf(text.substr(0, text.find(kBeforeInput) - 1), inputs);
}

} // namespace

std::string depfileText(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    std::vector<std::string> words;
    std::ranges::transform(inputs, std::back_inserter(words), depfileWord);
    return rulesOf(depfileWord(output), words);
}

OutputKind depfileOutput() {
    return {"a depfile of a bake", isDepfile};
}

} // namespace grassbake
