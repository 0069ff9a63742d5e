// The loops over stored samples: decoding, the window, the range and the mean. loops.cpp includes this once
// for each instruction set.

namespace sidelobe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Stands for a window of ones.
struct NoWindow {
    NoWindow operator+(int64_t /*numbers*/) const { return {}; }
    float operator[](int64_t /*number*/) const { return 1; }
};

template <class Stored, class Window, class Real>
HWY_NOINLINE void windowNumbers(const Stored* HWY_RESTRICT in, int64_t numbers, std::array<double, 2> zeros,
                                double scale, Window window, Real* HWY_RESTRICT out) {
    const Decoder<Stored, Real> first(zeros[0], scale);
    if (std::bit_cast<uint64_t>(zeros[0]) == std::bit_cast<uint64_t>(zeros[1])) {
        for (int64_t i = 0; i < numbers; ++i)
            out[i] = first(in[i]) * window[i];
        return;
    }
    const Decoder<Stored, Real> second(zeros[1], scale);
    for (int64_t i = 0; i < numbers; i += 2) {
        out[i] = first(in[i]) * window[i];
        out[i + 1] = second(in[i + 1]) * window[i + 1];
    }
}

/// 16-bit samples, the usual format of fast recorders, need no decoding. Returns how many numbers it took.
HWY_NOINLINE int64_t windowPlain(const int16_t* in, int64_t numbers, const float* window, float* out) {
    const hn::ScalableTag<float> floats;
    const hn::Rebind<int32_t, decltype(floats)> words;
    const hn::Rebind<int16_t, decltype(floats)> shorts;
    const auto lanes = int64_t(hn::Lanes(floats));
    const int64_t end = numbers / lanes * lanes;
#pragma GCC unroll 4
    for (int64_t at = 0; at < end; at += lanes) {
        const auto values = hn::ConvertTo(floats, hn::PromoteTo(words, hn::LoadU(shorts, in + at)));
        hn::StoreU(hn::Mul(values, hn::LoadU(floats, window + at)), floats, out + at);
    }
    return end;
}

/// The compiler cannot unpack 24-bit numbers by the vector.
HWY_INLINE void unpack(const Int24* in, int64_t numbers, float* out) {
    int64_t at = 0;
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    const hn::ScalableTag<float> floats;
    const hn::ScalableTag<int32_t> words;
    const hn::ScalableTag<uint8_t> bytes;
    constexpr auto lanes = int32_t(hn::MaxLanes(words));
    // Each block of 16 bytes gets the 12 of four numbers, which then move to the tops of their lanes.
    HWY_ALIGN constexpr int32_t spread[16] = {0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11};
    HWY_ALIGN constexpr uint8_t raise[16] = {0, 0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11};
    for (; at + lanes <= numbers && numbers >= 2 * lanes; at += lanes) {
        // A vector is a quarter longer than its numbers, and must not reach outside them all.
        const int32_t early = at == 0 ? 0 : lanes;
        const auto packed = hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(in + at) - early);
        const auto from =
            hn::IndicesFromVec(words, hn::Add(hn::Load(words, spread), hn::Set(words, early / 4)));
        const auto blocks = hn::BitCast(bytes, hn::TableLookupLanes(hn::BitCast(words, packed), from));
        const auto raised = hn::BitCast(words, hn::TableLookupBytes(blocks, hn::LoadDup128(bytes, raise)));
        hn::StoreU(hn::ConvertTo(floats, hn::ShiftRight<8>(raised)), floats, out + at);
    }
#endif
    for (; at < numbers; ++at)
        out[at] = float(valueOf(in[at]));
}

template <class Real, class Window>
void applyWindow(const StoredSamples& samples, std::array<double, 2> zeros, double scale, Window window,
                 Real* out) {
    zeros[1] = zeros[samples.parts - 1];
    withStoredType(samples.type, [&]<class Stored>(Stored) {
        const auto* in = reinterpret_cast<const Stored*>(samples.data);
        const int64_t numbers = samples.count * samples.parts;
        int64_t done = 0;
        if constexpr (std::is_same_v<Stored, int16_t> && std::is_same_v<Window, const float*>)
            if (zeros[0] == 0 && zeros[1] == 0 && scale == 1)
                done = windowPlain(in, numbers, window, out);
        if constexpr (std::is_same_v<Stored, Int24>) {
            std::array<float, 512> unpacked;
            for (; done < numbers; done += std::ssize(unpacked)) {
                const int64_t count = std::min(std::ssize(unpacked), numbers - done);
                unpack(in + done, count, unpacked.data());
                windowNumbers(unpacked.data(), count, zeros, scale, window + done, out + done);
            }
        } else {
            windowNumbers(in + done, numbers - done, zeros, scale, window + done, out + done);
        }
    });
}

template <class Real>
void decode(const StoredSamples& samples, std::array<double, 2> zeros, double scale, Real* out) {
    applyWindow(samples, zeros, scale, NoWindow(), out);
}

/// Widens the range to hold these least and greatest numbers, as far as they are finite.
template <class Stored>
HWY_INLINE void widenTo(const Stored* lows, const Stored* highs, int64_t numbers, int parts, double* range) {
    for (int part = 0; part < parts; ++part) {
        Stored low = std::numeric_limits<Stored>::max();
        Stored high = std::numeric_limits<Stored>::lowest();
        for (int64_t at = part; at < numbers; at += parts) {
            const Stored least = lows[at];
            const Stored greatest = highs[at];
            low = least < low && least >= std::numeric_limits<Stored>::lowest() ? least : low;
            high = greatest > high && greatest <= std::numeric_limits<Stored>::max() ? greatest : high;
        }
        if (low <= high) {
            range[2 * part] = std::min(range[2 * part], double(low));
            range[2 * part + 1] = std::max(range[2 * part + 1], double(high));
        }
    }
}

template <class Stored>
HWY_NOINLINE void widenRangeOf(const Stored* in, int64_t numbers, int parts, double* range) {
    const hn::ScalableTag<Stored> tag;
    constexpr auto lanes = int64_t(hn::MaxLanes(tag));
    if (lanes < 2 || numbers < 2 * lanes) {
        widenTo(in, in, numbers, parts, range);
        return;
    }
    const auto most = hn::Set(tag, std::numeric_limits<Stored>::max());
    const auto least = hn::Set(tag, std::numeric_limits<Stored>::lowest());
    hn::Vec<decltype(tag)> low[2] = {most, most};
    hn::Vec<decltype(tag)> high[2] = {least, least};
    // A lane sees only I or only Q. The last step goes over some numbers again.
    for (int64_t at = 0; at < numbers; at += 2 * lanes) {
        for (int half = 0; half < 2; ++half) {
            const auto values = hn::LoadU(tag, in + std::min(at, numbers - 2 * lanes) + half * lanes);
            if constexpr (std::is_floating_point_v<Stored>) {
                const auto finite = hn::Le(hn::Abs(values), most);
                low[half] = hn::Min(low[half], hn::IfThenElse(finite, values, most));
                high[half] = hn::Max(high[half], hn::IfThenElse(finite, values, least));
            } else {
                low[half] = hn::Min(low[half], values);
                high[half] = hn::Max(high[half], values);
            }
        }
    }
    if constexpr (std::is_floating_point_v<Stored>) {
        if (parts == 1) {
            const Stored lowest = hn::GetLane(hn::MinOfLanes(tag, hn::Min(low[0], low[1])));
            const Stored highest = hn::GetLane(hn::MaxOfLanes(tag, hn::Max(high[0], high[1])));
            widenTo(&lowest, &highest, 1, parts, range);
            return;
        }
    }
    HWY_ALIGN Stored lows[lanes];
    HWY_ALIGN Stored highs[lanes];
    hn::Store(hn::Min(low[0], low[1]), tag, lows);
    hn::Store(hn::Max(high[0], high[1]), tag, highs);
    widenTo(lows, highs, lanes, parts, range);
}

void widenRangeOf(const Int24* in, int64_t numbers, int parts, double* range) {
    std::array<float, 2048> unpacked;
    for (int64_t done = 0; done < numbers; done += std::ssize(unpacked)) {
        const int64_t count = std::min(std::ssize(unpacked), numbers - done);
        unpack(in + done, count, unpacked.data());
        widenRangeOf(unpacked.data(), count, parts, range);
    }
}

void widenRange(const StoredSamples& samples, double* range) {
    withStoredType(samples.type, [&]<class Stored>(Stored) {
        widenRangeOf(reinterpret_cast<const Stored*>(samples.data), samples.count * samples.parts,
                     samples.parts, range);
    });
}

// A mean keeps a row of independent lanes, because a compiler may not reorder floating-point work. The row is
// even, so a lane sees only I or only Q.
constexpr int64_t laneCount = 32;

/// Adds the upper half of the lanes to the lower, until two are left.
template <size_t Lanes>
HWY_INLINE std::array<double, 2> folded(const std::array<double, Lanes>& sums) {
    if constexpr (Lanes == 2) {
        return sums;
    } else {
        std::array<double, Lanes / 2> half;
        for (size_t lane = 0; lane < half.size(); ++lane)
            half[lane] = sums[lane] + sums[lane + half.size()];
        return folded(half);
    }
}

template <class Stored>
HWY_NOINLINE std::array<double, 2> meanOf(const Stored* HWY_RESTRICT in, int64_t count, int parts) {
    // Summing differences from the first sample keeps a large offset from swamping the sum's precision.
    const std::array<double, 2> origins{double(valueOf(in[0])), double(valueOf(in[parts - 1]))};
    std::array<double, laneCount> laneOrigins;
    for (int64_t lane = 0; lane < laneCount; ++lane)
        laneOrigins[lane] = origins[lane & 1];
    std::array<double, laneCount> sums{};
    std::array<double, laneCount> carries{};
    // Only whole rows stay in registers.
    const int64_t wholeRows = count * parts / laneCount * laneCount;
    for (int64_t at = 0; at < wholeRows; at += laneCount)
        for (int64_t lane = 0; lane < laneCount; ++lane)
            addToMean<Stored>(sums[lane], carries[lane], double(valueOf(in[at + lane])) - laneOrigins[lane]);
    std::array<double, 2> totals = folded(sums);
    for (int64_t at = wholeRows; at < count * parts; ++at)
        totals[at & 1] += double(valueOf(in[at])) - origins[at & 1];
    if (parts == 1)
        totals = {totals[0] + totals[1], 0};
    return {origins[0] + totals[0] / double(count), origins[1] + totals[1] / double(count)};
}

std::array<double, 2> mean(const StoredSamples& samples) {
    return withStoredType(samples.type, [&]<class Stored>(Stored) {
        return meanOf(reinterpret_cast<const Stored*>(samples.data), samples.count, samples.parts);
    });
}

} // namespace
} // namespace sidelobe::HWY_NAMESPACE
