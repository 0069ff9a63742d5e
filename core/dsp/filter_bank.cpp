// Highway compiles this file once for each instruction set.

#include "core/dsp/filter_bank.h"

#include <algorithm>
#include <stdexcept>

#include "core/dsp/simd_targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dsp/filter_bank.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sidelobe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <int Sections>
void runLanes(FilterBank::Group& group, const double* samples, size_t count, double* sums) {
    // A state that has died away is set to 0, since denormal numbers are slow.
    constexpr size_t flushEvery = 256;
    const hn::CappedTag<double, FilterBank::lanes> tag;
    const auto faint = hn::Set(tag, 1e-100);
    for (size_t lane = 0; lane < size_t(group.filters); lane += hn::Lanes(tag)) {
        auto sum = hn::Zero(tag);
        decltype(sum) first[Sections];
        decltype(sum) second[Sections];
        for (size_t start = 0; start < count; start += flushEvery) {
#pragma GCC unroll 8
            for (int at = 0; at < Sections; ++at) {
                first[at] = hn::LoadU(tag, &group.biquads[at].first[lane]);
                second[at] = hn::LoadU(tag, &group.biquads[at].second[lane]);
            }
            const size_t end = std::min(start + flushEvery, count);
            for (size_t sample = start; sample < end; ++sample) {
                auto value = hn::Set(tag, samples[sample]);
#pragma GCC unroll 8
                for (int at = 0; at < Sections; ++at) {
                    const FilterBank::Group::Biquad& own = group.biquads[at];
                    const auto output = hn::MulAdd(hn::LoadU(tag, &own.b0[lane]), value, first[at]);
                    first[at] = hn::NegMulAdd(hn::LoadU(tag, &own.a1[lane]), output,
                                              hn::MulAdd(hn::LoadU(tag, &own.b1[lane]), value, second[at]));
                    second[at] = hn::NegMulAdd(hn::LoadU(tag, &own.a2[lane]), output,
                                               hn::Mul(hn::LoadU(tag, &own.b2[lane]), value));
                    value = output;
                }

                sum = hn::MulAdd(value, value, sum);
            }
#pragma GCC unroll 8
            for (int at = 0; at < Sections; ++at) {
                const auto dead = hn::Lt(hn::Add(hn::Abs(first[at]), hn::Abs(second[at])), faint);
                hn::StoreU(hn::IfThenZeroElse(dead, first[at]), tag, &group.biquads[at].first[lane]);
                hn::StoreU(hn::IfThenZeroElse(dead, second[at]), tag, &group.biquads[at].second[lane]);
            }
        }

        hn::StoreU(sum, tag, sums + lane);
    }
}

} // namespace

void sumBankSquares(FilterBank::Group& group, const double* samples, size_t count, double* sums) {
    if (group.sections <= 3)
        runLanes<3>(group, samples, count, sums);
    else if (group.sections == 4)
        runLanes<4>(group, samples, count, sums);
    else
        runLanes<FilterBank::mostSections>(group, samples, count, sums);
}

} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(sumBankSquares);

FilterBank::FilterBank(std::span<const Cascade> filters)
    : size_(filters.size()), groups_((filters.size() + lanes - 1) / lanes) {
    for (size_t index = 0; index < size_; ++index) {
        const Processor processor = filters[index].finish();
        const std::span<const Section> sections = processor.cascade();
        if (sections.size() > mostSections)
            throw std::length_error("A filter has too many sections for a bank.");
        Group& group = groups_[index / lanes];
        const int lane = group.filters++;
        group.sections = std::max(group.sections, int(sections.size()));
        for (size_t at = 0; at < mostSections; ++at) {
            const Section section = at < sections.size() ? sections[at] : Section{.direct = 1};
            Group::Biquad& own = group.biquads[at];
            own.a1[lane] = -2 * section.pole;
            own.a2[lane] = section.pole * section.pole - section.spread;
            own.b0[lane] = section.direct;
            own.b1[lane] = section.direct * own.a1[lane] + section.taps[0];
            own.b2[lane] = section.direct * own.a2[lane] - section.taps[0] * section.pole + section.taps[1];
        }
    }
}

void FilterBank::reset() {
    for (Group& group : groups_)
        for (Group::Biquad& biquad : group.biquads)
            biquad.first = biquad.second = {};
}

void FilterBank::addSquares(std::span<const double> samples, std::span<double> sums) {
    for (size_t index = 0; index < groups_.size(); ++index) {
        Group::Lanes own{};
        HWY_DYNAMIC_DISPATCH(sumBankSquares)(groups_[index], samples.data(), samples.size(), own.data());
        for (int lane = 0; lane < groups_[index].filters; ++lane)
            sums[index * lanes + lane] += own[lane];
    }
}

} // namespace sidelobe
#endif
