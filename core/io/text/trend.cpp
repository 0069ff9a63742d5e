#include "core/io/text/trend.h"

#include "core/io/time/time_axis.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {

Trend trendOf(const Shape& shape, size_t index, char decimalMark) {
    std::vector<double> values;
    for (const Row& row : shape.rows)
        if (const auto value = parseCell(row.cell(index), decimalMark != 0 ? decimalMark : '.'))
            if (std::isfinite(*value))
                values.push_back(*value);
    if (values.empty())
        return {};
    Trend trend{.first = values[0]};
    size_t ups = 0;
    size_t downs = 0;
    size_t ones = 0;
    for (size_t at = 0; at < values.size(); ++at) {
        const double step = at == 0 ? 0 : values[at] - values[at - 1];
        trend.integers &= values[at] == std::floor(values[at]);
        ups += step > 0;
        downs += step < 0;
        ones += step == 1;
    }
    const size_t steps = values.size() - 1;
    trend.counts = trend.integers && steps > 0 && 20 * ones >= 19 * steps && 20 * downs <= steps;
    trend.mostlyCounts =
        trend.counts || (trend.integers && ups + downs == steps && 8 * downs <= steps && 2 * ones > steps);
    trend.rises = (steps >= 64 ? 2 : 4) * downs <= ups;
    const size_t lag = std::max<size_t>(values.size() / 4, 16);
    int64_t longUps = 0;
    for (size_t at = lag; at < values.size(); ++at)
        longUps += (values[at] > values[at - lag]) - (values[at] < values[at - lag]);
    const bool drifts =
        values.size() >= 2 * lag && 10 * size_t(std::abs(longUps)) >= 9 * (values.size() - lag);
    trend.climbs = drifts && longUps > 0;
    trend.falls = (downs > 0 && 20 * ups <= downs) || (drifts && longUps < 0 && !trend.rises);
    if (trend.falls) {
        std::ranges::reverse(values);
        std::swap(ups, downs);
    }
    TimeAxis axis;
    axis.add(values);
    const Timing timing = axis.timing();
    trend.rate = timing.rateHz.value_or(0);
    const bool steady = timing.rateHz && (timing.roundedTo > 0 || timing.deviation * *timing.rateHz < 2 ||
                                          timing.leastStep * *timing.rateHz > 0.5);
    bool& regular = trend.falls ? trend.regularBackwards : trend.regular;
    regular = steps >= 2 && downs == 0 && steady && 4 * size_t(timing.gapCount) <= steps &&
              (steps >= 16 || !timing.jitters()) && (ups == steps || !trend.integers || values[0] > 1e8);
    return trend;
}

double resolutionOf(const Shape& shape, size_t index) {
    double coarsest = 0;
    for (const Row& row : shape.rows) {
        const std::string_view cell = row.cell(index);
        const std::string_view mantissa = cell.substr(0, cell.find_first_of("eE"));
        const size_t decimals =
            mantissa.size() - std::min(mantissa.find_last_of(".,"), mantissa.size() - 1) - 1;
        const double exponent =
            parseCell(cell.substr(std::min(mantissa.size() + 1, cell.size())), '.').value_or(0);
        if (row.kind(index) == CellKind::Number)
            coarsest = std::max(coarsest, std::pow(10, exponent - double(decimals)));
    }
    return coarsest;
}

} // namespace sidelobe::io
