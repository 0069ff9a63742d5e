// The fused kernel's way from its own order to bins and powers.

/// The first bin of the vector at that place.
HWY_INLINE int64_t binAt(const Plan& plan, int64_t place) {
    return int64_t(lanes) * reversedBits(place, std::countr_zero(uint64_t(plan.vectors)));
}

/// Makes a real frame's bins k and M - k from those of its M complex points. For each even place, which is
/// in the lower half, the sink gets the bins of that place, and the conjugates of their mirror images.
template <class Sink>
HWY_INLINE void untangle(const Plan& plan, const Real* work, const Sink sink) {
    HWY_ALIGN hwy::MakeSigned<Real> mirrorLanes[lanes];
    for (int lane = 0; lane < lanes; ++lane)
        mirrorLanes[lane] = (lanes - lane) % lanes;
    const auto mirror = hn::SetTableIndices(tag, mirrorLanes);
    const auto firstLane = hn::FirstN(tag, 1);
    const Points ofLanes =
        loadPoints(plan.laneTwiddles.data() + std::countr_zero(uint64_t(plan.vectors)) * pointsSize);
    const std::complex<Real>* const ofBlocks = plan.blockTwiddles.data();
    const int64_t vectors = plan.vectors;
    const int64_t rowLength = plan.rowLength;
    // The first lane's image lies in the vector beside that of the others, which in reversed order is the
    // place mirrored within its octave.
    for (int64_t first = 0, end = 2; first < vectors; first = end, end += std::min(end, rowLength)) {
        const int64_t octave = std::max<int64_t>(int64_t(std::bit_floor(uint64_t(first))), 1);
        const Real* own = work + plan.offsetOf(first);
        const Real* others = work + plan.offsetOf(vectors - 1 - first);
        const Real* lone = work + plan.offsetOf(first ^ (octave - 1));
        for (int64_t place = first, at = 0; place < end; place += 2, at += 2 * pointsSize) {
            const Points z = loadPoints(own + at);
            const Points most = loadPoints(others - at);
            const Points image{
                hn::IfThenElse(firstLane, hn::Set(tag, lone[-at]), hn::TableLookupLanes(most.re, mirror)),
                hn::IfThenElse(firstLane, hn::Set(tag, lone[lanes - at]),
                               hn::TableLookupLanes(most.im, mirror))};
            Points bins[2] = {{hn::Add(z.re, image.re), hn::Sub(z.im, image.im)},
                              {hn::Sub(z.re, image.re), hn::Add(z.im, image.im)}};
            butterfly<true>(bins[0], bins[1], times(ofLanes, inEveryLane(ofBlocks[place])));
            sink.take(place, bins);
        }
    }
}

/// Bin M / 2 of a real frame, which is its own image.
HWY_INLINE std::complex<Real> middleBin(const Real* work) {
    return {2 * work[pointsSize], -2 * work[pointsSize + lanes]};
}

struct IntoPowers {
    SegmentPowers<Real> powers;

    HWY_INLINE void take(int64_t place, const Points* bins) const { joinPowers<2>(bins, powers, place); }
};

struct IntoBins {
    const Plan& plan;
    Real* out;

    HWY_INLINE void take(int64_t place, const Points* bins) const {
        const int64_t bin = binAt(plan, place);
        hn::StoreInterleaved2(bins[0].re, bins[0].im, tag, out + 2 * bin);
        hn::StoreInterleaved2(hn::Reverse(tag, bins[1].re), hn::Neg(hn::Reverse(tag, bins[1].im)), tag,
                              out + 2 * (lanes * (plan.vectors - 1) - bin + 1));
    }
};

bool addPowers(const Plan& plan, const ScaledFrame& frame, Real* work, SegmentPowers<Real> powers) {
    if (!transformPoints(plan, frame, work, plan.complex ? &powers : nullptr))
        return false;
    if (!plan.complex) {
        untangle(plan, work, IntoPowers{powers});
        const Points middle = inEveryLane(middleBin(work));
        joinPowers<1>(&middle, powers, plan.vectors);
    }
    return true;
}

bool transform(const Plan& plan, const ScaledFrame& frame, Real* work, Real* bins) {
    if (!transformPoints(plan, frame, work, nullptr))
        return false;
    if (plan.complex) {
        for (int64_t place = 0; place < plan.vectors; ++place) {
            const Points points = loadPoints(work + plan.offsetOf(place));
            hn::StoreInterleaved2(points.re, points.im, tag, bins + 2 * binAt(plan, place));
        }
        return true;
    }
    untangle(plan, work, IntoBins{plan, bins});
    bins[lanes * plan.vectors] = middleBin(work).real();
    bins[lanes * plan.vectors + 1] = middleBin(work).imag();
    return true;
}

void putInOrder(const Plan& plan, const Real* powers, Real* ordered) {
    const int64_t points = lanes * plan.vectors;
    const int bits = std::countr_zero(uint64_t(plan.vectors));
    const bool complex = plan.complex;
    for (int64_t bin = 0; bin < points / 2; bin += lanes) {
        const Real* const pair = powers + int64_t(lanes) * reversedBits(bin / lanes, bits);
        const Vector upper = hn::Load(tag, pair + lanes);
        hn::StoreU(hn::Load(tag, pair), tag, ordered + bin);
        if (complex)
            hn::StoreU(upper, tag, ordered + points / 2 + bin);
        else
            hn::StoreU(hn::Reverse(tag, upper), tag, ordered + points - bin - (lanes - 1));
    }
    if (!complex)
        ordered[points / 2] = powers[points];
}

constexpr FusedKernel<Real> kernel{lanes, addPowers, transform, putInOrder};
