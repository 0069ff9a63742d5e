#pragma once

#include "core/platform/file.h"
#include "core/signal/recording.h"

#include <future>
#include <memory>

namespace sidelobe::io {

/// One file of the conversion cache: samples, then the Recording that describes them. It is keyed by the
/// input's path, size and time, and appears under its name only when it is whole.
class CacheEntry {
public:
    /// `variant` is whatever else the conversion depends on.
    CacheEntry(const InputFile& input, const std::string& variant);

    /// What an earlier conversion made, if it is whole and its inputs have not changed.
    std::optional<Recording> load() const;

    /// Starts the entry, if that has not happened yet. Returns where its bytes can be read until commit().
    const Path& path();
    int64_t size() const { return output_ ? output_->size() : 0; }
    /// Returns the offset of the first byte.
    int64_t append(std::span<const std::byte> bytes);
    /// Refuses at once a conversion that would pass the limit or fill the disk.
    void expect(double bytes);

    /// If the entry was started, finishes it and points the recording's sources to its lasting name.
    void commit(Recording& recording);

private:
    Error writeFailure(const std::string& cause) const;
    void flushInBackground();
    void checkLimit(double moreBytes) const;

    const InputFile& input_;
    FileStamp stamp_;
    Path entry_;
    std::unique_ptr<OutputFile> output_;
    std::future<void> flushing_; ///< ends before output_ does
    int64_t flushedBytes_ = 0;
};

} // namespace sidelobe::io
