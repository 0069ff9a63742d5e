// Highway compiles this file once for each instruction set. The compiler vectorises the plain loops.

#include "core/dsp/timing/trace_loops.h"

#include "core/dsp/timing/crossing.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/dsp/simd_targets.h"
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
using Vector = decltype(hn::Zero(tag));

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
    constexpr size_t vectors = 4;
    size_t done = 0;
    for (; done + vectors * lanes <= pairs.size() / 2; done += vectors * lanes) {
        Vector sums[2 * vectors];
        for (Vector& sum : sums)
            sum = hn::Zero(tag);
        for (size_t tap = 0; tap < real.size(); ++tap) {
            for (size_t at = 0; at < vectors; ++at) {
                const Vector some = hn::LoadU(tag, values + done + tap + at * lanes);
                sums[2 * at] = hn::MulAdd(some, hn::Set(tag, real[tap]), sums[2 * at]);
                sums[2 * at + 1] = hn::MulAdd(some, hn::Set(tag, imaginary[tap]), sums[2 * at + 1]);
            }
        }
        for (size_t at = 0; at < vectors; ++at)
            hn::StoreInterleaved2(sums[2 * at], sums[2 * at + 1], tag, &pairs[2 * (done + at * lanes)]);
    }
    return done;
}

#if HWY_TARGET != HWY_SCALAR
/// The sums of every two lanes, of one and then of the other.
HWY_INLINE Vector pairSums(Vector first, Vector second) {
    return hn::Add(hn::ConcatEven(tag, second, first), hn::ConcatOdd(tag, second, first));
}

/// Lane n is the sum of the lanes of vector n.
template <size_t Count>
HWY_INLINE Vector laneSums(const Vector* vectors) {
    if constexpr (Count == 1)
        return vectors[0];
    else
        return pairSums(laneSums<Count / 2>(vectors), laneSums<Count / 2>(vectors + Count / 2));
}
#endif

void filter(const float* values, size_t stride, std::span<const float> real, const float* imaginary,
            std::span<float> pairs) {
    size_t done = stride == 1 ? filterEvery(values, real, imaginary, pairs) : 0;
#if HWY_TARGET != HWY_SCALAR
    for (; 2 * done + lanes <= pairs.size(); done += lanes / 2) {
        Vector sums[lanes];
#pragma GCC unroll 16
        for (Vector& sum : sums)
            sum = hn::Zero(tag);
        for (size_t tap = 0; tap < real.size(); tap += lanes) {
            const Vector first = hn::LoadU(tag, real.data() + tap);
            const Vector second = hn::LoadU(tag, imaginary + tap);
#pragma GCC unroll 8
            for (size_t at = 0; at < lanes / 2; ++at) {
                const Vector some = hn::LoadU(tag, values + (done + at) * stride + tap);
                sums[2 * at] = hn::MulAdd(some, first, sums[2 * at]);
                sums[2 * at + 1] = hn::MulAdd(some, second, sums[2 * at + 1]);
            }
        }
        hn::StoreU(laneSums<lanes>(sums), tag, &pairs[2 * done]);
    }
#endif
    for (; done < pairs.size() / 2; ++done) {
        pairs[2 * done] = std::inner_product(real.begin(), real.end(), values + done * stride, 0.0F);
        pairs[2 * done + 1] =
            std::inner_product(imaginary, imaginary + real.size(), values + done * stride, 0.0F);
    }
}

void magnitudes(const float* HWY_RESTRICT pairs, std::span<float> out) {
    size_t at = 0;
#if HWY_TARGET != HWY_SCALAR
    // One step of Newton's method is several times quicker than the exact root, and as good as the samples.
    for (; at + lanes <= out.size(); at += lanes) {
        const Vector first = hn::LoadU(tag, pairs + 2 * at);
        const Vector second = hn::LoadU(tag, pairs + 2 * at + lanes);
        const Vector powers = pairSums(hn::Mul(first, first), hn::Mul(second, second));
        const Vector inverse = hn::ApproximateReciprocalSqrt(hn::Max(powers, hn::Set(tag, 1e-30F)));
        const Vector rough = hn::Mul(powers, inverse);
        const Vector factor = hn::NegMulAdd(hn::Mul(rough, inverse), hn::Set(tag, 0.5F), hn::Set(tag, 1.5F));
        hn::StoreU(hn::Mul(rough, factor), tag, &out[at]);
    }
#endif
    for (; at < out.size(); ++at)
        out[at] = std::sqrt(pairs[2 * at] * pairs[2 * at] + pairs[2 * at + 1] * pairs[2 * at + 1]);
}

void products(const float* HWY_RESTRICT pairs, std::span<float> out) {
    size_t at = 0;
#if HWY_TARGET != HWY_SCALAR
    for (const Vector signs = hn::OddEven(hn::Set(tag, -1), hn::Set(tag, 1)); at + lanes <= out.size();
         at += lanes) {
        const Vector earlier = hn::LoadU(tag, pairs + at);
        const Vector later = hn::LoadU(tag, pairs + at + 2);
        const Vector crossed = hn::Mul(hn::Mul(hn::Reverse2(tag, later), hn::DupOdd(earlier)), signs);
        hn::StoreU(hn::MulAdd(later, hn::DupEven(earlier), crossed), tag, &out[at]);
    }
#endif
    for (; at < out.size(); at += 2) {
        out[at] = pairs[at + 2] * pairs[at] + pairs[at + 3] * pairs[at + 1];
        out[at + 1] = pairs[at + 3] * pairs[at] - pairs[at + 2] * pairs[at + 1];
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

/// Bit n tells of value n.
struct Marks {
    uint64_t low = 0;
    uint64_t above = 0; ///< the middle
    uint64_t high = 0;
};

/// Of the first 64 values. If there are fewer, the last one stands for the rest.
HWY_INLINE Marks marksOf(std::span<const float> values, Thresholds thresholds) {
    Marks marks;
    if (values.size() < 64 || lanes < 8) {
        const size_t count = std::min<size_t>(values.size(), 64);
        for (size_t at = 0; at < count; ++at) {
            marks.low |= uint64_t(values[at] <= thresholds.low) << at;
            marks.above |= uint64_t(values[at] > thresholds.middle) << at;
            marks.high |= uint64_t(values[at] >= thresholds.high) << at;
        }
        marks.above |= values[count - 1] > thresholds.middle ? ~uint64_t(0) << (count - 1) : 0;
        return marks;
    }
    const auto bitsOf = [](auto mask) HWY_ATTR {
        uint64_t bits = 0;
        hn::StoreMaskBits(tag, mask, reinterpret_cast<uint8_t*>(&bits));
        return bits;
    };
    for (size_t at = 0; at < 64; at += lanes) {
        const Vector some = hn::LoadU(tag, &values[at]);
        marks.low |= bitsOf(hn::Le(some, hn::Set(tag, thresholds.low))) << at;
        marks.above |= bitsOf(hn::Gt(some, hn::Set(tag, thresholds.middle))) << at;
        marks.high |= bitsOf(hn::Ge(some, hn::Set(tag, thresholds.high))) << at;
    }
    return marks;
}

/// The last value before `end` that is settled in that state. There must be one.
size_t lastSettled(std::span<const float> values, size_t end, Thresholds thresholds, bool isHigh) {
    size_t last = end - 1;
    while (isHigh ? values[last] < thresholds.high : values[last] > thresholds.low)
        --last;
    return last;
}

Settled transitions(std::span<const float> values, Thresholds thresholds, std::vector<Transition>& out) {
    // Rounding may have joined them, and no value must be in both states.
    if (!(thresholds.low < thresholds.high))
        return {};
    const size_t firstHigh = firstBeyond<true>(values, 0, thresholds.high);
    const size_t first = firstBeyond<false>(values.first(firstHigh), 0, thresholds.low);
    if (first == values.size())
        return {};
    bool isHigh = first == firstHigh;
    bool isAbove = values[first] > thresholds.middle;
    // Of the middle, since the last change of state.
    int64_t crossings = 0;
    size_t crossed = 0;
    for (size_t word = first; word < values.size(); word += 64) {
        const Marks marks = marksOf(values.subspan(word), thresholds);
        // A state passes through the values that are not settled as a carry passes through a sum.
        const uint64_t between = ~(marks.low | marks.high);
        const uint64_t wasHigh = ((marks.high | between) + marks.high + (isHigh ? 1 : 0)) ^ between;
        uint64_t flips = marks.above ^ (marks.above << 1 | (isAbove ? 1 : 0));
        isAbove = marks.above >> 63 != 0;
        const auto count = [&](uint64_t some) HWY_ATTR {
            crossings += std::popcount(some);
            crossed = some != 0 ? word + size_t(std::countr_zero(some)) - 1 : crossed;
        };
        for (uint64_t changes = (marks.high & ~wasHigh) | (marks.low & wasHigh); changes != 0;
             changes &= changes - 1) {
            const uint64_t upToIt = changes ^ (changes - 1);
            count(flips & upToIt);
            flips &= ~upToIt;
            const size_t next = word + size_t(std::countr_zero(changes));
            Transition& added = out.emplace_back();
            added.at = crossings == 1 ? double(crossed) + shareOfStep(values, crossed, thresholds.middle)
                                      : crossingBetween(values, lastSettled(values, next, thresholds, isHigh),
                                                        next, thresholds.middle);
            added.rises = isHigh = !isHigh;
            crossings = 0;
        }
        count(flips);
    }
    return {int64_t(first), int64_t(lastSettled(values, values.size(), thresholds, isHigh)),
            first == firstHigh, isHigh};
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
