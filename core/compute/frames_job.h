#pragma once

#include "core/compute/pool.h"
#include "core/compute/row_edges.h"
#include "core/compute/weights.h"
#include "core/signal/sample_source.h"

#include <optional>
#include <vector>

namespace sidelobe {

inline constexpr int64_t maxFftSize = int64_t(1) << 27;

/// Where the frames lie: `count` of them, `hop` apart, and then perhaps one more that is off that grid.
struct FrameGrid {
    int64_t firstSample = 0;
    int64_t hop = 1; ///< may exceed the frame size, for a sparse preview
    int64_t count = 0;
    std::optional<int64_t> tailSample; ///< the start of frame number `count`

    int64_t total() const { return count + (tailSample ? 1 : 0); }
    int64_t start(int64_t frame) const { return frame < count ? firstSample + frame * hop : *tailSample; }
    bool operator==(const FrameGrid&) const = default;
};

/// The levels of a histogram: `count` equal steps of 10 log10(power). Powers beyond an end count at that end.
struct Levels {
    double lowDb = 0;
    double highDb = 0;
    int32_t count = 0;
    bool operator==(const Levels&) const = default;
};

/// Powers pooled into cells. Column c holds frames columnEdges[c] to columnEdges[c + 1] - 1, and row r the
/// bins from rowEdges[r] likewise, with bins counted from the lowest frequency. Both lists rise strictly,
/// and need not cover all frames or bins.
struct PooledOutput {
    Pool pool = Pool::Mean;
    std::vector<int64_t> columnEdges;
    RowEdges rowEdges;
    /// For Pool::Histogram, which takes one column and counts each bin of each frame at its row and level.
    Levels levels;
    /// These multiply the job's scales, so that outputs on different scales can share their FFTs.
    double powerScale = 1;
    double edgePowerScale = 1;

    bool operator==(const PooledOutput&) const = default;
    int64_t columns() const { return std::ssize(columnEdges) - 1; }
    int64_t rows() const { return std::ssize(rowEdges) - 1; }
    /// Values lie as [column][row], and a histogram's as [level][row].
    int64_t cells() const { return (pool == Pool::Histogram ? levels.count : columns()) * rows(); }
};

/// One pass over a channel: window, FFT and pool, and the waveform's envelope beside that.
/// A frame that holds NaN or infinity is left out, and a cell with no frame left is NaN.
struct FramesJob {
    SampleSource source;
    Weights window; ///< its length is the FFT size; may be empty if there are no outputs
    FrameGrid grid;
    bool removeMean = false; ///< from each frame, before the window
    Precision precision = Precision::Single;
    /// A bin's power is |FFT of the windowed values|^2 times one of these, before any pooling.
    double powerScale = 1;
    double edgePowerScale = 1; ///< for the DC and Nyquist bins of a real signal
    std::vector<PooledOutput> outputs;
    /// The envelope's columns, as strictly rising sample indices. Empty for no envelope.
    std::vector<int64_t> envelopeEdges;
    /// These keep the GPU and the CPU off their fused kernels.
    bool forceCufft = false;
    bool forceFftw = false;

    int64_t size() const { return std::ssize(window); }
    int64_t bins() const { return source.complex ? size() : size() / 2 + 1; }
    RowEdges everyBin() const { return RowEdges::ofBins(0, bins()); }
    int64_t envelopeColumns() const { return envelopeEdges.empty() ? 0 : std::ssize(envelopeEdges) - 1; }
    /// How many samples the job reads.
    int64_t sampleCount() const;
};

/// Throws std::invalid_argument unless the job keeps the rules above and stays inside its channel.
void validate(const FramesJob& job);

/// parts + 1 edges from `begin` to `end`, as even as whole numbers allow. They rise strictly if there are no
/// more parts than steps.
std::vector<int64_t> evenEdges(int64_t begin, int64_t end, int64_t parts);

} // namespace sidelobe
