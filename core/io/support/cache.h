#pragma once

#include "core/base/platform/background_flush.h"
#include "core/base/platform/cache_file.h"
#include "core/io/support/input_files.h"

namespace sidelobe::io {

/// Where a reader puts the samples that cannot be read in place.
class SampleStore {
public:
    virtual ~SampleStore() = default;

    /// Starts the store, if that has not happened yet. Returns where its bytes can be read by the reader.
    virtual const Path& path() = 0;
    virtual int64_t size() const = 0;
    /// Returns the offset of the first byte.
    virtual int64_t append(std::span<const std::byte> bytes) = 0;
    /// Refuses at once a conversion that would pass the limit or fill the disk.
    virtual void expect(double bytes) = 0;

    CachePlace firstPlace = CachePlace::Usual; ///< that it tries, and so should a reader's scratch files
};

/// One file of the conversion cache: samples, then the state of the inputs and the Recording that describes
/// the samples. It is named after the input's path, so that a new conversion of a log that has grown takes
/// the place of the old one. It appears under that name only when it is whole.
class CacheEntry final : public SampleStore {
public:
    /// `variant` is whatever else the conversion depends on.
    CacheEntry(InputFiles& files, const Path& input, const std::string& variant, CachePlace first);

    /// What an earlier conversion made, if it is whole and its inputs have not changed.
    std::optional<Recording> load() const;

    const Path& path() override;
    int64_t size() const override { return output_ ? output_->size() : 0; }
    int64_t append(std::span<const std::byte> bytes) override;
    void expect(double bytes) override;

    /// If the entry was started, finishes it and gives it to the sources that lie in it. It stays in the
    /// cache for as long as one of them lives.
    void commit(Recording& recording);

private:
    std::optional<Recording> loadFrom(const Path& entry) const;
    void writing(const std::function<void()>& work) const;
    void checkLimit(double moreBytes) const;

    InputFiles& files_;
    Path input_;
    int64_t inputBytes_;
    std::string name_;
    std::unique_ptr<OutputFile> output_;
    BackgroundFlush flush_; ///< ends before output_ does
};

} // namespace sidelobe::io
