#include "core/dsp/prediction/predictor.h"

#include "core/dsp/prediction/loops.h"

#include <algorithm>
#include <random>

namespace sidelobe {
namespace {

double dot(const double* first, const double* second, int64_t count) {
    return predictionLoops().realDot(first, second, count);
}

Complex dot(const Complex* first, const Complex* second, int64_t count) {
    return predictionLoops().complexDot(first, second, count);
}

/// Adds noise 190 dB down. Rounding would make a predictor for a deeper spectrum unstable.
/// The imaginary parts, if there are any, follow all the real ones.
template <class Value>
std::vector<double> withFloor(std::span<const Value> samples) {
    const double step =
        1e-9 * std::sqrt(energyOf(samples) / double(samples.size())) / std::minstd_rand::max();
    std::minstd_rand random;
    std::vector<double> noisy(samples.size_bytes() / sizeof(double));
    for (size_t at = 0; at < samples.size(); ++at) {
        noisy[at] = std::real(samples[at]) + step * (double(random()) - std::minstd_rand::max() / 2.0);
        if constexpr (std::is_same_v<Value, Complex>)
            noisy[samples.size() + at] = samples[at].imag();
    }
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
    constexpr bool isReal = std::is_same_v<Value, double>;
    const PredictionLoops& loops = predictionLoops();
    std::vector<double> forward = withFloor(samples);
    std::vector<double> backward = forward;
    const auto errorsFrom = [&](double* first) {
        return Errors{first, isReal ? nullptr : first + samples.size()};
    };
    Predictor predictor;
    std::vector<Value> shorter;
    for (int64_t lag = 1; lag <= order && lag < std::ssize(samples); ++lag) {
        const int64_t count = std::ssize(samples) - lag;
        const Errors later = errorsFrom(forward.data() + lag);
        const Errors earlier = errorsFrom(backward.data());
        const auto [product, energy] = loops.sum(later, earlier, count);
        predictor.errorPower = energy / double(2 * count);
        if (energy == 0)
            break;
        Value reflection = product.real() * (-2 / energy);
        if constexpr (!isReal)
            reflection = product * (-2 / energy);
        loops.reflect(later, earlier, count, reflection);
        shorter = predictor.taps;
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
