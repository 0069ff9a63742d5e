#include "core/live/sources/capture.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// What waits while the disk does.
size_t queueBytesFor(const StreamFormat& format) {
    constexpr double seconds = 10;
    return size_t(std::clamp(seconds * format.rateHz * double(format.frameBytes()), 16e6, 400e6));
}

} // namespace

Capture::Capture(std::unique_ptr<Source> source)
    : queue_(std::make_shared<SampleQueue>(source->format.frameBytes(), queueBytesFor(source->format))),
      isDevice_(!source->format.device.empty()) {
    std::promise<void> closing;
    closed_ = closing.get_future();
    thread_ = std::jthread([source = std::move(source), queue = queue_,
                            closing = std::move(closing)](const std::stop_token& stop) mutable {
        try {
            source->run(*queue, stop);
            queue->end("");
        } catch (const std::exception& error) {
            queue->end(error.what());
        }
        source.reset();
        closing.set_value();
    });
}

void Capture::stop() {
    thread_.request_stop();
    queue_->close();
}

Capture::~Capture() {
    stop();
    // A pipe may be silent for good, and a device that was unplugged may hang in its driver.
    if (closed_.wait_for(std::chrono::milliseconds(isDevice_ ? 2000 : 20)) != std::future_status::ready)
        thread_.detach();
}

} // namespace sidelobe
