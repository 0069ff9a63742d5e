#pragma once

// A result as JSON, text, a file and a picture.

#include "core/analyses/result.h"
#include "core/base/json.h"

namespace sidelobe {

/// The origin, the readings and the tables under their keys, `notes`, `doubts`, `limits` and the verdict.
/// With `decibels`, the plain keys of levels are in decibels too.
Json resultJson(const MeasurementResult& result, bool decibels = false);
/// `passed`, `verdict` and `reason` for all of these together. They are null if there is none.
Json verdictsJson(std::span<const Verdict> verdicts);

/// Such as "1.0025 kHz" or "-80.12 dB". NaN is a dash.
std::string valueText(const Quantity& quantity, double value);
/// The same level in decibels, or nothing if it is no level.
std::string decibelText(const Quantity& quantity, double value);
/// The time range and the settings, in one line.
std::string summaryText(const MeasurementResult& result);
/// "PASS", "INCONCLUSIVE" or "FAIL".
std::string judgementText(Judgement judgement);
/// Such as "thd_db is -75.2 dB, and must be at most -80", followed by any doubts.
std::string reasonText(const Verdict& verdict);
/// The same behind such words as "FAIL by 4.8 dB: ".
std::string verdictText(const Verdict& verdict);
/// Such as ": FAIL", to put behind a title. Empty without limits.
std::string verdictSuffix(const MeasurementResult& result);

/// A table's header and rows as text, with the units in the header. A level takes two columns.
std::vector<std::string> headerTexts(const ResultTable& table);
std::vector<std::string> rowTexts(const ResultTable& table, size_t row);

/// What exportedTable() takes: the tables' keys, and "readings" and "spectrum" if there are any.
std::vector<std::string> tableKeys(const MeasurementResult& result);
Table exportedTable(const MeasurementResult& result, const std::string& key, bool decibels);

/// The spectrum or the curve, with what was counted. It has no traces if there is nothing to draw.
PlotPane paneOf(const MeasurementResult& result);
Figure figureOf(const MeasurementResult& result);

} // namespace sidelobe
