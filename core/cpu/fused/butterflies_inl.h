// The arithmetic of the fused kernel, in registers. kernel.cpp includes this once for each instruction set.

namespace sidelobe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr int lanes = int(hn::MaxLanes(tag));
constexpr int laneBits = std::countr_zero(unsigned(lanes));

/// A complex number in each lane.
struct Points {
    Vector re;
    Vector im;
};

/// The floats that they take in memory.
constexpr int64_t pointsSize = 2 * lanes;

HWY_INLINE Points loadPoints(const float* from) {
    return {hn::Load(tag, from), hn::Load(tag, from + lanes)};
}

HWY_INLINE void storePoints(const Points& points, float* to) {
    hn::Store(points.re, tag, to);
    hn::Store(points.im, tag, to + lanes);
}

HWY_INLINE Points inEveryLane(const std::complex<float>& number) {
    return {hn::Set(tag, number.real()), hn::Set(tag, number.imag())};
}

HWY_INLINE Points times(const Points& a, const Points& b) {
    return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)), hn::MulAdd(a.im, b.re, hn::Mul(a.re, b.im))};
}

/// Makes a and b into a + w b and a - w b, where w is the twiddle, times -i if it is `Turned`.
template <bool Turned>
HWY_INLINE void butterfly(Points& a, Points& b, const Points& twiddle) {
    Points sum;
    if constexpr (Turned)
        sum = {hn::MulAdd(twiddle.re, b.im, hn::MulAdd(twiddle.im, b.re, a.re)),
               hn::NegMulAdd(twiddle.re, b.re, hn::MulAdd(twiddle.im, b.im, a.im))};
    else
        sum = {hn::NegMulAdd(twiddle.im, b.im, hn::MulAdd(twiddle.re, b.re, a.re)),
               hn::MulAdd(twiddle.im, b.re, hn::MulAdd(twiddle.re, b.im, a.im))};
    const Vector two = hn::Set(tag, 2.0F);
    b = {hn::MulSub(two, a.re, sum.re), hn::MulSub(two, a.im, sum.im)};
    a = sum;
}

/// The same for a twiddle of 1.
template <bool Turned>
HWY_INLINE void butterfly(Points& a, Points& b) {
    const Points first = a;
    const Points second = b;
    if constexpr (Turned) {
        a = {hn::Add(first.re, second.im), hn::Sub(first.im, second.re)};
        b = {hn::Sub(first.re, second.im), hn::Add(first.im, second.re)};
    } else {
        a = {hn::Add(first.re, second.re), hn::Add(first.im, second.im)};
        b = {hn::Sub(first.re, second.re), hn::Sub(first.im, second.im)};
    }
}

/// Those of the first pass, which are the same in every lane.
struct FirstTwiddles {
    const std::complex<float>* ofBlocks;

    template <int Layer, int Block>
    HWY_INLINE void apply(Points& a, Points& b) const {
        if constexpr (Block < 2)
            butterfly<Block == 1>(a, b);
        else
            butterfly<Block % 2 == 1>(a, b, inEveryLane(ofBlocks[Block - Block % 2]));
    }
};

/// Those of one block and of its parts in the next layers, `Bits` layers in all. An odd part's twiddle is -i
/// times that of the part before it.
template <int Bits>
class BlockTwiddles {
public:
    HWY_INLINE BlockTwiddles(const float* ofLanes, const std::complex<float>* ofBlocks, int64_t block) {
#pragma GCC unroll 4
        for (int layer = 0; layer < Bits; ++layer) {
#pragma GCC unroll 4
            for (int part = 0; part < 1 << layer; part += 2)
                twiddles_[((1 << layer) + part) / 2] = times(loadPoints(ofLanes + layer * pointsSize),
                                                             inEveryLane(ofBlocks[(block << layer) + part]));
        }
    }

    template <int Layer, int Block>
    HWY_INLINE void apply(Points& a, Points& b) const {
        butterfly<Block % 2 == 1>(a, b, twiddles_[((1 << Layer) + Block) / 2]);
    }

private:
    Points twiddles_[1 << (Bits - 1)];
};

/// Takes `Count` vectors through all the layers that lie between them.
template <int Count, int Layer = 0, int Block = 0, class Twiddles>
HWY_INLINE void halve(Points* points, const Twiddles& twiddles) {
    if constexpr (Count > 1) {
#pragma GCC unroll 8
        for (int at = 0; at < Count / 2; ++at)
            twiddles.template apply<Layer, Block>(points[at], points[at + Count / 2]);
        halve<Count / 2, Layer + 1, 2 * Block>(points, twiddles);
        halve<Count / 2, Layer + 1, 2 * Block + 1>(points + Count / 2, twiddles);
    }
}

/// Swaps bit `Bit` of the rows' numbers with a bit of the lanes' numbers. After all bits, from the highest
/// down, the rows' numbers and the lanes' have changed places as transposedRow() and transposedLane() say.
template <int Bit>
HWY_INLINE void exchange(Vector& low, Vector& high) {
    const Vector a = low;
    const Vector b = high;
    if constexpr (lanes == 16) {
        low = hn::ConcatEven(tag, b, a);
        high = hn::ConcatOdd(tag, b, a);
    } else if constexpr (Bit == 0) {
        low = hn::ConcatLowerLower(tag, b, a);
        high = hn::ConcatUpperUpper(tag, b, a);
    } else {
        low = hn::InterleaveLower(tag, a, b);
        high = hn::InterleaveUpper(tag, a, b);
    }
}

/// Takes rows that are in the order of their reversed numbers, and stores column n at out + n * pointsSize.
template <int Bit = 0>
HWY_INLINE void storeTransposed(Vector* rows, float* out) {
    if constexpr (Bit == laneBits) {
#pragma GCC unroll 16
        for (int row = 0; row < lanes; ++row)
            hn::Store(rows[row], tag, out + pointsSize * reversedBits(row, laneBits));
    } else {
        // AVX2 shuffles cheaply only within halves of a vector, and shifts the lanes' bits the other way.
        constexpr int step = lanes == 16 ? lanes >> (Bit + 1) : Bit == 0 ? 1 : 1 << Bit;
#pragma GCC unroll 16
        for (int row = 0; row < lanes; ++row)
            if ((row & step) == 0)
                exchange<Bit>(rows[row], rows[row + step]);
        storeTransposed<Bit + 1>(rows, out);
    }
}

} // namespace
} // namespace sidelobe::HWY_NAMESPACE
