#pragma once

#include <vector>

namespace sidelobe {

struct Interval {
    double low = 0;
    double high = 0;

    double size() const { return high - low; }
    double center() const { return low + size() / 2; }
    bool contains(double value) const { return value >= low && value <= high; }
    bool operator==(const Interval&) const = default;
};

/// The point that is `fraction` of the way from the low end to the high end, on a linear or logarithmic axis.
double pointAt(Interval interval, double fraction, bool logarithmic = false);

/// The pixels + 1 edges of the pixels that show an interval.
std::vector<double> pixelEdges(Interval interval, int pixels, bool logarithmic = false);

/// The interval that results from a zoom about the point `fraction` of the way along. A factor below 1 zooms
/// in.
Interval zoomed(Interval interval, double factor, double fraction, bool logarithmic = false);

/// Moved by a fraction of its own length.
Interval panned(Interval interval, double fraction, bool logarithmic = false);

/// The nearest interval that lies within `bounds`, and is at least `leastSize` long if they are.
Interval confined(Interval interval, Interval bounds, double leastSize, bool logarithmic = false);

} // namespace sidelobe
