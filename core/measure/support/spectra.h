#pragma once

// The spectra that measurements rest on.

#include "core/measure/support/bins.h"
#include "core/measure/support/measuring.h"

namespace sidelobe {

/// Larger frames are used only if the user asks for them.
inline constexpr int64_t maxChosenSize = int64_t(1) << 20;

/// The least power of two that is no less, or at most maxChosenSize.
int64_t sizeOfAtLeast(double samples);

/// A spectrum of the selection, or of a channel that was derived from it.
struct Pass {
    Origin origin;
    Spectrum spectrum;
    /// The ratio of the strongest part of the selection to the weakest, in power.
    double levelSpread = 1;
};

/// With the chosen settings, but for those that the user gives. Frames become shorter if missing samples
/// would spoil most of them. It warns of clipping.
Pass takeSpectrum(Measuring& measuring, const AnalysisSettings& chosen);
/// The same for another channel, with no look for clipping.
Pass takeSpectrum(Measuring& measuring, const Channel& channel, SampleRange range,
                  const AnalysisSettings& chosen);

/// Makes it the spectrum that the result rests on, and passes on its warnings.
const Spectrum& keep(Measuring& measuring, Pass pass);

/// Hann frames whose squares add up to a constant, so that all samples weigh the same but those near the
/// ends. They are fine enough for details of that width, if the selection is long enough.
AnalysisSettings powerSettings(const Measuring& measuring, double detailHz);

struct Powers {
    Bins bins;
    Bins doubt;  ///< by how much the ends of the selection may put them off
    Bins framed; ///< with the ends left tapered
};

/// Takes and keeps such a spectrum. In each band between these edges, the ends of the selection count in full
/// too if they differ from the rest.
Powers takePowers(Measuring& measuring, double detailHz, std::vector<double> edgesHz,
                  Scale scale = Scale::Density);

/// The edges of a band above zero, and of its octaves. They suit a sum whose weights change with frequency.
std::vector<double> octaveEdges(Interval bandHz);

/// Warns if the doubt that the ends leave in a power matters, and returns whether it did.
bool checkEnds(Measuring& measuring, const std::string& what, double power, double doubt);

/// Warns if the band is too narrow for the resolution, has a tone on an edge, or is lost in rounding.
void checkBand(Measuring& measuring, const Bins& bins, Interval bandHz);

/// A table `peaks` of the result's spectrum.
ResultTable peaksTable(const Measuring& measuring, std::span<const Peak> peaks);

} // namespace sidelobe
