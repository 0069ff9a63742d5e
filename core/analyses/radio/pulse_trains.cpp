#include "core/analyses/radio/pulse_trains.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// A weaker one may only fade in and out of the noise.
constexpr double leastRatio = 100;
constexpr double mostDuty = 0.7;

bool holds(const Event& event, const Event& part, double slackSeconds) {
    const Interval seconds{event.seconds.low - slackSeconds, event.seconds.high + slackSeconds};
    return seconds.contains(part.seconds.center()) && part.bandHz.low < event.bandHz.high &&
           event.bandHz.low < part.bandHz.high;
}

bool isTrainOf(const Event& event, std::span<const Event> pulses, double slackSeconds) {
    if (pulses.size() < 2)
        return false;
    double lit = 0;
    double end = -HUGE_VAL;
    for (const Event& pulse : pulses) {
        if (pulse.peakRatio < leastRatio || pulse.seconds.low < end)
            return false;
        lit += pulse.seconds.size();
        end = pulse.seconds.high;
    }
    const double start = pulses.front().seconds.low;
    return lit < mostDuty * (end - start) && std::abs(start - event.seconds.low) < 2 * slackSeconds &&
           std::abs(end - event.seconds.high) < 2 * slackSeconds;
}

} // namespace

std::vector<Event> partIntoPulses(std::span<const Event> events, std::span<const Event> finer,
                                  double slackSeconds) {
    const auto startOf = [](const Event& event) { return event.seconds.low; };
    std::vector<std::vector<size_t>> parts(events.size());
    std::vector<int> owners(finer.size());
    for (size_t index = 0; index < events.size(); ++index) {
        const Interval seconds = events[index].seconds;
        for (size_t at =
                 std::ranges::lower_bound(finer, seconds.low - 2 * slackSeconds, {}, startOf) - finer.begin();
             at < finer.size() && finer[at].seconds.low < seconds.high + slackSeconds; ++at) {
            if (holds(events[index], finer[at], slackSeconds / 2)) {
                parts[index].push_back(at);
                ++owners[at];
            }
        }
    }
    std::vector<Event> parted;
    for (size_t index = 0; index < events.size(); ++index) {
        std::vector<Event> pulses;
        // One that two events hold would be counted twice.
        for (const size_t at : parts[index])
            if (owners[at] == 1)
                pulses.push_back(finer[at]);
        if (pulses.size() < parts[index].size() || !isTrainOf(events[index], pulses, slackSeconds))
            pulses = {events[index]};
        std::ranges::move(pulses, std::back_inserter(parted));
    }
    std::ranges::stable_sort(parted, {}, startOf);
    return parted;
}

} // namespace sidelobe
