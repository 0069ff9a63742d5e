#pragma once

#include "core/signal/recording.h"

namespace sidelobe::io {

/// A stored sample whose time is known.
struct Mark {
    int64_t sample = 0;
    double at = 0; ///< in samples, from any origin that the marks share
};

/// The gaps that put marked samples at their times, to the nearest sample.
class Gaps {
public:
    /// The marks are in order. One that comes no more than `tolerance` samples late makes no gap. Gaps past
    /// the limit are shortened, with a warning.
    Gaps(std::span<const Mark> marks, double tolerance, Recording& recording);

    int64_t count() const { return std::ssize(gaps_); }
    /// Before any was shortened.
    double missingSamples() const { return missingSamples_; }
    /// Where a stored sample comes to lie.
    int64_t placeOf(int64_t sample) const;
    SampleRange placeOf(SampleRange range) const;
    /// Puts them among the channel's samples, which stay where they are in the file.
    void insertInto(Channel& channel) const;
    /// The warning for a file whose own marks show them.
    std::string describe(const std::string& what, std::optional<double> rateHz) const;

private:
    struct Gap {
        int64_t before = 0; ///< this stored sample
        int64_t count = 0;
        int64_t total = 0; ///< with all earlier ones
    };
    std::vector<Gap> gaps_;
    double missingSamples_ = 0;
};

/// Has integers read as floats, which can be NaN.
void widenForGaps(SampleSource& source);

/// For marks that a computer's clock gave. Those that come early show how late others may be by chance.
double toleranceOf(std::span<const Mark> marks);

} // namespace sidelobe::io
