#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sidelobe {

/// What the user says about a measurement, by option name without the dashes: {"from", "1k"}, {"size",
/// "8192"}. As text, it goes unchanged between the command line, a panel and a file.
using Parameters = std::map<std::string, std::string>;

/// Bounds on a result, in the unit of its JSON without --db. Both ends pass.
struct Limit {
    /// A reading ("thd_db"), a column in every row of a table ("bands.rms"), or in one ("peaks.0.frequency").
    std::string key;
    std::optional<double> min;
    std::optional<double> max;
    bool operator==(const Limit&) const = default;
};

struct MeasurementRequest {
    std::string name; ///< as after `measure`
    Parameters parameters;
    std::vector<Limit> limits;
    bool operator==(const MeasurementRequest&) const = default;
};

/// Adds doubts, with commas between them, to the parameter `allow`.
inline void allowAlso(MeasurementRequest& request, const std::string& doubts) {
    if (doubts.empty())
        return;
    std::string& allowed = request.parameters["allow"];
    allowed += (allowed.empty() ? "" : ",") + doubts;
}

} // namespace sidelobe
