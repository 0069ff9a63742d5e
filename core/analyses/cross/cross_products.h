#pragma once

#include "core/analyses/cross/cross_spectra.h"
#include "core/compute/values.h"

namespace sidelobe {

/// The three spectra over the frames of Welch's method, with their resolution, range and counts. A frame with
/// NaN or infinity in either channel is left out.
CrossSpectra poolCrossProducts(Backend& backend, const ChannelPair& pair, SampleRange range,
                               AnalysisSettings settings, const Control& control);

/// The cross spectra of all pairs of some channels.
struct CrossMatrix {
    Resolution resolution;
    Scale scale = Scale::Density; ///< or Power
    SampleRange range;
    /// As [bin][i][j], which is scipy.signal.csd(x[i], x[j]).
    std::vector<std::complex<double>, UnsetAllocator<std::complex<double>>> products;
    std::vector<double> coherences; ///< as [i][j]: the mean over the bins that have one
    int64_t averages = 0;           ///< of the pair with the fewest
    int64_t skippedFrames = 0;      ///< of that pair
    JobReport report;
};

inline constexpr int64_t maxCrossMatrixBytes = int64_t(4) << 30;

/// For channels on one clock. A frame with NaN or infinity in a channel is left out for the pairs that hold
/// it. Throws ErrorKind::Usage if the products would take more than maxCrossMatrixBytes.
CrossMatrix poolCrossMatrix(Backend& backend, std::span<const Channel> channels, SampleRange range,
                            AnalysisSettings settings, const Control& control);

} // namespace sidelobe
