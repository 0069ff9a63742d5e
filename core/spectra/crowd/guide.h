#pragma once

#include "core/spectra/crowd/usual.h"

namespace sidelobe::crowd {

/// Tells the speed and the gain of a spectrum against a model's.
class Guide {
public:
    Guide(const Layout& layout, std::vector<Line> lines, std::span<const float> floorDb, float leastDb);

    const std::vector<Line>& lines() const { return lines_; }
    /// Whether the model's floor in that band is noise, and neither leakage nor rounding.
    bool hasFloor(int64_t band) const { return !std::isnan(floorDb_[band]); }
    /// Whether one of its lines lies within a bin and a half.
    bool hasLineAt(double place) const;

    /// Factors on the model's frequencies.
    struct Speed {
        double own = NAN;   ///< at which most lines meet, within a tenth; NaN if they do not
        double allowed = 1; ///< about that, or 1 if it is too far off
    };

    Speed speedOf(const Profile& profile) const;
    /// The median difference of the floors or, if the model has none, of the lines.
    float gainDbOf(const Profile& profile, double speed) const;
    /// The level of a profile where it should have that line.
    float levelOf(const Profile& profile, double speed, const Line& line) const;

private:
    struct Fit {
        double speed = 1;
        double meeting = 0; ///< the share of the profile's lines that meet the model's
    };

    Fit fitOf(const Profile& profile, double mostChange) const;
    float nearnessAt(double place) const;

    const Layout& layout_;
    std::vector<Line> lines_;
    std::vector<float> floorDb_;
    std::vector<float> nearness_; ///< to a line, at several places in each bin
};

/// With the mean of a crowd for its model.
Guide guideOf(const Layout& layout, const Usual& usual);

} // namespace sidelobe::crowd
