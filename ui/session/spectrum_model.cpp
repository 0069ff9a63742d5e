#include "ui/session/spectrum_model.h"

#include "ui/session/picture_model.h"

namespace sidelobe::ui {
namespace {

constexpr int64_t keptBytes = 32 << 20;
constexpr size_t keptEntries = 32;
/// A dragged selection gets its first spectrum after this long, however often it moves meanwhile.
constexpr double firstSightSeconds = 0.03;

} // namespace

std::string nameOf(const Session& session, ChannelRef channel) {
    if (const DerivedChannel* derived = session.workspace().derivedChannel(channel.file))
        return derived->name;
    const std::shared_ptr<const Recording> recording = session.library().recording(channel.file);
    std::string file = toUtf8(session.workspace().file(channel.file)->path.filename());
    if (!recording || recording->channels.size() == 1 || channel.channel >= std::ssize(recording->channels))
        return file;
    const std::string& name = recording->channels.at(channel.channel).name;
    return session.workspace().files.size() > 1 ? file + ": " + name : name;
}

SpectrumModel::SpectrumModel(Session& session)
    : session_(session), traces_(std::make_shared<const Traces>(makeTraces({}))),
      scanRunner_(session, "Spectrum", "Spectrum"), persistenceRunner_(session, "Persistence", "Persistence"),
      traceRunner_(session.jobs(), {}) {
    connect(&session, &Session::changed, this, &SpectrumModel::followSession);
    connect(&session.pictures(), &PictureModel::changed, this, &SpectrumModel::update);
    connect(&scanRunner_, &ScanRunner::advanced, this, &SpectrumModel::update);
    connect(&persistenceRunner_, &ScanRunner::advanced, this, &SpectrumModel::update);
    connect(&persistenceRunner_, &ScanRunner::advanced, this, &SpectrumModel::changed);
}

SpectrumModel::Key SpectrumModel::keyOf(const ChannelPointer& channel) const {
    AnalysisSettings settings = scanSettings(session_.analysis(), channel->source.complex);
    return {channel, session_.selectedRange(*channel), settings};
}

std::vector<ChannelRef> SpectrumModel::wantedChannels() const {
    const Workspace& workspace = session_.workspace();
    if (!session_.activeChannel())
        return {};
    std::vector<ChannelRef> channels{*workspace.active};
    for (const ChannelRef overlay : workspace.overlays)
        if (overlay != *workspace.active && session_.library().channel(overlay))
            channels.push_back(overlay);
    return channels;
}

void SpectrumModel::followSession() {
    const bool otherBackend = std::exchange(backend_, session_.backendChoice()) != session_.backendChoice();
    std::erase_if(entries_, [&](const Entry& entry) {
        return otherBackend || !session_.library().holds(entry.key.channel);
    });
    std::vector<Key> wanted;
    for (const ChannelRef channel : wantedChannels())
        wanted.push_back(keyOf(session_.library().channel(channel)));
    if (otherBackend)
        scanRunner_.follow(nullptr);
    if (std::exchange(wanted_, wanted) != wanted || otherBackend) {
        scanRunner_.clearHalt();
        persistenceRunner_.clearHalt();
    }
    update();
}

SpectrumModel::Entry* SpectrumModel::find(const Key& key) {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    return found == entries_.end() ? nullptr : &*found;
}

TraceSource SpectrumModel::sourceFor(ChannelRef channel, std::optional<Key>& unfinished) {
    TraceSource source{nameOf(session_, channel), session_.library().channel(channel)};
    const Key key = keyOf(source.channel);
    if (!comparable(*source.channel, *session_.activeChannel()))
        source.problem = source.channel->rateHz ? "has a sample rate" : "has no sample rate";
    else if (key.range.count() == 0)
        source.problem = "no samples in the selection";
    if (!source.problem.empty())
        return source;

    const bool whole = key.range == wholeOf(*source.channel);
    std::shared_ptr<Scan> scan = whole ? session_.pictures().firstPassOf(key.channel, key.settings) : nullptr;
    const bool firstPassBringsIt = scan || (whole && key.channel == session_.activeChannel());
    const Entry* entry = firstPassBringsIt ? nullptr : find(key);
    if (entry)
        scan = entry->scan;
    source.spectra = scan ? scan->spectra() : nullptr;
    const bool complete = source.spectra && source.spectra->complete;
    if (!complete && !firstPassBringsIt && !unfinished)
        unfinished = key;
    if (!complete)
        inputs_.current = false;
    return source;
}

void SpectrumModel::update() {
    const AnalysisSettings& settings = session_.analysis();
    const std::vector<TraceSource> earlier = inputs_.sources;
    const bool sameScale = inputs_.scale == settings.scale;
    inputs_ = {.scale = settings.scale,
               .average = settings.average,
               .extraTraces = session_.display().extraTraces,
               .difference = session_.display().difference,
               .frozen = session_.workspace().reference,
               .current = true};
    std::optional<Key> unfinished;
    for (const ChannelRef channel : wantedChannels()) {
        TraceSource source = sourceFor(channel, unfinished);
        // The earlier spectrum stays for the moment that the new one takes, so that the plot does not blink.
        const auto before = std::ranges::find(earlier, source.channel, &TraceSource::channel);
        const bool coming = source.problem.empty() && !scanRunner_.halted() && !session_.pictures().halted();
        if (!source.spectra && coming && sameScale && before != earlier.end())
            source.spectra = before->spectra;
        inputs_.sources.push_back(std::move(source));
    }
    if (unfinished)
        fetch(*unfinished);
    else
        scanRunner_.follow(nullptr);
    fetchPersistence(inputs_);
    rebuild();
}

void SpectrumModel::fetch(const Key& key) {
    if (const Entry* entry = find(key)) {
        scanRunner_.follow(entry->scan);
        return;
    }
    scanRunner_.make(
        [this, key, &backend = session_.backend()](const Control& control) {
            const std::shared_ptr<Scan> scan = makeSpectraScan(*key.channel, key.range, key.settings);
            scanRunner_.run(*scan, backend, {control.stop}, firstSightSeconds);
            return Entry{key, scan};
        },
        [this](const Entry& made) {
            int64_t bytes = 0;
            size_t count = 0;
            std::erase_if(entries_, [&](const Entry& entry) {
                return std::ranges::find(wanted_, entry.key) == wanted_.end() &&
                       (++count > keptEntries || (bytes += entry.scan->bytes()) > keptBytes);
            });
            entries_.push_front(made);
            // The selection may have moved on, but this is still nearer to it than what is on screen.
            for (TraceSource& source : inputs_.sources)
                if (source.channel == made.key.channel && keyOf(source.channel).settings == made.key.settings)
                    source.spectra = made.scan->spectra();
            update();
        });
}

void SpectrumModel::fetchPersistence(const TraceInputs& inputs) {
    const bool wanted = session_.display().persistence && inputs.current && !inputs.sources.empty() &&
                        inputs.sources[0].spectra && inputs.sources[0].spectra->hasMean();
    if (!wanted) {
        persistenceRunner_.follow(nullptr);
        return;
    }
    const Key key = keyOf(inputs.sources[0].channel);
    if (persistence_.key == key) {
        persistenceRunner_.follow(persistence_.scan);
        return;
    }
    persistenceRunner_.make(
        [key, spectra = inputs.sources[0].spectra](const Control&) {
            return Entry{key, makePersistenceScan(*key.channel, key.range, key.settings, *spectra)};
        },
        [this](Entry made) {
            persistence_ = std::move(made);
            update();
        });
}

std::shared_ptr<const Tile> SpectrumModel::persistence() const {
    const ChannelPointer channel = session_.activeChannel();
    const bool current = session_.display().persistence && traces_->current && !traces_->empty() && channel &&
                         persistence_.key == keyOf(channel);
    return current ? persistence_.scan->persistence() : nullptr;
}

void SpectrumModel::rebuild() {
    if (traceRunner_.busy() || inputs_ == built_)
        return;
    built_ = inputs_;
    traceRunner_.start([inputs = inputs_](const Control&) { return makeTraces(inputs); },
                       [this](Traces traces) {
                           traces_ = std::make_shared<const Traces>(std::move(traces));
                           rebuild();
                           emit changed();
                       });
}

} // namespace sidelobe::ui
