#include "core/dsp/receiver/power_steps.h"

#include <algorithm>

namespace sidelobe::receiver {
namespace {

/// The energy up to each symbol.
struct Energies {
    std::vector<double> sums{0};

    int64_t count() const { return std::ssize(sums) - 1; }
    double upTo(int64_t symbol) const { return sums[std::clamp<int64_t>(symbol, 0, count())]; }
    double mean(int64_t first, int64_t length) const {
        return (upTo(first + length) - upTo(first)) * (1 / double(length));
    }
};

/// Adds the places where `length` symbols have `ratio` times the power of as many beside them.
void addSteps(const Energies& energies, int64_t length, double ratio, std::vector<int64_t>& steps) {
    const double floor = 1e-9 * energies.mean(0, energies.count());
    for (const int64_t way : {1, -1}) {
        const auto louder = [&](int64_t at) { return energies.mean(way > 0 ? at : at - length, length); };
        const auto quieter = [&](int64_t at) { return energies.mean(way > 0 ? at - length : at, length); };
        for (int64_t at = 0; at <= energies.count(); ++at) {
            const int64_t first = at;
            int64_t best = at;
            for (; at <= energies.count() && louder(at) > ratio * quieter(at) + floor; ++at)
                best = louder(at) - quieter(at) > louder(best) - quieter(best) ? at : best;
            if (at == first)
                continue;
            // The step lies where the power passes a level between the two for good.
            const double level = 0.4 * louder(best) + 0.6 * quieter(best);
            const auto excess = [&](int64_t place) {
                return double(way) * (energies.upTo(place) - level * double(place));
            };
            int64_t step = best;
            const int64_t last = std::min(best + length / 2, energies.count());
            for (int64_t place = std::max<int64_t>(best - length / 2, 0); place <= last; ++place)
                step = excess(place) < excess(step) ? place : step;
            steps.push_back(step);
        }
    }
}

} // namespace

double meanPower(const Waveform& waveform, Interval times) {
    const auto knots = waveform.knotsIn(times);
    double energy = 0;
    for (const auto knot : knots)
        energy += std::norm(Complex(knot));
    return knots.empty() ? 0 : energy / double(knots.size());
}

std::vector<double> powerSteps(const Waveform& waveform, Interval times) {
    const double period = 1 / waveform.tuning.symbolRate;
    const auto timeOf = [&](int64_t symbol) { return times.low + double(symbol) * period; };
    Energies energies;
    for (int64_t symbol = 0; timeOf(symbol + 1) <= times.high; ++symbol)
        energies.sums.push_back(energies.sums.back() +
                                meanPower(waveform, {timeOf(symbol), timeOf(symbol + 1)}));
    std::vector<int64_t> steps;
    // The data of 256-QAM make none of these.
    addSteps(energies, 48, 2.6, steps);
    addSteps(energies, 20, 3.6, steps);
    addSteps(energies, 8, 16, steps);
    std::ranges::sort(steps);
    std::vector<double> found(steps.size());
    std::ranges::transform(steps, found.begin(), timeOf);
    return found;
}

} // namespace sidelobe::receiver
