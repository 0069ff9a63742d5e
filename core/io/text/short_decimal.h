#pragma once

#include "core/io/text/cells.h"

#include <bit>
#include <cstring>

namespace sidelobe::io {

/// Parses the unsigned numbers that instruments mostly write, such as 12.345678 or 1.25e-03, in half the time
/// of a general parser. The digits and the power of ten are both exact doubles, so one operation rounds
/// correctly. Returns the end of the number, or null for any other kind. The text must end with a line end.
[[gnu::always_inline]] inline const char* parseShortDecimal(const char* at, const char* end, char mark,
                                                            double& value) {
    static_assert(std::endian::native == std::endian::little);
    static constexpr double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    static constexpr uint64_t wholePowers[] = {1,       10,        100,        1'000,      10'000,
                                               100'000, 1'000'000, 10'000'000, 100'000'000};
    constexpr int mostDigits = 15;
    constexpr uint64_t eachByte = 0x0101010101010101;

    const char* const start = at;
    uint64_t digits = 0;
    for (; isDigit(*at); ++at)
        digits = 10 * digits + uint64_t(*at - '0');
    const int64_t wholeCount = at - start;
    int decimals = 0;
    if (*at == mark) {
        ++at;
        // Eight digits at a time, with no branch on how many there are.
        for (int count = 8; count == 8; at += count) {
            uint64_t word = 0;
            if (end - at < 8 || decimals > mostDigits)
                return nullptr;
            std::memcpy(&word, at, 8);
            word ^= '0' * eachByte;
            count = std::countr_zero(((word + 0x76 * eachByte) | word) & (0x80 * eachByte)) / 8;
            const int shift = 32 - 4 * count;
            word = word << shift << shift;
            word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
            word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
            digits = digits * wholePowers[count] + (word * (uint64_t(10'000) << 32 | 1) >> 32);
            decimals += count;
        }
    }
    if (wholeCount == 0 || wholeCount + decimals > mostDigits)
        return nullptr;
    int exponent = -decimals;
    if ((*at | 0x20) == 'e') {
        const bool negative = at[1] == '-';
        at += negative || at[1] == '+' ? 2 : 1;
        if (!isDigit(*at))
            return nullptr;
        int written = 0;
        for (; isDigit(*at) && written < 1000; ++at)
            written = 10 * written + (*at - '0');
        exponent += negative ? -written : written;
        if (std::abs(exponent) >= std::ssize(powers))
            return nullptr;
    }
    const auto whole = double(int64_t(digits));
    value = exponent > 0 ? whole * powers[exponent] : whole / powers[-exponent];
    return at;
}

} // namespace sidelobe::io
