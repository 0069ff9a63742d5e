#pragma once

#include "core/compute/backend.h"
#include "core/compute/values.h"

#include <future>

namespace sidelobe {

/// Gives the values of a source to one who reads them in order, as for a file. The back end takes pieces that
/// suit its filters, keeps its work between them, and computes the next while the last is being read.
class SampleStream {
public:
    /// Nothing from sample `end` on is read. The back end must outlive the stream. Several `streams` that are
    /// read side by side share the memory of one, so they keep no work and compute nothing ahead.
    SampleStream(Backend& backend, const SampleSource& source, Precision precision, int64_t end,
                 const std::stop_token& stop = {}, int streams = 1);
    ~SampleStream();
    SampleStream(const SampleStream&) = delete;
    SampleStream& operator=(const SampleStream&) = delete;

    /// Any range may be read, but one that does not follow the last is slower.
    void read(int64_t first, std::span<double> out);
    /// Of the pieces that were read.
    const JobReport& report() const { return report_; }

private:
    struct Piece {
        SampleRange range;
        Values values;
    };

    void start(int64_t first);
    void moveTo(int64_t first);

    Backend& backend_;
    std::shared_ptr<void> kept_;
    SamplesJob job_;
    const int64_t end_;
    const int streams_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> passOnStop_;
    Piece ready_;
    Piece next_;
    JobReport report_;
    std::future<JobReport> computing_; ///< of the next piece
};

} // namespace sidelobe
