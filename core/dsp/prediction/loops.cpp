// Highway compiles this file once for each instruction set, and the compiler vectorises the loops.

#include "core/dsp/prediction/loops.h"

#include <array>

#include "core/dsp/simd_targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dsp/prediction/loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sidelobe::HWY_NAMESPACE {
namespace {

LatticeSums sum(Errors later, Errors earlier, int64_t count) {
    double re = 0;
    double im = 0;
    double energy = 0;
    if (later.im == nullptr) {
        for (int64_t at = 0; at < count; ++at) {
            re += later.re[at] * earlier.re[at];
            energy += later.re[at] * later.re[at] + earlier.re[at] * earlier.re[at];
        }
        return {re, energy};
    }
    for (int64_t at = 0; at < count; ++at) {
        re += later.re[at] * earlier.re[at] + later.im[at] * earlier.im[at];
        im += later.im[at] * earlier.re[at] - later.re[at] * earlier.im[at];
        energy += later.re[at] * later.re[at] + later.im[at] * later.im[at] +
                  earlier.re[at] * earlier.re[at] + earlier.im[at] * earlier.im[at];
    }
    return {{re, im}, energy};
}

void reflect(Errors later, Errors earlier, int64_t count, Complex reflection) {
    const double re = reflection.real();
    const double im = reflection.imag();
    if (later.im == nullptr) {
        for (int64_t at = 0; at < count; ++at) {
            const double error = later.re[at];
            later.re[at] += re * earlier.re[at];
            earlier.re[at] += re * error;
        }
        return;
    }
    for (int64_t at = 0; at < count; ++at) {
        const std::array old{later.re[at], later.im[at], earlier.re[at], earlier.im[at]};
        later.re[at] = old[0] + re * old[2] - im * old[3];
        later.im[at] = old[1] + re * old[3] + im * old[2];
        earlier.re[at] = old[2] + re * old[0] + im * old[1];
        earlier.im[at] = old[3] + re * old[1] - im * old[0];
    }
}

template <class Value>
Value dot(const Value* first, const Value* second, int64_t count) {
    Value total = 0;
    for (int64_t at = 0; at < count; ++at)
        total += first[at] * second[at];
    return total;
}

constexpr PredictionLoops loops{sum, reflect, dot<double>, dot<Complex>};

} // namespace

const PredictionLoops* ownPredictionLoops() {
    return &loops;
}

} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(ownPredictionLoops);

const PredictionLoops& predictionLoops() {
    return *HWY_DYNAMIC_DISPATCH(ownPredictionLoops)();
}

} // namespace sidelobe
#endif
