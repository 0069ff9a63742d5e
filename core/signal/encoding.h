#pragma once

// How numbers are stored, and how they are decoded. The CPU code and the GPU kernels both compile this file.

#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef __CUDACC__
#define SIDELOBE_SHARED __host__ __device__ __forceinline__
#else
#define SIDELOBE_SHARED inline __attribute__((always_inline))
#endif

namespace sidelobe {

enum class NumberType : int32_t { U8, I8, U16, I16, I24, U32, I32, U64, I64, F32, F64 };

struct Encoding {
    NumberType type = NumberType::F32;
    bool bigEndian = false;
    bool operator==(const Encoding&) const = default;
};

struct Int24 {
    uint8_t bytes[3];
};

/// Calls visit with a value of the C++ type that stores `type`.
template <class Visitor>
SIDELOBE_SHARED constexpr auto withStoredType(NumberType type, Visitor&& visit) {
    switch (type) {
    case NumberType::U8: return visit(uint8_t{});
    case NumberType::I8: return visit(int8_t{});
    case NumberType::U16: return visit(uint16_t{});
    case NumberType::I16: return visit(int16_t{});
    case NumberType::I24: return visit(Int24{});
    case NumberType::U32: return visit(uint32_t{});
    case NumberType::I32: return visit(int32_t{});
    case NumberType::U64: return visit(uint64_t{});
    case NumberType::I64: return visit(int64_t{});
    case NumberType::F32: return visit(float{});
    default: return visit(double{});
    }
}

SIDELOBE_SHARED constexpr int bytesOf(NumberType type) {
    return withStoredType(type, [](auto stored) { return int(sizeof stored); });
}

SIDELOBE_SHARED constexpr bool isFloat(NumberType type) {
    return type == NumberType::F32 || type == NumberType::F64;
}

/// Whether the square of a stored number could leave a float's range, so that blocks need a scale.
SIDELOBE_SHARED constexpr bool needsBlockScale(NumberType type) {
    return isFloat(type) || bytesOf(type) == 8;
}

/// The value of a little-endian stored number.
template <class Stored>
SIDELOBE_SHARED auto valueOf(Stored stored) {
    if constexpr (std::is_same_v<Stored, Int24>)
        return int32_t(uint32_t(stored.bytes[0] << 8 | stored.bytes[1] << 16 | stored.bytes[2] << 24)) >> 8;
    else
        return stored;
}

/// The power of two that brings a block whose largest magnitude is `peak` to about 2^20. That leaves room
/// above for the sums of the largest FFT, and far more below for weak bins.
SIDELOBE_SHARED int blockExponent(double peak, bool singleScale) {
    uint64_t bits = 0;
    memcpy(&bits, &peak, sizeof bits);
    const int exponent = 20 + 1023 - int(bits >> 52 & 0x7ff);
    const int limit = singleScale ? 126 : 1000;
    return exponent > limit ? limit : exponent;
}

/// Turns a stored number into (number - zero) * scale, rounded once to Real. The scale is a power of two.
template <class Stored, class Real>
class Decoder {
public:
    SIDELOBE_SHARED Decoder(double zero, double scale)
        : scale_(Wide(scale)), zero_(Wide(zero * scale)), zeroRest_(Wide(zero * scale - double(zero_))) {}

    SIDELOBE_SHARED Real operator()(Stored stored) const {
        const Wide difference = Wide(valueOf(stored)) * scale_ - zero_;
        if constexpr (std::is_same_v<Wide, float>)
            return difference - zeroRest_;
        else
            return Real(difference);
    }

private:
    // A float holds these exactly. The zero then takes two floats, or a small signal on a large offset
    // would gain a false DC level.
    static constexpr bool fitsFloat = sizeof(Stored) <= 3 || std::is_same_v<Stored, float>;
    using Wide = std::conditional_t<fitsFloat, Real, double>;

    Wide scale_;
    Wide zero_;
    Wide zeroRest_;
};

} // namespace sidelobe
