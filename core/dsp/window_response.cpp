#include "core/dsp/window_response.h"

#include <cmath>
#include <numbers>

namespace sidelobe {
namespace {

using std::numbers::pi;

constexpr int64_t maxDirectSize = 64;

double sinc(double angle) {
    return std::abs(angle) < 1e-9 ? 1 : std::sin(angle) / angle;
}

/// An offset within half the size of zero. The response repeats there, with a change of sign if the size is
/// odd.
struct Wrapped {
    double offsetBins;
    double sign;
};

Wrapped wrap(double offsetBins, int64_t size) {
    const int64_t turns = std::llround(offsetBins / double(size));
    return {offsetBins - double(turns * size), turns * size % 2 == 0 ? 1.0 : -1.0};
}

} // namespace

WindowResponse::WindowResponse(const Window& window, int64_t size)
    : window_(window), size_(size), terms_(cosineTerms(window.kind)) {
    if (size <= maxDirectSize)
        values_ = makeWindow(window, size);
    sum_ = unscaled(0).real();
}

std::complex<double> WindowResponse::unscaled(double offsetBins) const {
    std::complex<double> sum;
    if (!values_.empty()) {
        const std::complex<double> step = std::polar(1.0, -2 * pi * offsetBins / double(size_));
        std::complex<double> phase = std::polar(1.0, pi * offsetBins);
        for (const double value : values_) {
            sum += value * phase;
            phase *= step;
        }
        return sum;
    }
    if (window_.kind == WindowKind::Kaiser)
        return kaiser(offsetBins);
    for (size_t k = 0; k < terms_.size(); ++k)
        sum += terms_[k] / 2 * (rectangular(offsetBins - double(k)) + rectangular(offsetBins + double(k)));
    return sum;
}

/// The Dirichlet kernel.
std::complex<double> WindowResponse::rectangular(double offsetBins) const {
    const auto [offset, sign] = wrap(offsetBins, size_);
    const double angle = pi * offset / double(size_);
    return sign * sinc(pi * offset) / sinc(angle) * std::polar(1.0, angle);
}

/// The continuous window's transform, times I0(beta). Sampling matters only to the pedestal that the window
/// stands on, so that part is taken from the Dirichlet kernel.
std::complex<double> WindowResponse::kaiser(double offsetBins) const {
    const auto [offset, sign] = wrap(offsetBins, size_);
    const double square = window_.beta * window_.beta - pi * pi * offset * offset;
    const double root = std::sqrt(std::abs(square));
    const double continuous = square > 1e-12 ? std::sinh(root) / root : sinc(root);
    return sign * (continuous - sinc(pi * offset)) + rectangular(offsetBins);
}

double lobeBins(const Window& window) {
    return window.kind == WindowKind::Kaiser ? std::hypot(1, window.beta / std::numbers::pi)
                                             : double(cosineTerms(window.kind).size());
}

} // namespace sidelobe
