#include "core/cpu/fused/plan.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace sidelobe {
namespace {

constexpr int64_t leastSize = 256;
/// A row and a strip each stay in L2.
template <class Real>
constexpr int64_t rowPoints = (512 << 10) / sizeof(std::complex<Real>);
template <class Real>
constexpr int64_t stripPoints = rowPoints<Real> / 2;
/// With more, a strip would read too few samples in a row.
constexpr int64_t mostRows = 64;

int64_t pointsOf(std::span<const double> weights, bool complex) {
    return std::ssize(weights) / (complex ? 1 : 2);
}

int bitsOf(int64_t powerOfTwo) {
    return std::countr_zero(uint64_t(powerOfTwo));
}

/// A half turn clockwise, times that fraction.
template <class Real>
std::complex<Real> twiddleOf(int64_t numerator, int64_t denominator) {
    return std::complex<Real>(std::polar(1.0, -std::numbers::pi * double(numerator) / double(denominator)));
}

template <class Real>
void arrangeWindow(const FusedPlan<Real>& plan, std::span<const double> weights) {
    const int lanes = plan.kernel.lanes;
    const int parts = plan.complex ? 1 : 2;
    // Untangling doubles the bins.
    const double scale = plan.complex ? 1 : 0.5;
    Real* out = plan.window.data();
    for (int64_t first = 0; first < plan.vectors; first += lanes)
        for (int leg = 0; leg < lanes; ++leg)
            for (int part = 0; part < parts; ++part)
                for (int lane = 0; lane < lanes; ++lane)
                    *out++ = Real(scale * weights[(leg * plan.vectors + first + lane) * parts + part]);
}

} // namespace

template <class Real>
std::unique_ptr<const FusedPlan<Real>> FusedPlan<Real>::make(std::span<const double> weights,
                                                             bool isComplex) {
    if (std::ssize(weights) < leastSize || !std::has_single_bit(weights.size()))
        return nullptr;
    const FusedKernel<Real>* const found = fusedKernelFor<Real>(pointsOf(weights, isComplex));
    return found != nullptr ? std::make_unique<const FusedPlan>(*found, weights, isComplex) : nullptr;
}

template <class Real>
FusedPlan<Real>::FusedPlan(const FusedKernel<Real>& ofKernel, std::span<const double> weights, bool isComplex)
    : kernel(ofKernel), complex(isComplex), vectors(pointsOf(weights, complex) / kernel.lanes),
      rows(std::clamp<int64_t>(vectors * kernel.lanes / rowPoints<Real>, 1, mostRows)),
      rowBits(bitsOf(rowLength)), stripLength(rows > 1 ? stripPoints<Real> / kernel.lanes / rows : rowLength),
      window(std::ssize(weights)), blockTwiddles(complex ? vectors / 2 : vectors),
      laneTwiddles(2 * kernel.lanes * (bitsOf(vectors) + 1)) {
    arrangeWindow(*this, weights);
    for (size_t block = 0; block < blockTwiddles.size(); block += 2) {
        const std::complex<Real> even = twiddleOf<Real>(reversedBits(block, bitsOf(vectors)), vectors);
        blockTwiddles[block] = even;
        blockTwiddles[block + 1] = {even.imag(), -even.real()};
    }
    for (int layer = 0; layer <= bitsOf(vectors); ++layer) {
        Real* const parts = laneTwiddles.data() + 2 * kernel.lanes * layer;
        for (int lane = 0; lane < kernel.lanes; ++lane) {
            const std::complex<Real> twiddle = twiddleOf<Real>(lane, int64_t(kernel.lanes) << layer);
            parts[lane] = twiddle.real();
            parts[kernel.lanes + lane] = twiddle.imag();
        }
    }
}

template struct FusedPlan<float>;
template struct FusedPlan<double>;

} // namespace sidelobe
