#pragma once

#include "ui/session/scan_runner.h"
#include "ui/session/traces.h"

namespace sidelobe::ui {

/// Whether two channels share a frequency axis, which one with a rate and one without do not.
inline bool comparable(const Channel& one, const Channel& other) {
    return one.rateHz.has_value() == other.rateHz.has_value();
}

/// Such as "left", or "take2.wav: left" once several files are open.
std::string nameOf(const Session& session, ChannelRef channel);

/// Keeps the spectra of the selection up with the session, for the active channel and the overlays.
class SpectrumModel : public QObject {
    Q_OBJECT

public:
    explicit SpectrumModel(Session& session);

    /// Never null. It may be passed to other threads.
    const std::shared_ptr<const Traces>& traces() const { return traces_; }
    /// Null unless the persistence view is on and has something to show. Its columns are levels, to which
    /// traces()->reference.offsetDb must be added.
    std::shared_ptr<const Tile> persistence() const;

signals:
    void changed();

private:
    struct Key {
        ChannelPointer channel;
        SampleRange range;
        AnalysisSettings settings;
        bool operator==(const Key&) const = default;
    };
    struct Entry {
        Key key;
        std::shared_ptr<Scan> scan;
    };

    Key keyOf(const ChannelPointer& channel) const;
    std::vector<ChannelRef> wantedChannels() const;
    void followSession();
    void update();
    TraceSource sourceFor(ChannelRef channel, std::optional<Key>& unfinished);
    Entry* find(const Key& key);
    void fetch(const Key& key);
    void fetchPersistence(const TraceInputs& inputs);
    void rebuild();

    Session& session_;
    std::vector<Key> wanted_;
    BackendChoice backend_ = BackendChoice::Auto;
    std::deque<Entry> entries_; ///< newest first
    Entry persistence_;
    TraceInputs inputs_;
    TraceInputs built_;
    std::shared_ptr<const Traces> traces_;
    ScanRunner scanRunner_;
    ScanRunner persistenceRunner_;
    JobRunner traceRunner_;
};

} // namespace sidelobe::ui
