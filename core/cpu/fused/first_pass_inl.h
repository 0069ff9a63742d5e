// The fused kernel's way from stored samples to vectors whose lanes are bins.

HWY_INLINE Points loadInterleaved(const std::byte* from) {
    const Vector low = inRegister(hn::LoadU(tag, reinterpret_cast<const Real*>(from)));
    const Vector high = inRegister(hn::LoadU(tag, reinterpret_cast<const Real*>(from) + lanes));
    return {hn::ConcatEven(tag, high, low), hn::ConcatOdd(tag, high, low)};
}

/// Numbers of the kernel's own type, without a zero.
struct Reals {
    static constexpr int64_t pointBytes = 2 * sizeof(Real);
    Real scale;

    HWY_INLINE Points load(const std::byte* from) const {
        const Points stored = loadInterleaved(from);
        return {hn::Mul(stored.re, hn::Set(tag, scale)), hn::Mul(stored.im, hn::Set(tag, scale))};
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
HWY_NOINLINE Real firstPassIn(const Numbers numbers, const Plan& plan, const Run run,
                              Real* HWY_RESTRICT out) {
    constexpr int64_t toImaginary = IsComplex ? 0 : lanes;
    constexpr int64_t legWeights = lanes + toImaginary;
    const Real* weights = plan.window.data() + run.first * legWeights;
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
            fetchIntoL2(weights + ahead * legWeights, lanes * legWeights * int64_t(sizeof(Real)));
            fetchIntoL2(out + outAhead, lanes * pointsSize * sizeof(Real));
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
HWY_INLINE Real firstPassOf(const Numbers& numbers, const Plan& plan, const Run& run, Real* out) {
    return plan.complex ? firstPassIn<true>(numbers, plan, run, out)
                        : firstPassIn<false>(numbers, plan, run, out);
}

/// Any type and any zeros: a little of each leg is decoded into numbers that stay in L1.
HWY_NOINLINE Real firstPassOfDecoded(const Plan& plan, const ScaledFrame& frame, Run run, Real* out) {
    constexpr int64_t mostPoints = nearPoints;
    HWY_ALIGN Real decoded[2 * mostPoints];
    const auto decode = loopsFor<Real>().decode;
    const NumberType type = frame.samples.type;
    const int parts = frame.samples.parts;
    const int64_t step = std::min(mostPoints / lanes, run.count);
    // The legs of a short frame follow each other.
    const int legsAtOnce = step == plan.vectors ? lanes : 1;
    Real sum = 0;
    for (int64_t done = 0; done < run.count; done += step) {
        const std::byte* const from = run.samples + done * 2 * bytesOf(type);
        for (int leg = 0; leg < lanes; leg += legsAtOnce)
            decode({from + leg * run.legBytes, type, parts, legsAtOnce * step * (parts == 1 ? 2 : 1)},
                   frame.zeros, frame.scale, decoded + leg * 2 * step);
        const int64_t first = run.first + done;
        const Run own{reinterpret_cast<std::byte*>(decoded), step * Reals::pointBytes, first, step, first};
        sum += firstPassOf(Reals{1}, plan, own, out + done * pointsSize);
    }
    return sum;
}
