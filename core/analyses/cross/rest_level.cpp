#include "core/analyses/cross/rest_level.h"

#include "core/base/median.h"
#include "core/signal/recording.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sidelobe {
namespace {

struct Level {
    double sample = 0;
    double value = 0;
};

/// A mean under a taper, which keeps hum and the last of the ringing out of it.
Level levelIn(std::span<const double> values, int parts, int part, SampleRange samples) {
    double sum = 0;
    double weights = 0;
    for (int64_t at = 0; at < samples.count(); ++at) {
        const double root = std::sin(std::numbers::pi * (double(at) + 0.5) / double(samples.count()));
        const double weight = root * root;
        sum += weight * values[(samples.first + at) * parts + part];
        weights += weight;
    }
    return {double(samples.first + samples.end - 1) / 2, sum / weights};
}

double slopeBetween(Level one, Level other) {
    return other.sample > one.sample ? (other.value - one.value) / (other.sample - one.sample) : 0;
}

} // namespace

double driftIn(double slopeAtEnd, double slopeFromStart) {
    return std::abs(slopeFromStart - slopeAtEnd) < std::abs(slopeAtEnd) / 3 ? slopeAtEnd : 0;
}

void removeBaseline(std::span<double> values, int parts, int64_t lead, bool cutOff) {
    const int64_t count = std::ssize(values) / parts;
    const int64_t third = (count + 2) / 3;
    for (int part = 0; part < parts && count > 0; ++part) {
        const Level before = levelIn(values, parts, part, {0, std::clamp<int64_t>(lead, 1, count)});
        const Level middle = levelIn(values, parts, part, {count / 3, count / 3 + third});
        const Level last = levelIn(values, parts, part, {count - third, count});
        const Level between = levelIn(values, parts, part, {count / 2, count / 2 + third});
        const double drift = driftIn(driftIn(slopeBetween(middle, last), slopeBetween(between, last)),
                                     slopeBetween(before, last));
        double spread = 0;
        for (int64_t at = 0; at < lead; ++at)
            spread = std::max(spread, std::abs(values[at * parts + part] - before.value));
        const bool unsettled =
            cutOff && drift == 0 && lead >= 16 && std::abs(last.value - before.value) > spread;
        const Level rest = unsettled ? before : last;
        for (int64_t at = 0; at < count; ++at)
            values[at * parts + part] -= rest.value + drift * (double(at) - rest.sample);
    }
}

void keepPulses(std::span<double> values, int parts) {
    const int64_t count = std::ssize(values) / parts;
    if (count == 0)
        return;
    const auto magnitude = [&](int64_t at) {
        return std::hypot(values[at * parts], parts == 2 ? values[at * parts + 1] : 0);
    };
    std::vector<double> magnitudes(count);
    for (int64_t at = 0; at < count; ++at)
        magnitudes[at] = magnitude(at);
    // Eight medians are 5.4 standard deviations of Gaussian noise.
    const double threshold = std::min(std::ranges::max(magnitudes) / 3, 8 * medianOf(magnitudes));

    std::vector<SampleRange> pulses;
    for (int64_t at = 0; at < count; ++at) {
        if (!(magnitude(at) > threshold))
            continue;
        if (pulses.empty() || at - pulses.back().end > std::max<int64_t>(8, pulses.back().count()))
            pulses.push_back({at, at});
        pulses.back().end = at + 1;
    }
    std::vector<double> kept(values.size());
    for (const SampleRange pulse : pulses) {
        // Its flanks reach under the threshold.
        const int64_t flank = 1 + pulse.count() / 3;
        const SampleRange whole{std::max<int64_t>(pulse.first - flank, 0),
                                std::min(pulse.end + flank, count)};
        for (int part = 0; part < parts; ++part) {
            // Hum goes on under the pulse, about as it is beside it.
            double sum = 0;
            double taken = 0;
            for (int64_t away = 0; away < 2 * flank; ++away) {
                for (const int64_t at : {whole.first - 1 - away, whole.end + away}) {
                    if (at < 0 || at >= count || magnitude(at) > threshold)
                        continue;
                    sum += values[at * parts + part];
                    ++taken;
                }
            }
            for (int64_t at = whole.first; at < whole.end; ++at)
                kept[at * parts + part] = values[at * parts + part] - sum / std::max(taken, 1.0);
        }
    }
    std::ranges::copy(kept, values.begin());
}

} // namespace sidelobe
