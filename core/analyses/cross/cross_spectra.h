#pragma once

#include "core/analyses/cross/cross_frames.h"
#include "core/spectra/spectrum.h"

#include <complex>

namespace sidelobe {

/// Welch's estimates for an input x and an output y, over the same frames.
struct CrossSpectra {
    CrossFrames frames;
    Resolution resolution;
    Scale scale = Scale::Density; ///< or Power
    SampleRange range;
    std::vector<double> input;
    std::vector<double> output;
    std::vector<std::complex<double>> cross; ///< the mean of conj(X) Y, as scipy.signal.csd(x, y)
    int64_t averages = 0;
    int64_t skippedFrames = 0;
    /// How many frames that share nothing would scatter as much.
    double independentFrames = 0;
    /// The bins in which the recording does not tell the system's response. It may be empty.
    std::vector<bool> unmeasured;
    JobReport report;

    bool measures(size_t bin) const { return unmeasured.empty() || !unmeasured[bin]; }

    // These are NaN in a bin that is not measured, or where what they divide by is 0.

    /// The transfer function that noise on the output does not bias.
    std::complex<double> h1(size_t bin) const;
    /// The one that noise on the input does not bias.
    std::complex<double> h2(size_t bin) const;
    /// NaN throughout if the frames were chosen, and are too few to tell it from 1.
    double coherence(size_t bin) const;

    /// The coherence that unrelated channels stay under in 19 bins of 20.
    double chanceCoherence() const;
    bool hasCoherence() const;
    /// Says so if the frames are too few for coherence to mean much.
    std::optional<std::string> fewFramesText() const;
};

/// How many frames that share nothing are worth as much as one frame and so many after it.
double independentFramesOf(const Resolution& resolution, int64_t furtherFrames);

/// It always averages. A frame with NaN or infinity in either channel is left out.
CrossSpectra computeCrossSpectra(Backend& backend, const ChannelPair& pair, SampleRange range,
                                 const CrossFrames& frames, const Control& control = {});

/// The spectra between their bins, on a finer axis of the same span. H1, H2 and coherence take the geometric
/// mean of the bins beside them.
CrossSpectra interpolated(const CrossSpectra& spectra, const FrequencyAxis& axis);

/// From the highest bin of the cross spectrum to the top of H1 beside it. With few averages, chance makes the
/// input stronger in one bin than in the next, which moves that bin off a resonance.
size_t crestNear(const CrossSpectra& spectra, size_t bin);

} // namespace sidelobe
