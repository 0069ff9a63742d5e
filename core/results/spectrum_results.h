#pragma once

#include "core/analysis/compare.h"
#include "core/analysis/peaks.h"
#include "core/analysis/spectrogram.h"
#include "core/io/export/plot_file.h"
#include "core/io/export/table.h"

namespace sidelobe {

/// What a result was computed from.
struct Origin {
    Path file;
    Channel channel;
    SampleRange range;
    AnalysisSettings settings;
};

struct ChannelSpectrum {
    Origin origin;
    Spectrum spectrum;
};

std::vector<double> frequenciesOf(const FrequencyAxis& axis);

// `decibels` is relative to one unit, in all of these.

/// Frequency, and a column for each spectrum. Throws ErrorKind::Usage unless they share their frequencies.
Table spectrumTable(std::span<const ChannelSpectrum> spectra, bool decibels);
/// A row for each time, and a column for each frequency.
Table spectrogramTable(const Origin& origin, const Spectrogram& spectrogram, bool decibels);
/// Frequency, amplitude and level.
Table peakTable(const ChannelSpectrum& source, std::span<const Peak> peaks, bool decibels);
/// Frequency, both traces, their difference in dB, and the error.
Table comparisonTable(const Origin& origin, const Comparison& comparison, bool decibels);

/// One line with the time range, the settings and the RBW.
std::string spectrumSummary(const Origin& origin, const Spectrum& spectrum);
std::string spectrogramSummary(const Origin& origin, const Spectrogram& spectrogram);

// Pictures always show levels in decibels.

Figure spectrumPlot(std::span<const ChannelSpectrum> spectra, int64_t markedPeaks);
Figure spectrogramPlot(const Origin& origin, const Spectrogram& spectrogram);
Figure comparisonPlot(const Origin& origin, const Comparison& comparison);

} // namespace sidelobe
