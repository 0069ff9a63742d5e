#pragma once

#include <span>
#include <vector>

namespace sidelobe::io {

/// The smooth signal through samples that were taken at uneven times. With steps that vary by 30 %, it keeps
/// a tone's amplitude to 0.1 % up to 0.3 of their mean rate, and to 2 % up to 0.4. Where the samples fit no
/// smooth signal, it stays within their range.
class UnevenSamples {
public:
    /// The least distance of two samples. Noise on closer ones would read as a steep slope.
    static constexpr double leastStep = 0.2;

    /// Times are in mean steps, and they and the values must outlive this.
    UnevenSamples(std::span<const double> times, std::span<const double> values);

    double at(double time) const;
    /// By how much the smooth signal misses the samples around that time.
    double misfitNear(double time) const;

private:
    std::span<const double> times_;
    std::span<const double> values_;
    double mean_;
    double least_;
    double most_;
    double doubt_ = 0;
    std::vector<double> weights_;
};

} // namespace sidelobe::io
