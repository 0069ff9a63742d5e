#include "core/live/trigger/event_files.h"

#include "core/io/time/clock.h"
#include "core/signal/slices.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr size_t mostAnnotations = 1000;
/// Hits of one cause that lie closer share an annotation.
constexpr double apartSeconds = 0.1;

} // namespace

Path numberedEvent(const Path& name, int number) {
    return name.parent_path() /
           pathFromUtf8(fmt::format("{}-{:03}{}", toUtf8(name.stem()), number, toUtf8(name.extension())));
}

EventFiles::EventFiles(const TriggerSettings& settings, const StreamFormat& format)
    : settings_(settings), format_(format),
      beforeFrames_(std::llround(settings.beforeSeconds * format.rateHz)),
      afterFrames_(std::llround(settings.afterSeconds * format.rateHz)) {}

Annotation EventFiles::annotationOf(const Hit& hit) const {
    Annotation annotation{.firstSample = hit.range.first - events_.back().range.first,
                          .sampleCount = hit.range.count(),
                          .label = "Trigger: " + hit.cause,
                          .comment = hit.reason};
    if (settings_.bandHz) {
        annotation.lowHz = settings_.bandHz->low;
        annotation.highHz = settings_.bandHz->high;
    }
    return annotation;
}

void EventFiles::open(const Snapshot& snapshot, const Hit& hit) {
    const Channel& lead = snapshot.recording->channels.front();
    int64_t first = std::max<int64_t>(0, hit.range.first - beforeFrames_);
    for (const SampleRange gap : gapsOf(lead.source))
        if (first >= gap.first && first < gap.end)
            first = gap.end;
    Path file;
    do
        file = numberedEvent(settings_.events, ++lastNumber_);
    while (fileInTheWay(file));
    events_.push_back({file, hit, {first, first}});
    annotations_ = {annotationOf(hit)};
    try {
        writer_ = startRecording(file, format_, *io::later(lead.start, double(first) / format_.rateHz),
                                 annotations_);
    } catch (const Error&) {
        events_.pop_back();
        throw;
    }
    copiedTo_ = first;
    lastHit_ = hit;
}

void EventFiles::add(const Snapshot& snapshot, const Hit& hit) {
    if (writer_ && hit.range.first - beforeFrames_ > wantedEnd_) {
        copy(snapshot);
        close();
    }
    if (!writer_) {
        open(snapshot, hit);
    } else if (hit.cause == lastHit_.cause &&
               double(hit.range.first - lastHit_.range.end) <= apartSeconds * format_.rateHz) {
        lastHit_.range.end = std::max(lastHit_.range.end, hit.range.end);
        annotations_.back().sampleCount =
            lastHit_.range.end - events_.back().range.first - annotations_.back().firstSample;
    } else if (annotations_.size() < mostAnnotations) {
        annotations_.push_back(annotationOf(hit));
        writer_->annotate(annotations_);
        lastHit_ = hit;
    }
    wantedEnd_ = std::max(wantedEnd_, hit.range.end + afterFrames_);
}

void EventFiles::copy(const Snapshot& snapshot) {
    SampleRange& kept = events_.back().range;
    // The first channel's extents are those of whole frames.
    const SampleSource source = sliced(snapshot.recording->channels.front().source,
                                       {copiedTo_, std::min(wantedEnd_, snapshot.frames)});
    const int64_t frameBytes = format_.frameBytes();
    const int64_t step = (1 << 20) / frameBytes;
    std::vector<std::byte> bytes;
    for (const Extent& extent : source.extents) {
        for (int64_t done = 0; !extent.isGap() && done < extent.sampleCount; done += step) {
            bytes.resize(std::min(step, extent.sampleCount - done) * frameBytes);
            source.file->read(extent.byteOffset + done * frameBytes, bytes);
            const FrameRun run{copiedTo_ + done - kept.end, bytes};
            writer_->append({&run, 1});
            kept.end = kept.first + writer_->frames();
        }
        copiedTo_ += extent.sampleCount;
    }
}

void EventFiles::advance(const Snapshot& snapshot, int64_t settled) {
    if (!writer_)
        return;
    copy(snapshot);
    if (settled - beforeFrames_ > wantedEnd_)
        close();
}

void EventFiles::close() {
    if (const std::unique_ptr<RecordingWriter> writer = std::move(writer_)) {
        writer->annotate(annotations_);
        writer->flush();
    }
}

int64_t EventFiles::readsFrom(int64_t settled) const {
    return std::min(settled - beforeFrames_, writer_ ? copiedTo_ : settled);
}

} // namespace sidelobe
