#include "core/spectra/crowd/margins.h"

#include <algorithm>
#include <numbers>

namespace sidelobe::crowd {

double noiseDb(double averages, double deviate) {
    const double variance = 1 / (9 * averages);
    return 30 * std::log10(std::max(1 - variance + deviate * std::sqrt(variance), 0.05));
}

double deviateFor(double tests) {
    double low = 0;
    double high = 10;
    while (high - low > 1e-3) {
        const double middle = (low + high) / 2;
        (std::erfc(middle / std::numbers::sqrt2) * tests > 1e-3 ? low : high) = middle;
    }
    return high;
}

double spreadsFor(double deviate, int64_t members) {
    // No spread is taken as less than that of the bins around it, which is worth some twenty more members.
    const double freedom = 20 + double(members);
    const double ofMean = 1 + 1 / double(members);
    return std::sqrt(ofMean * freedom * std::expm1(deviate * deviate / freedom));
}

Margin::Margin(double spreads, double deviate, double averages, double usualAverages, int64_t members)
    : spreads_(spreads) {
    const double own = noiseDb(averages, deviate);
    const double usual = noiseDb(usualAverages, deviate);
    const double ofMean = deviate * noiseSpreadDb(usualAverages);
    leastDb_ = std::sqrt(own * own + ofMean * ofMean / double(members));
    extraSquare_ = std::max(own * own - usual * usual, 0.0);
}

float middleOf(std::span<float> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.size() % 2 == 1 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

std::span<float> lowerCampOf(std::span<float> values, double leastSpread) {
    if (values.size() % 2 == 1)
        return values;
    const std::span<float> lower = values.first(values.size() / 2);
    std::ranges::nth_element(values, values.begin() + std::ssize(lower));
    const auto [least, most] = std::ranges::minmax(lower);
    const double gap = values[lower.size()] - most;
    // Few values leave wide gaps by chance.
    const double chance = (4 + 8 / double(lower.size())) * std::max(leastSpread, 1.25);
    return gap > std::max<double>(chance, most - least) ? lower : values;
}

Centre centreOf(std::span<float> values, double leastSpread) {
    values = lowerCampOf(values, leastSpread);
    const float median = middleOf(values);
    const auto distance = [median](float value) { return std::abs(value - median); };
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle, {}, distance);
    // The median deviation is 0.6745 sigma of a normal spread. That of a few may be high by chance.
    const double trust = double(values.size()) / double(values.size() + 4);
    const double farthest =
        4 * (leastSpread + trust * std::max(distance(*middle) / 0.6745 - leastSpread, 0.0));
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const float value : values) {
        if (const double offset = value - median; std::abs(offset) <= farthest) {
            ++count;
            sum += offset;
            squares += offset * offset;
        }
    }
    const double variance = count > 1 ? std::max(squares - sum * sum / count, 0.0) / (count - 1) : 0;
    return {float(median + sum / count), float(std::sqrt(variance))};
}

} // namespace sidelobe::crowd
