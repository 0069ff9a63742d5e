#include "core/cpu/fused/plan.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace sidelobe {
namespace {

constexpr int64_t leastSize = 256;
/// A row and a strip each stay in L2.
constexpr int64_t rowPoints = 1 << 16;
constexpr int64_t stripPoints = 1 << 15;
/// With more, a strip would read too few samples in a row.
constexpr int64_t mostRows = 64;

int64_t pointsOf(std::span<const double> weights, bool complex) {
    return std::ssize(weights) / (complex ? 1 : 2);
}

int bitsOf(int64_t powerOfTwo) {
    return std::countr_zero(uint64_t(powerOfTwo));
}

/// A half turn clockwise, times that fraction.
std::complex<float> twiddleOf(int64_t numerator, int64_t denominator) {
    return std::complex<float>(std::polar(1.0, -std::numbers::pi * double(numerator) / double(denominator)));
}

void arrangeWindow(const FusedPlan& plan, std::span<const double> weights) {
    const int lanes = plan.kernel.lanes;
    const int parts = plan.complex ? 1 : 2;
    // Untangling doubles the bins.
    const double scale = plan.complex ? 1 : 0.5;
    float* out = plan.window.data();
    for (int64_t first = 0; first < plan.vectors; first += lanes)
        for (int leg = 0; leg < lanes; ++leg)
            for (int part = 0; part < parts; ++part)
                for (int lane = 0; lane < lanes; ++lane)
                    *out++ = float(scale * weights[(leg * plan.vectors + first + lane) * parts + part]);
}

} // namespace

std::unique_ptr<const FusedPlan> FusedPlan::make(std::span<const double> weights, bool isComplex) {
    if (std::ssize(weights) < leastSize || !std::has_single_bit(weights.size()))
        return nullptr;
    const FusedKernel* const found = fusedKernelFor(pointsOf(weights, isComplex));
    return found != nullptr ? std::make_unique<const FusedPlan>(*found, weights, isComplex) : nullptr;
}

FusedPlan::FusedPlan(const FusedKernel& ofKernel, std::span<const double> weights, bool isComplex)
    : kernel(ofKernel), complex(isComplex), vectors(pointsOf(weights, complex) / kernel.lanes),
      rows(std::clamp<int64_t>(vectors * kernel.lanes / rowPoints, 1, mostRows)), rowBits(bitsOf(rowLength)),
      stripLength(rows > 1 ? stripPoints / kernel.lanes / rows : rowLength), window(std::ssize(weights)),
      blockTwiddles(complex ? vectors / 2 : vectors), laneTwiddles(2 * kernel.lanes * (bitsOf(vectors) + 1)) {
    arrangeWindow(*this, weights);
    for (size_t block = 0; block < blockTwiddles.size(); block += 2) {
        const std::complex<float> even = twiddleOf(reversedBits(block, bitsOf(vectors)), vectors);
        blockTwiddles[block] = even;
        blockTwiddles[block + 1] = {even.imag(), -even.real()};
    }
    for (int layer = 0; layer <= bitsOf(vectors); ++layer) {
        float* const parts = laneTwiddles.data() + 2 * kernel.lanes * layer;
        for (int lane = 0; lane < kernel.lanes; ++lane) {
            const std::complex<float> twiddle = twiddleOf(lane, int64_t(kernel.lanes) << layer);
            parts[lane] = twiddle.real();
            parts[kernel.lanes + lane] = twiddle.imag();
        }
    }
}

} // namespace sidelobe
