#pragma once

#include "core/dsp/cascade.h"

// Recursive filters. Frequencies are in cycles per sample, and lie between 0 and 0.5.

namespace sidelobe {

// By the bilinear transform, 3 dB down at each edge. A band-pass has twice `order` poles.

Cascade butterworthLowpass(double edge, int order);
Cascade butterworthHighpass(double edge, int order);
Cascade butterworthBandpass(double low, double high, int order);

/// A notch of second order at each frequency, with `width` between its 3 dB points.
Cascade notches(std::span<const double> frequencies, double width);

} // namespace sidelobe
