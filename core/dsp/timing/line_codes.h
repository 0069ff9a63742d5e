#pragma once

#include <span>
#include <string>
#include <vector>

// Symbols and bits are texts of 0 and 1. A bit that breaks its code is x.

namespace sidelobe {

/// Of the two ways to pair the symbols, it takes the one that breaks the code less. `one` is the second
/// symbol of a 1. `rest` is the symbol that holds unseen before and after the burst, or 0 if there is none.
std::string decodeManchester(const std::string& symbols, char one, char rest);

/// A long pulse is 1 and a short one 0. If all are alike, it is the pauses after them that count. A first
/// pulse of more than four times the usual length is a header, and gives no bit.
std::string decodePulseWidths(const std::string& symbols, char rest);

/// The first bit is the highest, and zeros fill the last digit.
std::string hexOf(const std::string& bits);

/// How a burst compares with the first of those that are like it.
struct Repeat {
    size_t message = 0; ///< counts those first ones, from 0
    size_t first = 0;   ///< the index of that burst
    int shift = 0;      ///< its bit n lies under bit n + shift of that one
    /// Its bits where they differ, and dots where they do not.
    std::string changes;
    size_t differences = 0; ///< with the bits that only one of the two has
};

/// Bursts are alike if their lengths and their first 128 bits differ by at most a quarter, after a shift of
/// up to 8 bits. Each is compared with the 8 messages that were heard last.
std::vector<Repeat> lineUp(std::span<const std::string> bursts);

} // namespace sidelobe
