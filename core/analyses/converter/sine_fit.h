#pragma once

#include "core/analyses/converter/lines.h"

namespace sidelobe {

/// DC, a tone and its harmonics, fitted to samples by least squares as in IEEE 1241. Frequencies are in
/// cycles per sample, from DC.
struct SineFit {
    Line fundamental;
    std::vector<Line> harmonics;  ///< one for each order
    std::vector<double> residual; ///< laid out as the samples
    double noisePower = 0;        ///< of the residual, and of the noise that the fit took up
};

/// The frequency, from half a cycle to about `mostCycles` in all the samples, at which one tone fits them
/// best.
double findSlowTone(std::span<const double> samples, bool complex, double mostCycles);

/// `samples` are finite, with I and Q in turn if complex, and `frequency` is within half a bin or so.
SineFit fitSine(std::span<const double> samples, bool complex, double frequency, std::span<const int> orders,
                const Control& control);

} // namespace sidelobe
