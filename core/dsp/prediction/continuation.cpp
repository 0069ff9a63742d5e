#include "core/dsp/prediction/continuation.h"

#include "core/base/median.h"
#include "core/dsp/prediction/ring_out.h"
#include "core/dsp/prediction/small_fft.h"
#include "core/dsp/prediction/steady_tones.h"
#include "core/dsp/window.h"

#include <bit>
#include <numeric>
#include <optional>

namespace sidelobe {
namespace {

/// Shorter frames resolve no more than the ring-out's predictor does.
constexpr int64_t leastSteadyFrame = 64;
/// Bounds the memory.
constexpr int64_t mostSteadyFrame = 1 << 17;

int64_t steadyFrameFor(int64_t reach, int64_t pastSamples) {
    return int64_t(std::bit_floor(uint64_t(std::min({reach / 4, pastSamples / 8, mostSteadyFrame}))));
}

/// A tapered mean, unless a shock has drawn it away from the median. The median of noise scatters, and would
/// give an offset to a signal that has none.
double offsetOf(std::vector<double> values) {
    const std::vector<double> window = makeWindow({WindowKind::Hann}, std::ssize(values));
    const double mean = std::transform_reduce(window.begin(), window.end(), values.begin(), 0.0) /
                        std::reduce(window.begin(), window.end());
    const double median = medianOf(values);
    for (double& value : values)
        value = std::abs(value - median);
    return std::abs(mean - median) < 0.1 * medianOf(values) ? mean : median;
}

/// Takes an offset off each part, and returns it.
std::vector<double> removeOffset(std::span<double> values, size_t parts) {
    const std::span<const double> recent = values.last(std::min(values.size(), parts * ringOutPast));
    std::vector<double> offsets;
    for (size_t part = 0; part < parts; ++part) {
        std::vector<double> own;
        for (size_t at = part; at < recent.size(); at += parts)
            own.push_back(recent[at]);
        offsets.push_back(offsetOf(std::move(own)));
        for (size_t at = part; at < values.size(); at += parts)
            values[at] -= offsets.back();
    }
    return offsets;
}

/// How many samples have kept to a level that the past never had before, if that is for longer than the step
/// to it took. The old level is 0.
template <class Value>
std::optional<int64_t> samplesSinceStep(std::span<const Value> past) {
    constexpr int64_t leastCount = 12;
    if (std::ssize(past) < leastCount)
        return std::nullopt;
    const Value level = std::reduce(past.end() - leastCount, past.end()) / double(leastCount);
    const auto strays = [&](double share) {
        return [&, share](Value sample) {
            return std::norm(sample - level) >= share * share * std::norm(level);
        };
    };
    const auto top = std::find_if(past.rbegin(), past.rend(), strays(0.2));
    const auto foot = std::find_if(top, past.rend(), strays(0.8));
    const int64_t kept = top - past.rbegin();
    if (kept < leastCount || 3 * (foot - top) > kept || !std::all_of(foot, past.rend(), strays(0.2)))
        return std::nullopt;
    // The first of them may still be settling.
    return kept - kept / 4;
}

template <class Value>
std::vector<double> valuesOf(std::span<const Value> samples) {
    const auto* const first = reinterpret_cast<const double*>(samples.data());
    return {first, first + samples.size() * (SmallFft<Value>::isReal ? 1 : 2)};
}

/// The steady tones, and the ring-out of what they leave.
template <class Value>
std::pair<std::vector<double>, std::vector<double>> partsOf(std::span<Value> past, int64_t reach,
                                                            const Control& control) {
    const std::span<Value> rest = past.last(std::min<size_t>(past.size(), ringOutPast));
    const int64_t span = std::max(reach, std::ssize(rest));
    const int64_t frameSize = steadyFrameFor(reach, std::ssize(past));
    const std::vector<Value> steady = frameSize >= leastSteadyFrame
                                          ? steadyTonesOf<Value>(past, frameSize, span, control)
                                          : std::vector<Value>(2 * span);
    std::transform(rest.begin(), rest.end(), steady.begin() + span - std::ssize(rest), rest.begin(),
                   std::minus());
    return {valuesOf(std::span(steady).subspan(span - reach, 2 * reach)),
            valuesOf<Value>(ringOutOf<Value>(rest, reach))};
}

/// Filters the samples so that each coarse band holds under `counted` what it held under `added`.
template <class Value>
void balance(std::span<Value> samples, std::span<const double> added, std::span<const double> counted) {
    constexpr int64_t size = 64;
    if (std::ssize(samples) < size)
        return;
    const std::vector<double> window = makeWindow({WindowKind::Hann}, size);
    SmallFft<Value> coarse(size);
    std::vector<double> wanted(coarse.bins().size(), 1e-200);
    std::vector<double> held = wanted;
    for (int64_t first = 0; first + size <= std::ssize(samples); first += size / 4) {
        double addedWeight = 0;
        double countedWeight = 0;
        for (int64_t at = 0; at < size; ++at) {
            coarse.samples()[at] = window[at] * samples[first + at];
            addedWeight += window[at] * window[at] * added[first + at];
            countedWeight += window[at] * window[at] * counted[first + at];
        }
        coarse.forward();
        for (size_t bin = 0; bin < held.size(); ++bin) {
            wanted[bin] += addedWeight * std::norm(coarse.bins()[bin]);
            held[bin] += countedWeight * std::norm(coarse.bins()[bin]);
        }
    }

    SmallFft<Value> fine(int64_t(std::bit_ceil(samples.size())));
    std::fill(std::ranges::copy(samples, fine.samples().begin()).out, fine.samples().end(), 0);
    fine.forward();
    const auto fineSize = double(fine.samples().size());
    const auto ratioAt = [&](size_t bin) { return wanted[bin % held.size()] / held[bin % held.size()]; };
    for (size_t bin = 0; bin < fine.bins().size(); ++bin) {
        const double place = double(bin) * size / fineSize;
        const auto below = size_t(place);
        const double ratio = std::lerp(ratioAt(below), ratioAt(below + 1), place - double(below));
        fine.bins()[bin] *= std::sqrt(ratio) / fineSize;
    }
    fine.inverse();
    std::copy_n(fine.samples().begin(), samples.size(), samples.begin());
}

/// Adds the shorter to the middle of the longer.
std::vector<double> joined(std::vector<double> longer, std::span<const double> shorter) {
    const auto first = longer.begin() + (std::ssize(longer) - std::ssize(shorter)) / 2;
    std::transform(shorter.begin(), shorter.end(), first, first, std::plus());
    return longer;
}

std::vector<double> scaled(std::vector<double> values, double scale) {
    for (double& value : values)
        value *= scale;
    return values;
}

} // namespace

int64_t Continuation::pastFor(int64_t reach) {
    return std::max(ringOutPast, steadyFramesOfPast * steadyFrameFor(reach, INT64_MAX));
}

Continuation::Continuation(std::span<const double> past, bool complex, int64_t reach, const Control& control)
    : complex_(complex) {
    // Squares of the values themselves could leave a double's range.
    const auto [least, greatest] = std::ranges::minmax(past);
    scale_ = std::max({-least, greatest, 1e-300});
    std::vector<double> values = scaled({past.begin(), past.end()}, 1 / scale_);
    std::vector<double> centred = values;
    const int64_t parts = complex ? 2 : 1;
    std::vector<double> offsets = removeOffset(centred, parts);
    // What came before a step tells nothing of what follows it.
    if (const auto since = complex ? samplesSinceStep<Complex>(samplesIn<Complex>(centred))
                                   : samplesSinceStep<double>(centred)) {
        centred.assign(values.end() - *since * parts, values.end());
        offsets = removeOffset(centred, parts);
    }
    std::tie(steady_, ringOut_) = complex ? partsOf(samplesIn<Complex>(centred), reach, control)
                                          : partsOf(samplesIn<double>(centred), reach, control);
    for (size_t at = 0; at < steady_.size(); ++at)
        steady_[at] += offsets[complex ? at % 2 : 0];

    control.throwIfStopped();
    after_ = joined(steady_, ringOut_);
    after_.erase(after_.begin(), after_.begin() + std::ssize(after_) / 2);
    valleys_ = complex ? clearValleys<Complex>(samplesIn<Complex>(values), samplesIn<Complex>(after_))
                       : clearValleys<double>(values, after_);
    after_ = scaled(std::move(after_), scale_);
}

std::vector<double> Continuation::alone(std::span<const double> added,
                                        std::span<const double> counted) const {
    const size_t first = (steady_.size() - ringOut_.size()) / (complex_ ? 4 : 2);
    const auto make = [&]<class Value>(std::type_identity<Value>) {
        std::vector<double> ringOut = ringOut_;
        balance(samplesIn<Value>(ringOut), added.subspan(first), counted.subspan(first));
        std::vector<double> both = joined(steady_, ringOut);
        filterOut(valleys_, samplesIn<Value>(both));
        return scaled(std::move(both), scale_);
    };
    return complex_ ? make(std::type_identity<Complex>()) : make(std::type_identity<double>());
}

std::vector<double> reversedInTime(std::vector<double> values, bool complex) {
    if (complex)
        std::ranges::reverse(samplesIn<Complex>(values));
    else
        std::ranges::reverse(values);
    return values;
}

} // namespace sidelobe
