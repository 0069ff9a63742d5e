// Highway compiles this file once for each instruction set, and picks one at run time. A processor without
// AVX2 has no fused kernel.

#include "core/cpu/fused/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "core/dsp/simd_targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/fused/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sidelobe::HWY_NAMESPACE {

using Kernels = std::tuple<const FusedKernel<float>*, const FusedKernel<double>*>;

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The parts are compiled once for each precision, and each builds on those before it.
// clang-format off
namespace singles {
using Real = float;
#include "core/cpu/fused/butterflies_inl.h"
#include "core/cpu/fused/first_pass_inl.h"
#include "core/cpu/fused/stored_single_inl.h"
#include "core/cpu/fused/passes_inl.h"
#include "core/cpu/fused/results_inl.h"
} // namespace singles

namespace doubles {
using Real = double;
#include "core/cpu/fused/butterflies_inl.h"
#include "core/cpu/fused/first_pass_inl.h"
#include "core/cpu/fused/stored_double_inl.h"
#include "core/cpu/fused/passes_inl.h"
#include "core/cpu/fused/results_inl.h"
} // namespace doubles
// clang-format on

} // namespace

Kernels ownKernels() {
    return {&singles::kernel, &doubles::kernel};
}

#else

Kernels ownKernels() {
    return {};
}

#endif
} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(ownKernels);

template <class Real>
const FusedKernel<Real>* fusedKernelFor(int64_t points) {
    const auto* const widest = std::get<const FusedKernel<Real>*>(HWY_DYNAMIC_DISPATCH(ownKernels)());
    if (widest == nullptr || points >= widest->lanes * widest->lanes)
        return widest;
#if HWY_TARGETS & HWY_AVX2
    return std::get<const FusedKernel<Real>*>(N_AVX2::ownKernels());
#else
    return nullptr;
#endif
}

template const FusedKernel<float>* fusedKernelFor(int64_t);
template const FusedKernel<double>* fusedKernelFor(int64_t);

} // namespace sidelobe
#endif
