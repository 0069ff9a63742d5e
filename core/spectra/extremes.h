#pragma once

#include "core/compute/backend.h"
#include "core/spectra/selection.h"

#include <array>
#include <cmath>

namespace sidelobe {

/// The smaller magnitude of the two ends of a stored integer's range. An end at zero does not count.
std::optional<double> railOf(const SampleSource& source);

/// Finds a channel's extremes on the side of frames jobs, and judges whether it is clipped or dead.
class Extremes {
public:
    /// Has the job take the envelope of these samples too.
    static void request(FramesJob& job, SampleRange range);
    void add(const FramesJob& job, const FramesResult& result) { add(job.envelopeEdges, result.envelope()); }
    /// The envelope is as [column][I, Q][min, max].
    void add(std::span<const int64_t> edges, std::span<const double> envelope);

    /// Reads the samples about a few of them. `limit` is that of the format.
    bool areCut(const SampleSource& source, std::optional<double> limit, const Control& control) const;
    /// Whether there are finite samples, and they all have one value.
    bool areOne() const {
        return std::isfinite(tops_[0].value) && tops_[0].value == -tops_[1].value &&
               tops_[2].value <= -tops_[3].value;
    }
    /// Whether areCut() would read the same samples for both.
    bool lieAs(const Extremes& other) const { return tops_ == other.tops_; }

private:
    /// The greatest of I, -I, Q or -Q.
    struct Top {
        double value = -HUGE_VAL;
        std::vector<SampleRange> places; ///< some stretches that hold it, and another value too

        bool operator==(const Top&) const = default;
    };

    SampleRange range_;
    std::array<Top, 4> tops_;
};

} // namespace sidelobe
