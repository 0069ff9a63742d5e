#pragma once

#include "core/base/platform/growing_file.h"
#include "core/io/export/signal_file.h"
#include "core/live/stream_format.h"

namespace sidelobe {

/// Writes a recording under its final name, so that it opens at any moment. After a write has failed, the
/// file still holds every whole frame that reached it.
class RecordingWriter {
public:
    virtual ~RecordingWriter() = default;

    /// The length, with the gaps.
    int64_t frames() const { return frames_; }
    /// None may be empty.
    void append(std::span<const FrameRun> runs);
    /// In place of the earlier ones. WAV keeps the first few, and a raw file none.
    virtual void annotate(const std::vector<Annotation>& annotations) = 0;
    /// Waits until all is on the disk.
    void flush() { data_.flush(); }

protected:
    RecordingWriter(const Path& data, const StreamFormat& format, const StartTime& start);

    /// Is told of gaps before anything that follows them is written.
    virtual void expect(std::span<const SampleRange> /*gaps*/) {}
    virtual void skip(int64_t frames) { frames_ += frames; }
    /// Follows each change of the file's size.
    virtual void resized() {}
    void store(std::span<const std::byte> bytes);

    const Path dataPath_;
    const StreamFormat format_;
    SignalHeader header_;
    GrowingFile data_;
    int64_t endByte_ = 0;
    int64_t frames_ = 0;
};

/// The extensions that a recording may have.
std::vector<std::string> recordingExtensions();
/// The --format that the extension of a raw file stands for, or nothing.
std::string rawFormatOf(const Path& path);

/// Throws ErrorKind::Usage unless such a file can hold these samples and their gaps. Returns warnings.
std::vector<std::string> checkHolds(const Path& path, const StreamFormat& format);
/// The file, or the half of a SigMF pair, that is in the way.
std::optional<Path> fileInTheWay(const Path& path);

/// Creates the format that the extension names. Throws if the file exists.
std::unique_ptr<RecordingWriter> startRecording(const Path& path, const StreamFormat& format,
                                                const StartTime& start,
                                                const std::vector<Annotation>& annotations = {});

} // namespace sidelobe
