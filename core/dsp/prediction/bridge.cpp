#include "core/dsp/prediction/bridge.h"

#include "core/dsp/prediction/predictor.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t blockSamples = 2048;
constexpr int mostRounds = 16;

bool isMissing(Complex sample) {
    return !std::isfinite(sample.real()) || !std::isfinite(sample.imag());
}

/// The first guess: straight lines between the samples that are there.
template <class Value>
void joinByLines(std::span<Value> samples) {
    for (auto first = samples.begin(); first != samples.end();) {
        first = std::find_if(first, samples.end(), isMissing);
        const auto end = std::find_if_not(first, samples.end(), isMissing);
        const Value from = first != samples.begin() ? first[-1] : end != samples.end() ? *end : 0;
        const Value to = end != samples.end() ? *end : from;
        for (const auto before = first; first != end; ++first)
            *first = from + (to - from) * (double(first - before + 1) / double(end - before + 1));
    }
}

/// The normal equations for the change in each hole. Only holes within the order of each other are coupled.
template <class Value>
class Equations {
public:
    Equations(std::span<const int64_t> holes, int64_t order)
        : holes_(holes), firsts_(holes.size()), rows_(holes.size()), right_(holes.size()) {
        for (size_t row = 0; row < holes.size(); ++row) {
            firsts_[row] = std::ranges::lower_bound(holes, holes[row] - order) - holes.begin();
            rows_[row].resize(row - firsts_[row] + 1);
        }
    }

    /// Adds the squares of the predictor's errors.
    void add(const Predictor<Value>& predictor, std::span<const Value> samples) {
        const int64_t order = predictor.order();
        std::vector<Value> errors(samples.size());
        int64_t known = 0;
        for (size_t row = 0; row < holes_.size(); ++row) {
            const int64_t first = std::max(holes_[row], order);
            const int64_t end = std::min(holes_[row] + order + 1, std::ssize(samples));
            for (known = std::max(known, first); known < end; ++known)
                errors[known] = predictor.errorAt(samples, known);
            const auto tap = [&](size_t hole, int64_t at) {
                return predictor.taps[holes_[hole] + order - at];
            };
            for (int64_t at = first; at < end; ++at)
                right_[row] -= conjugate(tap(row, at)) * errors[at];
            for (size_t column = firsts_[row]; column <= row; ++column)
                for (int64_t at = first; at < std::min(holes_[column] + order + 1, end); ++at)
                    entry(row, column) += conjugate(tap(row, at)) * tap(column, at);
        }
    }

    /// By Cholesky's method. The ridge keeps rounding from filling a hole that the samples leave open.
    std::vector<Value> solve() && {
        for (size_t row = 0; row < holes_.size(); ++row) {
            const double ridge = 1e-13 * std::abs(entry(row, row)) + 1e-100;
            for (size_t column = firsts_[row]; column <= row; ++column) {
                Value rest = entry(row, column);
                for (size_t inner = firsts_[row]; inner < column; ++inner)
                    rest -= entry(row, inner) * conjugate(entry(column, inner));
                entry(row, column) =
                    column < row ? rest / entry(column, column) : Value(std::sqrt(std::abs(rest) + ridge));
                right_[row] -= column < row ? entry(row, column) * right_[column] : 0;
            }
            right_[row] /= entry(row, row);
        }
        for (size_t row = holes_.size(); row-- > 0;) {
            right_[row] /= entry(row, row);
            for (size_t column = firsts_[row]; column < row; ++column)
                right_[column] -= conjugate(entry(row, column)) * right_[row];
        }
        return std::move(right_);
    }

private:
    Value& entry(size_t row, size_t column) { return rows_[row][column - firsts_[row]]; }

    std::span<const int64_t> holes_;
    std::vector<size_t> firsts_;           ///< each row's first column
    std::vector<std::vector<Value>> rows_; ///< of the lower triangle
    std::vector<Value> right_;
};

/// Fits a predictor to the guesses and the guesses to the predictor, in turn.
template <class Value>
void improve(std::span<Value> samples, std::span<const int64_t> holes) {
    const int64_t count = std::ssize(samples);
    const int64_t presentPerHole = (count - std::ssize(holes)) / std::ssize(holes);
    const int64_t order = std::min(std::clamp<int64_t>(12 * presentPerHole, 8, 128), count / 4);
    for (int round = 0; round < mostRounds; ++round) {
        const auto forward = Predictor<Value>::fit(samples, order);
        Predictor<Value> backward{{forward.taps.rbegin(), forward.taps.rend()}};
        for (Value& tap : backward.taps)
            tap = conjugate(tap);
        Equations<Value> equations(holes, order);
        equations.add(forward, samples);
        equations.add(backward, samples);
        const std::vector<Value> changes = std::move(equations).solve();
        for (size_t hole = 0; hole < holes.size(); ++hole)
            samples[holes[hole]] += changes[hole];
        if (energyOf<Value>(changes) <= 0.1 * forward.errorPower * double(holes.size()))
            break;
    }
}

/// Works on a copy about zero and of unit size.
template <class Value>
void bridgeBlock(std::span<Value> samples, std::span<const int64_t> holes) {
    Value mean = 0;
    for (const Value sample : samples)
        mean += sample / double(samples.size());
    double scale = 1e-300;
    for (const Value sample : samples)
        scale = std::max({scale, std::abs(std::real(sample - mean)), std::abs(std::imag(sample - mean))});
    std::vector<Value> centred(samples.size());
    std::ranges::transform(samples, centred.begin(), [&](Value sample) { return (sample - mean) / scale; });
    improve<Value>(centred, holes);
    for (const int64_t hole : holes)
        samples[hole] = mean + scale * centred[hole];
}

template <class Value>
void bridge(std::span<Value> samples) {
    std::vector<int64_t> holes;
    for (int64_t at = 0; at < std::ssize(samples); ++at)
        if (isMissing(samples[at]))
            holes.push_back(at);
    joinByLines(samples);
    // The holes in a block's later context are solved with it, and again with the next.
    for (auto next = holes.begin(); next != holes.end();) {
        const int64_t first = std::max<int64_t>(*next - bridgeContext, 0);
        const auto later = std::lower_bound(next, holes.end(), *next + blockSamples);
        const int64_t end = std::min(later[-1] + bridgeContext, std::ssize(samples));
        std::vector<int64_t> own(next, std::lower_bound(later, holes.end(), end));
        for (int64_t& hole : own)
            hole -= first;
        bridgeBlock(samples.subspan(first, end - first), own);
        next = later;
    }
}

} // namespace

void bridgeHoles(std::span<double> values, bool complex) {
    if (complex)
        bridge(samplesIn<Complex>(values));
    else
        bridge(values);
}

} // namespace sidelobe
