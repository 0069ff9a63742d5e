#pragma once

// What the plots of a batch share.

#include "core/project/batch/summary.h"

namespace sidelobe {

inline constexpr size_t mostNamed = 4;

/// Such as "17: unit17.wav", with the file's number.
std::string shortName(const Summary& summary, uint32_t row);

/// The chosen row, if it is of the kind, and then the first few of the others.
std::vector<uint32_t> namedRows(const ChannelKind& kind, std::optional<uint32_t> chosen,
                                std::vector<uint32_t> others);

/// In decibels. Empty if the row has none.
PlotTrace spectrumOf(const Summary& summary, const ResultStore& store, uint32_t row);

/// Which of the equal cells between `low` and `high` is nearest.
int64_t cellAlong(double value, double low, double high, int64_t cells);

} // namespace sidelobe
