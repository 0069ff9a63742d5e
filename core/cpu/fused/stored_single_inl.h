// The stored types that the first pass reads as they are, in single precision.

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

HWY_INLINE float firstPassOfStored(const Plan& plan, const ScaledFrame& frame, const Run& run, float* out) {
    const NumberType type = frame.samples.type;
    const double zero = frame.zeros[0];
    if (zero == frame.zeros[frame.samples.parts - 1]) {
        if (type == NumberType::F32 && zero == 0)
            return firstPassOf(Reals{float(frame.scale)}, plan, run, out);
        if (type == NumberType::I16 && zero == 0 && frame.scale == 1)
            return firstPassOf(Shorts(), plan, run, out);
        const bool isSigned = type == NumberType::I8;
        const Bytes bytes{isSigned ? 0x8080 : 0, float(isSigned ? zero + 128 : zero)};
        if (bytesOf(type) == 1 && double(bytes.zero) - (isSigned ? 128 : 0) == zero && frame.scale == 1)
            return firstPassOf(bytes, plan, run, out);
    }
    return firstPassOfDecoded(plan, frame, run, out);
}
