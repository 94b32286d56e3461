#include "stage.h"

namespace grassbake::viewer {
Stage::Stage(const Device& device, VkExtent2D size)
    : device_(device),
      // Four samples a pixel cost a software rasteriser more than half of its frame.
      preview_(device,
               {.size = size, .multisampling = device.gpu().properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU}) {
    preview_.setGuest(this);
}

Stage::~Stage() {
    device_.gpu().vkDeviceWaitIdle(device_.gpu().device);
}

void Stage::follow(const Session& session, View& view, PaintTarget target, VkExtent2D windowSize,
                   std::vector<std::string>& news) {
    const auto scaled = [&](uint32_t pixels) {
        return std::max(static_cast<uint32_t>(static_cast<float>(pixels) * view.pictureScale), 1U);
    };
    if (const VkExtent2D wanted{scaled(windowSize.width), scaled(windowSize.height)};
        wanted.width != size().width || wanted.height != size().height)
        preview_.resize(wanted);
    if (std::exchange(ground_, session.ground()) != ground_)
        preview_.setGround(ground_ ? std::span(&ground_->part, 1) : std::span<const GroundPart>());

    try {
        followTessellation(session, view, target.layer);
    } catch (const Error& error) {
        view.tessellates = false;
        news.insert(news.end(), {headline(error), error.remedy()});
    }
    if (view.showsChanges)
        followChanges(session, news);
    show(view.tessellates ? std::nullopt : view.showsChanges && changes_ ? changes_->bake : session.grass());
    if (const std::vector<Error> errors = preview_.grass().tiles().takeErrors(); !errors.empty())
        news.push_back(headline(errors.front()));

    showsMap_ = view.showsMap;
    if (showsMap_)
        (map_ ? *map_ : map_.emplace(device_, preview_.mainTarget())).follow(session, target);
}

void Stage::followChanges(const Session& session, std::vector<std::string>& news) {
    if (changesJob_.valid() && changesJob_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        try {
            changes_ = changesJob_.get();
        } catch (const Error& error) {
            changes_.reset();
            news.push_back(headline(error));
        }
    }
    const std::optional<HeldBake>& before = session.compared();
    const std::optional<HeldBake>& after = session.grass();
    if (!before || !after || changesJob_.valid() || compared_ == Pair(before->source, after->source))
        return;
    compared_ = {before->source, after->source};
    changesJob_ = std::async(std::launch::async, showChanges, *before, *after);
}

void Stage::followTessellation(const Session& session, const View& view, size_t layer) {
    const LayerRecipe* settings = view.tessellates ? &session.recipe().layers.at(layer) : nullptr;
    const auto wanted = std::tuple(session.loads(), layer, settings != nullptr ? settings->visibility.size() : 0);
    if (tessellation_ && (settings == nullptr || wanted != tessellated_)) {
        tessellation_.reset();
        preview_.setGuest(this); // its ground has changed
    }
    if (settings == nullptr)
        return;
    if (!tessellation_) {
        tessellation_ =
            std::make_unique<Tessellation>(device_, preview_, session.recipe(), layer, ground_->part.textures);
        tessellated_ = wanted;
        preview_.setGuest(this);
    } else if (tessellatedRevision_ != session.revision()) {
        tessellation_->refreshMaps();
    }
    tessellatedRevision_ = session.revision();
    tessellation_->settings() = view.tessellation;
    tessellation_->setLook(settings->look);
    tessellation_->setDensity(settings->density);
}

void Stage::show(const std::optional<HeldBake>& bake) {
    if (std::exchange(shown_, bake ? bake->source : nullptr) == shown_)
        return;
    Streamer& tiles = preview_.grass().tiles();
    if (tile_ && bake) {
        tiles.replace(*tile_, bake->reader);
    } else if (bake) {
        tile_ = tiles.add(bake->reader);
    } else if (tile_) {
        tiles.remove(*tile_);
        tile_.reset();
    }
}

WorldBox Stage::subject() const {
    const WorldBox grass = tessellation_ ? tessellation_->grassBounds() : preview_.grassBounds();
    return grass.empty() ? preview_.groundBounds() : grass;
}

std::optional<ChangeCounts> Stage::changeCounts() const {
    return changes_ ? std::optional(changes_->counts) : std::nullopt;
}

void Stage::prepare(const Pass& pass) {
    if (tessellation_)
        tessellation_->prepare(pass);
}

WorldBox Stage::groundBounds() const {
    return tessellation_ ? tessellation_->groundBounds() : WorldBox{};
}

void Stage::drawGround(const Pass& pass) {
    tessellation_->drawGround(pass);
}

void Stage::draw(const Pass& pass) {
    if (tessellation_)
        tessellation_->draw(pass);
    if (showsMap_ && map_ && !pass.isShadow)
        map_->draw(pass);
}

} // namespace grassbake::viewer
