#include "core/dsp/fir.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

using std::numbers::pi;

/// Kaiser's formulas are approximate, and the ripples of up to four edges add. So they are asked for more.
double designDb(double rejectionDb) {
    return std::max(rejectionDb, 70.0) * 1.03 + 8;
}

double halfLength(double width, double rejectionDb) {
    return std::ceil((designDb(rejectionDb) - 7.95) / (14.357 * width) / 2);
}

/// By its series, which is several times quicker than the library's function of any order.
double besselI0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-17 * sum; ++k) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

/// The impulse response of a low-pass whose gain is one half at `cutoff`, under a Kaiser window.
class WindowedSinc {
public:
    WindowedSinc(double cutoff, double reach, double rejectionDb)
        : cutoff_(cutoff), reach_(reach), beta_(0.1102 * (designDb(rejectionDb) - 8.7)),
          peak_(besselI0(beta_)) {}

    double operator()(double time) const {
        if (time == 0)
            return 2 * cutoff_;
        const double window = besselI0(beta_ * std::sqrt(std::max(0.0, 1 - time * time / (reach_ * reach_))));
        return window / peak_ * sineOfTurns(cutoff_ * time, 0) / (pi * time);
    }

private:
    double cutoff_;
    double reach_;
    double beta_;
    double peak_;
};

/// An offset can be far more than 90 dB above the signal, so what is left of the gain at 0 Hz is taken away,
/// under a Hann window.
void stopOffset(ConvolveStep& step) {
    const std::array<double, 2> leak = step.tapSum();
    const int parts = step.complexTaps ? 2 : 1;
    const auto period = double(step.tapCount() + 1);
    for (int64_t tap = 0; tap < step.tapCount(); ++tap)
        for (int part = 0; part < parts; ++part)
            step.taps[tap * parts + part] -=
                leak[part] * (1 - sineOfTurns(double(tap + 1) / period, 1)) / period;
}

/// Of the polynomials behind slopes and areas, on each side.
constexpr int polynomialReach = 80;

/// The weight of point `k` in the polynomial through points 1 - reach to reach, at `time`.
double lagrangeWeight(int k, double time) {
    double weight = 1;
    for (int other = 1 - polynomialReach; other <= polynomialReach; ++other)
        weight *= other == k ? 1 : (time - other) / (k - other);
    return weight;
}

/// Even taps from one half of them, without the tail that is too small to count.
ConvolveStep evenFilter(std::vector<double> half, int64_t delayPastMiddle) {
    while (std::abs(half.back()) < 1e-17)
        half.pop_back();
    ConvolveStep step{.taps = {half.rbegin(), half.rend()}, .delay = std::ssize(half) - 1 + delayPastMiddle};
    step.taps.insert(step.taps.end(), half.begin(), half.end());
    return step;
}

} // namespace

double BandFilter::tapCount() const {
    return 2 * halfLength(width, rejectionDb) + 1;
}

ConvolveStep designBand(const BandFilter& filter) {
    const auto half = int64_t(halfLength(filter.width, filter.rejectionDb));
    const WindowedSinc lowpass((filter.high - filter.low + filter.width) / 2, double(half),
                               filter.rejectionDb);
    const double center = (filter.low + filter.high) / 2;
    const double turnsPerTap = std::remainder(center, 1.0);
    std::vector<double> prototype(half + 1);
    double gain = 0;
    for (int64_t time = half; time >= 0; --time) {
        prototype[time] = lowpass(double(time));
        gain += (time == 0 ? 1 : 2) * prototype[time];
    }

    ConvolveStep step{.complexTaps = !filter.mirrored && center != 0, .delay = half};
    // The gain is exact in the middle of the band, so that a low-pass keeps an offset, and a high-pass none.
    const double scale = (filter.inverted ? -1 : 1) * (filter.mirrored ? 2 : 1) / gain;
    for (int64_t time = -half; time <= half; ++time) {
        const double weight = scale * prototype[std::abs(time)];
        const double turns = turnsPerTap * double(time);
        step.taps.push_back(weight * sineOfTurns(turns, 1) + (filter.inverted && time == 0 ? 1 : 0));
        if (step.complexTaps)
            step.taps.push_back(weight * sineOfTurns(turns, 0));
    }
    const bool passesOffset = std::abs(turnsPerTap) < (filter.high - filter.low) / 2 + 0.999 * filter.width;
    if (!filter.inverted && !passesOffset)
        stopOffset(step);
    return step;
}

ResampleStep designResampler(int64_t up, int64_t down, double pass, double stop, double rejectionDb) {
    // Between this many phases, a straight line is right to -120 dB.
    constexpr int64_t mostPhases = 1024;
    const auto half = int32_t(halfLength(stop - pass, rejectionDb));
    const WindowedSinc lowpass((pass + stop) / 2, half, rejectionDb);
    ResampleStep step{{up, down, int32_t(std::min(up, mostPhases)), 2 * half}};
    for (int32_t phase = 0; phase <= step.polyphase.phases; ++phase) {
        double gain = 0;
        for (int32_t tap = 0; tap < 2 * half; ++tap)
            gain += step.taps.emplace_back(lowpass(tap - (half - 1) - double(phase) / step.polyphase.phases));
        for (double& tap : std::span(step.taps).last(step.polyphase.width))
            tap /= gain;
    }
    return step;
}

ConvolveStep designShift(double shift) {
    const double fraction = shift - std::round(shift);
    const int reach = fraction == 0 ? 0 : 128;
    ConvolveStep step{.taps = {1}, .delay = std::llround(shift) + reach};
    if (reach == 0)
        return step;
    constexpr double kaiserBeta = 9;
    step.taps.clear();
    double sum = 0;
    for (int tap = -reach; tap <= reach; ++tap) {
        const double lag = tap + fraction;
        const double taper = besselI0(kaiserBeta * std::sqrt(1 - std::pow(lag / (reach + 1), 2)));
        sum += step.taps.emplace_back(taper * std::sin(pi * lag) / lag);
    }
    for (double& tap : step.taps)
        tap /= sum;
    return step;
}

std::array<int64_t, 2> nearestRatio(double ratio) {
    // The convergents of its continued fraction.
    std::array<long double, 2> before{0, 1};
    std::array<long double, 2> best{1, 0};
    for (long double rest = ratio;;) {
        const long double whole = std::floor(rest);
        const std::array next{whole * best[0] + before[0], whole * best[1] + before[1]};
        if (std::max(next[0], next[1]) > INT32_MAX)
            break;
        before = best;
        best = next;
        if (std::abs(best[0] / best[1] / ratio - 1) < 1e-15L)
            break;
        rest = 1 / (rest - whole);
    }
    return {int64_t(best[0]), int64_t(best[1])};
}

ConvolveStep designSlopeFromDifferences() {
    // The weights of the central difference of high order, summed from the far end.
    std::vector<double> half(polynomialReach);
    double ratio = -1;
    for (int k = 1; k <= polynomialReach; ++k) {
        ratio *= -double(polynomialReach - k + 1) / (polynomialReach + k);
        half[k - 1] = ratio / k;
    }
    for (int k = polynomialReach - 2; k >= 0; --k)
        half[k] += half[k + 1];
    return evenFilter(half, 0);
}

ConvolveStep designAreaOfStep() {
    // Simpson's rule.
    constexpr int steps = 128;
    std::vector<double> half(polynomialReach);
    for (int k = 1; k <= polynomialReach; ++k)
        for (int step = 0; step <= steps; ++step)
            half[k - 1] += lagrangeWeight(k, double(step) / steps) *
                           (step % steps == 0 ? 1 : 2 + 2 * (step % 2)) / (3 * steps);
    return evenFilter(half, 1);
}

} // namespace sidelobe
