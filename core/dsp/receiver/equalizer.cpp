#include "core/dsp/receiver/equalizer.h"

#include "core/dsp/decimator.h"

#include <algorithm>

namespace sidelobe::receiver {

namespace {

constexpr size_t mostReach = 10; // in symbols, to either side

} // namespace

Equalizer::Equalizer(const Waveform& waveform, std::span<const double> ticks, std::vector<Complex> taps)
    : taps_(std::move(taps)), fitted_(4 * std::clamp<size_t>(ticks.size() / 100, 1, mostReach) + 1),
      products_(fitted_) {
    constexpr size_t middle = 2 * mostReach;
    if (taps_.empty()) {
        taps_.resize(2 * middle + 1);
        taps_[middle] = 1;
    }
    std::vector<Complex> row(fitted_ + 1);
    for (const double tick : ticks) {
        for (size_t tap = 0; tap < taps_.size(); ++tap)
            rows_.push_back(
                waveform.at(tick + (double(tap) - middle) / (2 * waveform.tuning.symbolRate)).value);
        std::ranges::copy(fittedOf(std::span<const Complex>(rows_).last(taps_.size())), row.begin());
        products_.addRow(row, 1);
    }
    // Outside the signal's band, nothing else would hold the taps.
    for (size_t tap = 0; tap < fitted_; ++tap)
        products_.at(tap, tap) *= 1 + 1e-4;
}

std::span<const Complex> Equalizer::rowOf(size_t symbol) const {
    return std::span(rows_).subspan(symbol * taps_.size(), taps_.size());
}

std::span<const Complex> Equalizer::fittedOf(std::span<const Complex> row) const {
    return row.subspan((row.size() - fitted_) / 2, fitted_);
}

void Equalizer::cancel(std::span<const Complex> errors) {
    std::vector<Complex> sums(fitted_);
    for (size_t symbol = 0; symbol < errors.size(); ++symbol) {
        const std::span row = fittedOf(rowOf(symbol));
        for (size_t tap = 0; tap < fitted_; ++tap)
            sums[tap] += product(std::conj(row[tap]), errors[symbol]);
    }
    modal::NormalEquations equations = products_;
    for (size_t tap = 0; tap < fitted_; ++tap)
        equations.at(tap, fitted_) = sums[tap];
    equations.eliminate(fitted_);
    for (size_t tap = (taps_.size() - fitted_) / 2; const Complex change : equations.solution())
        taps_[tap++] -= change;
}

void Equalizer::open(const Constellation& constellation) {
    double modulus = 0;
    for (const Complex point : constellation.points())
        modulus += std::pow(std::norm(point), 2) / double(constellation.size());
    std::vector<Complex> values(rows_.size() / taps_.size());
    for (int step = 0; step < 24; ++step) {
        double power = 0;
        for (size_t symbol = 0; symbol < values.size(); ++symbol) {
            const std::span row = rowOf(symbol);
            Complex sum;
            for (size_t tap = 0; tap < taps_.size(); ++tap)
                sum += product(row[tap], taps_[tap]);
            values[symbol] = sum;
            power += std::norm(sum) / double(values.size());
        }
        for (Complex& value : values)
            value *= 0.5 * (std::min(std::norm(value) / power, 4.0) - modulus);
        cancel(values);
    }
}

void Equalizer::refine(const Track& track) {
    std::vector<Complex> errors;
    errors.reserve(track.symbols.size());
    for (const Symbol& symbol : track.symbols)
        errors.push_back(symbol.residual * std::polar(1.0, symbol.phase) / symbol.gain);
    cancel(errors);
}

} // namespace sidelobe::receiver
