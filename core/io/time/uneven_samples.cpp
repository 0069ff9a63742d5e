#include "core/io/time/uneven_samples.h"

#include "core/io/time/band_matrix.h"
#include "core/io/time/overshoot.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

// Wiener's interpolation, for a signal that is strong at low frequencies and ends near 0.4 of the rate.

namespace sidelobe::io {
namespace {

constexpr int reach = 20;
constexpr int tableSteps = 256;
constexpr double noisePower = 1e-3;

/// Three bands of rising power, whose edges a Gaussian softens.
double exactCovariance(double lag) {
    const auto band = [&](double edge) {
        const double angle = 2 * std::numbers::pi * edge * lag;
        return angle == 0 ? 1 : std::sin(angle) / angle;
    };
    return (band(0.375) + 30 * band(0.2) + 1000) * std::exp(-lag * lag / 18);
}

/// By a cubic through a table, since a coarser one would act as more noise than is assumed.
double covariance(double lag) {
    static const std::vector<double> table = [] {
        std::vector<double> values;
        for (int index = -1; index <= reach * tableSteps + 3; ++index)
            values.push_back(exactCovariance(double(index) / tableSteps));
        return values;
    }();
    const double place = std::min<double>(std::abs(lag), reach) * tableSteps;
    const auto index = size_t(int(place));
    const double x = place - double(index);
    const double* y = &table[index];
    return ((x + 1) * x * ((x - 1) * y[3] - 3 * (x - 2) * y[2]) +
            (x - 1) * (x - 2) * (3 * (x + 1) * y[1] - x * y[0])) /
           6;
}

} // namespace

UnevenSamples::UnevenSamples(std::span<const double> times, std::span<const double> values)
    : times_(times), values_(values),
      mean_(std::reduce(values.begin(), values.end()) / double(values.size())),
      least_(std::ranges::min(values)), most_(std::ranges::max(values)) {
    BandMatrix matrix;
    std::vector<double> row;
    for (size_t index = 0, first = 0; index < times.size(); ++index) {
        while (times[first] < times[index] - reach)
            ++first;
        row.clear();
        for (size_t other = first; other <= index; ++other)
            row.push_back(covariance(times[index] - times[other]));
        row.back() += noisePower;
        matrix.addRow(row);
        weights_.push_back(values[index] - mean_);
    }
    matrix.solve(weights_);
    // Only the top of the band shows as misfit, so the error between the samples is many times that.
    for (const double weight : weights_)
        doubt_ = std::max(doubt_, 100 * noisePower * std::abs(weight));
}

double UnevenSamples::at(double time) const {
    double sum = 0;
    for (auto index = size_t(std::ranges::lower_bound(times_, time - reach) - times_.begin());
         index < times_.size() && times_[index] <= time + reach; ++index)
        sum += weights_[index] * covariance(time - times_[index]);
    double value = withoutOvershoot(mean_ + sum, least_, most_, doubt_);
    // No smooth signal strays far from several samples on end that are level. This is ringing from an edge.
    constexpr ptrdiff_t level = 6;
    const ptrdiff_t next = std::ranges::lower_bound(times_, time) - times_.begin();
    for (const ptrdiff_t first : {next + 1 - level, next - 1}) {
        if (first < 0 || first + level > std::ssize(values_))
            continue;
        const auto [least, most] = std::ranges::minmax(values_.subspan(size_t(first), level));
        value = withoutOvershoot(value, 2 * least - most, 2 * most - least, doubt_);
    }
    return value;
}

double UnevenSamples::misfitNear(double time) const {
    constexpr double near = 4;
    double most = 0;
    for (auto index = size_t(std::ranges::lower_bound(times_, time - near) - times_.begin());
         index < times_.size() && times_[index] <= time + near; ++index)
        most = std::max(most, noisePower * std::abs(weights_[index]));
    return most;
}

} // namespace sidelobe::io
