#include "shape_tool.h"

#include "starters.h"

#include "base/text.h"

#include <fmt/format.h>

namespace grassbake::viewer {
namespace {

constexpr std::array kShapeUses{ShapeUse::ClearsAll, ShapeUse::ClearsLayer, ShapeUse::GrowsLayer};

glm::dvec2 inCentimetres(glm::dvec2 place) {
    return glm::round(place * 100.0) / 100.0 + 0.0; // and never -0
}

std::string placeText(glm::dvec2 place) {
    return fmt::format("[{}, {}]", place.x, place.y);
}

std::string placesText(const std::vector<glm::dvec2>& places) {
    std::vector<std::string> items;
    std::ranges::transform(places, std::back_inserter(items), placeText);
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string labelFor(std::string_view verb, const DrawnShape& shape) {
    return fmt::format("{} {}", verb, shape.name.empty() ? shape.key() : shape.name);
}

} // namespace

void ShapeTool::follow(size_t layer) {
    const bool isSameGround = std::exchange(ground_, session_.ground()) == ground_;
    const bool isSameLayer = std::exchange(layer_, layer) == layer;
    if (std::exchange(root_, settings_.root()) == root_ && isSameGround && isSameLayer)
        return;
    if (!isSameGround)
        shapes_.clear();
    shapes_ = drawnShapesOf(session_, *root_, layer, shapes_);

    // An undo or a reload may have taken away what was being worked on.
    const DrawnShape* shape = selected();
    if (!draft_.owner.empty() && (shape == nullptr || shape->name != draft_.name))
        draft_ = {};
    if (shape == nullptr || point_ >= shape->points.size() || (drag_ && drag_->points.size() != shape->points.size())) {
        point_.reset();
        drag_.reset();
    }
}

const DrawnShape* ShapeTool::selected() const {
    const auto found = std::ranges::find(shapes_, selected_, &DrawnShape::owner);
    return found == shapes_.end() ? nullptr : &*found;
}

void ShapeTool::select(const KeyPath& owner) {
    selected_ = owner;
    point_.reset();
}

void ShapeTool::place(const Ray& ray, bool isOutline) {
    const std::optional<ShapeHit> own = pickShape({&draft_, 1}, ray, reach);
    if (own && !own->isOnLine && (own->point + 1 == draft_.points.size() || (own->point == 0 && isOutline))) {
        if (!draft_.owner.empty())
            finish();
        return;
    }
    const std::optional<glm::dvec3> ground = pickGround(session_, ray);
    if (!ground)
        return;
    if (!isDrawing()) {
        draft_ = {.isOutline = isOutline};
        select({});
    }
    draft_.points.push_back(inCentimetres(fromAbove(*ground)));
    writeDraft();
}

void ShapeTool::writeDraft() {
    draft_.drape(session_);
    if (draft_.points.size() < draft_.fewestPoints())
        return;
    if (!draft_.owner.empty()) {
        writePoints(draft_, draft_.points, labelFor("Draw", draft_));
        return;
    }
    const ShapeUse use = draft_.isOutline ? outlineUse : curveUse;
    const char* wanted = draft_.isOutline ? (use == ShapeUse::GrowsLayer ? "field" : "area")
                                          : (use == ShapeUse::ClearsAll ? "road" : "line");
    const std::shared_ptr<const Setting> root = settings_.root();
    const Setting& shapes = *root->find("shapes");
    draft_.name = unusedName(shapes, wanted);
    const std::string label = labelFor("Draw", draft_);
    const std::string json =
        fmt::format(R"({{ "name": {}, "{}": {} }})", quotedText(draft_.name), draft_.key(), placesText(draft_.points));
    if (session_.set(shapes.blank().path, json, label)) {
        draft_ = {};
        return;
    }
    selected_ = draft_.owner = shapes.blank().path;
    addRule(draft_, use, draft_.isOutline ? 0 : curveWidth, label);
    follow(layer_);
}

void ShapeTool::finish() {
    if (!std::exchange(draft_, {}).owner.empty())
        session_.endStep();
}

void ShapeTool::writePoints(const DrawnShape& shape, const std::vector<glm::dvec2>& points, std::string_view label) {
    session_.set(shape.owner / shape.key(), placesText(points), label);
    follow(layer_);
}

void ShapeTool::grab(const Ray& ray, Held held) {
    const std::optional<ShapeHit> hit = pickShape(shapes_, ray, reach);
    const bool wasSelected = hit && shapes_[hit->shape].owner == selected_;
    select(hit ? shapes_[hit->shape].owner : KeyPath());
    if (!hit)
        return;
    if (!hit->isOnLine && !held.shift)
        point_ = hit->point;
    if (held.control) {
        if (point_)
            removeSelected();
        return;
    }
    const std::optional<glm::dvec3> ground = pickGround(session_, ray);
    if (!ground || (hit->isOnLine && !held.shift && !wasSelected))
        return;

    const DrawnShape& shape = shapes_[hit->shape];
    Drag drag{fromAbove(*ground), shape.points, labelFor(held.shift ? "Move" : "Move a point of", shape)};
    if (hit->isOnLine && !held.shift) {
        point_ = hit->point + 1;
        drag.label = labelFor("Add a point to", shape);
        drag.points.insert(drag.points.begin() + static_cast<ptrdiff_t>(hit->point) + 1, inCentimetres(drag.from));
        writePoints(shape, drag.points, drag.label);
    }
    drag_ = drag;
}

void ShapeTool::move(const Ray& ray) {
    const DrawnShape* shape = selected();
    const std::optional<glm::dvec3> ground = pickGround(session_, ray);
    if (!drag_ || shape == nullptr || !ground)
        return;
    const glm::dvec2 shift = fromAbove(*ground) - drag_->from;
    std::vector<glm::dvec2> points = drag_->points;
    for (size_t index = 0; index < points.size(); ++index)
        if (point_.value_or(index) == index && shift != glm::dvec2(0))
            points[index] = inCentimetres(points[index] + shift);
    if (points == shape->points || points.size() != shape->points.size())
        return;
    if (point_) { // the rest of the list stays as it was typed
        session_.set(shape->owner / shape->key() / *point_, placeText(points[*point_]), drag_->label);
        follow(layer_);
    } else {
        writePoints(*shape, points, drag_->label);
    }
}

void ShapeTool::removeSelected() {
    const DrawnShape* shape = selected();
    drag_.reset();
    if (isDrawing() && (draft_.owner.empty() || draft_.points.size() > draft_.fewestPoints())) {
        draft_.points.pop_back();
        writeDraft();
    } else if (shape != nullptr && point_ && shape->points.size() > shape->fewestPoints()) {
        const KeyPath point = shape->owner / shape->key() / *std::exchange(point_, std::nullopt);
        session_.remove(point, labelFor("Delete a point of", *shape));
    } else if (shape != nullptr) {
        settings_.remove(*root_->find(shape->owner));
        select({});
    }
    follow(layer_);
}

KeyPath ShapeTool::listFor(ShapeUse use) const {
    return use == ShapeUse::ClearsAll ? KeyPath{"blockers"}
                                      : KeyPath{"layers", layer_, use == ShapeUse::GrowsLayer ? "near" : "blockers"};
}

std::vector<KeyPath> ShapeTool::rulesFor(ShapeUse use) const {
    const DrawnShape* shape = selected();
    const Setting* list = shape != nullptr && use != ShapeUse::Nothing ? root_->find(listFor(use)) : nullptr;
    std::vector<KeyPath> rules;
    if (list != nullptr)
        for (const Setting& rule : list->members)
            if (shape->name.empty() ? rule.path == selected_
                                    : lowerCase(rule.textOf("shape")) == lowerCase(shape->name))
                rules.push_back(rule.path);
    return rules;
}

bool ShapeTool::hasUse(ShapeUse use) const {
    if (use != ShapeUse::Nothing || selected() == nullptr)
        return !rulesFor(use).empty();
    bool isUsed = false;
    forEachShapeRule(session_.document().settings(), [&](const auto& rule, const LayerRecipe* /*layer*/) {
        isUsed = isUsed || rule.shape.name == selected()->name;
    });
    return !isUsed;
}

std::optional<KeyPath> ShapeTool::firstRule() const {
    for (const ShapeUse use : kShapeUses)
        if (const std::vector<KeyPath> rules = rulesFor(use); !rules.empty())
            return rules.front();
    return std::nullopt;
}

void ShapeTool::addRule(const DrawnShape& shape, ShapeUse use, double width, std::string_view label) {
    if (use == ShapeUse::Nothing)
        return;
    const std::string edges = width > 0 ? fmt::format(R"(, "margin": {}, "soft": {:.2g})", width / 2, width / 6) : "";
    const std::string json = fmt::format(R"({{ "shape": {}{} }})", quotedText(shape.name), edges);
    session_.set(settings_.root()->find(listFor(use))->blank().path, json, label);
}

void ShapeTool::setUse(ShapeUse use) {
    if (selected() == nullptr)
        return;
    const DrawnShape shape = *selected();
    const std::string label = labelFor("Change the use of", shape);
    const double width = selectedWidth().value_or(shape.isOutline ? 0 : curveWidth);
    const bool hasIt = !rulesFor(use).empty();
    for (const ShapeUse other : kShapeUses) {
        for (size_t left = other == use ? 0 : rulesFor(other).size(); left > 0; --left) {
            settings_.remove(*root_->find(rulesFor(other).back()), label);
            follow(layer_);
        }
    }
    if (!hasIt)
        addRule(shape, use, width, label);
    follow(layer_);
}

std::optional<double> ShapeTool::selectedWidth() const {
    const std::optional<KeyPath> rule = firstRule();
    return rule ? std::optional(2 * root_->find(*rule / "margin")->numbers.front()) : std::nullopt;
}

void ShapeTool::setSelectedWidth(double metres) {
    if (const std::optional<KeyPath> rule = firstRule())
        session_.set(*rule / "margin", fmt::format("{}", metres / 2), labelFor("Widen", *selected()));
    follow(layer_);
}

void ShapeTool::appendMarks(Marks& marks) const {
    constexpr glm::vec3 kSelected(1, 0.62F, 0.05F);
    constexpr glm::vec3 kPointedAt(1);
    constexpr glm::vec3 kOther(0.35F, 0.62F, 0.9F);
    const auto append = [&](const DrawnShape& shape, glm::vec3 color, std::optional<size_t> boldPoint) {
        for (size_t end = 1; end < shape.line.size(); ++end)
            marks.lines.push_back({shape.line[end - 1].point, shape.line[end].point, color});
        for (size_t point = 0; point < shape.handles.size(); ++point)
            marks.dots.push_back({shape.handles[point], color, boldPoint == point, point == 0 ? shape.name : ""});
    };
    const auto hit = pointer_ && !isDrawing() && !drag_ ? pickShape(shapes_, *pointer_, reach) : std::nullopt;
    for (size_t index = 0; index < shapes_.size(); ++index) {
        const bool isSelected = shapes_[index].owner == selected_;
        const bool isPointedAt = hit && hit->shape == index;
        if (!isSelected || !isDrawing())
            append(shapes_[index],
                   isSelected    ? kSelected
                   : isPointedAt ? kPointedAt
                                 : kOther,
                   isPointedAt && !hit->isOnLine ? hit->point
                   : isSelected                  ? point_
                                                 : std::nullopt);
    }
    if (isDrawing()) { // as it would be after a click here
        DrawnShape next = draft_;
        if (const auto ground = pointer_ ? pickGround(session_, *pointer_) : std::nullopt) {
            next.points.push_back(fromAbove(*ground));
            next.drape(session_);
        }
        append(next, kSelected, std::nullopt);
    }
}

} // namespace grassbake::viewer
