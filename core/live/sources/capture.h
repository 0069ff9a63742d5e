#pragma once

#include "core/live/sources/source.h"

#include <future>
#include <thread>

namespace sidelobe {

/// Runs a source on a thread of its own, and closes it there. A read that never returns holds nobody up.
class Capture {
public:
    explicit Capture(std::unique_ptr<Source> source);
    ~Capture();
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;

    SampleQueue& queue() const { return *queue_; }
    /// Lets go of the source, without waiting for it.
    void stop();

private:
    std::shared_ptr<SampleQueue> queue_;
    bool isDevice_;
    std::future<void> closed_;
    std::jthread thread_;
};

} // namespace sidelobe
