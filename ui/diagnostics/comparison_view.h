#pragma once

#include "core/analyses/spectral/spectrum_results.h"
#include "core/diagnostics/compare.h"
#include "core/project/pane.h"

namespace sidelobe::ui {

/// A comparison, ready to be drawn.
struct ComparisonView {
    Origin origin;
    Comparison comparison;
    Figure figure;                      ///< the results, and how they differ
    bool disturbed = false;             ///< other jobs were running when it began
    PaneKind kind = PaneKind::Spectrum; ///< or a spectrogram, or a waveform
    size_t channels = 1;                ///< of which this one has the worst error
};

/// Of two spectra. It walks over all bins, so it is for a background job.
ComparisonView viewOf(Origin origin, Comparison comparison);

/// Computes what a pane of that kind shows of a channel on both back ends.
ComparisonView compareAs(PaneKind kind, Backend& cpu, Backend& gpu, const Origin& origin,
                         const Control& control);

} // namespace sidelobe::ui
