#pragma once

#include "core/compute/backend.h"
#include "ui/session/library.h"

namespace sidelobe::ui {

/// The next snapshots of the channels that grow, before anyone shows them.
struct Growth {
    std::map<const Channel*, ChannelPointer> longer; ///< by the one that is shown
    std::optional<Interval> seconds;                 ///< that will be in view, if not all
    double recentSeconds = 0;                        ///< the time constant of exponential means
    Backend& backend;

    /// Null if it has none.
    ChannelPointer of(const ChannelPointer& channel) const {
        const auto found = longer.find(channel.get());
        return found == longer.end() ? nullptr : found->second;
    }
};

/// Computes on another thread what its maker will show of the snapshots. What it returns is called on the GUI
/// thread just before they take the places of the old ones, so nothing on screen is ever blank.
using CatchUp = std::function<std::function<void()>(const Growth&, const Control&)>;

} // namespace sidelobe::ui
