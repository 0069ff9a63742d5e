// The peak of a correlation, between its samples.

#include "core/analyses/cross/correlation.h"
#include "core/base/median.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

constexpr int64_t reach = 256;
constexpr size_t mostCandidates = 64;
/// The peak of a wide-band signal half a sample off the grid shows at 2/pi of its height.
constexpr double leastShare = 0.5;

/// The values under a sinc with a Hann window. Beyond the ends there are none, so it narrows towards them.
Complex interpolated(std::span<const Complex> values, int64_t near, double position) {
    using std::numbers::pi;
    const int64_t taps = std::min({reach, near, std::ssize(values) - 1 - near});
    Complex sum;
    double weights = 0;
    for (int64_t index = near - taps; index <= near + taps; ++index) {
        const double angle = pi * (position - double(index));
        const double window = std::cos(angle / double(2 * taps + 2));
        const double weight = (angle == 0 ? 1 : std::sin(angle) / angle) * window * window;
        sum += weight * values[index];
        weights += weight;
    }
    return sum / weights;
}

/// The top that lies within a sample of a local maximum, by golden-section search.
Delay topNear(std::span<const Complex> values, int64_t index) {
    const int64_t middle = std::ssize(values) / 2;
    if (index == 0 || index == std::ssize(values) - 1)
        return {double(index - middle), values[index]};
    // A negative lobe of a real correlation may begin within that sample, so keep to the phase of this one.
    const auto heightAt = [&](double position) {
        const Complex value = interpolated(values, index, position);
        return (value * std::conj(values[index])).real() > 0 ? std::abs(value) : -std::abs(value);
    };
    auto low = double(index - 1);
    auto high = double(index + 1);
    for (int step = 0; step < 36; ++step) {
        const double inset = (high - low) * (2 - std::numbers::phi);
        if (heightAt(low + inset) < heightAt(high - inset))
            low += inset;
        else
            high -= inset;
    }
    const double position = (low + high) / 2;
    return {position - double(middle), interpolated(values, index, position)};
}

/// Limits each of 256 bands to a few times its median magnitude.
void clipNarrowParts(std::span<Complex> spectrum) {
    const size_t bandBins = std::max<size_t>(spectrum.size() / 256, 32);
    std::vector<double> powers(bandBins);
    for (size_t first = 0; first + bandBins <= spectrum.size(); first += bandBins) {
        const std::span<Complex> band = spectrum.subspan(first, bandBins);
        std::ranges::transform(band, powers.begin(), [](Complex value) { return std::norm(value); });
        const double most = 16 * medianOf(powers);
        for (Complex& value : band)
            value *= std::norm(value) > most ? std::sqrt(most / std::norm(value)) : 1;
    }
}

} // namespace

Delay findDelay(std::span<const Complex> coefficients) {
    std::vector<double> heights(coefficients.size());
    std::ranges::transform(coefficients, heights.begin(), [](Complex value) { return std::abs(value); });
    const double least = leastShare * std::ranges::max(heights);
    std::vector<int64_t> candidates;
    for (int64_t index = 0; index < std::ssize(heights); ++index)
        if (heights[index] >= least && (index == 0 || heights[index] > heights[index - 1]) &&
            (index + 1 == std::ssize(heights) || heights[index] >= heights[index + 1]))
            candidates.push_back(index);
    std::ranges::stable_sort(candidates, std::greater(), [&](int64_t index) { return heights[index]; });
    candidates.resize(std::min(candidates.size(), mostCandidates));

    std::vector<Delay> tops;
    tops.reserve(candidates.size());
    for (const int64_t index : candidates)
        tops.push_back(topNear(coefficients, index));
    std::ranges::stable_sort(tops, std::greater(),
                             [](const Delay& top) { return std::abs(top.coefficient); });
    Delay delay = tops.empty() ? Delay() : tops.front();
    if (tops.size() > 1)
        delay.rival = std::abs(tops[1].coefficient) / std::abs(delay.coefficient);
    return delay;
}

std::optional<Delay> delayUnderTones(Backend& backend, std::span<const Complex> coefficients, int64_t samples,
                                     JobReport& report, const Control& control) {
    // Cutting off a tone at the ends of the selection leaves a peak of its own, worth fewer samples than
    // this.
    constexpr double leastSamples = 256;
    // One value less keeps the longest correlation to a power of two.
    const int64_t count = std::ssize(coefficients) - 2;
    if (count < 1)
        return std::nullopt;
    std::vector<Complex> values(std::bit_ceil(uint64_t(count)));
    for (int64_t at = 0; at < count; ++at) {
        const double inside = 16 * double(std::min(at + 1, count - at)) / double(count);
        const double fade = inside < 1 ? std::sin(std::numbers::pi / 2 * inside) : 1;
        values[at] = coefficients[at + 1] * fade * fade;
    }
    const auto transform = [&](bool inverse) {
        std::byte* const bytes = std::as_writable_bytes(std::span(values)).data();
        report.add(backend.transform({std::ssize(values), 1, inverse, Precision::Double}, bytes, bytes,
                                     {control.stop}));
    };
    transform(false);
    clipNarrowParts(values);
    transform(true);
    Delay delay = findDelay(std::span(values).first(count));
    delay.underTones = true;
    // A resonance has rivals of its own, but they lie close.
    double farRival = 0;
    for (int64_t at = 0; at < count; ++at)
        if (16 * std::abs(at - count / 2 - std::llround(delay.samples)) > count)
            farRival = std::max(farRival, std::norm(values[at]) / std::norm(delay.coefficient));
    if ((!delay.isLone() && farRival > 0.25) || std::abs(delay.coefficient) * double(samples) < leastSamples)
        return std::nullopt;
    return delay;
}

} // namespace sidelobe
