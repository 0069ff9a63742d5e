// Highway compiles this file once for each instruction set. The compiler vectorises the plain loops.

#include "core/dsp/timing/trace_loops.h"

#include "core/dsp/timing/crossing.h"

#include <cmath>
#include <numbers>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dsp/timing/trace_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sidelobe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> tag;
constexpr size_t lanes = hn::MaxLanes(tag);

template <class Stored>
bool convertFrom(const Stored* HWY_RESTRICT stored, std::array<double, 2> zeros, double gain,
                 float* HWY_RESTRICT out, size_t count) {
    using Wide = std::conditional_t<sizeof(Stored) <= 3 || std::is_same_v<Stored, float>, float, double>;
    const auto even = Wide(zeros[0]);
    const auto odd = Wide(zeros[1]);
    const auto factor = Wide(gain);
    for (size_t at = 0; at < count / 2; ++at) {
        out[2 * at] = float((Wide(valueOf(stored[2 * at])) - even) * factor);
        out[2 * at + 1] = float((Wide(valueOf(stored[2 * at + 1])) - odd) * factor);
    }
    if (count % 2 == 1)
        out[count - 1] = float((Wide(valueOf(stored[count - 1])) - even) * factor);
    float sum = 0;
    if constexpr (std::is_floating_point_v<Stored>)
        for (size_t at = 0; at < count; ++at)
            sum += out[at];
    return std::isfinite(sum);
}

bool convert(NumberType type, const std::byte* stored, std::array<double, 2> zeros, double gain,
             std::span<float> out) {
    return withStoredType(type, [&]<class Stored>(Stored) {
        return convertFrom(reinterpret_cast<const Stored*>(stored), zeros, gain, out.data(), out.size());
    });
}

/// With a lane for each output, which spares the sums across lanes. Returns how many it has done.
size_t filterEvery(const float* values, std::span<const float> real, const float* imaginary,
                   std::span<float> pairs) {
    constexpr size_t group = 64;
    size_t done = 0;
    for (; done + group <= pairs.size() / 2; done += group) {
        float sums[2][group] = {};
        for (size_t tap = 0; tap < real.size(); ++tap) {
            for (size_t at = 0; at < group; ++at) {
                sums[0][at] += real[tap] * values[done + tap + at];
                sums[1][at] += imaginary[tap] * values[done + tap + at];
            }
        }
        for (size_t at = 0; at < group; ++at) {
            pairs[2 * (done + at)] = sums[0][at];
            pairs[2 * (done + at) + 1] = sums[1][at];
        }
    }
    return done;
}

void filter(const float* values, size_t stride, std::span<const float> real, const float* imaginary,
            std::span<float> pairs) {
    for (size_t at = stride == 1 ? filterEvery(values, real, imaginary, pairs) : 0; at < pairs.size() / 2;
         ++at) {
        auto first = hn::Zero(tag);
        auto second = hn::Zero(tag);
        for (size_t tap = 0; tap < real.size(); tap += lanes) {
            const auto some = hn::LoadU(tag, values + at * stride + tap);
            first = hn::MulAdd(some, hn::LoadU(tag, real.data() + tap), first);
            second = hn::MulAdd(some, hn::LoadU(tag, imaginary + tap), second);
        }
        pairs[2 * at] = hn::GetLane(hn::SumOfLanes(tag, first));
        pairs[2 * at + 1] = hn::GetLane(hn::SumOfLanes(tag, second));
    }
}

void magnitudes(const float* HWY_RESTRICT pairs, std::span<float> out) {
    for (size_t at = 0; at < out.size(); ++at)
        out[at] = std::sqrt(pairs[2 * at] * pairs[2 * at] + pairs[2 * at + 1] * pairs[2 * at + 1]);
}

void products(const float* HWY_RESTRICT pairs, std::span<float> out) {
    for (size_t at = 0; at < out.size() / 2; ++at) {
        const float* const two = pairs + 2 * at;
        out[2 * at] = two[2] * two[0] + two[3] * two[1];
        out[2 * at + 1] = two[3] * two[0] - two[2] * two[1];
    }
}

/// The series is that of Abramowitz and Stegun, 4.4.49.
void angles(const float* HWY_RESTRICT pairs, std::complex<float> turn, std::span<float> out) {
    constexpr std::array series{0.0028662257F,  -0.0161657367F, 0.0429096138F,
                                -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                                0.1999355085F,  -0.3333314528F, 1.0F};
    for (size_t at = 0; at < out.size(); ++at) {
        const float x = pairs[2 * at] * turn.real() - pairs[2 * at + 1] * turn.imag();
        const float y = pairs[2 * at] * turn.imag() + pairs[2 * at + 1] * turn.real();
        const bool isSteep = std::abs(y) > std::abs(x);
        const float ratio = std::abs(isSteep ? x : y) / (std::abs(isSteep ? y : x) + 1e-30F);
        float sum = 0;
        for (const float factor : series)
            sum = sum * (ratio * ratio) + factor;
        float angle = sum * ratio * (std::numbers::inv_pi_v<float> / 2);
        angle = isSteep ? 0.25F - angle : angle;
        angle = x < 0 ? 0.5F - angle : angle;
        out[at] = y < 0 ? -angle : angle;
    }
}

void halve(const float* HWY_RESTRICT values, size_t parts, std::span<float> out) {
    if (parts == 1) {
        for (size_t at = 0; at < out.size(); ++at)
            out[at] = (values[2 * at] + values[2 * at + 1]) / 2;
        return;
    }
    for (size_t at = 0; at < out.size() / 2; ++at) {
        out[2 * at] = (values[4 * at] + values[4 * at + 2]) / 2;
        out[2 * at + 1] = (values[4 * at + 1] + values[4 * at + 3]) / 2;
    }
}

void average(const float* values, size_t parts, size_t width, std::span<float> out) {
    const float share = 1 / float(width);
    size_t at = 0;
    for (; at + lanes <= out.size(); at += lanes) {
        auto sum = hn::LoadU(tag, values + at);
        for (size_t next = 1; next < width; ++next)
            sum = hn::Add(sum, hn::LoadU(tag, values + at + next * parts));
        hn::StoreU(hn::Mul(sum, hn::Set(tag, share)), tag, out.data() + at);
    }
    for (; at < out.size(); ++at) {
        out[at] = 0;
        for (size_t next = 0; next < width; ++next)
            out[at] += share * values[at + next * parts];
    }
}

template <bool Above>
HWY_INLINE size_t firstBeyond(std::span<const float> values, size_t at, float level) {
    for (const auto levels = hn::Set(tag, level); at + lanes <= values.size(); at += lanes) {
        const auto some = hn::LoadU(tag, values.data() + at);
        if (const intptr_t lane = hn::FindFirstTrue(tag, Above ? hn::Ge(some, levels) : hn::Le(some, levels));
            lane >= 0)
            return at + size_t(lane);
    }
    while (at < values.size() && (Above ? values[at] < level : values[at] > level))
        ++at;
    return at;
}

std::array<float, 2> extremes(std::span<const float> values) {
    std::array ends{values[0], values[0]};
    if (values.size() < lanes) {
        for (const float value : values)
            ends = {std::min(ends[0], value), std::max(ends[1], value)};
        return ends;
    }
    auto least = hn::LoadU(tag, values.last(lanes).data());
    auto greatest = least;
    for (size_t at = 0; at + lanes < values.size(); at += lanes) {
        const auto some = hn::LoadU(tag, values.data() + at);
        least = hn::Min(least, some);
        greatest = hn::Max(greatest, some);
    }
    return {hn::GetLane(hn::MinOfLanes(tag, least)), hn::GetLane(hn::MaxOfLanes(tag, greatest))};
}

std::complex<float> sumOfPairs(std::span<const float> pairs) {
    float real = 0;
    float imaginary = 0;
    for (size_t at = 0; at < pairs.size() / 2; ++at) {
        real += pairs[2 * at];
        imaginary += pairs[2 * at + 1];
    }
    return {real, imaginary};
}

Parting part(std::span<const float> values, float level) {
    float all = 0;
    float squares = 0;
    float above = 0;
    float count = 0;
    for (const float value : values) {
        const float excess = value - level;
        all += excess;
        squares += excess * excess;
        above += excess > 0 ? excess : 0;
        count += excess > 0 ? 1.0F : 0.0F;
    }
    const auto total = float(values.size());
    return {level + (all - above) / std::max(total - count, 1.0F), level + above / std::max(count, 1.0F),
            count / total, squares / total - (all / total) * (all / total)};
}

std::array<double, 2> fitSweep(std::span<const float> steps) {
    const auto count = int32_t(steps.size());
    const float unit = 2 / float(count + 1);
    float weights = 0;
    float sum = 0;
    float squares = 0;
    float moment = 0;
    for (int32_t at = 0; at < count; ++at) {
        const float place = float(at + 1) * unit - 1;
        const float weight = 1 - place * place;
        const float lever = weight * weight * place;
        weights += weight;
        sum += weight * steps[at];
        squares += lever * place;
        moment += lever * steps[at];
    }
    return {sum / weights, count > 1 ? moment / squares * unit : 0};
}

Settled transitions(std::span<const float> values, Thresholds thresholds, std::vector<Transition>& out) {
    const size_t firstHigh = firstBeyond<true>(values, 0, thresholds.high);
    size_t at = firstBeyond<false>(values.first(firstHigh), 0, thresholds.low);
    if (at == values.size())
        return {};
    bool isHigh = at == firstHigh;
    Settled settled{.first = int64_t(at), .firstIsHigh = isHigh};
    for (;; isHigh = !isHigh) {
        const size_t next = isHigh ? firstBeyond<false>(values, at + 1, thresholds.low)
                                   : firstBeyond<true>(values, at + 1, thresholds.high);
        size_t last = next - 1;
        while (isHigh ? values[last] < thresholds.high : values[last] > thresholds.low)
            --last;
        if (next == values.size()) {
            settled.last = int64_t(last);
            settled.lastIsHigh = isHigh;
            return settled;
        }
        Transition& added = out.emplace_back();
        added.at = crossingBetween(values, last, next, thresholds.middle);
        added.rises = !isHigh;
        at = next;
    }
}

} // namespace

TraceLoops allTraceLoops() {
    return {convert,    filter,  magnitudes,        products,           angles,
            halve,      average, firstBeyond<true>, firstBeyond<false>, extremes,
            sumOfPairs, part,    fitSweep,          transitions};
}

} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(allTraceLoops);

const TraceLoops& traceLoops() {
    static const TraceLoops loops = HWY_DYNAMIC_DISPATCH(allTraceLoops)();
    return loops;
}

double Parting::varianceBetween() const {
    return highShare * (1 - highShare) * (highMean - lowMean) * (highMean - lowMean);
}

double Parting::separation() const {
    const double between = varianceBetween();
    return between > 0 ? (highMean - lowMean) / std::sqrt(std::max(variance - between, 1e-6 * between)) : 0;
}

} // namespace sidelobe
#endif
