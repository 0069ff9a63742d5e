#pragma once

#include "core/base/given.h"

namespace sidelobe {

/// Bounds on a result, in the unit of its JSON without --db. Both ends pass.
struct Limit {
    /// A reading ("thd_db"), a column in every row of a table ("bands.rms"), or in one ("peaks.0.frequency").
    std::string key;
    std::optional<double> min;
    std::optional<double> max;
    bool operator==(const Limit&) const = default;
};

/// An analysis as the user asks for it. Its parameters may name its channels too.
struct Request {
    std::string name;
    Parameters parameters;
    std::vector<Limit> limits;
    bool operator==(const Request&) const = default;
};

/// Adds doubts, with commas between them, to the parameter `allow`.
inline void allowAlso(Request& request, const std::string& doubts) {
    if (doubts.empty())
        return;
    std::string& allowed = request.parameters["allow"];
    allowed += (allowed.empty() ? "" : ",") + doubts;
}

/// `min` and `max`.
ParameterList limitParameters();

/// Throws ErrorKind::Usage unless each is a key and a number.
std::vector<Limit> limitsFrom(const Given& given);

} // namespace sidelobe
