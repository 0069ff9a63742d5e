#pragma once

#include "core/signal/recording.h"

namespace sidelobe::calculator {

/// What a value's numbers stand for, as far as that follows from the arithmetic.
struct Meaning {
    std::string unit;
    std::optional<double> fullScale;
    std::optional<DecibelReference> reference;
    double power = 0; ///< of the unit: 0 for a plain number, and NaN once it is lost
    double offsetHz = 0;
};

Meaning meaningOf(const Channel& channel);
void applyMeaning(const Meaning& meaning, Channel& channel);

/// A plain number takes the meaning of whatever it is added to.
Meaning sumOf(const Meaning& a, const Meaning& b);
Meaning productOf(const Meaning& a, const Meaning& b);
Meaning raised(Meaning meaning, double exponent);
/// For a result in the same unit that no longer has the signal's frequencies.
Meaning withoutOffset(Meaning meaning);

/// The unit times seconds, or over seconds.
std::string integratedUnit(const std::string& unit);
std::string differentiatedUnit(const std::string& unit);

} // namespace sidelobe::calculator
