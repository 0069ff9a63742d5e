#include "core/live/recorder.h"

#include "core/base/si.h"
#include "core/io/export/output_path.h"
#include "core/io/time/clock.h"
#include "core/live/output/sigmf_writer.h"
#include "core/live/sources/capture.h"
#include "core/live/trigger/trigger.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds patience = 20ms;
/// Between writes, so that a fast source's blocks share one.
constexpr std::chrono::milliseconds gathering = 3ms;
/// A device has failed after so many waits in vain. They are counted, since the PC itself may have slept.
constexpr int64_t waitsAtStart = 10s / patience;
constexpr int64_t waitsLater = 3s / patience;
/// For which discarded samples stay on the disk, so that a follower sees them go before they do.
constexpr double graceSeconds = 10;

StartTime dateOf(std::chrono::system_clock::time_point time) {
    const auto whole = std::chrono::floor<std::chrono::seconds>(time);
    const auto rest = std::chrono::floor<std::chrono::microseconds>(time - whole);
    return *io::dateAt(whole.time_since_epoch().count(), std::chrono::duration<double>(rest).count());
}

int64_t framesIn(double seconds, double rateHz) {
    return std::llround(std::clamp(seconds * rateHz, 1.0, 1e18));
}

class Recorder {
public:
    Recorder(std::unique_ptr<Source> source, const RecordJob& job, StateBoard& board, Backends backends)
        : job_(job), board_(board), backends_(backends),
          format_(source->format), result_{.format = format_,
                                           .state = {.rateHz = format_.rateHz},
                                           .warnings = source->warnings},
          wantedFrames_(framesIn(job.seconds.value_or(INFINITY), format_.rateHz)) {
        for (const Path& path : {job.output, job.trigger ? job.trigger->events : Path()})
            if (!path.empty())
                std::ranges::copy(checkHolds(path, format_), std::back_inserter(result_.warnings));
        if (job.trigger && !isSigmfName(job.output))
            checkCanDiscard(board.scratchRecording());
        if (job.keeping) {
            const double secondBytes = format_.rateHz * double(format_.frameBytes());
            result_.state.keptSeconds = std::min(job.keeping->seconds, job.keeping->bytes / secondBytes);
        }
        capture_.emplace(std::move(source));
    }

    Recorded run(const std::stop_token& stop) && {
        attempt([&] { takeAll(stop); });
        capture_->stop();
        attempt([&] { finishTrigger(); });
        attempt([&] { finishOutput(); });
        if (result_.state.dropped > 0)
            result_.warnings.push_back(
                fmt::format("{} samples ({}) were dropped, and are a gap.{}", result_.state.dropped,
                            quantityText(double(result_.state.dropped) / format_.rateHz, "s"),
                            capture_->queue().lossIsEstimated()
                                ? " The device did not say how many, so that is an estimate."
                                : ""));
        result_.state.ended = true;
        result_.state.message = result_.failure ? result_.failure->what() : "";
        post();
        return std::move(result_);
    }

private:
    /// Only the first failure is the cause.
    void attempt(const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            if (!result_.failure)
                result_.failure = error;
        }
    }

    bool isToStop(const std::stop_token& stop) const {
        return stop.stop_requested() || board_.isAskedToStop() || (job_.owner && job_.owner->hasGone());
    }

    void takeAll(const std::stop_token& stop) {
        std::optional<Stopwatch> sinceStop;
        Stopwatch sincePost;
        for (int64_t waits = 0; position_ < wantedFrames_ && !(trigger_ && trigger_->hasFailed());) {
            const SampleQueue::Batch batch = capture_->queue().take(patience);
            const int64_t framesBefore = position_;
            write(batch.runs);
            discardOld();
            waits = batch.runs.empty() ? waits + 1 : 0;
            const bool stalled =
                !format_.device.empty() && waits > (position_ > 0 ? waitsLater : waitsAtStart);
            // What a pipe still holds was sent before the stop.
            const bool stopped = sinceStop && (batch.runs.empty() || sinceStop->seconds() > 0.05);
            if (position_ < wantedFrames_ && (batch.ended || stalled || stopped))
                return end(batch, stalled);
            if (sincePost.seconds() > 0.02 || framesBefore == 0) {
                sincePost.lap();
                post();
                if (!sinceStop && isToStop(stop))
                    sinceStop.emplace();
            }
            std::this_thread::sleep_for(gathering);
        }
    }

    void end(const SampleQueue::Batch& batch, bool stalled) {
        if (position_ > 0)
            result_.state.dropped += std::min(batch.lostAfter, wantedFrames_ - position_);
        if (!batch.warning.empty())
            result_.warnings.push_back(batch.warning);
        if (!batch.failure.empty())
            throw Error(ErrorKind::InputOutput, batch.failure);
        if (stalled)
            throw Error(ErrorKind::InputOutput,
                        fmt::format("\"{}\" gives no samples. It may have been unplugged.", format_.device));
        if (position_ == 0 && batch.ended)
            throw Error(ErrorKind::InputOutput, "Standard input ended before its first sample.");
    }

    void begin() {
        const StartTime start =
            result_.start.emplace(dateOf(capture_->queue().firstFrameTime(format_.rateHz)));
        if (!job_.output.empty()) {
            output_ = startRecording(job_.output, format_, start);
            result_.files = filesWrittenFor(job_.output);
        }
        if (!job_.trigger)
            return;
        if (!isSigmfName(job_.output))
            scratch_.emplace(board_.scratchRecording(), format_, start);
        trigger_.emplace(*job_.trigger, scratch_ ? board_.scratchRecording() : job_.output, format_,
                         backends_, [this](const TriggerEvent& event) { noteEvent(event); });
    }

    /// Those that lie within the duration.
    std::vector<FrameRun> admitted(std::span<const FrameRun> runs) {
        std::vector<FrameRun> kept;
        for (const FrameRun& run : runs) {
            const int64_t lost = std::min(run.lostBefore, wantedFrames_ - position_);
            const int64_t count =
                std::min(std::ssize(run.bytes) / format_.frameBytes(), wantedFrames_ - position_ - lost);
            result_.state.dropped += lost;
            position_ += lost + count;
            if (count > 0)
                kept.push_back({lost, run.bytes.first(size_t(count * format_.frameBytes()))});
        }
        return kept;
    }

    void write(std::span<const FrameRun> arrived) {
        if (!result_.start && !arrived.empty())
            begin();
        const std::vector<FrameRun> runs = admitted(arrived);
        if (output_)
            output_->append(runs);
        if (scratch_)
            scratch_->append(runs);
        if (trigger_)
            trigger_->extendTo(position_);
    }

    SigmfWriter* keeper() const { return job_.keeping ? static_cast<SigmfWriter*>(output_.get()) : nullptr; }

    void discardOld() {
        if (SigmfWriter* const writer = keeper()) {
            const int64_t kept = framesIn(*result_.state.keptSeconds, format_.rateHz);
            const int64_t first =
                std::min(writer->frames() - kept, trigger_ ? trigger_->readsFrom() : INT64_MAX);
            if (first - writer->firstKept() >= std::max(kept / 10, framesIn(0.1, format_.rateHz)))
                writer->discardBefore(first);
            writer->freeDiscarded(graceSeconds);
        }
        constexpr int64_t scratchStepBytes = 16 << 20;
        if (scratch_ &&
            (trigger_->readsFrom() - scratch_->firstKept()) * format_.frameBytes() >= scratchStepBytes) {
            scratch_->discardBefore(trigger_->readsFrom());
            scratch_->freeDiscarded(0);
        }
    }

    void finishTrigger() {
        if (!trigger_)
            return;
        Trigger::Status status = trigger_->finish();
        result_.events = std::move(status.events);
        if (status.skippedFrames > 0)
            result_.warnings.push_back(fmt::format(
                "The trigger could not judge {}, which lay beside gaps or in too short a stretch.",
                quantityText(double(status.skippedFrames) / format_.rateHz, "s")));
        if (status.failure)
            throw Error(*status.failure);
    }

    void finishOutput() {
        if (!output_ || job_.owner != nullptr)
            return;
        if (SigmfWriter* const writer = keeper()) {
            writer->discardBefore(writer->frames() - framesIn(*result_.state.keptSeconds, format_.rateHz));
            writer->freeDiscarded(0);
        }
        output_->flush();
    }

    void noteEvent(const TriggerEvent& event) {
        {
            const std::scoped_lock lock(stateMutex_);
            ++result_.state.triggers;
            result_.state.lastEvent = absolutePath(event.file);
            result_.state.lastReason = event.hit.reason;
        }
        if (job_.announce)
            job_.announce(event);
    }

    void post() {
        const std::scoped_lock lock(stateMutex_);
        result_.state.frames = output_ ? output_->frames() : scratch_ ? scratch_->frames() : 0;
        board_.post(result_.state);
    }

    const RecordJob& job_;
    StateBoard& board_;
    const Backends backends_;
    const StreamFormat format_;
    Recorded result_;
    std::mutex stateMutex_; ///< for what the trigger's thread adds to the state
    const int64_t wantedFrames_;
    int64_t position_ = 0;
    std::optional<Capture> capture_;
    std::unique_ptr<RecordingWriter> output_;
    std::optional<SigmfWriter> scratch_; ///< what the trigger examines, unless the output serves
    std::optional<Trigger> trigger_;
};

} // namespace

void checkFiles(const RecordJob& job) {
    if (job.keeping && !isSigmfName(job.output))
        throw Error(ErrorKind::Usage, "Only SigMF can lose its start, so --keep needs -o NAME.sigmf-meta.");
    if (!job.output.empty()) {
        if (const std::optional<Path> file = fileInTheWay(job.output))
            throw existsAlready(*file);
        const OutputFile trial(job.output);
    }
    if (job.keeping)
        checkCanDiscard(job.output);
    if (job.trigger)
        const OutputFile trial(numberedEvent(job.trigger->events, 0));
}

Recorded record(std::unique_ptr<Source> source, const RecordJob& job, StateBoard& board, Backends backends,
                const std::stop_token& stop) {
    return Recorder(std::move(source), job, board, backends).run(stop);
}

void removeAfter(const ProcessWatch& owner, const std::vector<Path>& files, const std::stop_token& stop) {
    std::error_code unknown;
    if (files.empty() || !std::filesystem::exists(files.front(), unknown))
        return;
    // While it is open, no file that takes its name can get its number.
    const InputFile own(files.front());
    for (;; std::this_thread::sleep_for(100ms)) {
        if (!std::filesystem::exists(own.path(), unknown) ||
            InputFile(own.path()).stamp().number != own.stamp().number)
            return;
        if (owner.hasGone() || stop.stop_requested())
            break;
    }
    for (const Path& file : files)
        std::filesystem::remove(file, unknown);
}

} // namespace sidelobe
