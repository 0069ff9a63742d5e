#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sidelobe {

enum class WindowKind { Hann, Hamming, Blackman, BlackmanHarris, FlatTop, Kaiser, Rectangular };

struct Window {
    WindowKind kind = WindowKind::Hann;
    double beta = 0; ///< of a Kaiser window
    bool operator==(const Window&) const = default;
};

/// The weights of cos(k x), with x running from -pi to pi. Kaiser is no such sum, and gives {1}.
std::vector<double> cosineTerms(WindowKind kind);

/// The periodic window, equal to scipy.signal.get_window.
std::vector<double> makeWindow(const Window& window, int64_t size);

struct WindowSums {
    double sum = 0;
    double sumOfSquares = 0;
    /// The equivalent noise bandwidth, in bins.
    double noiseBins = 0;
};

WindowSums sumsOf(std::span<const double> window);

/// The least overlap, as 1 - 1/k, at which the squares of the window add up to a constant within 5 %. Every
/// sample then weighs the same in a mean of powers.
double evenOverlap(const Window& window);

} // namespace sidelobe
