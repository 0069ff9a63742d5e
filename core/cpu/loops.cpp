// Highway compiles this file once for each instruction set, and picks one at run time. Most loops are plain
// enough for the compiler to vectorise.

#include "core/cpu/loops.h"

#include "core/cpu/cpu_backend.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "core/dsp/simd_targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();

#include "core/cpu/sample_loops_inl.h"
#include "core/cpu/spectrum_loops_inl.h"

namespace sidelobe::HWY_NAMESPACE {
namespace {

template <class Real>
constexpr Loops<Real> loops{applyWindow<Real, const Real*>,
                            decode<Real>,
                            clear<Real>,
                            accumulate<Real>,
                            scale<Real>,
                            widenRange,
                            mean,
                            block<Real>,
                            multiply<Real>,
                            addScaled<Real>};

} // namespace

const Loops<float>* singleLoops() {
    return &loops<float>;
}

const Loops<double>* doubleLoops() {
    return &loops<double>;
}

const char* targetName() {
    return HWY_TARGET == HWY_STATIC_TARGET ? "SSE2" : HWY_TARGET == HWY_AVX2 ? "AVX2" : "AVX-512";
}

} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(singleLoops);
HWY_EXPORT(doubleLoops);
HWY_EXPORT(targetName);

template <>
const Loops<float>& loopsFor() {
    return *HWY_DYNAMIC_DISPATCH(singleLoops)();
}

template <>
const Loops<double>& loopsFor() {
    return *HWY_DYNAMIC_DISPATCH(doubleLoops)();
}

Peaks peaksOf(const StoredSamples& samples, int64_t frameSize, double zero) {
    const int64_t step = peakPieceSamples(frameSize);
    const auto widenRange = loopsFor<float>().widenRange;
    Peaks peaks;
    for (int64_t first = 0; first < samples.count; first += step) {
        const StoredSamples piece = samples.slice(first, std::min(step, samples.count - first));
        std::array<double, 2> range{-std::abs(zero), 0};
        widenRange({piece.data, piece.type, 1, piece.count * piece.parts}, range.data());
        const double peak = std::max(-range[0], range[1]);
        peaks.least = peak > 0 ? std::min(peaks.least, peak) : peaks.least;
        peaks.greatest = std::max(peaks.greatest, peak);
    }
    return peaks;
}

std::string instructionSet() {
    return HWY_DYNAMIC_DISPATCH(targetName)();
}

} // namespace sidelobe
#endif
