#pragma once

#include "core/base/error.h"

#include <functional>
#include <stop_token>

namespace sidelobe {

/// How long work is watched and stopped.
struct Control {
    std::stop_token stop;
    /// Takes the fraction done. It is called from any thread, but by one at a time.
    std::function<void(double)> progress;

    void throwIfStopped() const {
        if (stop.stop_requested())
            throw Cancelled();
    }

    /// Reports progress, and throws Cancelled if a stop was requested.
    void advance(double fraction) const {
        throwIfStopped();
        if (progress)
            progress(fraction);
    }

    /// The control for a step that spans `from` to `to` of this work.
    Control part(double from, double to) const {
        if (!progress)
            return *this;
        return {stop, [whole = progress, from, to](double done) { whole(from + (to - from) * done); }};
    }
};

} // namespace sidelobe
