#include "core/compute/heartbeat.h"

#include <condition_variable>
#include <mutex>

namespace sidelobe {

Heartbeat::Heartbeat(const Control& control, double fraction) {
    if (!control.progress)
        return;
    thread_ = std::jthread([progress = control.progress, fraction](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        const auto stopped = [&] { return stop.stop_requested(); };
        for (int beat = 0; beat < 1200; ++beat) {
            if (sleeper.wait_for(lock, stop, std::chrono::milliseconds(100), stopped))
                return;
            progress(fraction);
        }
    });
}

} // namespace sidelobe
