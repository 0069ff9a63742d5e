#include "core/view/channel_view.h"

#include "core/spectra/color_range.h"
#include "core/spectra/gaps.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr size_t keptDetails = 3;

/// The coarsest level of a pyramid that has a column for each pixel, or else the finest.
const Tile* levelFor(const Scan& scan, const Viewport& viewport, int64_t hop) {
    const double samplesPerPixel =
        (viewport.columnEdges.back() - viewport.columnEdges.front()) / double(viewport.columns());
    size_t level = 0;
    while (level + 1 < scan.tiles().size() &&
           double((scan.plan().framesPerColumn * hop) << (level + 1)) <= samplesPerPixel)
        ++level;
    return scan.tiles()[level].get();
}

/// Some of the levels that are ready, from all over the tile, without those of silence.
std::vector<float> someLevels(const Tile& tile) {
    const int64_t cells = tile.readyColumns * tile.rows();
    std::vector<float> levels;
    for (int64_t index = 0; index < colorRangeCells && cells > 0; ++index)
        if (const float level = tile.levels[index * cells / colorRangeCells]; level > silenceDb)
            levels.push_back(level);
    return levels;
}

} // namespace

ChannelView::ChannelView(Channel channel, const AnalysisSettings& settings, bool grows, double recentSeconds)
    : channel_(std::move(channel)), settings_(settings),
      framing_(std::make_shared<const Framing>(
          frame(channel_, rangeToFrame(channel_, wholeOf(channel_), settings.size), settings))),
      preview_(makePreview(channel_, *framing_)),
      firstPass_(std::make_shared<Scan>(
          channel_, framing_,
          firstPassPlan(*framing_, settings.pool, grows, recentSeconds * channel_.rateOrOne()))) {}

ChannelView::ChannelView(const ChannelView& earlier, Channel longer, double recentSeconds)
    : channel_(std::move(longer)), settings_(earlier.settings_),
      firstPass_(makeLongerScan(*earlier.firstPass_, channel_, settings_, recentSeconds)) {
    framing_ = firstPass_->framing();
}

Viewport ChannelView::viewport(Interval seconds, Interval frequenciesHz, bool logFrequency, int width,
                               int height) const {
    const double rateHz = channel_.rateOrOne();
    Viewport result{pixelEdges({seconds.low * rateHz, seconds.high * rateHz}, std::max(width, 1)),
                    pixelEdges(frequenciesHz, std::max(height, 1), logFrequency)};
    for (double& edge : result.rowEdges)
        edge = resolution().axis.binAt(edge) + 0.5;
    // The band ends at the centre of the bin at half the rate, which must not fall out by a rounding error.
    result.rowEdges.front() -= 1e-3;
    result.rowEdges.back() += 1e-3;
    return result;
}

bool ChannelView::firstPassHasRead(const Viewport& viewport) const {
    const Tile& finest = *firstPass_->tiles()[0];
    return firstPass_->complete() || finest.columnEdges[finest.readyColumns] >= viewport.columnEdges.back();
}

std::shared_ptr<Scan> ChannelView::detailFor(const Viewport& viewport) {
    // A detail may lack the bins that would show it a large offset.
    const Precision precision =
        std::max(firstPass_->precision(), preview_ ? preview_->precision() : Precision::Single);
    std::erase_if(details_, [&](const std::shared_ptr<Scan>& scan) { return scan->precision() < precision; });

    // A second pass over much of the file would only hold up the first.
    const double share =
        (viewport.columnEdges.back() - viewport.columnEdges.front()) / double(channel_.sampleCount());
    if (!firstPass_->complete() && share > 0.125)
        return nullptr;
    if (firstPassHasRead(viewport) && resolvesSpectrogram(firstPass_->plan(), *framing_, viewport))
        return nullptr;

    const auto found = std::ranges::find_if(details_, [&](const std::shared_ptr<Scan>& scan) {
        return resolvesSpectrogram(scan->plan(), *framing_, viewport);
    });
    if (found != details_.end()) {
        std::rotate(details_.begin(), found, found + 1);
    } else {
        // Passes that were overtaken before they had anything to show must not push out those that have.
        std::erase_if(details_, [](const std::shared_ptr<Scan>& scan) { return !scan->started(); });
        details_.resize(std::min(details_.size(), keptDetails - 1));
        ScanPlan plan = detailPlan(*framing_, viewport, settings_.pool);
        plan.grows = firstPass_->plan().grows;
        auto framing = std::make_shared<Framing>(*framing_);
        framing->job.precision = framing->resolution.precision = precision;
        details_.push_front(std::make_shared<Scan>(channel_, std::move(framing), std::move(plan)));
    }
    return details_.front()->complete() ? nullptr : details_.front();
}

void ChannelView::drawSpectrogram(const Viewport& viewport, Picture& picture) const {
    std::vector<const Tile*> tiles;
    tiles.reserve(details_.size() + 2);
    for (const std::shared_ptr<Scan>& scan : details_)
        tiles.push_back(scan->tiles()[0].get());
    const bool enough = resolvesSpectrogram(firstPass_->plan(), *framing_, viewport);
    tiles.insert(enough ? tiles.begin() : tiles.end(), levelFor(*firstPass_, viewport, resolution().hop));
    if (preview_ && !firstPass_->complete())
        tiles.push_back(preview_->tiles()[0].get());
    compose(tiles, viewport, settings_.pool, picture);
}

std::optional<Interval> ChannelView::automaticRangeDb() const {
    const Scan& scan = preview_ && !firstPass_->started() ? *preview_ : *firstPass_;
    const double peakDb = std::max(firstPass_->peakDb(), preview_ ? preview_->peakDb() : noLevel);
    if (peakDb <= silenceDb)
        return std::nullopt;
    // A zoom shows single frames of noise, which lie well below the maximum of many.
    return colorRangeOf(someLevels(*scan.tiles()[0]), peakDb, scan.plan().framesPerColumn > 2 ? 12 : 4);
}

int64_t ChannelView::bytes() const {
    return firstPass_->bytes() + (preview_ ? preview_->bytes() : 0);
}

Interval durationOf(const Channel& channel) {
    return {0, double(std::max<int64_t>(1, channel.sampleCount())) / channel.rateOrOne()};
}

Interval bandOf(const Channel& channel) {
    const double halfHz = channel.rateOrOne() / 2;
    const double centerHz = channel.offsetHz();
    return {centerHz - (channel.source.complex ? halfHz : 0), centerHz + halfHz};
}

} // namespace sidelobe
