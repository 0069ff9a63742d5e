#pragma once

#include "core/live/trigger/event_files.h"

#include <atomic>
#include <thread>

namespace sidelobe {

/// Examines a SigMF recording as it grows, on a thread of its own, and writes the events.
class Trigger {
public:
    struct Status {
        std::vector<TriggerEvent> events;
        int64_t skippedFrames = 0;
        std::optional<Error> failure;
    };

    /// `announce` is called on the trigger's thread as each event begins.
    Trigger(const TriggerSettings& settings, const Path& recording, const StreamFormat& format,
            Backends backends, std::function<void(const TriggerEvent&)> announce);

    /// The recording has so many frames now.
    void extendTo(int64_t frames) { frames_ = frames; }
    /// No earlier frame will be read.
    int64_t readsFrom() const { return readsFrom_; }
    bool hasFailed() const { return failed_; }
    /// Examines what is left, and waits for that.
    Status finish();

private:
    void follow(const std::stop_token& ending);

    const TriggerSettings& settings_;
    const Path recording_;
    const Backends backends_;
    const bool isDevice_;
    const std::function<void(const TriggerEvent&)> announce_;
    EventFiles files_;
    Status status_;
    std::atomic<int64_t> frames_ = 0;
    std::atomic<int64_t> readsFrom_ = 0;
    std::atomic<bool> failed_ = false;
    std::jthread thread_;
};

} // namespace sidelobe
