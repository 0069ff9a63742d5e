#pragma once

#include "core/analyses/run.h"
#include "core/io/channel_list.h"

namespace sidelobe {

/// An analysis with all that it was asked.
struct Call {
    Backend& backend;
    const Analysis& analysis;
    const Given& given;
    const Scope& scope;
    std::span<const Limit> limits;

    Control control;

    /// If not, a plain analysis spends no time on them.
    bool seeksDoubts() const { return scope.judgedLater || !limits.empty(); }
    Selection selection() const { return selectionFrom(given, scope.selection); }
    /// The channels that an input names or, if it is not given, that `otherwise` does.
    ChannelList channels(const std::string& input, const std::string& otherwise, JobReport& report) const;
};

/// Does the work for one channel. Returns the failure if that channel holds no answer.
std::optional<Failure> attempt(const Call& call, size_t channel, const std::function<void()>& work);

} // namespace sidelobe
