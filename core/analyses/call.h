#pragma once

#include "core/analyses/run.h"

namespace sidelobe {

/// An analysis with all that it was asked.
struct Call {
    Backend& backend;
    const Analysis& analysis;
    const Given& given;
    const Scope& scope;
    bool seeksDoubts = true; ///< if not, a plain analysis spends no time on them
    Control control;

    Selection selection() const { return selectionFrom(given, scope.selection); }
    /// The indices that an input names or, if it is not given, that `otherwise` does.
    std::vector<size_t> channels(const std::string& input, const std::string& otherwise,
                                 JobReport& report) const;
};

} // namespace sidelobe
