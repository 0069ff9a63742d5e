#pragma once

// A comparison with a crowd, as words and as the parts of a result.

#include "core/analyses/measuring.h"
#include "core/spectra/crowd/comparer.h"

namespace sidelobe {

/// Of each of many files or channels, only the greatest findings are kept.
inline constexpr size_t mostKeptFindings = 16;

/// Throws ErrorKind::Usage for a spectrum that is too long to compare.
void requireFewBins(const Resolution& resolution);

/// Such as "30.1 dB above the others at 3.2 kHz (3.18 kHz to 3.22 kHz)", and whether there are more.
std::string findingsText(std::span<const crowd::Deviation> findings, const std::string& frequencyUnit);

/// As the rows of the table `findings` are in JSON.
Json findingsJson(std::span<const crowd::Deviation> findings);

/// `deviation_db` and `deviation_hz`.
void addGreatest(Measuring& measuring, const crowd::Deviation& greatest);

/// The table `findings`, without rows.
ResultTable findingsTable(const Measuring& measuring);
ResultRow findingRow(const crowd::Deviation& finding, const std::string& label);

/// Raises a doubt for what stands out only once the ends count, as they do in `whole`. The comparison is of
/// that.
void checkEnds(Measuring& measuring, const Channel& channel, const Spectrum& welch, const Spectrum& whole,
               const crowd::Comparison& comparison);

/// The band of what is usual, raised by `offsetDb`.
PlotTrace bandTrace(const std::string& name, const crowd::Comparer& comparer,
                    const crowd::Comparison& comparison, double averages, double offsetDb);

} // namespace sidelobe
