// The stored type that the first pass reads as it is, in double precision.

/// Doubles, with a zero for each part that is scaled already.
struct Doubles {
    static constexpr int64_t pointBytes = 16;
    double scale;
    std::array<double, 2> zeros;

    HWY_INLINE Points load(const std::byte* from) const {
        const Points stored = loadInterleaved(from);
        return {hn::MulSub(stored.re, hn::Set(tag, scale), hn::Set(tag, zeros[0])),
                hn::MulSub(stored.im, hn::Set(tag, scale), hn::Set(tag, zeros[1]))};
    }
};

HWY_INLINE double firstPassOfStored(const Plan& plan, const ScaledFrame& frame, const Run& run, double* out) {
    if (frame.samples.type != NumberType::F64)
        return firstPassOfDecoded(plan, frame, run, out);
    const double scale = frame.scale;
    return firstPassOf(Doubles{scale, {frame.zeros[0] * scale, frame.zeros[frame.samples.parts - 1] * scale}},
                       plan, run, out);
}
