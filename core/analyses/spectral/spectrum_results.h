#pragma once

#include "core/base/figure.h"
#include "core/base/json.h"
#include "core/diagnostics/compare.h"
#include "core/io/export/table.h"
#include "core/spectra/peaks.h"
#include "core/spectra/spectrogram.h"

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

// `decibels` is relative to the channel's reference, or else to one unit, in all of these.

/// How a result was made, for the head of a file.
Properties propertiesOf(const Origin& origin, const Resolution& resolution, const Report& report,
                        bool decibels);
Properties propertiesOf(const Origin& origin, const Spectrum& spectrum, bool decibels);
/// The channel, the range and the settings, as they were applied.
Json originJson(const Origin& origin, const std::optional<Resolution>& resolution, bool decibels);

/// Frequency, and a column for each spectrum. Throws ErrorKind::Usage unless they share their frequencies.
Table spectrumTable(std::span<const ChannelSpectrum> spectra, bool decibels);
/// A row for each time, and a column for each frequency.
Table spectrogramTable(const Origin& origin, const Spectrogram& spectrogram, bool decibels);
/// Frequency, both traces, their difference in dB, and the error.
Table comparisonTable(const Origin& origin, const Comparison& comparison, bool decibels);

/// Such as "0 s to 1.5 s".
std::string spanText(const Origin& origin);
/// One line with the time range, the settings and the RBW.
std::string spectrumSummary(const Origin& origin, const Spectrum& spectrum);
std::string spectrogramSummary(const Origin& origin, const Spectrogram& spectrogram);

// Pictures always show levels in decibels.

Figure spectrumPlot(std::span<const ChannelSpectrum> spectra, int64_t markedPeaks);
Figure spectrogramPlot(const Origin& origin, const Spectrogram& spectrogram);
Figure comparisonPlot(const Origin& origin, const Comparison& comparison);

} // namespace sidelobe
