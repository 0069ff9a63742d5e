#pragma once

// How far a good spectrum may lie from the mean of a crowd by chance.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace sidelobe::crowd {

/// Even units that seem alike are allowed these spreads, in a bin and in the floor of a band.
inline constexpr float leastSpreadDb = 0.55F;
inline constexpr float leastFloorSpreadDb = 0.35F;

/// The level that noise has at that normal deviate, in dB from its mean power (Wilson and Hilferty, 1931).
double noiseDb(double averages, double deviate);

inline double noiseSpreadDb(double averages) {
    return noiseDb(averages, 0.5) - noiseDb(averages, -0.5);
}

/// The normal deviate that one of so many tests exceeds, either way, once in 1000 rounds.
double deviateFor(double tests);

/// The same in spreads that were estimated from that many members: Student's t.
double spreadsFor(double deviate, int64_t members);

/// The margin on one side, which the sign of `deviate` chooses, for a spectrum that may be noisier than the
/// crowd's.
class Margin {
public:
    Margin(double spreads, double deviate, double averages, double usualAverages, int64_t members);

    double at(double spreadDb) const {
        return std::max(leastDb_, std::sqrt(spreads_ * spreads_ * spreadDb * spreadDb + extraSquare_));
    }

private:
    double spreads_;
    double leastDb_ = 0;
    double extraSquare_ = 0;
};

struct Centre {
    float mean = NAN;
    float spread = NAN; ///< the standard deviation
};

/// All values or, if they form two camps of one size, the lower. The median of both would lie in the void
/// between them, and their spread would hide either. It reorders the values, of which there is at least one.
std::span<float> lowerCampOf(std::span<float> values, double leastSpread);

/// Of the values that do not lie far from their median, as judged by the median deviation or, if that is
/// more, by `leastSpread`. Of two equal camps it takes the lower. It reorders the values, of which there is
/// at least one.
Centre centreOf(std::span<float> values, double leastSpread);

/// It reorders the values, of which there is at least one.
float middleOf(std::span<float> values);

} // namespace sidelobe::crowd
