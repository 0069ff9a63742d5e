#include "core/audio/resampler.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sidelobe {
namespace {

constexpr int lobes = 16;
constexpr int pointsPerLobe = 256;
/// With this much room, the short filter of a halving keeps aliases 80 dB down.
constexpr double leastRateInCutoffs = 32;

/// One half of a Blackman-windowed sinc, and a zero to interpolate towards.
std::vector<double> makeKernel() {
    std::vector<double> kernel(lobes * pointsPerLobe + 2);
    kernel[0] = 1;
    for (int point = 1; point < lobes * pointsPerLobe; ++point) {
        const double angle = std::numbers::pi * point / pointsPerLobe;
        const double window = 0.42 + 0.5 * std::cos(angle / lobes) + 0.08 * std::cos(2 * angle / lobes);
        kernel[point] = window * std::sin(angle) / angle;
    }
    return kernel;
}

/// Filters by (1 4 6 4 1)/16, keeps every other sample, and leaves in `pending` what the next call needs.
ComplexSamples halve(ComplexSamples& pending) {
    ComplexSamples halved;
    halved.reserve(pending.size() / 2);
    auto at = pending.begin();
    for (; pending.end() - at >= 5; at += 2)
        halved.push_back((at[0] + at[4] + 4.0 * (at[1] + at[3]) + 6.0 * at[2]) / 16.0);
    pending.erase(pending.begin(), at);
    return halved;
}

} // namespace

Resampler::Resampler(double fromHz, double toHz, double cutoffHz) {
    cutoffHz = std::min({cutoffHz, 0.45 * fromHz, 0.45 * toHz});
    while (fromHz > leastRateInCutoffs * cutoffHz) {
        halvings_.emplace_back(2);
        fromHz /= 2;
    }
    lobesPerSample_ = 2 * cutoffHz / fromHz;
    reach_ = lobes / lobesPerSample_;
    step_ = fromHz / toHz;
}

ComplexSamples Resampler::process(ComplexSamples samples, bool last) {
    for (ComplexSamples& pending : halvings_) {
        pending.insert(pending.end(), samples.begin(), samples.end());
        pending.resize(pending.size() + (last ? 2 : 0));
        samples = halve(pending);
    }
    pending_.insert(pending_.end(), samples.begin(), samples.end());

    ComplexSamples output;
    const double end = double(pending_.size()) - (last ? 0 : reach_);
    while (position_ < end) {
        output.push_back(interpolate());
        position_ += step_;
    }
    const double spent = std::clamp(std::floor(position_ - reach_), 0.0, double(pending_.size()));
    pending_.erase(pending_.begin(), pending_.begin() + std::ptrdiff_t(spent));
    position_ -= spent;
    return output;
}

std::complex<double> Resampler::interpolate() const {
    static const std::vector<double> kernel = makeKernel();
    const auto first = size_t(std::max(0.0, std::ceil(position_ - reach_)));
    const size_t end = std::min(pending_.size(), size_t(position_ + reach_) + 1);
    std::complex<double> sum;
    double weights = 0;
    for (size_t index = first; index < end; ++index) {
        const double point = std::abs(double(index) - position_) * lobesPerSample_ * pointsPerLobe;
        const auto below = size_t(point);
        const double weight = kernel[below] + (point - double(below)) * (kernel[below + 1] - kernel[below]);
        sum += weight * pending_[index];
        weights += weight;
    }
    // At the ends of the stream the filter is cut short, and an offset would otherwise make a click.
    return sum / std::max(weights, 0.25 / lobesPerSample_);
}

} // namespace sidelobe
