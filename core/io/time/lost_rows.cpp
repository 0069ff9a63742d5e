#include "core/io/time/lost_rows.h"

#include "core/dsp/prediction/predictor.h"
#include "core/io/time/band_matrix.h"
#include "core/io/time/overshoot.h"

#include <algorithm>
#include <cmath>
#include <numeric>

// The method of Janssen, Veldhuis and Vries: fit a predictor to the samples, choose the lost ones so that its
// errors are least, and do so again.

namespace sidelobe::io {
namespace {

constexpr size_t highestOrder = 32;
constexpr int mostRounds = 6;

double dot(std::span<const double> one, const double* other) {
    return std::transform_reduce(one.begin(), one.end(), other, 0.0);
}

/// Makes the squared errors least, forwards and backwards, wherever the filter lies within the samples.
/// Returns the greatest change.
double improve(std::span<double> values, std::span<const size_t> holes, const std::vector<double>& taps) {
    const size_t order = taps.size() - 1;
    const size_t places = values.size() - order;
    const std::vector<double> mirrored(taps.rbegin(), taps.rend());
    std::vector<double> forward(places);
    std::vector<double> backward(places);
    for (size_t place = 0; place < places; ++place) {
        forward[place] = dot(taps, &values[place]);
        backward[place] = dot(mirrored, &values[place]);
    }
    BandMatrix matrix;
    std::vector<double> changes(holes.size());
    std::vector<double> row;
    for (size_t index = 0, nearest = 0; index < holes.size(); ++index) {
        const size_t hole = holes[index];
        const size_t firstPlace = hole - std::min(hole, order);
        for (size_t place = firstPlace; place <= std::min(hole, places - 1); ++place)
            changes[index] -= taps[hole - place] * forward[place] + mirrored[hole - place] * backward[place];
        while (holes[nearest] < firstPlace)
            ++nearest;
        row.clear();
        for (const size_t other : holes.subspan(nearest, index + 1 - nearest)) {
            double& sum = row.emplace_back();
            for (size_t place = firstPlace; place <= std::min(other, places - 1); ++place)
                sum += mirrored[hole - place] * mirrored[other - place] +
                       taps[hole - place] * taps[other - place];
        }
        // What the errors leave open stays as it is.
        row.back() = row.back() * (1 + 1e-12) + 1e-12;
        matrix.addRow(row);
    }
    matrix.solve(changes);
    double greatest = 0;
    for (size_t index = 0; index < holes.size(); ++index) {
        values[holes[index]] += changes[index];
        greatest = std::max(greatest, std::abs(changes[index]));
    }
    return greatest;
}

/// The first and the last value are known.
void fillStretch(std::span<double> values) {
    std::vector<size_t> holes;
    std::vector<double> filled(values.begin(), values.end());
    for (size_t at = 1, known = 0; at < values.size(); ++at) {
        if (std::isnan(values[at]))
            continue;
        for (size_t hole = known + 1; hole < at; ++hole) {
            values[hole] = std::lerp(values[known], values[at], double(hole - known) / double(at - known));
            holes.push_back(hole);
        }
        known = at;
    }
    // A few samples give no predictor that is better than a straight line.
    constexpr size_t samplesForEachTap = 4;
    const size_t order = std::min(highestOrder, (values.size() - holes.size()) / samplesForEachTap);
    const auto [least, most] = std::ranges::minmax(values);
    const double range = most - least;
    if (holes.empty() || order < 2 || !std::isnormal(range))
        return;
    const double mean = std::reduce(values.begin(), values.end()) / double(values.size());
    std::ranges::transform(values, filled.begin(), [&](double value) { return (value - mean) / range; });
    std::vector<double> taps;
    for (int round = 0; round < mostRounds; ++round) {
        taps = Predictor<double>::fit(filled, int64_t(order)).taps;
        if (improve(filled, holes, taps) < 1e-7)
            break;
    }
    double worstError = 0;
    for (size_t place = 0; place + taps.size() <= filled.size(); ++place)
        worstError = std::max(worstError, std::abs(dot(taps, &filled[place])));
    for (const size_t hole : holes)
        values[hole] = withoutOvershoot(mean + range * filled[hole], least, most, 3 * range * worstError);
}

} // namespace

void fillHoles(std::span<double> values) {
    size_t first = 0;
    size_t end = 0;
    for (size_t at = 0; at < values.size(); ++at) {
        if (std::isnan(values[at]))
            continue;
        if (end > first && at - end > size_t(longestHole))
            fillStretch(values.subspan(first, end - first));
        if (end == first || at - end > size_t(longestHole))
            first = at;
        end = at + 1;
    }
    if (end > first)
        fillStretch(values.subspan(first, end - first));
}

} // namespace sidelobe::io
