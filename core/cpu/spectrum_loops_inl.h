// The loops over bins: powers, products and their sums. loops.cpp includes this once for each instruction
// set.

namespace sidelobe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
void clear(int64_t count, SegmentPowers<Real> powers) {
    for (Real* const array : {powers.sum, powers.max})
        if (array != nullptr)
            std::memset(array, 0, count * sizeof(Real));
    if (powers.min != nullptr)
        std::fill_n(powers.min, count, std::numeric_limits<Real>::infinity());
}

/// Takes whole vectors from bin `at` on, and returns where it stopped.
template <class Tag, class Real>
HWY_INLINE int64_t accumulateVectors(Tag tag, const Real* bins, int64_t at, int64_t count,
                                     SegmentPowers<Real> powers) {
#pragma GCC unroll 2
    for (const auto lanes = int64_t(hn::Lanes(tag)); at + lanes <= count; at += lanes) {
        hn::Vec<Tag> re;
        hn::Vec<Tag> im;
        hn::LoadInterleaved2(tag, bins + 2 * at, re, im);
        const auto power = hn::MulAdd(re, re, hn::Mul(im, im));
        if (powers.sum != nullptr)
            hn::StoreU(hn::Add(power, hn::LoadU(tag, powers.sum + at)), tag, powers.sum + at);
        if (powers.max != nullptr)
            hn::StoreU(hn::Max(power, hn::LoadU(tag, powers.max + at)), tag, powers.max + at);
        if (powers.min != nullptr)
            hn::StoreU(hn::Min(power, hn::LoadU(tag, powers.min + at)), tag, powers.min + at);
    }
    return at;
}

template <class Real>
void accumulate(const Real* bins, int64_t count, SegmentPowers<Real> powers) {
    const int64_t done = accumulateVectors(hn::ScalableTag<Real>(), bins, 0, count, powers);
    accumulateVectors(hn::CappedTag<Real, 1>(), bins, done, count, powers);
}

template <class Real>
void scale(const Real* in, int64_t count, Real factor, Real* out) {
    for (int64_t i = 0; i < count; ++i)
        out[i] = in[i] * factor;
}

template <class Real>
using BlockTag = hn::CappedTag<Real, BlockedSpectra<Real>::blockBins>;

template <class Real>
void block(const Real* bins, int64_t count, BlockedSpectra<Real> out) {
    constexpr int64_t blockBins = BlockedSpectra<Real>::blockBins;
    const BlockTag<Real> tag;
    for (int64_t first = 0; first < count; first += blockBins) {
        for (int64_t lane = 0; lane < blockBins; lane += int64_t(hn::Lanes(tag))) {
            hn::Vec<decltype(tag)> re;
            hn::Vec<decltype(tag)> im;
            hn::LoadInterleaved2(tag, bins + 2 * (first + lane), re, im);
            hn::Store(re, tag, out.at(first) + lane);
            hn::Store(im, tag, out.at(first) + blockBins + lane);
        }
    }
}

/// The four products have sums of their own, so that a channel with itself has no imaginary part at all.
template <bool WithPowers, class Real>
HWY_NOINLINE void multiplyBlocks(BlockedSpectra<Real> x, BlockedSpectra<Real> y, int frames, int64_t count,
                                 Real* planes) {
    constexpr int64_t blockBins = BlockedSpectra<Real>::blockBins;
    const int64_t planeSize = BlockedSpectra<Real>::numbersFor(count, 1) / 2;
    const BlockTag<Real> tag;
    for (int64_t bin = 0; bin < planeSize; bin += int64_t(hn::Lanes(tag))) {
        const int64_t lane = bin & (blockBins - 1);
        const Real* a = x.at(bin - lane) + lane;
        const Real* b = y.at(bin - lane) + lane;
        const auto zero = hn::Zero(tag);
        auto reRe = zero, imIm = zero, reIm = zero, imRe = zero, aRe2 = zero, aIm2 = zero, bRe2 = zero,
             bIm2 = zero;
        for (int frame = 0; frame < frames; ++frame, a += 2 * blockBins, b += 2 * blockBins) {
            const auto aRe = hn::Load(tag, a);
            const auto aIm = hn::Load(tag, a + blockBins);
            const auto bRe = hn::Load(tag, b);
            const auto bIm = hn::Load(tag, b + blockBins);
            reRe = hn::MulAdd(aRe, bRe, reRe);
            imIm = hn::MulAdd(aIm, bIm, imIm);
            reIm = hn::MulAdd(aRe, bIm, reIm);
            imRe = hn::MulAdd(aIm, bRe, imRe);
            if constexpr (WithPowers) {
                aRe2 = hn::MulAdd(aRe, aRe, aRe2);
                aIm2 = hn::MulAdd(aIm, aIm, aIm2);
                bRe2 = hn::MulAdd(bRe, bRe, bRe2);
                bIm2 = hn::MulAdd(bIm, bIm, bIm2);
            }
        }
        hn::Store(hn::Add(reRe, imIm), tag, planes + bin);
        hn::Store(hn::Sub(reIm, imRe), tag, planes + planeSize + bin);
        if constexpr (WithPowers) {
            hn::Store(hn::Add(aRe2, aIm2), tag, planes + 2 * planeSize + bin);
            hn::Store(hn::Add(bRe2, bIm2), tag, planes + 3 * planeSize + bin);
        }
    }
}

template <class Real>
void multiply(BlockedSpectra<Real> x, BlockedSpectra<Real> y, int frames, int64_t count, bool withPowers,
              Real* planes) {
    (withPowers ? multiplyBlocks<true, Real> : multiplyBlocks<false, Real>)(x, y, frames, count, planes);
}

/// addWithCarry() on whole vectors from `at` on. Returns where it stopped.
template <class Tag>
HWY_INLINE int64_t addVectors(Tag tag, const double* values, int64_t at, int64_t count, double scale,
                              double* sums, double* carries) {
    for (const auto lanes = int64_t(hn::Lanes(tag)); at + lanes <= count; at += lanes) {
        const auto sum = hn::LoadU(tag, sums + at);
        const auto added =
            hn::Sub(hn::Mul(hn::LoadU(tag, values + at), hn::Set(tag, scale)), hn::LoadU(tag, carries + at));
        const auto total = hn::Add(sum, added);
        const auto finite = hn::Lt(hn::Abs(total), hn::Set(tag, HUGE_VAL));
        hn::StoreU(hn::IfThenElseZero(finite, hn::Sub(hn::Sub(total, sum), added)), tag, carries + at);
        hn::StoreU(total, tag, sums + at);
    }
    return at;
}

template <class Real>
void addScaled(const Real* HWY_RESTRICT values, int64_t count, double scale, double* HWY_RESTRICT sums,
               [[maybe_unused]] double* carries) {
    if constexpr (std::is_same_v<Real, double>) {
        if (carries != nullptr) {
            const int64_t done =
                addVectors(hn::ScalableTag<double>(), values, 0, count, scale, sums, carries);
            addVectors(hn::CappedTag<double, 1>(), values, done, count, scale, sums, carries);
            return;
        }
    }
    for (int64_t i = 0; i < count; ++i)
        sums[i] += scale * double(values[i]);
}

} // namespace
} // namespace sidelobe::HWY_NAMESPACE
