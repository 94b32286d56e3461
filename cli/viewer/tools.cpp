#include "tools.h"

namespace grassbake::viewer {
namespace {

constexpr double kDabSpacing = 0.2; ///< of the radius
constexpr double kMostDabsAMove = 128;

Tool oppositeOf(Tool tool) {
    for (const auto& [one, other] :
         {std::pair(Tool::Add, Tool::Erase), {Tool::Fill, Tool::Clear}, {Tool::Mow, Tool::Regrow}})
        if (tool == one || tool == other)
            return tool == one ? other : one;
    return tool;
}

} // namespace

std::optional<Terrain::Hit> pickLevel(const Session& session, const Ray& ray) {
    if (session.ground())
        return session.ground()->terrain.pick(ray);
    const std::optional<glm::dvec3> point = session.grass() ? pickGrass(session.grass()->reader, ray) : std::nullopt;
    return point ? std::optional(Terrain::Hit{*point, {0, 1, 0}, 0}) : std::nullopt;
}

size_t Tools::layerCount() const {
    const std::optional<HeldBake>& grass = session_.grass();
    return session_.isEditable() || !grass ? session_.document().settings().layers.size()
                                           : grass->reader.layers().size();
}

void Tools::followSession() {
    if (target_.layer >= layerCount())
        pickLayer(std::max<size_t>(layerCount(), 1) - 1);
    if (target_.map != PaintTarget::kOwnPaint) {
        const std::vector<MapLookup>& maps = session_.document().settings().layers[target_.layer].visibility;
        if (target_.map >= maps.size() || maps[target_.map].file != picked_.file ||
            maps[target_.map].name != picked_.name)
            target_.map = PaintTarget::kOwnPaint;
    }
    if (worksOnShapes(tool_))
        shapes.follow(target_.layer);
}

PaintTarget Tools::target() const {
    const std::vector<LayerRecipe>& layers = session_.document().settings().layers;
    const bool hasMap = target_.layer < layers.size() && !layers[target_.layer].visibility.empty();
    return view_.tessellates && hasMap ? PaintTarget{target_.layer, 0} : target_;
}

void Tools::pickLayer(size_t layer) {
    if (std::exchange(target_.layer, layer) != layer)
        target_.map = PaintTarget::kOwnPaint;
}

void Tools::pickPaint(PaintKind kind) {
    target_ = {.layer = target_.layer, .kind = kind};
}

void Tools::pickMap(size_t map) {
    picked_ = session_.document().settings().layers.at(target_.layer).visibility.at(map);
    target_ = {target_.layer, map};
}

void Tools::pickTool(Tool tool) {
    release();
    shapes.finish();
    tool_ = tool;
    followSession();
}

float* Tools::radius() {
    switch (active_.value_or(tool_)) {
    case Tool::Add:
    case Tool::Erase:
    case Tool::Unpaint:
    case Tool::Smooth: return &brush.radius;
    case Tool::Trample: return &trampler().radius;
    case Tool::Mow:
    case Tool::Regrow: return &cutRadius;
    default: return nullptr;
    }
}

Trampler& Tools::trampler() {
    return selected_ < view_.tramplers.size() ? view_.tramplers[selected_] : nextTrampler_;
}

void Tools::removeSelected() {
    if (worksOnShapes(tool_)) {
        shapes.removeSelected();
        if (!isInUse())
            session_.endStep();
        return;
    }
    nextTrampler_ = trampler();
    if (selected_ < view_.tramplers.size())
        view_.tramplers.erase(view_.tramplers.begin() + static_cast<ptrdiff_t>(selected_));
    selected_ = view_.tramplers.size() - 1;
}

void Tools::grabTrampler(const Ray& ray) {
    nextTrampler_ = trampler();
    const auto found = std::ranges::find_if(view_.tramplers, [&](const Trampler& each) {
        const double along = glm::dot(each.centre - ray.origin, ray.direction);
        return along > 0 && glm::distance(ray.at(along), each.centre) < each.radius;
    });
    selected_ = static_cast<size_t>(found - view_.tramplers.begin());
    if (found == view_.tramplers.end() && pickLevel(session_, ray))
        view_.tramplers.push_back(nextTrampler_);
}

void Tools::press(const Ray& ray, Held held) {
    release();
    if (tool_ == Tool::Look || ((paints(tool_) || worksOnShapes(tool_)) && !session_.isEditable()))
        return;
    followSession();
    if (tool_ == Tool::Curve || tool_ == Tool::Outline) {
        const bool wasDrawing = shapes.isDrawing();
        shapes.place(ray, tool_ == Tool::Outline);
        if (wasDrawing && !shapes.isDrawing())
            tool_ = Tool::Points;
        return;
    }
    active_ = held.control ? oppositeOf(tool_) : tool_;
    if (tool_ == Tool::Trample)
        grabTrampler(ray);
    else if (tool_ == Tool::Points)
        shapes.grab(ray, held);
    move(ray);
    if (tool_ == Tool::Fill || tool_ == Tool::Clear)
        release();
}

void Tools::move(const Ray& ray) {
    if (active_ == Tool::Points) {
        shapes.move(ray);
        return;
    }
    const std::optional<Terrain::Hit> hit = active_ ? pickLevel(session_, ray) : std::nullopt;
    if (!hit || !active_) {
        last_.reset();
        return;
    }
    // Dabs fill the gap since the last event. Each is ray cast, so that it stays on the ground.
    if (last_ && active_ != Tool::Trample && radius() != nullptr) {
        const double dabs =
            std::min(glm::distance(last_->second, hit->point) / (kDabSpacing * *radius()), kMostDabsAMove);
        if (dabs < 0.5)
            return;
        for (int dab = 1; dab < dabs; ++dab) {
            const Ray& from = last_->first;
            const glm::dvec3 origin = glm::mix(from.origin, ray.origin, dab / dabs);
            const glm::dvec3 aim = glm::mix(last_->second, hit->point, dab / dabs);
            if (const auto between = pickLevel(session_, {origin, glm::normalize(aim - origin)}))
                apply(*active_, *between);
        }
    }
    apply(*active_, *hit);
    last_ = {ray, hit->point};
}

void Tools::hover(const std::optional<Ray>& ray) {
    pointed_ = ray ? pickLevel(session_, *ray) : std::nullopt;
    shapes.hover(ray);
    if (ray)
        move(*ray); // the camera may have moved
}

std::optional<Tool> Tools::release() {
    if (active_)
        session_.endStep();
    shapes.release();
    last_.reset();
    return std::exchange(active_, std::nullopt);
}

void Tools::apply(Tool active, const Terrain::Hit& hit) {
    brush.mode = active == Tool::Smooth                        ? BrushMode::Smooth
                 : active == Tool::Unpaint                     ? BrushMode::Unpaint
                 : active == Tool::Add || active == Tool::Fill ? BrushMode::Add
                                                               : BrushMode::Erase;
    if (active == Tool::Fill || active == Tool::Clear)
        session_.fill(target(), brush, session_.ground()->terrain.parts()[hit.part].object);
    else if (paints(active))
        session_.dab(target(), brush, hit.point);
    else if (active == Tool::Trample)
        trampler().centre = hit.point;
    else
        mow_({hit.point, cutRadius, cutHeight}, active == Tool::Regrow);
}

Marks Tools::marks() {
    Marks marks;
    if (worksOnShapes(tool_))
        shapes.appendMarks(marks);
    else if (tool_ != Tool::Look)
        appendOutlines(marks.lines);
    return marks;
}

void Tools::appendOutlines(std::vector<Line>& lines) {
    const Tool shown = active_.value_or(tool_);
    const glm::vec3 color = kToolInfos[static_cast<size_t>(shown)].color;
    if (shown == Tool::Trample) {
        for (const Trampler& each : view_.tramplers)
            for (const glm::dvec3 axis : {glm::dvec3(1, 0, 0), {0, 1, 0}, {0, 0, 1}})
                appendRing(lines, each.centre, axis, each.radius, &each == &trampler() ? color : glm::vec3(0.8F));
        return;
    }
    if (!pointed_ || (paints(shown) && !session_.isEditable()))
        return;

    const Terrain::Hit& hit = *pointed_;
    if (radius() == nullptr) {
        const std::vector<Terrain::Part>& parts = session_.ground()->terrain.parts();
        for (const Terrain::Part& part : parts)
            if (part.object == parts[hit.part].object && !part.bounds.empty())
                appendBox(lines, part.bounds, color);
        return;
    }
    const double size = *radius();
    const auto drape = [&](glm::dvec3 point) {
        const auto under =
            session_.ground() ? pickLevel(session_, {point + size * hit.normal, -hit.normal}) : std::nullopt;
        return under && glm::distance(under->point, point) < size ? under->point : point;
    };
    appendRing(lines, hit.point, hit.normal, size, color, drape);
    if (paints(shown))
        appendRing(lines, hit.point, hit.normal, size * (1 - brush.falloff), 0.7F * color, drape);
}

} // namespace grassbake::viewer
