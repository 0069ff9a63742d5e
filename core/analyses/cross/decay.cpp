// From one frame to the next, a mode changes each bin by a constant factor. Few modes share a bin, so a short
// recursion continues it. That is fitted forwards only, since a fit both ways would take the decay out.

#include "core/analyses/cross/decay.h"

#include "core/dsp/window.h"

#include <algorithm>
#include <array>
#include <bit>
#include <complex>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

constexpr size_t order = 6;
constexpr int64_t leastFrames = 48;

/// The weights of the values before each, the nearest first, that predict it with the least squared error.
std::array<Complex, order> recursionOf(std::span<const Complex> values) {
    std::array<std::array<Complex, order + 1>, order> rows{};
    for (size_t at = order; at < values.size(); ++at) {
        for (size_t row = 0; row < order; ++row) {
            for (size_t column = 0; column < order; ++column)
                rows[row][column] += std::conj(values[at - 1 - row]) * values[at - 1 - column];
            rows[row][order] += std::conj(values[at - 1 - row]) * values[at];
        }
    }
    // The loading keeps the equations positive definite, so they need no pivoting.
    const double loading = 1e-10 * rows[order - 1][order - 1].real() + 1e-300;
    for (size_t row = 0; row < order; ++row)
        rows[row][row] += loading;
    for (size_t pivot = 0; pivot < order; ++pivot) {
        for (size_t row = 0; row < order; ++row) {
            const Complex factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot].real();
            for (size_t column = pivot; column <= order; ++column)
                rows[row][column] -= factor * rows[pivot][column];
        }
    }
    std::array<Complex, order> weights{};
    for (size_t row = 0; row < order; ++row)
        weights[row] = rows[row][order] / rows[row][row].real();
    return weights;
}

double lastEnergyOf(std::span<const Complex> values) {
    double energy = 0;
    for (const Complex value : values.last(8))
        energy += std::norm(value);
    return energy;
}

/// Appends so many values, and returns whether they die away.
bool extend(std::vector<Complex>& values, int64_t count) {
    const std::array<Complex, order> weights = recursionOf(values);
    const double before = lastEnergyOf(values);
    for (int64_t added = 0; added < count; ++added) {
        Complex next;
        for (size_t back = 0; back < order; ++back)
            next += weights[back] * values[values.size() - 1 - back];
        // Denormal numbers are slow.
        values.push_back(std::norm(next) < 1e-40 * before ? 0 : next);
    }
    return lastEnergyOf(values) < before / 2;
}

} // namespace

void continueDecay(Backend& backend, std::span<const double> known, std::span<double> later, int parts,
                   const Control& control) {
    const int64_t knownSamples = std::ssize(known) / parts;
    const auto hop = int64_t(std::bit_floor(uint64_t(knownSamples / leastFrames)));
    if (hop == 0 || later.empty())
        return;
    const int64_t size = 2 * hop;
    const auto transform = [&](std::vector<Complex>& frames, bool inverse) {
        std::byte* const bytes = std::as_writable_bytes(std::span(frames)).data();
        backend.transform({size, std::ssize(frames) / size, inverse, Precision::Double}, bytes, bytes,
                          {control.stop});
    };

    const int64_t knownFrames = knownSamples / hop - 1;
    const std::vector<double> window = makeWindow({WindowKind::Hann}, size);
    std::vector<Complex> frames(knownFrames * size);
    for (int64_t at = 0; at < std::ssize(frames); ++at) {
        const int64_t first = (knownSamples % hop + at / size * hop + at % size) * parts;
        frames[at] = window[at % size] * Complex(known[first], parts == 2 ? known[first + 1] : 0);
    }
    transform(frames, false);

    const int64_t laterFrames = std::ssize(later) / parts / hop + 2;
    std::vector<Complex> predicted(laterFrames * size);
    std::vector<Complex> values;
    for (int64_t bin = 0; bin < size; ++bin) {
        control.throwIfStopped();
        values.clear();
        for (int64_t frame = 0; frame < knownFrames; ++frame)
            values.push_back(frames[frame * size + bin]);
        if (extend(values, laterFrames))
            for (int64_t frame = 0; frame < laterFrames; ++frame)
                predicted[frame * size + bin] = values[knownFrames + frame];
    }
    transform(predicted, true);

    // Hann frames that overlap by half add up to the signal. The first starts a hop before the end.
    for (int64_t at = 0; at < std::ssize(later) / parts; ++at) {
        const int64_t place = at / hop * size + at % hop;
        const Complex value = predicted[place + hop] + predicted[place + size];
        later[at * parts] = value.real();
        if (parts == 2)
            later[at * parts + 1] = value.imag();
    }
}

} // namespace sidelobe
