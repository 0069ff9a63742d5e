#pragma once

#include <complex>
#include <vector>

namespace sidelobe {

using ComplexSamples = std::vector<std::complex<double>>;

/// Takes a stream from any rate to any other, block by block, and is good enough to listen to.
class Resampler {
public:
    /// It passes what lies within `cutoffHz` of zero, as far as both rates can hold that.
    Resampler(double fromHz, double toHz, double cutoffHz);

    /// The output that these samples complete. After the `last` ones, that is all of it.
    ComplexSamples process(ComplexSamples samples, bool last);

private:
    std::complex<double> interpolate() const;

    /// The input that each halving of the rate has not used up yet.
    std::vector<ComplexSamples> halvings_;
    ComplexSamples pending_;
    double lobesPerSample_ = 0; ///< of the sinc
    double reach_ = 0;          ///< half the filter's length, in pending samples
    double step_ = 0;
    double position_ = 0; ///< of the next output among the pending samples
};

} // namespace sidelobe
