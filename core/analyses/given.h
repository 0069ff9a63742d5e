#pragma once

#include "core/analyses/analysis.h"

namespace sidelobe {

/// A request's parameters, with the initial values of those left out. The readers throw ErrorKind::Usage for
/// a value that does not fit.
class Given {
public:
    Given(const Measurement& measurement, const Parameters& parameters);

    bool has(const std::string& name) const { return values_.contains(name); }
    /// Empty if there is none. A choice is spelt as it is declared.
    std::string text(const std::string& name) const;
    std::optional<double> number(const std::string& name) const;
    std::optional<double> positive(const std::string& name) const;
    /// The parameter must have a value.
    int64_t whole(const std::string& name, int64_t least, int64_t most) const;

    /// Whether the size is left to the measurement.
    bool leavesSize() const { return !has("size") && !has("rbw"); }
    /// Whether the window and the overlap are left to it too.
    bool leavesFrames() const { return leavesSize() && !has("window") && !has("overlap"); }
    /// `chosen`, changed by whatever settings are given.
    AnalysisSettings settings(AnalysisSettings chosen) const;
    /// The same, with the overlap at which all samples weigh alike, unless one is given.
    AnalysisSettings evenSettings(const AnalysisSettings& chosen) const;

    Error refusal(const std::string& name, const std::string& wanted) const;

private:
    Parameters values_;
};

} // namespace sidelobe
