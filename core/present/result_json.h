#pragma once

#include "core/analyses/run.h"
#include "core/compute/cross_check.h"

namespace sidelobe {

/// The origin, the facts, the readings and the tables under their keys, `notes`, `doubts`, `limits` and the
/// verdict. With `decibels`, the plain keys of levels are in decibels too.
Json resultJson(const Result& result, bool decibels = false);

/// The keys that each row of a table has there.
std::vector<std::string> columnKeys(const ResultTable& table);

/// `passed`, `verdict` and `reason` for all of these together. They are null if there is none.
Json verdictsJson(std::span<const Verdict> verdicts);

/// The results as a list under `key`, and the verdict on them all.
Json listJson(std::span<const Result> results, const std::string& key, bool decibels);

/// The results of one request: the keys of the first, and that list under `channels`.
Json channelsJson(std::span<const Result> results, bool decibels);

/// `errors`, and the verdict that then holds for all.
Json failuresJson(std::span<const Failure> failures, std::span<const Channel> channels);

Json timingJson(const Timing& timing);

/// Who did the work, how long it took, how it compared with the CPU's if it was checked, and the warnings.
Json workJson(const JobReport& report, const std::optional<CrossCheck>& check);

} // namespace sidelobe
