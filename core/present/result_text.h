#pragma once

#include "core/analyses/result.h"

namespace sidelobe {

/// Such as "1.0025 kHz" or "-80.12 dB". NaN is a dash.
std::string valueText(const Quantity& quantity, double value);
/// The same level in decibels, or nothing if it is no level.
std::string decibelText(const Quantity& quantity, double value);
/// The time range and the settings, in one line.
std::string summaryText(const Result& result);
/// "PASS", "INCONCLUSIVE" or "FAIL".
std::string judgementText(Judgement judgement);
/// Such as "thd_db is -75.2 dB, and must be at most -80", followed by any doubts.
std::string reasonText(const Verdict& verdict);
/// The same behind such words as "FAIL by 4.8 dB: ".
std::string verdictText(const Verdict& verdict);
/// Such as ": FAIL", to put behind a title. Empty without limits.
std::string verdictSuffix(std::span<const Verdict> verdicts);

/// A table's header and rows as text, with the units in the header. A level takes two columns.
std::vector<std::string> headerTexts(const ResultTable& table);
std::vector<std::string> rowTexts(const ResultTable& table, size_t row);
/// The numbers behind those texts, each with the unit that its header leaves out. A name is NaN.
std::vector<std::pair<double, std::string>> rowNumbers(const ResultTable& table, size_t row);

/// All of it, for a terminal.
std::string resultText(const Result& result);

} // namespace sidelobe
