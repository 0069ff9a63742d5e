#pragma once

#include "core/compute/control.h"
#include "core/dsp/prediction/valleys.h"

namespace sidelobe {

/// How a signal would go on past its end. Frames that reach over the end then see no cut, which would spread
/// strong frequencies over weak ones, and need no taper, which would hide what happens there.
/// All values are I and Q in turn for a complex signal.
class Continuation {
public:
    /// How many samples of the past are of use for that reach.
    static int64_t pastFor(int64_t reach);

    /// `past` is finite and not empty. Tones that a frame of `reach` samples tells apart go on apart.
    Continuation(std::span<const double> past, bool complex, int64_t reach, const Control& control);

    /// The `reach` samples after the end.
    const std::vector<double>& after() const { return after_; }

    /// What goes on, alone, from `reach` samples before the end to as many after it. It has no cut either,
    /// so frames of it tell how much was added, and at which frequencies. Both lists weigh the squares of
    /// its samples: in every band, it holds under `counted` what the continuation holds under `added`.
    std::vector<double> alone(std::span<const double> added, std::span<const double> counted) const;

private:
    bool complex_;
    double scale_ = 1;
    /// These have the end in their middle. The second may be the shorter.
    std::vector<double> steady_;
    std::vector<double> ringOut_;
    std::vector<double> after_;
    Valleys valleys_;
};

/// The samples in reverse order, so that a start can be continued as an end.
std::vector<double> reversedInTime(std::vector<double> values, bool complex);

} // namespace sidelobe
