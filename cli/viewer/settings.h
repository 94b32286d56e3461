#pragma once

#include "edit/session.h"
#include "recipe/key_table.h"

namespace grassbake::viewer {

using namespace edit;

/// A plain setting's value, as a recipe would have it.
[[nodiscard]] std::string jsonOf(const Setting& setting);

/// The open recipe as the panels and the tools read and change it. A change that is refused is in the session's news.
class Settings {
public:
    explicit Settings(Session& session) : session_(session) {}

    /// Of the recipe as it is now. A change makes a new tree, so hold on to this one while using its settings.
    [[nodiscard]] std::shared_ptr<const Setting> root();

    /// Gives a plain setting the value that this copy of it has. What names a renamed item follows it.
    void change(const Setting& edited);
    /// Puts `json` in the place of a Setting::blank().
    void add(const Setting& blank, std::string_view json);
    /// Goes back to what the species, the defaults or the program give.
    void reset(const Setting& setting);
    /// Takes out an item with the rules that name it, or switches off an optional key, even one that is inherited.
    /// It is a part of the step `label`, if there is one.
    void remove(const Setting& setting, std::string label = "");

private:
    void tryLook(const Setting& edited);

    Session& session_;
    std::shared_ptr<const Setting> root_ = std::make_shared<Setting>();
    std::pair<std::string, uint64_t> read_; ///< the text of `root_`, and the session's loads
};

} // namespace grassbake::viewer
