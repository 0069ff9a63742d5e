#pragma once

#include "core/base/stopwatch.h"
#include "core/live/output/recording_writer.h"

#include <deque>

namespace sidelobe {

bool isSigmfName(const Path& path);

/// The metadata is replaced by rename, and always before the samples that it tells of are written.
class SigmfWriter final : public RecordingWriter {
public:
    SigmfWriter(const Path& path, const StreamFormat& format, const StartTime& start,
                const std::vector<Annotation>& annotations = {});

    void annotate(const std::vector<Annotation>& annotations) override;

    /// The first frame that is kept.
    int64_t firstKept() const { return firstKept_; }
    /// From now on, the earlier frames read as a gap. It is for a recording without annotations.
    void discardBefore(int64_t frame);
    /// Frees the space of what was discarded at least that long ago. A reader that has not yet seen the new
    /// metadata would take it for zeros.
    void freeDiscarded(double afterSeconds);

private:
    struct Discarded {
        int64_t endByte = 0;
        Stopwatch since;
    };

    void expect(std::span<const SampleRange> gaps) override;
    std::string metadata() const;
    void replaceMetadata() const;

    const Path metadataPath_;
    int64_t firstKept_ = 0;
    int64_t firstKeptByte_ = 0;
    std::deque<Discarded> unfreed_;
};

/// Throws unless the space of old samples can be freed in a file of this name.
void checkCanDiscard(const Path& path);

} // namespace sidelobe
