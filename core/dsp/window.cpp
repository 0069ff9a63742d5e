#include "core/dsp/window.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace sidelobe {

std::vector<double> cosineTerms(WindowKind kind) {
    switch (kind) {
    case WindowKind::Hann: return {0.5, 0.5};
    case WindowKind::Hamming: return {0.54, 0.46};
    case WindowKind::Blackman: return {0.42, 0.5, 0.08};
    case WindowKind::BlackmanHarris: return {0.35875, 0.48829, 0.14128, 0.01168};
    case WindowKind::FlatTop: return {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368};
    default: return {1};
    }
}

std::vector<double> makeWindow(const Window& window, int64_t size) {
    std::vector<double> values(size, 1.0);
    if (size < 2)
        return values;
    const std::vector<double> terms = cosineTerms(window.kind);
    const double kaiserPeak = std::cyl_bessel_i(0.0, window.beta);
    for (int64_t n = 0; n <= size / 2; ++n) {
        const double position = double(2 * n - size) / double(size);
        double value = 0;
        if (window.kind == WindowKind::Kaiser)
            value = std::cyl_bessel_i(0.0, window.beta * std::sqrt(1 - position * position)) / kaiserPeak;
        else
            for (size_t k = 0; k < terms.size(); ++k)
                value += terms[k] * std::cos(double(k) * std::numbers::pi * position);
        values[n] = values[(size - n) % size] = value;
    }
    return values;
}

WindowSums sumsOf(std::span<const double> window) {
    long double sum = 0;
    long double squares = 0;
    for (const double value : window) {
        sum += value;
        squares += value * value;
    }
    return {double(sum), double(squares), double(window.size() * squares / (sum * sum))};
}

double evenOverlap(const Window& window) {
    constexpr int64_t mostFrames = 16;
    constexpr int64_t hop = 16;
    int64_t frames = 1;
    for (; frames < mostFrames; ++frames) {
        const std::vector<double> values = makeWindow(window, frames * hop);
        std::array<double, hop> sums{};
        for (size_t at = 0; at < values.size(); ++at)
            sums.at(at % hop) += values[at] * values[at];
        if (std::ranges::max(sums) < 1.11 * std::ranges::min(sums))
            break;
    }
    return 1 - 1 / double(frames);
}

} // namespace sidelobe
