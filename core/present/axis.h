#pragma once

#include "core/present/plot_file.h"

#include <cmath>

namespace sidelobe {

/// The range that an axis must hold. On a logarithmic one, that of the logarithms.
struct Extremes {
    explicit Extremes(bool isLogarithmic) : logarithmic(isLogarithmic) {}

    /// Returns false for a value that the axis cannot show.
    bool add(double value);
    void widen(double share);

    bool logarithmic;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
};

struct Tick {
    double pixel = 0;
    std::string text;
};

/// Places values between two pixels, and labels round ones.
class Axis {
public:
    Axis(PlotAxis meaning, Extremes range, double lowPixel, double highPixel);

    double pixel(double value) const;
    double clampedPixel(double value) const;
    /// About that many.
    std::vector<Tick> ticks(int count) const;
    /// With the unit, and the prefix that the ticks have.
    std::string title() const;

private:
    PlotAxis meaning_;
    Extremes range_;
    double lowPixel_;
    double highPixel_;
    int thousands_ = 0;
};

} // namespace sidelobe
