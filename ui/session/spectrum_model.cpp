#include "ui/session/spectrum_model.h"
#include "core/compute/growth.h"
#include "ui/session/live.h"

namespace sidelobe::ui {

SpectrumModel::SpectrumModel(Session& session, Pane pane)
    : PaneModel(session, std::move(pane)), traces_(std::make_shared<const Traces>(makeTraces({}))),
      persistenceRunner_(session, "Persistence", "Persistence"), traceRunner_(session.jobs(), {}) {
    connect(&session.scans(), &ScanStore::advanced, this, &SpectrumModel::gather);
    connect(&persistenceRunner_, &ScanRunner::advanced, this, &SpectrumModel::fetchPersistence);
    connect(&persistenceRunner_, &ScanRunner::advanced, this, &PaneModel::changed);
}

ScanKey SpectrumModel::keyOf(const ShownChannel& shown) const {
    return {shown.channel, session().selectedRange(shown.place),
            scanSettings(analysis(), shown.channel->source.complex)};
}

bool SpectrumModel::needsHolds() const {
    const bool showsMore = display().persistence || display().extraTraces != std::array<bool, 3>();
    return pane().kind != PaneKind::ChannelTable &&
           (analysis().average != Pool::Mean || (pane().kind == PaneKind::Spectrum && showsMore));
}

void SpectrumModel::update() {
    std::vector<ScanKey> keys;
    std::vector<ScanKey> wanted;
    for (const ShownChannel& shown : channels())
        if (keys.emplace_back(keyOf(shown)).range.count() > 0 && comparable(*shown.channel, *lead()->channel))
            wanted.push_back(keys.back());
    if (std::exchange(keys_, keys) != keys)
        persistenceRunner_.clearHalt();
    session().scans().want(this, std::move(wanted),
                           pane().kind == PaneKind::ChannelTable ? ScanStore::Need::Sums
                           : needsHolds()                        ? ScanStore::Need::Holds
                                                                 : ScanStore::Need::Mean);
    gather();
}

CatchUp SpectrumModel::catchUp() {
    if (!display().persistence || !persistence_ || lead() == nullptr ||
        persistenceKey_.settings != keyOf(*lead()).settings ||
        persistenceKey_.range != wholeOf(*persistenceKey_.channel))
        return {};
    return [self = QPointer(this), key = persistenceKey_, earlier = persistence_,
            shown = lead()->channel](const Growth& growth, const Control& control) -> std::function<void()> {
        const ChannelPointer longer = growth.of(shown);
        if (!longer || !continues(shown->source, key.channel->source))
            return [] {};
        const std::shared_ptr<Scan> scan = makeLongerScan(*earlier, *longer, key.settings, 0);
        scan->run(growth.backend, {control.stop});
        return [self, scan, grownKey = ScanKey{longer, wholeOf(*longer), key.settings}] {
            if (self) {
                self->persistenceKey_ = grownKey;
                self->persistence_ = scan;
            }
        };
    };
}

void SpectrumModel::gather() {
    // Another pane's work may be announced before this one has followed a change.
    if (keys_.size() != channels().size() ||
        !std::ranges::equal(keys_, channels(), {}, &ScanKey::channel, &ShownChannel::channel))
        return;
    const ScanStore& scans = session().scans();
    const bool isSpectrum = pane().kind == PaneKind::Spectrum;
    const TraceInputs earlier =
        std::exchange(inputs_, {.kind = pane().kind,
                                .lead = lead() != nullptr ? size_t(lead() - channels().data()) : 0,
                                .scale = analysis().scale,
                                .average = needsHolds() ? analysis().average : Pool::Mean,
                                .extraTraces = isSpectrum ? display().extraTraces : std::array<bool, 3>(),
                                .difference = display().difference,
                                .frozen = isSpectrum ? session().workspace().reference : nullptr,
                                .current = true});
    isGrowing_ = false;
    for (size_t index = 0; index < keys_.size(); ++index) {
        const ScanKey& key = keys_[index];
        TraceSource& source = inputs_.sources.emplace_back(TraceSource{channels()[index]});
        if (!comparable(*key.channel, *lead()->channel))
            source.problem = key.channel->rateHz ? "has a sample rate" : "has no sample rate";
        else if (key.range.count() == 0)
            source.problem = "no samples in the selection";
        if (!source.problem.empty())
            continue;
        const std::shared_ptr<Scan> scan = scans.scanOf(key, needsHolds());
        source.spectra = !scan                            ? nullptr
                         : session().live().isScrolling() ? scan->recentSpectra()
                                                          : scan->spectra();
        bool complete = source.spectra && source.spectra->complete;
        if (pane().kind == PaneKind::ChannelTable) {
            source.scan = scan;
            source.tally = scans.tallyOf(key);
            complete = complete && source.tally && source.tally->complete();
        }
        inputs_.current = inputs_.current && complete;
        isGrowing_ = isGrowing_ || (!complete && scans.isComing(key));
        // The earlier spectrum stays for the moment that the new one takes, so that the plot does not blink.
        const bool isSame = index < earlier.sources.size() &&
                            earlier.sources[index].shown.channel == key.channel &&
                            earlier.scale == inputs_.scale;
        if (!source.spectra && isSame && scans.isComing(key)) {
            const auto serves = [&](const std::shared_ptr<const Spectra>& spectra) {
                return spectra && (!needsHolds() || spectra->averages[size_t(Pool::Max)] > 0);
            };
            for (const std::shared_ptr<const Spectra>& spectra :
                 {earlier.sources[index].spectra, scans.newestSpectraLike(key)})
                source.spectra = serves(spectra) ? spectra : source.spectra;
        }
    }
    fetchPersistence();
    rebuild();
}

void SpectrumModel::fetchPersistence() {
    const std::shared_ptr<const Spectra> spectra =
        inputs_.sources.empty() ? nullptr : inputs_.sources[inputs_.lead].spectra;
    if (!display().persistence || pane().kind != PaneKind::Spectrum || !inputs_.current || !spectra ||
        !spectra->hasMean()) {
        persistenceRunner_.follow(nullptr);
        return;
    }
    const ScanKey key = keys_.at(inputs_.lead);
    if (persistenceKey_ == key) {
        persistenceRunner_.follow(persistence_);
        return;
    }
    persistenceRunner_.make(
        [key, spectra, grows = session().live().grows(key.channel)](const Control&) {
            return makePersistenceScan(*key.channel, key.range, key.settings, *spectra, grows);
        },
        [this, key](std::shared_ptr<Scan> made) {
            persistenceKey_ = key;
            persistence_ = std::move(made);
            fetchPersistence();
        });
}

std::shared_ptr<const Tile> SpectrumModel::persistence() const {
    const bool current = display().persistence && traces_->current && !traces_->empty() &&
                         lead() != nullptr && persistenceKey_ == keyOf(*lead());
    return current ? persistence_->persistence() : nullptr;
}

void SpectrumModel::rebuild() {
    // The traces of many channels take long, and must leave the pass most of the time.
    constexpr double quickSeconds = 0.004;
    const bool isTooSoon = isGrowing_ && !traces_->empty() && buildSeconds_ > quickSeconds &&
                           sinceBuild_.seconds() < 25 * buildSeconds_;
    if (traceRunner_.busy() || inputs_ == built_ || isTooSoon)
        return;
    built_ = inputs_;
    sinceBuild_ = {};
    traceRunner_.start(
        [inputs = inputs_](const Control&) {
            const Stopwatch stopwatch;
            auto traces = std::make_shared<const Traces>(makeTraces(inputs));
            return std::pair(std::move(traces), stopwatch.seconds());
        },
        [this](const std::pair<std::shared_ptr<const Traces>, double>& made) {
            std::tie(traces_, buildSeconds_) = made;
            rebuild();
            emit changed();
            if (pane().kind == PaneKind::Spectrum)
                emit session().tracesChanged();
        });
}

std::shared_ptr<const Traces> tracesInView(const Session& session) {
    static const auto none = std::make_shared<const Traces>(makeTraces({}));
    const auto* model = static_cast<const SpectrumModel*>(session.panes().foremost({PaneKind::Spectrum}));
    return model != nullptr ? model->traces() : none;
}

} // namespace sidelobe::ui
