#include "core/live/trigger/trigger.h"

#include "core/io/follower.h"

namespace sidelobe {
namespace {

constexpr std::chrono::milliseconds pause(20);

/// An opening fails if the recorder replaces the metadata at that moment.
std::shared_ptr<const Recording> latestOf(Follower& follower) {
    for (int tries = 1;; ++tries) {
        try {
            return follower.poll();
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::Usage || tries == 250)
                throw;
        }
        std::this_thread::sleep_for(pause);
    }
}

} // namespace

Trigger::Trigger(const TriggerSettings& settings, const Path& recording, const StreamFormat& format,
                 Backends backends, std::function<void(const TriggerEvent&)> announce)
    : settings_(settings), recording_(recording), backends_(backends), isDevice_(!format.device.empty()),
      announce_(std::move(announce)), files_(settings, format),
      thread_([this](const std::stop_token& ending) {
          try {
              follow(ending);
          } catch (const Error& error) {
              status_.failure = error;
          } catch (const std::exception& error) {
              status_.failure = Error(ErrorKind::InputOutput, error.what());
          }
          failed_ = status_.failure.has_value();
      }) {}

void Trigger::follow(const std::stop_token& ending) {
    Follower follower(recording_, settings_.plan.options);
    std::unique_ptr<Detector> detector;
    size_t announced = 0;
    for (Snapshot snapshot; !snapshot.isLast; std::this_thread::sleep_for(pause)) {
        snapshot.isLast = ending.stop_requested();
        if (const int64_t frames = frames_; frames > snapshot.frames) {
            snapshot.recording = latestOf(follower);
            snapshot.frames = std::min(frames, snapshot.recording->channels.front().sampleCount());
        }
        if (!snapshot.recording)
            continue;
        if (!detector)
            detector = detectorFor(settings_, *snapshot.recording, isDevice_, backends_);
        for (bool more = true; more;) {
            std::vector<Hit> hits;
            more = detector->advance(snapshot, hits);
            for (const Hit& hit : hits)
                files_.add(snapshot, hit);
            files_.advance(snapshot, detector->settled());
            readsFrom_ = std::min(detector->readsFrom(), files_.readsFrom(detector->settled()));
            while (announced < files_.events().size())
                announce_(files_.events()[announced++]);
        }
        status_.skippedFrames = detector->skipped();
    }
    files_.close();
}

Trigger::Status Trigger::finish() {
    thread_.request_stop();
    thread_.join();
    status_.events = files_.events();
    return status_;
}

} // namespace sidelobe
