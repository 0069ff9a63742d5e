#pragma once

// The inner loops of linear prediction, compiled for several instruction sets.

#include "core/dsp/prediction/predictor.h"

namespace sidelobe {

/// The errors of a predictor's guesses, with the real parts apart from the imaginary ones, which real samples
/// lack.
struct Errors {
    double* re = nullptr;
    double* im = nullptr;
};

struct LatticeSums {
    Complex product;   ///< of the later errors and the conjugates of the earlier ones
    double energy = 0; ///< of both
};

struct PredictionLoops {
    LatticeSums (*sum)(Errors later, Errors earlier, int64_t count);
    /// Takes both through one more stage of a lattice filter.
    void (*reflect)(Errors later, Errors earlier, int64_t count, Complex reflection);
    double (*realDot)(const double* first, const double* second, int64_t count);
    Complex (*complexDot)(const Complex* first, const Complex* second, int64_t count);
};

/// The best that this processor runs.
const PredictionLoops& predictionLoops();

} // namespace sidelobe
