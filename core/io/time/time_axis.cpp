#include "core/io/time/time_axis.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sidelobe::io {
namespace {

using Stamp = TimeAxis::Stamp;
constexpr double endless = 1e300;

struct Line {
    double step = 0;
    double deviation = 0;
};

/// Least squares, in which the errors of rounded stamps cancel.
Line fitLine(std::span<const Stamp> stamps) {
    const Stamp origin = stamps.front();
    // Fitting what the chord leaves over keeps the sums small, and exact stamps exact.
    const double chord =
        (stamps.back().seconds - origin.seconds) / double(stamps.back().index - origin.index);
    const auto rest = [&](const Stamp& stamp) {
        return stamp.seconds - origin.seconds - chord * double(stamp.index - origin.index);
    };
    double meanIndex = 0;
    double meanRest = 0;
    for (const Stamp& stamp : stamps) {
        meanIndex += double(stamp.index) / double(stamps.size());
        meanRest += rest(stamp) / double(stamps.size());
    }
    double covariance = 0;
    double variance = 0;
    for (const Stamp& stamp : stamps) {
        const double offset = double(stamp.index) - meanIndex;
        covariance += offset * (rest(stamp) - meanRest);
        variance += offset * offset;
    }
    const double slope = covariance / variance;
    Line line{chord + slope};
    for (const Stamp& stamp : stamps) {
        const double miss = rest(stamp) - meanRest - slope * (double(stamp.index) - meanIndex);
        line.deviation = std::max(line.deviation, std::abs(miss));
    }
    return line;
}

/// Where many samples share each stamp, a line through all of them is tilted by the two ends. The samples at
/// which the stamp changes are free of that.
std::optional<double> stepBetweenTicks(std::span<const Stamp> stamps) {
    std::vector<Stamp> ticks;
    for (size_t at = 1; at < stamps.size(); ++at)
        if (stamps[at].seconds != stamps[at - 1].seconds)
            ticks.push_back(stamps[at]);
    return ticks.size() >= 2 && 4 * ticks.size() <= stamps.size() ? std::optional(fitLine(ticks).step)
                                                                  : std::nullopt;
}

/// The median of lines through parts of the column, which a few gaps do not disturb.
Line typicalLine(std::span<const Stamp> stamps) {
    const size_t parts = std::clamp<size_t>(stamps.size() / 32, 1, 15);
    std::vector<double> steps;
    std::vector<double> deviations;
    for (size_t part = 0; part < parts; ++part) {
        const Line line = fitLine(stamps.subspan(stamps.size() * part / parts, stamps.size() / parts));
        steps.push_back(line.step);
        deviations.push_back(line.deviation);
    }
    std::ranges::sort(steps);
    std::ranges::sort(deviations);
    return {steps[(parts - 1) / 2], deviations[(parts - 1) / 2]};
}

bool isPowerOf(double base, double value) {
    const double exponent = std::log(value) / std::log(base);
    return value > 0 && std::abs(exponent - std::round(exponent)) < 1e-4;
}

} // namespace

double tidiedRate(double rateHz) {
    const double scale = std::pow(10, std::abs(11 - std::floor(std::log10(rateHz))));
    return rateHz < 1e12 ? std::round(rateHz * scale) / scale : std::round(rateHz / scale) * scale;
}

bool Timing::jitters() const {
    // A hundredth of a step shifts the phase at the Nyquist frequency by two degrees.
    const double stray = gapCount + backwardSteps > 0 ? (mostStep - leastStep) / 2 : deviation;
    return rateHz && roundedTo == 0 && stray * *rateHz > 0.01;
}

Timing Timing::withDrops() const {
    Timing other = *this;
    const double tick =
        isPowerOf(10, roundedTo) ? std::pow(10, std::round(std::log10(roundedTo))) : roundedTo;
    other.rateHz = tidiedRate(1 / tick);
    other.gapCount += maybeDropped;
    other.mostStep = leastStep;
    other.deviation = other.roundedTo = 0;
    other.maybeDropped = 0;
    return other;
}

inline void TimeAxis::Steps::add(const Steps& other) {
    least = count == 0 ? other.least : std::min(least, other.least);
    most = count == 0 ? other.most : std::max(most, other.most);
    count += other.count;
    sum += other.sum;
}

void TimeAxis::add(std::span<const double> seconds) {
    constexpr size_t mostKept = 1 << 15;
    constexpr double largestStamp = 1e100;
    auto bin = histogram_.end();
    for (const double stamp : seconds) {
        const int64_t index = count_++;
        if (!(std::abs(stamp) < largestStamp))
            continue;
        if (latest_.index >= 0) {
            const int64_t samples = index - latest_.index;
            const double elapsed = stamp - latest_.seconds;
            const double step = samples == 1 ? elapsed : elapsed / double(samples);
            const uint64_t key = std::bit_cast<uint64_t>(step) >> 48;
            if (bin == histogram_.end() || bin->first != key)
                bin = histogram_.try_emplace(key).first;
            bin->second.add({samples, elapsed, step, step});
            longestStep_ = std::max(longestStep_, step);
        }
        latest_ = {index, stamp};
        if (!kept_.empty() && index - kept_.back().index < keepEvery_)
            continue;
        kept_.push_back(latest_);
        if (kept_.size() == mostKept) {
            for (size_t at = 0; at < mostKept / 2; ++at)
                kept_[at] = kept_[2 * at];
            kept_.resize(mostKept / 2);
            keepEvery_ *= 2;
        }
    }
}

TimeAxis::Steps TimeAxis::stepsWithin(double above, double below) const {
    Steps total;
    for (const auto& [key, steps] : histogram_)
        if (steps.least > above && steps.least <= below)
            total.add(steps);
    return total;
}

double TimeAxis::medianForwardStep() const {
    int64_t toPass = (stepsWithin(0, endless).count + 1) / 2;
    for (const auto& [key, steps] : histogram_) {
        if (steps.least <= 0)
            continue;
        toPass -= steps.count;
        if (toPass <= 0)
            return steps.sum / double(steps.count);
    }
    return 0;
}

/// Not every long step is a gap. Jitter makes short ones to match, and 700 Hz in whole milliseconds has steps
/// of 1 and 2 that keep close to a line.
double TimeAxis::gapThreshold(std::span<const Stamp> stamps, double median) const {
    const double longStep = 1.6 * median;
    const int64_t longCount = stepsWithin(longStep, endless).count;
    const int64_t shortCount = stepsWithin(-median, 0.6 * median).count;
    const Line typical = typicalLine(stamps);
    const bool couldBeRounded = isPowerOf(10, median) && typical.deviation <= median && longCount > 2;
    if (4 * shortCount <= longCount && !couldBeRounded)
        return longStep;
    // Otherwise a gap is a step that can be left out without changing the typical pace.
    double threshold = (couldBeRounded && shortCount == 0 ? 1.6 : 2.5) * median;
    while (threshold < longestStep_) {
        const Steps steps = stepsWithin(-threshold, threshold);
        if (steps.sum >= (shortCount == 0 ? 0.9999 : 0.99) * typical.step * double(steps.count))
            break;
        threshold *= 2;
    }
    return threshold;
}

Timing TimeAxis::timing() const {
    const double median = medianForwardStep();
    if (median <= 0)
        return {};
    std::vector<Stamp> stamps = kept_;
    if (stamps.back().index != latest_.index)
        stamps.push_back(latest_);
    const double threshold = gapThreshold(stamps, median);
    const Steps usual = stepsWithin(-threshold, threshold);
    const Steps gaps = stepsWithin(threshold, endless);
    double step = usual.sum / double(usual.count);

    Timing timing{.first = stamps.front().seconds,
                  .last = latest_.seconds,
                  .firstRow = stamps.front().index,
                  .lastRow = latest_.index,
                  .gapCount = gaps.count,
                  .backwardSteps = stepsWithin(-endless, -1 / endless).count,
                  .leastStep = usual.least,
                  .mostStep = usual.most};
    if (timing.gapCount + timing.backwardSteps == 0) {
        const Line line = fitLine(stamps);
        timing.deviation = line.deviation;
        // Stamps that wander further than a step follow no line, and their mean rate keeps the duration
        // right.
        if (line.deviation <= usual.most)
            step = stepBetweenTicks(stamps).value_or(line.step);
    }
    const double spread = usual.most - usual.least;
    const bool quantised = isPowerOf(10, spread) || isPowerOf(2, spread) || isPowerOf(60, spread);
    if (quantised && median > 0.9 * spread && timing.deviation <= 0.75 * spread && spread > 1e-3 * step)
        timing.roundedTo = spread;
    if (timing.roundedTo > 0 && std::abs(usual.least / spread - 1) < 0.01) {
        // Samples are dropped now and then, or one in so many. Other patterns come only from rounding.
        const int64_t doubles = stepsWithin(1.5 * spread, threshold).count;
        const double singlesForEach = double(usual.count - doubles) / double(doubles);
        const bool periodic = singlesForEach > 0.9 && std::abs(singlesForEach - std::round(singlesForEach)) <
                                                          0.01 + 4 / double(doubles);
        timing.maybeDropped = singlesForEach > 4 || periodic ? doubles : 0;
    }
    if (step > 1e-30)
        timing.rateHz = tidiedRate(1 / step);
    return timing;
}

} // namespace sidelobe::io
