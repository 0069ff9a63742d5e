#pragma once

#include "core/live/output/recording_writer.h"
#include "core/live/trigger/condition.h"

namespace sidelobe {

/// What a trigger has kept. Its hit is the first, counted in frames of the whole recording.
struct TriggerEvent {
    Path file;
    Hit hit;
    SampleRange range;
};

/// Such as knock-007.wav for knock.wav.
Path numberedEvent(const Path& name, int number);

/// Copies the frames around hits into numbered recordings, which grow as the frames come.
class EventFiles {
public:
    EventFiles(const TriggerSettings& settings, const StreamFormat& format);

    /// Hits come in the order of their starts. One whose frames meet those of the last event joins it.
    void add(const Snapshot& snapshot, const Hit& hit);
    /// Copies what has come. No later hit will start before `settled`.
    void advance(const Snapshot& snapshot, int64_t settled);
    void close();

    /// No earlier frame will be read.
    int64_t readsFrom(int64_t settled) const;
    const std::vector<TriggerEvent>& events() const { return events_; }

private:
    void open(const Snapshot& snapshot, const Hit& hit);
    void copy(const Snapshot& snapshot);
    Annotation annotationOf(const Hit& hit) const;

    const TriggerSettings& settings_;
    const StreamFormat format_;
    const int64_t beforeFrames_;
    const int64_t afterFrames_;
    std::vector<TriggerEvent> events_;
    int lastNumber_ = 0;

    // Of the event that is open.
    std::unique_ptr<RecordingWriter> writer_;
    int64_t wantedEnd_ = 0;
    int64_t copiedTo_ = 0;
    Hit lastHit_;
    std::vector<Annotation> annotations_;
};

} // namespace sidelobe
