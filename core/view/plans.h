#pragma once

#include "core/view/picture.h"
#include "core/view/scan.h"

namespace sidelobe {

/// The first pass over a channel: its spectra, and a waveform and spectrogram whose size has a cap.
/// That of a channel that `grows` is smaller, since each snapshot copies it.
ScanPlan firstPassPlan(const Framing& framing, Pool pool, bool grows, double recentSamples = 0);

/// The same pass over the whole of a longer snapshot, which goes on from where `earlier` is settled.
std::shared_ptr<Scan> makeLongerScan(const Scan& earlier, const Channel& longer,
                                     const AnalysisSettings& settings, double recentSeconds);

/// A few frames from all over a long channel, to show while the first pass runs. Null for a short one.
std::shared_ptr<Scan> makePreview(const Channel& channel, const Framing& framing);

/// The spectra of a range, and its envelope in that many columns at most.
std::shared_ptr<Scan> makeSpectraScan(const Channel& channel, SampleRange range,
                                      const AnalysisSettings& settings, int64_t columns = 1,
                                      bool holds = true, bool grows = false, double recentSeconds = 0);

/// How often each level occurs at each frequency of a range, over the levels that its spectra suggest.
std::shared_ptr<Scan> makePersistenceScan(const Channel& channel, SampleRange range,
                                          const AnalysisSettings& settings, const Spectra& spectra,
                                          bool grows = false);

/// A pass that gives a viewport at least a cell for each pixel.
ScanPlan detailPlan(const Framing& framing, const Viewport& viewport, Pool pool);

/// Whether the plan's spectrogram spans the viewport and is fine enough for it.
bool resolvesSpectrogram(const ScanPlan& plan, const Framing& framing, const Viewport& viewport);

} // namespace sidelobe
