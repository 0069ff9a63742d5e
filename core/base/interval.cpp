#include "core/base/interval.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {

double pointAt(Interval interval, double fraction, bool logarithmic) {
    return logarithmic ? interval.low * std::pow(interval.high / interval.low, fraction)
                       : interval.low + interval.size() * fraction;
}

std::vector<double> pixelEdges(Interval interval, int pixels, bool logarithmic) {
    std::vector<double> edges(pixels + 1, interval.high);
    for (int pixel = 0; pixel < pixels; ++pixel)
        edges[pixel] = pointAt(interval, double(pixel) / pixels, logarithmic);
    return edges;
}

Interval zoomed(Interval interval, double factor, double fraction, bool logarithmic) {
    return {pointAt(interval, fraction * (1 - factor), logarithmic),
            pointAt(interval, fraction + (1 - fraction) * factor, logarithmic)};
}

Interval panned(Interval interval, double fraction, bool logarithmic) {
    return {pointAt(interval, fraction, logarithmic), pointAt(interval, 1 + fraction, logarithmic)};
}

Interval confined(Interval interval, Interval bounds, double leastSize, bool logarithmic) {
    if (interval.size() < leastSize)
        interval = {interval.center() - leastSize / 2, interval.center() + leastSize / 2};
    if (logarithmic && interval.low <= 0)
        interval = {bounds.low, std::max(interval.high, bounds.low + leastSize)};
    const double ratio = interval.high / interval.low;
    if (interval.low < bounds.low)
        interval = {bounds.low, logarithmic ? bounds.low * ratio : bounds.low + interval.size()};
    if (interval.high > bounds.high)
        interval = {logarithmic ? bounds.high / ratio : bounds.high - interval.size(), bounds.high};
    return {std::max(interval.low, bounds.low), interval.high};
}

} // namespace sidelobe
