#include "stage.h"

namespace grassbake::viewer {

Stage::Stage(const Device& device)
    : device_(device),
      // Four samples a pixel cost a software rasteriser more than half of its frame.
      preview_(device,
               {.size = {1, 1}, .multisampling = device.gpu().properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU}) {}

void Stage::follow(const Session& session, View& view, PaintTarget target, VkExtent2D windowSize,
                   std::vector<std::string>& news) {
    const auto scaled = [&](uint32_t pixels) {
        return std::max(static_cast<uint32_t>(static_cast<float>(pixels) * view.pictureScale), 1U);
    };
    if (const VkExtent2D wanted{scaled(windowSize.width), scaled(windowSize.height)};
        wanted.width != size().width || wanted.height != size().height)
        preview_.resize(wanted);
    if (std::exchange(ground_, session.ground()) != ground_)
        preview_.setGround(ground_ ? ground_->part : GroundPart{});

    try {
        followTessellation(session, view, std::min(target.layer, session.recipe().layers.size() - 1));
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
        preview_.setGuest(nullptr);
        tessellation_.reset();
    }
    if (settings == nullptr)
        return;
    if (!tessellation_) {
        preview_.setGuest(&tessellation_.emplace(device_, preview_, session.recipe(), layer, ground_->part.textures));
        tessellated_ = wanted;
    } else if (tessellatedRevision_ != session.revision()) {
        tessellation_->refreshMaps();
    }
    tessellatedRevision_ = session.revision();
    tessellation_->settings = view.tessellation;
    tessellation_->look = settings->look;
    tessellation_->density = settings->density;
}

void Stage::show(const std::optional<HeldBake>& bake) {
    const std::shared_ptr<const ByteSource> before = std::exchange(shown_, bake ? bake->source : nullptr);
    if (before == shown_)
        return;
    Streamer& tiles = preview_.grass().tiles();
    if (!bake)
        tiles.remove(tile_);
    else if (before)
        tiles.replace(tile_, bake->reader);
    else
        tile_ = tiles.add(bake->reader);
}

} // namespace grassbake::viewer
