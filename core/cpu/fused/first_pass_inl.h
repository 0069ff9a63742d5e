// The fused kernel's way from stored samples to vectors whose lanes are bins. kernel.cpp includes this once
// for each instruction set.

namespace sidelobe::HWY_NAMESPACE {
namespace {

/// 16-bit numbers without a zero.
struct Shorts {
    static constexpr int64_t pointBytes = 4;

    HWY_INLINE Points load(const std::byte* from) const {
        const hn::RebindToSigned<Tag> words;
        const auto pairs = hn::BitCast(words, inRegister(hn::LoadU(hn::Repartition<uint8_t, Tag>(),
                                                                   reinterpret_cast<const uint8_t*>(from))));
        const hn::Repartition<int16_t, Tag> shorts;
        auto unused = hn::Zero(words);
        // Each pair times (1, 0) gives its first number in one step.
        const auto firsts =
            hn::ReorderWidenMulAccumulate(words, hn::BitCast(shorts, pairs),
                                          hn::BitCast(shorts, hn::Set(words, 1)), hn::Zero(words), unused);
        return {hn::ConvertTo(tag, firsts), hn::ConvertTo(tag, hn::ShiftRight<16>(pairs))};
    }
};

/// 8-bit numbers, whose zero is a float. Signed ones are made unsigned.
struct Bytes {
    static constexpr int64_t pointBytes = 2;
    int32_t signBits;
    float zero;

    HWY_INLINE Points load(const std::byte* from) const {
        const hn::RebindToSigned<Tag> words;
        const auto bytes =
            hn::LoadU(hn::Repartition<uint8_t, hn::Half<Tag>>(), reinterpret_cast<const uint8_t*>(from));
        const auto pairs = hn::Xor(hn::PromoteTo(words, hn::BitCast(hn::Rebind<uint16_t, Tag>(), bytes)),
                                   hn::Set(words, signBits));
        return {hn::Sub(hn::ConvertTo(tag, hn::And(pairs, hn::Set(words, 0xff))), hn::Set(tag, zero)),
                hn::Sub(hn::ConvertTo(tag, hn::ShiftRight<8>(pairs)), hn::Set(tag, zero))};
    }
};

/// Floats without a zero.
struct Floats {
    static constexpr int64_t pointBytes = 8;
    float scale;

    HWY_INLINE Points load(const std::byte* from) const {
        const Vector low = inRegister(hn::LoadU(tag, reinterpret_cast<const float*>(from)));
        const Vector high = inRegister(hn::LoadU(tag, reinterpret_cast<const float*>(from) + lanes));
        return {hn::Mul(hn::ConcatEven(tag, high, low), hn::Set(tag, scale)),
                hn::Mul(hn::ConcatOdd(tag, high, low), hn::Set(tag, scale))};
    }
};

/// Some vectors in a row that the first pass makes. Each takes a point from every one of `lanes` legs.
struct Run {
    const std::byte* samples;
    int64_t legBytes;
    int64_t first;
    int64_t count;
    int64_t next; ///< the first place of the run that is to be fetched meanwhile, if that is another
};

HWY_INLINE void fetchIntoL2(const void* from, int64_t bytes) {
#pragma GCC unroll 16
    for (int64_t line = 0; line < bytes; line += 64)
        __builtin_prefetch(static_cast<const std::byte*>(from) + line, 0, 2);
}

/// Returns a sum of all the windowed values, which tells of any NaN or infinity.
template <bool IsComplex, class Numbers>
HWY_NOINLINE float firstPassIn(const Numbers numbers, const FusedPlan& plan, const Run run,
                               float* HWY_RESTRICT out) {
    constexpr int64_t toImaginary = IsComplex ? 0 : lanes;
    constexpr int64_t legWeights = lanes + toImaginary;
    const float* weights = plan.window.data() + run.first * legWeights;
    const FirstTwiddles twiddles{plan.blockTwiddles.data()};
    const int64_t ahead = run.next - run.first;
    const int64_t outAhead = plan.offsetOf(run.next) - plan.offsetOf(run.first);
    Vector sum = hn::Zero(tag);
    for (int64_t done = 0; done < run.count; done += lanes, out += lanes * pointsSize) {
        const std::byte* const from = run.samples + done * Numbers::pointBytes;
        if (ahead != 0) {
            for (int leg = 0; leg < lanes; ++leg)
                fetchIntoL2(from + leg * run.legBytes + ahead * Numbers::pointBytes,
                            lanes * Numbers::pointBytes);
            fetchIntoL2(weights + ahead * legWeights, lanes * legWeights * int64_t(sizeof(float)));
            fetchIntoL2(out + outAhead, lanes * pointsSize * sizeof(float));
        }
        Points points[lanes];
        // The first layer takes the legs as they come, which spares registers.
#pragma GCC unroll 8
        for (int pair = 0; pair < lanes / 2; ++pair) {
#pragma GCC unroll 2
            for (int leg = pair; leg < lanes; leg += lanes / 2) {
                const Points values = numbers.load(from + leg * run.legBytes);
                points[leg] = {hn::Mul(values.re, hn::Load(tag, weights + leg * legWeights)),
                               hn::Mul(values.im, hn::Load(tag, weights + leg * legWeights + toImaginary))};
            }
            butterfly<false>(points[pair], points[pair + lanes / 2]);
        }
        weights += lanes * legWeights;
        halve<lanes / 2, 1, 0>(points, twiddles);
        halve<lanes / 2, 1, 1>(points + lanes / 2, twiddles);
        sum = hn::Add(sum, hn::Add(points[0].re, points[0].im));
        Vector parts[lanes];
#pragma GCC unroll 16
        for (int row = 0; row < lanes; ++row)
            parts[row] = points[row].re;
        storeTransposed(parts, out);
#pragma GCC unroll 16
        for (int row = 0; row < lanes; ++row)
            parts[row] = points[row].im;
        storeTransposed(parts, out + lanes);
    }
    return hn::GetLane(hn::SumOfLanes(tag, sum));
}

template <class Numbers>
HWY_INLINE float firstPassOf(const Numbers& numbers, const FusedPlan& plan, const Run& run, float* out) {
    return plan.complex ? firstPassIn<true>(numbers, plan, run, out)
                        : firstPassIn<false>(numbers, plan, run, out);
}

/// Any type and any zeros: a little of each leg is decoded into floats that stay in L1.
HWY_NOINLINE float firstPassOfDecoded(const FusedPlan& plan, const ScaledFrame& frame, Run run, float* out) {
    constexpr int64_t mostPoints = 2048;
    HWY_ALIGN float decoded[2 * mostPoints];
    const auto decode = loopsFor<float>().decode;
    const NumberType type = frame.samples.type;
    const int parts = frame.samples.parts;
    const int64_t step = std::min(mostPoints / lanes, run.count);
    // The legs of a short frame follow each other.
    const int legsAtOnce = step == plan.vectors ? lanes : 1;
    float sum = 0;
    for (int64_t done = 0; done < run.count; done += step) {
        const std::byte* const from = run.samples + done * 2 * bytesOf(type);
        for (int leg = 0; leg < lanes; leg += legsAtOnce)
            decode({from + leg * run.legBytes, type, parts, legsAtOnce * step * (parts == 1 ? 2 : 1)},
                   frame.zeros, frame.scale, decoded + leg * 2 * step);
        const int64_t first = run.first + done;
        const Run own{reinterpret_cast<std::byte*>(decoded), step * Floats::pointBytes, first, step, first};
        sum += firstPassOf(Floats{1}, plan, own, out + done * pointsSize);
    }
    return sum;
}

/// Makes the vectors of a strip of one row. `next` is the first place of those that follow.
HWY_INLINE float firstPass(const FusedPlan& plan, const ScaledFrame& frame, int64_t first, int64_t next,
                           float* work) {
    const NumberType type = frame.samples.type;
    const int64_t pointBytes = 2 * bytesOf(type);
    const Run run{frame.samples.data + first * pointBytes, plan.vectors * pointBytes, first, plan.stripLength,
                  next};
    float* const out = work + plan.offsetOf(first);
    const double zero = frame.zeros[0];
    if (zero == frame.zeros[frame.samples.parts - 1]) {
        if (type == NumberType::F32 && zero == 0)
            return firstPassOf(Floats{float(frame.scale)}, plan, run, out);
        if (type == NumberType::I16 && zero == 0 && frame.scale == 1)
            return firstPassOf(Shorts(), plan, run, out);
        const bool isSigned = type == NumberType::I8;
        const Bytes bytes{isSigned ? 0x8080 : 0, float(isSigned ? zero + 128 : zero)};
        if (pointBytes == 2 && double(bytes.zero) - (isSigned ? 128 : 0) == zero && frame.scale == 1)
            return firstPassOf(bytes, plan, run, out);
    }
    return firstPassOfDecoded(plan, frame, run, out);
}

} // namespace
} // namespace sidelobe::HWY_NAMESPACE
