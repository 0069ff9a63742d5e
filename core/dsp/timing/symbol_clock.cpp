#include "core/dsp/timing/symbol_clock.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace sidelobe {
namespace {

constexpr size_t mostRuns = 128;
constexpr double periodStep = 1.015;
constexpr double longestSureRun = 16;
constexpr double greatestBias = 0.38;

/// One glitch among many runs does not count.
double shortestOf(std::span<const double> runs) {
    std::vector<double> lengths;
    for (const double run : runs)
        lengths.push_back(std::abs(run));
    const auto place = lengths.begin() + std::ssize(lengths) / 16;
    std::ranges::nth_element(lengths, place);
    return *place;
}

/// Longer runs magnify any error of the period.
std::vector<double> shortRunsOf(std::span<const double> runs, double longest) {
    std::vector<double> kept;
    for (const double run : runs.first(std::min(runs.size(), mostRuns)))
        if (std::abs(run) <= longest)
            kept.push_back(run);
    return kept;
}

/// On a circle of one period, the runs of a good clock lie in one place, which is the bias.
ClockFit scored(std::span<const double> runs, double period) {
    constexpr auto turn = 2 * std::numbers::pi_v<float>;
    std::complex<float> sum;
    for (const double run : runs)
        sum += std::polar(1.0F, turn * float(run / period - std::rint(run / period)));
    const double bias = std::arg(sum) / turn;
    if (runs.empty() || std::abs(bias) > greatestBias)
        return {period};
    double misfits = 0;
    for (const double run : runs) {
        const double symbols = run / period - bias;
        misfits += std::abs(symbols) < 0.5 || std::abs(symbols - std::rint(symbols)) > 0.35 ? 1 : 0;
    }
    const auto count = double(runs.size());
    return {period, bias * period,
            std::max(0.0, std::abs(sum) / count * std::cos(std::numbers::pi * bias) - misfits / count)};
}

/// By least squares, with each run's count of symbols as the fit has it.
ClockFit refined(std::span<const double> runs, ClockFit fit) {
    double squares = 0;
    double counts = 0;
    double products = 0;
    double lengths = 0;
    for (const double run : runs) {
        const double count = std::rint((run - fit.bias) / fit.period);
        squares += count * count;
        counts += count;
        products += count * run;
        lengths += run;
    }
    const double spread = squares - counts * counts / double(runs.size());
    if (!(spread > 0.5))
        return fit;
    const ClockFit better = scored(runs, (products - counts * lengths / double(runs.size())) / spread);
    return better.score > 0.9 * fit.score && better.period > 0 ? better : fit;
}

/// A shorter period fits whatever a longer one does, so it must fit clearly better.
ClockFit bestBetween(std::span<const double> runs, double least, double greatest, double pricePerBias) {
    const double pricePerOctave = 0.17 + 0.7 / double(runs.size() + 1);
    ClockFit best{std::sqrt(least * greatest)};
    double bestMerit = -HUGE_VAL;
    for (int step = 0; step <= int(std::log(greatest / least) / std::log(periodStep)); ++step) {
        const ClockFit fit = scored(runs, least * std::pow(periodStep, step));
        if (const double merit = fit.score + pricePerOctave * std::log2(fit.period) -
                                 pricePerBias * std::abs(fit.bias) / fit.period;
            fit.score > 0 && merit > bestMerit) {
            bestMerit = merit;
            best = fit;
        }
    }
    return refined(runs, best);
}

/// The least-squares line through times against counts of symbols.
class Line {
public:
    void add(double symbols, double time) {
        count_ += 1;
        symbols_ += symbols;
        squares_ += symbols * symbols;
        times_ += time;
        products_ += symbols * time;
    }

    double slopeOr(double otherwise) const {
        const double spread = squares_ - symbols_ * symbols_ / count_;
        return spread > 0.25 ? (products_ - symbols_ * times_ / count_) / spread : otherwise;
    }

private:
    double count_ = 0;
    double symbols_ = 0;
    double squares_ = 0;
    double times_ = 0;
    double products_ = 0;
};

} // namespace

ClockFit fitClockAt(std::span<const double> runs, double period) {
    const std::vector<double> kept = shortRunsOf(runs, 10 * period);
    return 2 * kept.size() < std::min(runs.size(), mostRuns) ? ClockFit{period} : scored(kept, period);
}

ClockFit fitClockNear(std::span<const double> runs, double period) {
    const ClockFit fit = bestBetween(shortRunsOf(runs, 10 * period), period / 1.06, period * 1.06, 0);
    return fit.score > 0.3 && std::abs(fit.period / period - 1) < 0.07 ? fit : ClockFit{period};
}

ClockFit findClock(std::span<const double> runs, ClockSearch search) {
    const double shortest = shortestOf(runs.first(std::min(runs.size(), mostRuns)));
    const double least = std::max(shortest / 4.3, search.leastPeriod);
    const double greatest = std::max(shortest / (1 - greatestBias) * 1.1, least);
    return bestBetween(shortRunsOf(runs, 9 * std::max(shortest, least)), least, greatest,
                       search.mayBeBiased ? 0 : 1);
}

std::vector<double> Changes::firstRuns() const {
    std::vector<double> runs;
    for (size_t at = hasTrueStart ? 0 : 1; at + (hasTrueEnd ? 1 : 2) < times.size() && runs.size() < mostRuns;
         ++at)
        runs.push_back((times[at + 1] - times[at]) * ((at % 2 == 0) == startsWithOne ? 1 : -1));
    return runs;
}

Sliced sliceSymbols(const Changes& changes, ClockFit clock, std::optional<double> rigidEdge,
                    SliceLimits limits) {
    const size_t last = changes.times.size() - 1;
    const auto isOneAfter = [&](size_t at) { return (at % 2 == 0) == changes.startsWithOne; };
    const auto isTrue = [&](size_t at) {
        return (at > 0 || changes.hasTrueStart) && (at < last || changes.hasTrueEnd);
    };
    const auto timeOf = [&](size_t at) {
        return changes.times[at] + (rigidEdge || !isTrue(at) ? 0 : clock.bias / (isOneAfter(at) ? 2 : -2));
    };
    double period = clock.period;
    const double anchor = rigidEdge.value_or(timeOf(isTrue(0) || last < 2 ? 0 : 1));
    double edge = timeOf(0) - std::remainder(timeOf(0) - anchor, period);
    const double origin = edge;

    Sliced sliced{.edges = {edge}};
    Line line;
    double heard = 0;
    double longest = 0;
    double inShortRuns = 0;
    for (size_t at = 0; at <= last && sliced.isWhole; ++at) {
        const double due = at == 0 ? 0 : std::max(0.0, std::rint((timeOf(at) - edge) / period));
        const auto count = size_t(std::min(due, double(limits.symbols - sliced.symbols.size())));
        sliced.isWhole = double(count) == due;
        sliced.symbols.append(count, isOneAfter(at) ? '0' : '1');
        if (due > longestSureRun)
            longest = std::max(longest, due);
        else
            inShortRuns += due;
        double next = edge + double(count) * period;
        if (isTrue(at) && sliced.isWhole) {
            const double error = timeOf(at) - next;
            heard += 1;
            // A run of no symbols is as wrong as can be.
            sliced.timingError += at > 0 && count == 0 ? period * period / 4 : error * error;
            line.add(double(sliced.symbols.size()), timeOf(at) - origin);
            // A change counts for more at the start, and after a long run in which the clock ran free.
            if (!rigidEdge && count > 0) {
                next += error * std::min(1.0, std::max(0.3 + 0.03 * due, 1 / heard));
                period = std::clamp(period + error * due / (due * due + 60), 0.75 * clock.period,
                                    1.33 * clock.period);
            }
        }
        for (size_t step = 1; step <= count && sliced.edges.size() < limits.edges; ++step)
            sliced.edges.push_back(edge + (next - edge) * double(step) / double(count));
        edge = next;
    }
    sliced.period = rigidEdge ? clock.period : line.slopeOr(clock.period);
    sliced.timingError = heard > 0 ? std::sqrt(sliced.timingError / heard) / clock.period : NAN;
    sliced.hasUnsureRun = !rigidEdge && 6 * longest * std::fmax(sliced.timingError, 0.01) > inShortRuns;
    return sliced;
}

} // namespace sidelobe
