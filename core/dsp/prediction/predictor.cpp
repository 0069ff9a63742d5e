#include "core/dsp/prediction/predictor.h"

#include <algorithm>
#include <random>

namespace sidelobe {
namespace {

template <class Value>
Value dot(const Value* first, const Value* second, int64_t count) {
    Value sum = 0;
    for (int64_t at = 0; at < count; ++at)
        sum += first[at] * second[at];
    return sum;
}

/// Adds noise 190 dB down. Rounding would make a predictor for a deeper spectrum unstable.
template <class Value>
std::vector<Value> withFloor(std::span<const Value> samples) {
    const double step =
        1e-9 * std::sqrt(energyOf(samples) / double(samples.size())) / std::minstd_rand::max();
    std::minstd_rand random;
    std::vector<Value> noisy(samples.begin(), samples.end());
    for (Value& sample : noisy)
        sample += step * (double(random()) - std::minstd_rand::max() / 2.0);
    return noisy;
}

} // namespace

template <class Value>
double energyOf(std::span<const Value> samples) {
    double energy = 0;
    for (const Value sample : samples)
        energy += std::norm(sample);
    return energy;
}

template <class Value>
Predictor<Value> Predictor<Value>::fit(std::span<const Value> samples, int64_t order) {
    std::vector<Value> forward = withFloor(samples);
    std::vector<Value> backward = forward;
    Predictor predictor;
    for (int64_t lag = 1; lag <= order && lag < std::ssize(samples); ++lag) {
        const int64_t count = std::ssize(samples) - lag;
        Value* __restrict const later = forward.data() + lag;
        Value* __restrict const earlier = backward.data();
        Value product = 0;
        double energy = 0;
        for (int64_t at = 0; at < count; ++at) {
            product += later[at] * conjugate(earlier[at]);
            energy += std::norm(later[at]) + std::norm(earlier[at]);
        }
        predictor.errorPower = energy / double(2 * count);
        if (energy == 0)
            break;
        const Value reflection = product * (-2 / energy);
        for (int64_t at = 0; at < count; ++at) {
            const Value error = later[at];
            later[at] += reflection * earlier[at];
            earlier[at] += conjugate(reflection) * error;
        }
        const std::vector<Value> shorter = predictor.taps;
        predictor.taps.insert(predictor.taps.begin(), 0);
        for (int64_t at = 0; at < lag; ++at)
            predictor.taps[at] += reflection * conjugate(shorter[lag - 1 - at]);
    }
    return predictor;
}

template <class Value>
Value Predictor<Value>::errorAt(std::span<const Value> samples, int64_t index) const {
    return dot(taps.data(), samples.data() + index - order(), order() + 1);
}

template <class Value>
std::vector<Value> Predictor<Value>::after(std::span<const Value> past, int64_t count) const {
    constexpr int64_t checkEvery = 256;
    const int64_t held = order();
    std::vector<Value> samples(past.end() - held, past.end());
    // Stopping when it has died away saves time, and keeps clear of denormal numbers.
    const double faint = std::max(1e-12 * errorPower, 1e-30 * energyOf<Value>(samples));
    samples.resize(held + count);
    for (int64_t at = 0; at < count; ++at) {
        if (at % checkEvery == 0 && energyOf<Value>(std::span(samples).subspan(at, held)) <= faint)
            break;
        samples[held + at] = -dot(taps.data(), samples.data() + at, held);
    }
    samples.erase(samples.begin(), samples.begin() + held);
    return samples;
}

template <class Value>
std::vector<Value> Predictor<Value>::before(std::span<const Value> future, int64_t count) const {
    const auto mirror = [](std::vector<Value> samples) {
        std::ranges::reverse(samples);
        std::ranges::transform(samples, samples.begin(), [](Value value) { return conjugate(value); });
        return samples;
    };
    return mirror(after(mirror({future.begin(), future.begin() + order()}), count));
}

template double energyOf(std::span<const double>);
template double energyOf(std::span<const Complex>);
template struct Predictor<double>;
template struct Predictor<Complex>;

} // namespace sidelobe
