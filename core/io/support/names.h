#pragma once

// What the usual names of columns, variables and settings mean.

#include <optional>
#include <string>
#include <vector>

namespace sidelobe::io {

struct Label {
    std::string name;
    std::string unit;
};

/// Takes the unit from "Voltage (mV)", "Voltage [mV]" or "t/s".
Label splitLabel(std::string_view text);

/// Without the round or square brackets around it.
std::string_view withoutBrackets(std::string_view text);

/// In lower case. "sampleRate_Hz" has the words sample, rate and hz.
std::vector<std::string> wordsOf(std::string_view name);

/// The words joined, so that spellings compare equal: "samplerate".
std::string keyOf(std::string_view name);

/// Whether `word` is in a list whose entries are separated by spaces.
bool isOneOf(std::string_view word, std::string_view list);

/// Nothing if this is no unit of time.
std::optional<double> secondsPerUnit(std::string_view unit);

/// The unit that a label states, in its unit or as the end of its name: "time_ms".
std::optional<double> secondsPerUnit(const Label& label);

/// Siemens, henry and the like, which are units of time only if their case is wrong, as in "Time (mS)".
bool isSymbolOfAnotherUnit(std::string_view unit);

enum class TimeName { No, Maybe, Yes };
/// "t" and "x" are Maybe, since they also name temperatures and axes.
TimeName namesTime(std::string_view name);

/// "x" may as well be a distance or a frequency.
bool namesAnyAxis(std::string_view name);

/// The unit of a count since 1970, if `value` is one for a date from 1998 to 2100.
std::optional<double> epochUnitSeconds(double value);

struct StatedRate {
    double hz = 0;
    int rank = 0; ///< of several, the lowest is the most trustworthy
};

/// The rate, if `name` is a usual one for a sample rate or interval. `unit` may be empty.
std::optional<StatedRate> rateFromSetting(std::string_view name, double value, std::string_view unit = {});

/// Of a format that states no encoding, and whose writers use UTF-8 or Latin-1.
std::string labelFromBytes(std::string_view bytes);

/// The first few, and how many more there are.
std::string listed(const std::vector<std::string>& names);

/// Such as "12.5 ms".
std::string formatSeconds(double seconds);

} // namespace sidelobe::io
