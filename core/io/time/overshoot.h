#pragma once

#include <algorithm>

namespace sidelobe::io {

/// An estimate may leave the range of the rows, as a tone does between them, but only by what is beyond
/// `doubt`. Edges and noise fit no smooth signal, and so gain no peaks.
inline double withoutOvershoot(double estimate, double least, double most, double doubt) {
    return std::clamp(std::clamp(estimate, least, most), estimate - doubt, estimate + doubt);
}

} // namespace sidelobe::io
