#include "core/io/time/grid_samples.h"

#include "core/io/time/lost_rows.h"
#include "core/io/time/uneven_samples.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sidelobe::io {
namespace {

/// Rows that have a value.
struct Points {
    std::vector<double> places; ///< in samples
    std::vector<double> times;  ///< in steps of the rate that holds there
    std::vector<double> values;
    std::vector<bool> afterEmptyCell;

    void add(double place, double time, double value, bool afterEmpty) {
        places.push_back(place);
        times.push_back(time);
        values.push_back(value);
        afterEmptyCell.push_back(afterEmpty);
    }
    bool isWide(size_t end) const {
        return end == 0 || end == times.size() || times[end] - times[end - 1] > widestStep;
    }
    /// Between the points before `end` and at it, or past the first or the last.
    double samplesPerStep(size_t end) const {
        const size_t at = std::clamp<size_t>(end, 1, times.size()) - (end >= times.size() ? 1 : 0);
        return times.size() < 2 ? 1 : (places[at] - places[at - 1]) / (times[at] - times[at - 1]);
    }
};

/// The rows' times in steps. A run of rows that are much slower or faster has a step of its own, as far as
/// the grid is fine enough.
std::vector<double> timesOf(std::span<const double> places, double usual) {
    const auto kindOf = [&](size_t row) {
        const double steps = (places[row] - places[row - 1]) / usual;
        return steps > widestStep ? 1 : steps < 0.75 ? -1 : 0;
    };
    std::vector<double> times(places.size());
    for (size_t first = 1, end = 1; first < places.size(); first = end) {
        const int kind = kindOf(first);
        while (end < places.size() && kindOf(end) == kind)
            ++end;
        const double mean = (places[end - 1] - places[first - 1]) / double(end - first);
        // Many rows on end may each follow a lost one by chance.
        const bool own = kind != 0 && end - first >= (kind > 0 ? 24 : 8);
        const double step = own ? std::max(mean, std::min(usual, 1.0)) : usual;
        for (size_t row = first; row < end; ++row)
            times[row] = times[row - 1] + (places[row] - places[row - 1]) / step;
    }
    return times;
}

/// No sample may lie at a row's time, and a row may have had no room. A peak that the smooth signal does not
/// account for then takes the nearest sample.
void keepPeaks(const Points& rows, const UnevenSamples& smooth, int64_t firstSample, std::span<double> out) {
    constexpr size_t reach = 64;
    const std::span values(rows.values);
    std::optional<size_t> taken;
    for (size_t row = 0; row < values.size() && !out.empty(); ++row) {
        const double value = values[row];
        const double place = std::clamp(rows.places[row] - double(firstSample), 0.0, double(out.size() - 1));
        const auto before = size_t(place);
        const auto after = size_t(std::ceil(place));
        const bool high = value > std::fmax(out[before], out[after]);
        if (!high && !(value < std::fmin(out[before], out[after])))
            continue;
        const size_t first = row - std::min(row, reach);
        const std::span near = values.subspan(first, std::min(values.size(), row + reach) - first);
        const auto [least, most] = std::ranges::minmax(near);
        if (value != (high ? most : least))
            continue;
        const double time = rows.times[row];
        const double misfit = std::max(smooth.misfitNear(time), std::abs(value - smooth.at(time)));
        const double half = (most - least) / 2;
        const bool lone =
            std::ranges::count_if(near, [&](double other) { return std::abs(other - value) < half; }) == 1;
        if (misfit < 0.03 * half && !lone)
            continue;
        const auto nearest = size_t(std::round(place));
        taken = taken == nearest ? std::min(nearest + 1, out.size() - 1) : nearest;
        out[*taken] = value;
    }
}

} // namespace

std::vector<double> gridSamples(std::span<const double> places, const double* values, size_t stride,
                                double samplesPerStep, SampleRange samples) {
    const std::vector<double> times = timesOf(places, samplesPerStep);
    Points rows;
    Points points; // with room of their own
    std::vector<double> out(size_t(samples.count()), NAN);
    bool afterEmpty = false;
    for (size_t row = 0; row < places.size(); ++row) {
        const double value = values[row * stride];
        if (!std::isfinite(value)) {
            afterEmpty = true;
            continue;
        }
        rows.add(places[row], times[row], value, afterEmpty);
        if (points.times.empty() || times[row] - points.times.back() >= UnevenSamples::leastStep)
            points.add(places[row], times[row], value, std::exchange(afterEmpty, false));
        if (const double sample = std::round(places[row]); std::abs(places[row] - sample) <= nearness)
            if (const auto at = size_t(int64_t(sample) - samples.first);
                at < out.size() && std::isnan(out[at]))
                out[at] = value;
    }

    std::vector<size_t> empty;
    std::optional<UnevenSamples> smooth;
    const size_t count = points.times.size();
    if (count < rows.times.size())
        smooth.emplace(points.times, points.values);
    for (size_t at = 0, next = 0; at < out.size() && count > 0; ++at) {
        if (!std::isnan(out[at]))
            continue;
        const auto place = double(samples.first + int64_t(at));
        while (next < count && points.places[next] < place)
            ++next;
        const bool earlier =
            next == count || (next > 0 && place - points.places[next - 1] < points.places[next] - place);
        const size_t nearest = earlier ? next - 1 : next;
        const double step = points.samplesPerStep(next);
        const double offset = (place - points.places[nearest]) / step;
        const bool alone = points.isWide(nearest) && points.isWide(nearest + 1);
        const bool inside = next > 0 && next < count;
        // A finer grid has more samples in a hole than can be filled.
        const bool fine = step > 1.25 && inside && !points.afterEmptyCell[next] &&
                          points.times[next] - points.times[next - 1] <= 3 * widestStep;
        if (!points.isWide(next) || fine || std::abs(offset) <= (alone ? 0.5 : 0.1)) {
            if (!smooth)
                smooth.emplace(points.times, points.values);
            out[at] = smooth->at(points.times[nearest] + offset);
        } else if (inside && points.afterEmptyCell[next]) {
            empty.push_back(at);
        }
    }
    if (std::ranges::count_if(out, [](double value) { return std::isnan(value); }) > std::ssize(empty))
        fillHoles(out);
    for (const size_t at : empty)
        out[at] = NAN;
    if (smooth)
        keepPeaks(rows, *smooth, samples.first, out);
    return out;
}

} // namespace sidelobe::io
