#pragma once

#include "core/base/interval.h"
#include "core/compute/control.h"
#include "core/spectra/extremes.h"
#include "core/spectra/selection.h"

#include <array>
#include <atomic>
#include <span>

namespace sidelobe {

/// The least and the greatest sample in each column of a range. One thread fills the columns in order while
/// others read those that are ready.
struct Envelope {
    SampleRange range;
    int64_t samplesPerColumn = 1; ///< the last column may have fewer
    int parts = 1;
    std::vector<double> values; ///< as [column][I, Q][min, max]; NaN where no sample is finite
    std::atomic<int64_t> readyColumns = 0;

    Envelope(SampleRange samples, int64_t perColumn, int partCount);

    int64_t columns() const { return (range.count() + samplesPerColumn - 1) / samplesPerColumn; }
    int64_t edge(int64_t column) const {
        return std::min(range.first + column * samplesPerColumn, range.end);
    }
    /// Takes in the extremes of some samples of one column, which begin at `firstSample` and follow all that
    /// it has.
    void join(int64_t firstSample, std::span<const double> extremes);
    std::span<const double> extremesAt(int64_t column) const {
        return std::span(values).subspan(column * parts * 2, size_t(parts) * 2);
    }
    Interval at(int64_t column, int part) const {
        return {values[(column * parts + part) * 2], values[(column * parts + part) * 2 + 1]};
    }
};

/// What a view draws of a channel's samples: for I and for Q, either the samples themselves, or the least and
/// the greatest under each pixel. Sample n lies at position n.
struct Waveform {
    std::array<std::vector<Interval>, 2> pixels; ///< NaN where nothing is known
    int64_t firstSample = 0;
    std::array<std::vector<double>, 2> samples; ///< empty unless there are fewer of them than pixels
    Interval extent;                            ///< of all that is finite; NaN if nothing is
};

/// Gives each pixel the columns under it, from the first of the envelopes that has them ready.
Waveform composeWaveform(std::span<const Envelope* const> envelopes, std::span<const double> pixelEdges);

/// Whether the samples of a complete envelope lie flat at a limit that they reach in several columns.
/// `cleared` are extremes of this source that were found whole, and so need no second reading.
bool isCutRepeatedly(const SampleSource& source, const Envelope& envelope, Extremes& cleared,
                     const Control& control);

/// Fills an envelope from a short run of samples in each column, for a preview.
void sampleSparsely(const SampleSource& source, Envelope& envelope, int64_t columnEnd);

} // namespace sidelobe
