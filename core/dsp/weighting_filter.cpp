// The bilinear transform would lose 25 dB at 20 kHz at 44.1 kS/s. So each pole is placed at exp(sT), and what
// that leaves of the curve's power is fitted by a ratio of polynomials in u = sin^2(pi f T), whose roots give
// four more zeros and two more poles.

#include "core/dsp/weighting_filter.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

using Real = long double;
using Polynomial = std::vector<Real>; ///< from the constant up

constexpr Real pi = std::numbers::pi_v<Real>;

// The poles f1 to f4 of the standard.
constexpr double lowHz = 20.598997;
constexpr std::array middleHz{107.65265, 737.86223};
constexpr double highHz = 12194.217;

constexpr Real fittedUpTo = 0.4536;
constexpr int fittedZeros = 4;
constexpr int fittedPoles = 2;

/// Solves rows that end in their right-hand side.
std::vector<Real> solved(std::vector<std::vector<Real>> rows) {
    const size_t count = rows.size();
    for (size_t column = 0; column < count; ++column) {
        const auto size = [&](const std::vector<Real>& row) { return std::abs(row[column]); };
        std::swap(rows[column], *std::ranges::max_element(std::span(rows).subspan(column), {}, size));
        for (size_t row = 0; row < count; ++row) {
            const Real factor = row == column ? 0 : rows[row][column] / rows[column][column];
            for (size_t at = column; at <= count; ++at)
                rows[row][at] -= factor * rows[column][at];
        }
    }
    std::vector<Real> solution(count);
    for (size_t row = 0; row < count; ++row)
        solution[row] = rows[row][count] / rows[row][row];
    return solution;
}

/// By the method of Durand and Kerner.
std::vector<Root> rootsOf(const Polynomial& polynomial) {
    std::vector<Root> roots(polynomial.size() - 1);
    for (size_t at = 0; at < roots.size(); ++at)
        roots[at] = std::polar(Real(2 + at), Real(1 + 2 * at));
    for (int round = 0; round < 200; ++round) {
        for (Root& root : roots) {
            Root step = 0;
            for (size_t power = polynomial.size(); power-- > 0;)
                step = step * root + polynomial[power] / polynomial.back();
            for (const Root& other : roots)
                step /= &other == &root ? 1 : root - other;
            root -= step;
        }
    }
    return roots;
}

/// The roots inside the unit circle that those of a polynomial in u stand for, as real or conjugate pairs.
std::vector<std::array<Root, 2>> pairsInZ(const Polynomial& polynomial) {
    std::vector<Root> roots = rootsOf(polynomial);
    for (Root& root : roots) {
        const Root mean = 1.0L - 2.0L * root;
        const Root apart = std::sqrt(mean * mean - 1.0L);
        root = 1.0L / (std::abs(mean + apart) > 1 ? mean + apart : mean - apart);
    }
    std::vector<std::array<Root, 2>> pairs;
    while (!roots.empty()) {
        std::ranges::sort(roots, {}, [](Root root) { return std::abs(root.imag()); });
        const Root one = roots.back();
        roots.pop_back();
        const auto other =
            std::ranges::min_element(roots, {}, [&](Root root) { return std::abs(root - std::conj(one)); });
        pairs.push_back({one, *other});
        roots.erase(other);
    }
    return pairs;
}

/// Of the analogue filter, unscaled.
double unscaledPower(double frequencyHz, bool isA) {
    const double square = frequencyHz * frequencyHz;
    const auto highpass = [&](double poleHz) { return square / (square + poleHz * poleHz); };
    const double bandpass = highpass(lowHz) * highHz * highHz / (square + highHz * highHz);
    return bandpass * bandpass * (isA ? highpass(middleHz[0]) * highpass(middleHz[1]) : 1);
}

Cascade weighting(bool isA, Real rateHz) {
    // Each of these poles comes with a zero at 0 Hz.
    const std::array<Real, 4> lowPolesHz{lowHz, lowHz, middleHz[0], middleHz[1]};
    const std::span<const Real> highpassHz = std::span(lowPolesHz).first(isA ? 4 : 2);
    const auto poleOf = [&](Real poleHz) { return Root(std::exp(-2 * pi * poleHz / rateHz)); };
    const auto placedPower = [&](Real frequency) {
        const Root z = onUnitCircle(frequency);
        Real power = std::pow(std::norm(z - poleOf(highHz)), -2);
        for (const Real poleHz : highpassHz)
            power *= std::norm((z - 1.0L) / (z - poleOf(poleHz)));
        return power;
    };
    const auto lacking = [&](Real frequency) {
        return weightingPower(double(frequency * rateHz), isA) / placedPower(frequency);
    };

    // The points crowd towards the top, where the fit is hardest.
    constexpr int points = fittedZeros + fittedPoles + 1;
    constexpr Real lowest = 1e-4;
    std::vector<std::vector<Real>> rows(points);
    for (int point = 0; point < points; ++point) {
        const Real frequency = std::max(lowest, fittedUpTo * std::sin(pi * point / (2 * points - 1)));
        const Real u = std::pow(std::sin(pi * frequency), 2);
        const Real wanted = lacking(frequency) / lacking(lowest);
        for (int power = 0; power <= fittedZeros; ++power)
            rows[point].push_back(std::pow(u, power));
        rows[point].insert(rows[point].end(), {-wanted * u, -wanted * u * u, wanted});
    }
    const std::vector<Real> fit = solved(std::move(rows));
    const auto zeros = pairsInZ({fit.begin(), fit.begin() + fittedZeros + 1});
    const auto poles = pairsInZ({1, fit[points - 2], fit[points - 1]});

    const Real unitAt = std::min(1000 / rateHz, 0.25L);
    Cascade cascade;
    for (size_t at = 0; at < highpassHz.size(); at += 2)
        cascade.add({poleOf(highpassHz[at]), poleOf(highpassHz[at + 1])}, {1, 1}, unitAt);
    cascade.add({poleOf(highHz), poleOf(highHz)}, zeros[0], unitAt);
    cascade.add(poles[0], zeros[1], unitAt);
    cascade.scale(std::sqrt(weightingPower(double(unitAt * rateHz), isA)));
    return cascade;
}

} // namespace

double weightingPower(double frequencyHz, bool isA) {
    return unscaledPower(frequencyHz, isA) / unscaledPower(1000, isA);
}

Cascade aWeightingFilter(double rateHz) {
    return weighting(true, rateHz);
}

Cascade cWeightingFilter(double rateHz) {
    return weighting(false, rateHz);
}

} // namespace sidelobe
