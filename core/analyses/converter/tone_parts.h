#pragma once

#include "core/analyses/converter/lines.h"

namespace sidelobe {

/// A selection as one tone, its harmonics, and the rest. Only what lies in the band is counted.
struct ToneParts {
    Line fundamental;
    std::vector<Line> harmonics; ///< one for each order
    double noisePower = 0;
    Line spur;         ///< the strongest of the rest
    double lobeHz = 0; ///< how far to each side of a line its power was taken from
};

/// Takes the strongest tone in the band, or the one near `nearHz`, and keeps the spectrum. Throws if there is
/// none.
ToneParts splitTone(Measuring& measuring, std::span<const int> orders, Interval bandHz,
                    std::optional<double> nearHz);

} // namespace sidelobe
