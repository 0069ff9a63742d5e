#pragma once

#include "core/dsp/window.h"

#include <complex>

namespace sidelobe {

/// The transform of a window at any distance from a tone, in constant time. It is 1 at the tone, and its
/// phase is taken about the middle of the frame.
class WindowResponse {
public:
    WindowResponse(const Window& window, int64_t size);

    std::complex<double> at(double offsetBins) const { return unscaled(offsetBins) / sum_; }

private:
    std::complex<double> unscaled(double offsetBins) const;
    std::complex<double> rectangular(double offsetBins) const;
    std::complex<double> kaiser(double offsetBins) const;

    Window window_;
    int64_t size_;
    std::vector<double> terms_;
    std::vector<double> values_; ///< of a window so short that it is summed directly
    double sum_ = 1;
};

/// From a tone to the end of its main lobe.
double lobeBins(const Window& window);

} // namespace sidelobe
