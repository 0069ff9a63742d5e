#pragma once

#include "core/compute/processor.h"

#include <array>
#include <complex>

namespace sidelobe {

using Root = std::complex<long double>;

/// Builds a recursive filter from its poles and zeros in the z plane. Each section has a gain of 1 at the
/// frequency `unitAt`, in cycles per sample.
class Cascade {
public:
    /// Each pair is real or conjugate.
    void add(std::array<Root, 2> poles, std::array<Root, 2> zeros, long double unitAt);
    void add(long double pole, long double zero, long double unitAt);
    /// Multiplies the gain of the whole, which must have a section.
    void scale(long double factor);

    /// The least distance of a pole from the unit circle.
    double margin() const;
    /// The margin must be above 0.
    Processor finish() const { return recursiveFilter(sections_, double(steadyGain_)); }

private:
    std::vector<Section> sections_;
    long double steadyGain_ = 1;
};

/// Where a frequency lies on the unit circle.
Root onUnitCircle(long double cyclesPerSample);

} // namespace sidelobe
