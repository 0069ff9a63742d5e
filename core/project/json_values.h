#pragma once

// The parts of a workspace as JSON. A missing key reads as its default.

#include "core/base/json.h"
#include "core/project/workspace.h"

namespace sidelobe::json {

Json from(const std::optional<Interval>& interval);
Json from(const std::vector<Annotation>& annotations);
Json from(const AnalysisSettings& settings);
Json from(const DisplaySettings& settings);
/// Its linked ranges. The others go with their panes.
Json from(const View& view);
Json from(const Trace& trace);

/// Reads a file of at most `mostMib` MiB. `what` names its kind in errors, as "workspace" does.
Json readFile(const Path& path, int64_t mostMib, const std::string& what);

/// Numbers and truth values become text too.
std::string toText(const Json& value, const std::string& otherwise = {});
std::optional<double> toNumber(const Json& value);
/// None unless it is two rising numbers.
std::optional<Interval> toInterval(const Json& value);
std::vector<Annotation> toAnnotations(const Json& value);
/// Throws ErrorKind::Usage for a value that a setting does not take.
AnalysisSettings toAnalysisSettings(const Json& value);
DisplaySettings toDisplaySettings(const Json& value);
View toView(const Json& value);
/// Throws ErrorKind::Usage unless it has a level for each bin.
Trace toTrace(const Json& value);

} // namespace sidelobe::json
