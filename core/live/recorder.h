#pragma once

#include "core/base/platform/process_watch.h"
#include "core/live/recorder_state.h"
#include "core/live/sources/source.h"
#include "core/live/trigger/event_files.h"

namespace sidelobe {

/// How much of its end a recording keeps.
struct Keeping {
    double seconds = 0;
    double bytes = 0;
};

struct RecordJob {
    Path output; ///< empty if only the trigger's events are kept
    std::optional<double> seconds;
    std::optional<Keeping> keeping;
    std::optional<TriggerSettings> trigger;
    /// For a temporary recording, which ends when this process does.
    const ProcessWatch* owner = nullptr;
    /// Is called on another thread as each event begins.
    std::function<void(const TriggerEvent&)> announce;
};

struct Recorded {
    StreamFormat format;
    RecorderState state;
    std::optional<StartTime> start;
    std::vector<Path> files; ///< of the output, once there was a sample
    std::vector<TriggerEvent> events;
    std::vector<std::string> warnings;
    std::optional<Error> failure; ///< what ended it early
};

/// Throws if the job's files exist or cannot be written. It needs no device.
void checkFiles(const RecordJob& job);

/// Records until the source or the time ends, or it is stopped. It throws only before it has begun.
Recorded record(std::unique_ptr<Source> source, const RecordJob& job, StateBoard& board, Backends backends,
                const std::stop_token& stop);

/// Waits until the owner has gone or a stop is requested, and then removes the files. It returns early if
/// they were removed or renamed.
void removeAfter(const ProcessWatch& owner, const std::vector<Path>& files, const std::stop_token& stop);

} // namespace sidelobe
