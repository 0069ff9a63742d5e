// Highway compiles this file once for each instruction set, and picks one at run time.

#include "core/cpu/recipe_loops.h"

#include "core/compute/summary.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/dsp/simd_targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/recipe_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sidelobe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Stored>
HWY_NOINLINE void decodeNumbers(const Stored* HWY_RESTRICT in, double zero, double gain, size_t count,
                                double* HWY_RESTRICT out) {
    for (size_t i = 0; i < count; ++i)
        out[i] = (double(valueOf(in[i])) - zero) * gain;
}

void decode(const std::byte* stored, NumberType type, double zero, double gain, std::span<double> out) {
    withStoredType(type, [&]<class Stored>(Stored) {
        decodeNumbers(reinterpret_cast<const Stored*>(stored), zero, gain, out.size(), out.data());
    });
}

template <Op Kind>
void applyEach(const double* a, const double* b, const double* c, int count, double* out) {
    // The result may replace an operand, but never overlaps one in part.
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int i = 0; i < count; ++i)
        out[i] = apply(Kind, a[i], b[i], c[i]);
}

template <size_t... Kinds>
constexpr auto applyTable(std::index_sequence<Kinds...> /*kinds*/) {
    return std::array{&applyEach<Op(Kinds)>...};
}

void applyAny(Op op, const double* a, const double* b, const double* c, int count, double* out) {
    static constexpr auto table = applyTable(std::make_index_sequence<opCount>());
    table[size_t(op)](a, b, c, count, out);
}

double centre(std::span<const double> values, double evenOffset, double oddOffset, double* HWY_RESTRICT out) {
    for (size_t at = 0; at < values.size(); at += 2) {
        out[at] = values[at] - evenOffset;
        out[at + 1] = values[at + 1] - oddOffset;
    }
    // Magnitudes are ordered as their bits are, with infinity and NaN on top.
    int64_t greatest = 0;
    for (const double value : std::span(out, values.size())) {
        int64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        bits &= INT64_MAX;
        greatest = bits > greatest ? bits : greatest;
    }
    return std::bit_cast<double>(greatest);
}

void rescale(std::span<double> values, double evenZero, double oddZero, double gain) {
    for (size_t at = 0; at + 1 < values.size(); at += 2) {
        values[at] = (values[at] - evenZero) * gain;
        values[at + 1] = (values[at + 1] - oddZero) * gain;
    }
    if (values.size() % 2 == 1)
        values.back() = (values.back() - evenZero) * gain;
}

void fill(std::span<double> out, double value) {
    std::ranges::fill(out, value);
}

double dot(const double* a, const double* b, int count) {
    const hn::ScalableTag<double> tag;
    const auto lanes = int(hn::Lanes(tag));
    auto sums = hn::Zero(tag);
    int at = 0;
    for (; at + lanes <= count; at += lanes)
        sums = hn::MulAdd(hn::LoadU(tag, a + at), hn::LoadU(tag, b + at), sums);
    double sum = hn::GetLane(hn::SumOfLanes(tag, sums));
    for (; at < count; ++at)
        sum += a[at] * b[at];
    return sum;
}

/// Returns how many samples it took: none if it met one that is not finite.
size_t summariseReals(std::span<const double> values, double* fields) {
    const hn::ScalableTag<double> tag;
    const size_t whole = values.size() / hn::Lanes(tag) * hn::Lanes(tag);
    auto sums = hn::Zero(tag);
    auto squares = hn::Zero(tag);
    auto least = hn::Set(tag, HUGE_VAL);
    auto greatest = hn::Set(tag, -HUGE_VAL);
    for (size_t at = 0; at < whole; at += hn::Lanes(tag)) {
        const auto value = hn::LoadU(tag, &values[at]);
        sums = hn::Add(sums, value);
        squares = hn::MulAdd(value, value, squares);
        least = hn::Min(least, value);
        greatest = hn::Max(greatest, value);
    }
    const double sum = hn::GetLane(hn::SumOfLanes(tag, sums));
    if (!std::isfinite(sum))
        return 0;
    fields[summary::Count] = double(whole);
    fields[summary::SumI] = sum;
    fields[summary::SumOfSquares] = hn::GetLane(hn::SumOfLanes(tag, squares));
    fields[summary::Least] = hn::GetLane(hn::MinOfLanes(tag, least));
    fields[summary::Greatest] = hn::GetLane(hn::MaxOfLanes(tag, greatest));
    return whole;
}

void summarise(std::span<const double> values, int parts, double* HWY_RESTRICT fields) {
    summary::clear(fields);
    for (size_t at = parts == 1 ? summariseReals(values, fields) : 0; at < values.size(); at += parts)
        summary::add(fields, values[at], parts == 2 ? values[at + 1] : 0);
}

void summariseShorts(std::span<const int16_t> numbers, double* fields) {
    // Each square is taken in two parts, whose sums fit 32 bits.
    int32_t sum = 0;
    int32_t upperSquares = 0;
    int32_t lowerSquares = 0;
    int16_t least = INT16_MAX;
    int16_t greatest = INT16_MIN;
    for (const int16_t number : numbers) {
        sum += number;
        upperSquares += number * number >> 15;
        lowerSquares += number * number & 0x7fff;
        least = number < least ? number : least;
        greatest = number > greatest ? number : greatest;
    }
    fields[summary::Count] = double(numbers.size());
    fields[summary::SumI] = sum;
    fields[summary::SumQ] = 0;
    fields[summary::SumOfSquares] = upperSquares * 0x1p15 + lowerSquares;
    fields[summary::Least] = least;
    fields[summary::Greatest] = greatest;
}

bool changes(const double* HWY_RESTRICT samples, double last, int count, double* HWY_RESTRICT out) {
    out[0] = samples[0] - last;
    for (int at = 1; at < count; ++at)
        out[at] = samples[at] - samples[at - 1];
    return std::isfinite(dot(out, out, count));
}

/// The sections overlap in time, since each waits only for its own last sample.
template <int Count>
void cascadeOf(const Section* given, double* states, const double* inputs, const double* changes, int count,
               double* outputs) {
    std::array<Section, Count> sections;
    std::array<double, 2 * Count> own{};
    std::copy_n(given, Count, sections.begin());
    std::copy_n(states, 2 * Count, own.begin());
    for (int at = 0; at < count; ++at) {
        double value = inputs[at];
        for (int index = 0; index < Count; ++index)
            value = sections[index].advance(own[2 * index], own[2 * index + 1], value, changes[at]);
        outputs[at] = value;
    }
    std::ranges::copy(own, states);
}

void cascade(std::span<const Section> sections, double* states, const double* inputs, const double* changes,
             int count, double* outputs) {
    static constexpr std::array groups{cascadeOf<1>, cascadeOf<2>, cascadeOf<3>, cascadeOf<4>};
    for (size_t done = 0; done < sections.size(); done += groups.size())
        groups[std::min(groups.size(), sections.size() - done) - 1](
            &sections[done], states + 2 * done, done == 0 ? inputs : outputs, changes, count, outputs);
}

void results(ProcessRule rule, const double* samples, const double* changes, int count,
             double* HWY_RESTRICT outputs) {
    for (int at = 0; at < count; ++at)
        outputs[at] = resultOf(rule, samples[at], changes[at], outputs[at], 0);
}

template <class Real>
void join(const double* i, const double* q, int stride, double scaleI, double scaleQ, int64_t count,
          Real* HWY_RESTRICT out) {
    if (stride == 2) {
        for (int64_t at = 0; at < 2 * count; ++at)
            out[at] = Real(i[at] * scaleI);
        return;
    }
    for (int64_t at = 0; at < count; ++at) {
        out[2 * at] = Real(i[at] * scaleI);
        out[2 * at + 1] = Real(q[at] * scaleQ);
    }
}

template <class Real>
void multiply(Real* HWY_RESTRICT bins, const Real* HWY_RESTRICT response, int64_t count) {
    for (int64_t at = 0; at < 2 * count; at += 2) {
        const Real i = bins[at];
        const Real q = bins[at + 1];
        bins[at] = i * response[at] - q * response[at + 1];
        bins[at + 1] = i * response[at + 1] + q * response[at];
    }
}

template <class Real>
void pick(const Real* HWY_RESTRICT in, int64_t stride, double scale, int64_t count,
          double* HWY_RESTRICT out) {
    // With a stride that it knows, the compiler vectorises the loop.
    if (stride == 1) {
        for (int64_t at = 0; at < count; ++at)
            out[at] = double(in[at]) * scale;
    } else if (stride == 2) {
        for (int64_t at = 0; at < count; ++at)
            out[at] = double(in[2 * at]) * scale;
    } else {
        for (int64_t at = 0; at < count; ++at)
            out[at] = double(in[stride * at]) * scale;
    }
}

template <class Real>
constexpr ConvolveLoops<Real> convolveLoops{join<Real>, multiply<Real>, pick<Real>};

constexpr RecipeLoops loops{decode,
                            applyAny,
                            centre,
                            rescale,
                            fill,
                            dot,
                            summarise,
                            summariseShorts,
                            changes,
                            cascade,
                            results,
                            convolveLoops<float>,
                            convolveLoops<double>};

} // namespace

const RecipeLoops* bestRecipeLoops() {
    return &loops;
}

} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(bestRecipeLoops);

const RecipeLoops& recipeLoops() {
    return *HWY_DYNAMIC_DISPATCH(bestRecipeLoops)();
}

} // namespace sidelobe
#endif
