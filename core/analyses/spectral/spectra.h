#pragma once

// The spectra that measurements rest on.

#include "core/analyses/measuring.h"
#include "core/analyses/spectral/bins.h"
#include "core/spectra/peaks.h"

namespace sidelobe {

/// Larger frames are used only if the user asks for them.
inline constexpr int64_t maxChosenSize = int64_t(1) << 20;

/// The least power of two that is no less, or at most maxChosenSize.
int64_t sizeOfAtLeast(double samples);

/// A spectrum of the selection, or of a channel that was derived from it.
struct TakenSpectrum {
    Origin origin;
    Spectrum spectrum;
    /// The ratio of the strongest part of the selection to the weakest, in power.
    double levelSpread = 1;
    Missing missing;
};

/// With the chosen settings, but for those that the user gives, and with every sample counting the same.
/// Frames become shorter if gaps leave no room for them. It raises the doubts `clipped` and `missing`.
TakenSpectrum takeSpectrum(Measuring& measuring, const AnalysisSettings& chosen);
/// The same for a channel that was made from the selection, with no doubts.
TakenSpectrum takeSpectrum(Measuring& measuring, const Channel& channel, SampleRange range,
                           const AnalysisSettings& chosen);

/// The same, for a pass's origin with a change.
TakenSpectrum retakeSpectrum(Measuring& measuring, const Origin& origin);

// From version 13 on, GCC takes the reference for one into `pass`.
#pragma GCC diagnostic push
#if __GNUC__ >= 13
#pragma GCC diagnostic ignored "-Wdangling-reference"
#endif
/// Makes it the spectrum that the result rests on, and passes on its warnings.
const Spectrum& keep(Measuring& measuring, TakenSpectrum pass);
#pragma GCC diagnostic pop

/// Hann frames that are fine enough for details of that width, if the selection is long enough.
AnalysisSettings powerSettings(const Measuring& measuring, double detailHz);

/// Takes and keeps such a spectrum.
Bins takePowers(Measuring& measuring, double detailHz, Scale scale = Scale::Density);

/// Raises a doubt on these keys if the band is too narrow for the resolution. Warns if it has a tone on an
/// edge, or is lost in rounding.
void checkBand(Measuring& measuring, const Bins& bins, Interval bandHz, std::vector<std::string> keys = {});

/// A table `peaks` of the result's spectrum.
ResultTable peaksTable(const Measuring& measuring, std::span<const Peak> peaks);

/// The same, for a spectrum of the channel as it is. It has dBFS too, if the channel has a full scale.
ResultTable ownPeaksTable(const Measuring& measuring, std::span<const Peak> peaks);

} // namespace sidelobe
