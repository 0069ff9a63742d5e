// Highway compiles this file once for each instruction set.

#include "core/dsp/block_filter.h"

#include <algorithm>
#include <stdexcept>

#include "core/dsp/simd_targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dsp/block_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sidelobe::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void filterBlocks(const BlockFilter::Matrix& matrix, double* state, double* samples, size_t blocks,
                  double offset) {
    constexpr size_t width = BlockFilter::width;
    const hn::CappedTag<double, width> tag;
    constexpr size_t lanes = hn::MaxLanes(decltype(tag)());
    constexpr size_t vectors = width / lanes;
    // A state that has died away is set to 0, since denormal numbers are slow.
    const auto faint = hn::Set(tag, 1e-100);
    for (size_t at = 0; at < blocks * width; at += lanes)
        hn::StoreU(hn::Sub(hn::LoadU(tag, samples + at), hn::Set(tag, offset)), tag, samples + at);
    for (; blocks > 0; --blocks, samples += width) {
        // Two sums, with the state last, keep the chain from one block to the next short.
        decltype(hn::Zero(tag)) sums[2 * vectors];
#pragma GCC unroll 8
        for (size_t row = 0; row < 2 * vectors; ++row) {
            auto even = hn::Zero(tag);
            auto odd = hn::Zero(tag);
            const auto added = [&](auto sum, double given, size_t column) HWY_ATTR {
                return hn::MulAdd(hn::Set(tag, given), hn::LoadU(tag, &matrix[column][row * lanes]), sum);
            };
#pragma GCC unroll 8
            for (size_t at = 0; at < width; ++at)
                even = added(even, samples[at], at);
#pragma GCC unroll 4
            for (size_t at = 0; at < width; at += 2) {
                even = added(even, state[at], width + at);
                odd = added(odd, state[at + 1], width + at + 1);
            }
            sums[row] = hn::Add(even, odd);
        }
#pragma GCC unroll 4
        for (size_t row = 0; row < vectors; ++row) {
            const auto next = sums[vectors + row];
            hn::StoreU(sums[row], tag, samples + row * lanes);
            hn::StoreU(hn::IfThenZeroElse(hn::Lt(hn::Abs(next), faint), next), tag, state + row * lanes);
        }
    }
}

} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(filterBlocks);

BlockFilter::BlockFilter(const Cascade& cascade) {
    const Processor processor = cascade.finish();
    sections_.assign(processor.cascade().begin(), processor.cascade().end());
    if (2 * sections_.size() > width)
        throw std::length_error("A block filter has too many sections.");
    for (size_t column = 0; column < 2 * width; ++column) {
        if (column >= width)
            state_[column - width] = 1;
        for (size_t at = 0; at < width; ++at)
            matrix_[column][at] = advance(at == column ? 1 : 0);
        std::ranges::copy(state_, matrix_[column].begin() + width);
        reset();
    }
}

double BlockFilter::advance(double sample) {
    for (size_t at = 0; at < sections_.size(); ++at)
        sample = sections_[at].advance(state_[2 * at], state_[2 * at + 1], sample, 0.0);
    return sample;
}

void BlockFilter::filter(std::span<double> samples, double offset) {
    // Copies on the stack can be aligned, wherever the filter lies.
    alignas(64) const Matrix matrix = matrix_;
    alignas(64) std::array<double, width> state = state_;
    HWY_DYNAMIC_DISPATCH(filterBlocks)
    (matrix, state.data(), samples.data(), samples.size() / width, offset);
    state_ = state;
    for (double& sample : samples.last(samples.size() % width))
        sample = advance(sample - offset);
}

} // namespace sidelobe
#endif
