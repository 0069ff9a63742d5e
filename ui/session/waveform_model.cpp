#include "ui/session/waveform_model.h"

namespace sidelobe::ui {
namespace {

constexpr size_t mostLanes = 32;
constexpr size_t keptDetails = 3;

} // namespace

std::vector<double> sampleEdges(const ShownChannel& shown, Interval seconds, int width) {
    const double rateHz = shown.channel->rateOrOne();
    return pixelEdges(
        {(seconds.low - shown.startSeconds) * rateHz, (seconds.high - shown.startSeconds) * rateHz},
        std::max(width, 1));
}

WaveformModel::WaveformModel(Session& session, Pane pane)
    : PaneModel(session, std::move(pane)), runner_(session, "Refining", "Zoom detail") {
    connect(&session.scans(), &ScanStore::advanced, this, &PaneModel::changed);
    connect(&session, &Session::viewChanged, &runner_, &ScanRunner::clearHalt);
    connect(&session, &Session::resumed, this, &PaneModel::changed);
}

void WaveformModel::update() {
    lanes_.clear();
    std::ranges::copy_if(channels(), std::back_inserter(lanes_), [&](const ShownChannel& shown) {
        return comparable(*shown.channel, *lead()->channel);
    });
    if (lanes_.size() > mostLanes) {
        const size_t leading = std::ranges::find(lanes_, *lead()) - lanes_.begin();
        lanes_.erase(lanes_.begin(), lanes_.begin() + ptrdiff_t(leading / mostLanes * mostLanes));
        lanes_.resize(std::min(lanes_.size(), mostLanes));
    }
    const auto hasGone = [&](const Detail& detail) {
        return std::ranges::count(lanes_, detail.channel, &ShownChannel::channel) == 0;
    };
    std::erase_if(details_, hasGone);
    if (std::ranges::any_of(coming_, hasGone)) {
        coming_.clear();
        runner_.stop();
    }

    // Any pass over the whole channel will do, whatever its frames.
    ScanStore& scans = session().scans();
    std::vector<ScanKey> keys;
    for (const ShownChannel& lane : lanes_) {
        ScanKey key{lane.channel, wholeOf(*lane.channel),
                    scanSettings(session().analysis(), lane.channel->source.complex)};
        if (key.range.count() > 0)
            keys.push_back(scans.overviewKeyOf(std::move(key)));
    }
    scans.want(this, std::move(keys));
}

CatchUp WaveformModel::catchUp() {
    if (width_ == 0 || !pane().linksTime)
        return {};
    return [self = QPointer(this), lanes = lanes_, details = details_,
            width = width_](const Growth& growth, const Control& control) -> std::function<void()> {
        std::vector<Detail> grown;
        std::vector<SampleSource> sources;
        std::vector<std::shared_ptr<Envelope>> envelopes;
        for (const ShownChannel& lane : lanes) {
            const ChannelPointer longer = growth.of(lane.channel);
            // The pass over the whole channel is fine enough for a view of all of it.
            if (!longer || !growth.seconds)
                continue;
            const auto envelope =
                envelopeFor(longer->source, sampleEdges(lane, *growth.seconds, width), lanes.size());
            if (envelope->columns() == 0)
                continue;
            if (const auto before = std::ranges::find(details, lane.channel, &Detail::channel);
                before != details.end())
                copySettled(*envelope, longer->source, *before->envelope, lane.channel->source);
            grown.push_back({longer, envelope});
            sources.push_back(longer->source);
            envelopes.push_back(envelope);
        }
        fillEnvelopes(growth.backend, sources, envelopes, {control.stop});
        return [self, grown] {
            if (self)
                self->details_.insert(self->details_.begin(), grown.begin(), grown.end());
        };
    };
}

bool WaveformModel::isClipped(const ShownChannel& lane) const {
    return std::ranges::any_of(session().scans().overviewsOf(lane.channel), &Scan::clipped);
}

std::vector<Waveform> WaveformModel::waveforms(Interval seconds, int width) {
    width_ = width;
    std::vector<Waveform> waveforms;
    std::vector<Detail> wanted;
    bool isComing = runner_.active();
    for (const ShownChannel& lane : lanes_) {
        const std::vector<double> edges = sampleEdges(lane, seconds, width);
        const int64_t count = lane.channel->sampleCount();
        const std::vector<std::shared_ptr<Scan>> overviews = session().scans().overviewsOf(lane.channel);
        std::vector<const Envelope*> envelopes;
        bool isRead = false;
        for (const std::shared_ptr<Scan>& scan : overviews) {
            envelopes.push_back(scan->envelope());
            isRead = isRead || (scan->complete() && !scan->plan().sparse);
        }
        for (const Detail& detail : details_)
            if (detail.channel == lane.channel)
                envelopes.push_back(detail.envelope.get());
        // The coarsest that is fine enough is the quickest to draw. Failing that, the finer the better.
        const auto rank = [&](const Envelope* envelope) {
            const bool enough = resolves(*envelope, count, edges);
            return std::pair(!enough, enough ? -envelope->samplesPerColumn : envelope->samplesPerColumn);
        };
        std::ranges::stable_sort(envelopes, {}, rank);
        waveforms.push_back(composeWaveform(envelopes, edges));

        // A second pass over much of the file would only hold up the first.
        const bool isEnough = !envelopes.empty() && !rank(envelopes.front()).first;
        if (isEnough || overviews.empty() || (!isRead && edges.back() - edges.front() > double(count) / 8))
            continue;
        wanted.push_back({lane.channel, envelopeFor(lane.channel->source, edges, lanes_.size())});
        const auto coming = std::ranges::find(coming_, lane.channel, &Detail::channel);
        isComing = isComing && coming != coming_.end() && willResolve(*coming->envelope, count, edges);
    }
    if (wanted.empty())
        runner_.stop();
    else if (!isComing)
        fetch(wanted);
    return waveforms;
}

void WaveformModel::fetch(const std::vector<Detail>& wanted) {
    coming_ = wanted;
    runner_.stop();
    runner_.make(
        [wanted, &backend = session().backend()](const Control& control) {
            std::vector<SampleSource> sources;
            std::vector<std::shared_ptr<Envelope>> envelopes;
            for (const Detail& detail : wanted) {
                sources.push_back(detail.channel->source);
                envelopes.push_back(detail.envelope);
            }
            return fillEnvelopes(backend, sources, envelopes, control);
        },
        [this](const JobReport& report) {
            emit session().jobs().timed({"Zoom detail", coming_.size() == 1
                                                            ? QString::fromStdString(coming_[0].channel->name)
                                                            : QString("%1 channels").arg(coming_.size())},
                                        report);
            details_.insert(details_.begin(), coming_.begin(), coming_.end());
            details_.resize(std::min(details_.size(), keptDetails * lanes_.size()));
            coming_.clear();
            emit changed();
        });
}

} // namespace sidelobe::ui
