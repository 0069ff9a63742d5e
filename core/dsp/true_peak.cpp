// Highway compiles this file once for each instruction set.

#include "core/dsp/true_peak.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/dsp/simd_targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dsp/true_peak.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sidelobe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Which samples are crests that lie above `peak`, or through which and their neighbours a sine would.
template <class Tag>
HWY_INLINE auto mayPass(Tag tag, const double* samples, double peak) {
    // Up to a third of the rate, a sine's highest sample is no less than half its crest.
    constexpr double leastShare = 0.499;
    // So a steady tone is not interpolated at every crest.
    constexpr double margin = 1.01;
    const auto before = hn::LoadU(tag, samples - 1);
    const auto after = hn::LoadU(tag, samples + 1);
    const auto size = hn::Abs(hn::LoadU(tag, samples));
    const auto square = hn::Mul(size, size);
    const auto mean = hn::Mul(hn::Add(before, after), hn::Set(tag, 0.5));
    // The square of that sine's amplitude is (square - before * after) * square / (square - mean^2).
    const auto rises = hn::Gt(hn::Mul(hn::NegMulAdd(before, after, square), square),
                              hn::Mul(hn::Set(tag, margin * peak * peak), hn::NegMulAdd(mean, mean, square)));
    const auto least = hn::Max(hn::Max(hn::Abs(before), hn::Abs(after)), hn::Set(tag, leastShare * peak));
    return hn::And(hn::Ge(size, least), hn::Or(rises, hn::Gt(size, hn::Set(tag, peak))));
}

} // namespace

/// The first such sample from `at` on, or else `end`.
size_t nextCrest(const double* samples, size_t at, size_t end, double peak) {
    const hn::ScalableTag<double> tag;
    while (at + hn::Lanes(tag) <= end && hn::AllFalse(tag, mayPass(tag, samples + at, peak)))
        at += hn::Lanes(tag);
    const hn::CappedTag<double, 1> one;
    while (at < end && hn::AllFalse(one, mayPass(one, samples + at, peak)))
        ++at;
    return at;
}

} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(nextCrest);

namespace {

constexpr size_t reach = 16; ///< samples on each side that the interpolation takes
constexpr size_t phases = 16;
using Taps = std::array<double, 2 * reach + 1>;

/// Windowed sincs, for places from half a sample before the middle tap to half a sample after it.
std::array<Taps, phases> makeTaps() {
    constexpr double pi = std::numbers::pi;
    std::array<Taps, phases> all{};
    for (size_t phase = 0; phase < phases; ++phase) {
        for (size_t at = 0; at <= 2 * reach; ++at) {
            const double distance = double(at) - reach + 0.5 - (double(phase) + 0.5) / phases;
            const double window = std::cos(pi / 2 * distance / (reach + 0.5));
            all[phase][at] = window * window * std::sin(pi * distance) / (pi * distance);
        }
    }
    return all;
}

double peakAbout(const double* middle) {
    static const std::array<Taps, phases> all = makeTaps();
    double peak = std::abs(*middle);
    for (const Taps& taps : all)
        peak = std::max(peak, std::abs(std::transform_reduce(taps.begin(), taps.end(), middle - reach, 0.0)));
    return peak;
}

} // namespace

void TruePeak::search(std::span<const double> samples) {
    // Those at the ends count as they are.
    for (size_t at = 0; at < std::min(reach + 1, samples.size()); ++at)
        peak_ = std::max({peak_, std::abs(samples[at]), std::abs(samples[samples.size() - 1 - at])});
    if (samples.size() <= 2 * reach)
        return;
    const size_t end = samples.size() - reach;
    for (size_t at = reach; (at = HWY_DYNAMIC_DISPATCH(nextCrest)(samples.data(), at, end, peak_)) < end;
         ++at)
        peak_ = std::max(peak_, peakAbout(&samples[at]));
}

void TruePeak::add(std::span<const double> samples) {
    const std::span<const double> head = samples.first(std::min(samples.size(), 2 * reach));
    recent_.insert(recent_.end(), head.begin(), head.end());
    search(recent_);
    search(samples);
    if (samples.size() >= 2 * reach)
        recent_.assign(samples.end() - 2 * reach, samples.end());
    else if (recent_.size() > 2 * reach)
        recent_.erase(recent_.begin(), recent_.end() - 2 * reach);
}

} // namespace sidelobe
#endif
