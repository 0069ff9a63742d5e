#pragma once

#include "core/live/output/recording_writer.h"

namespace sidelobe {

/// Only the samples. A gap is written as NaN, so they must be floats if there can be one.
class RawWriter : public RecordingWriter {
public:
    RawWriter(const Path& path, const StreamFormat& format, const StartTime& start)
        : RecordingWriter(path, format, start) {}

    void annotate(const std::vector<Annotation>& /*annotations*/) override {}

private:
    void skip(int64_t frames) override;
};

/// The same behind a header of a fixed length, which follows the samples and turns into RF64 at 4 GiB.
class WavWriter : public RawWriter {
public:
    WavWriter(const Path& path, const StreamFormat& format, const StartTime& start,
              const std::vector<Annotation>& annotations);

    void annotate(const std::vector<Annotation>& annotations) override;

private:
    void resized() override;

    std::string chunks_; ///< all but the sizes, the padding and the samples
    int64_t headerBytes_ = 0;
};

} // namespace sidelobe
