#include "core/analyses/converter/sine_fit.h"

#include "core/dsp/window_response.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

/// Lines that are closer than this cannot be told apart.
constexpr double leastBins = 0.8;
/// Lets the equations be solved when harmonics coincide.
constexpr double ridge = 1e-10;

/// Gaussian elimination, which a positive definite matrix lets go without pivots.
std::vector<Complex> solve(std::vector<std::vector<Complex>> matrix, std::vector<Complex> right) {
    const size_t count = right.size();
    for (size_t pivot = 0; pivot < count; ++pivot) {
        for (size_t row = pivot + 1; row < count; ++row) {
            const Complex factor = matrix[row][pivot] / matrix[pivot][pivot];
            for (size_t column = pivot; column < count; ++column)
                matrix[row][column] -= factor * matrix[pivot][column];
            right[row] -= factor * right[pivot];
        }
    }
    for (size_t row = count; row-- > 0;) {
        for (size_t column = row + 1; column < count; ++column)
            right[row] -= matrix[row][column] * right[column];
        right[row] /= matrix[row][row];
    }
    return right;
}

/// A sum of exponentials at whole multiples of one frequency. Time counts from the middle of the samples.
class Model {
public:
    /// Hann weights keep spurs from leaking into the harmonics.
    Model(std::span<const double> samples, bool complex, WindowKind weighting)
        : complex_(complex), count_(std::ssize(samples) / (complex ? 2 : 1)), samples_(count_),
          weights_(makeWindow({weighting}, count_)), response_({weighting}, count_) {
        const double weight = std::reduce(weights_.begin(), weights_.end());
        for (int64_t at = 0; at < count_; ++at) {
            samples_[at] = complex ? Complex(samples[2 * at], samples[2 * at + 1]) : samples[at];
            weights_[at] /= weight;
        }
        const Complex mean = std::reduce(samples_.begin(), samples_.end()) / double(count_);
        for (Complex& sample : samples_)
            sample -= mean;
    }

    /// 0 and 1 come first. A real signal has the negative of each too.
    std::vector<int> multiples{0, 1};
    std::vector<Complex> amplitudes;
    std::vector<Complex> residual;

    /// Fits the amplitudes, and returns the power that they explain.
    double fitAt(double frequency) {
        std::vector<int> all = multiples;
        std::vector<Complex> sums(multiples.size());
        for (size_t index = 0; index < multiples.size(); ++index)
            alongPhasor(-frequency * multiples[index], [&](int64_t at, Complex phasor) {
                sums[index] += times(weights_[at] * samples_[at], phasor);
            });
        for (size_t index = 1; index < multiples.size() && !complex_; ++index) {
            all.push_back(-multiples[index]);
            sums.push_back(std::conj(sums[index]));
        }
        std::vector matrix(all.size(), std::vector<Complex>(all.size()));
        for (size_t row = 0; row < all.size(); ++row) {
            for (size_t column = 0; column < all.size(); ++column)
                matrix[row][column] = response_.at((all[row] - all[column]) * frequency * double(count_));
            matrix[row][row] += all[row] == 0 || all[row] == 1 || (all[row] == -1 && !complex_) ? 0 : ridge;
        }
        amplitudes = solve(matrix, sums);
        Complex explained;
        for (size_t index = 0; index < all.size(); ++index)
            explained += std::conj(sums[index]) * amplitudes[index];
        return explained.real();
    }

    /// Fits the amplitudes and the residual, and returns Gauss and Newton's step to a better frequency.
    double stepFrom(double frequency) {
        fitAt(frequency);
        residual = samples_;
        std::vector<Complex> slope(count_);
        for (size_t index = 0; index < multiples.size(); ++index) {
            const Complex amplitude = amplitudes[index] * (complex_ || index == 0 ? 1.0 : 2.0);
            const double multiple = multiples[index];
            alongPhasor(frequency * multiple, [&](int64_t at, Complex phasor) {
                const Complex value = times(amplitude, phasor);
                residual[at] -= value;
                slope[at] += multiple * Complex(-value.imag(), value.real());
            });
        }
        double along = 0;
        double length = 0;
        for (int64_t at = 0; at < count_; ++at) {
            residual[at] = complex_ ? residual[at] : residual[at].real();
            const Complex change = (complex_ ? slope[at] : slope[at].real()) * (2 * pi * timeOf(at));
            along += weights_[at] * times(std::conj(change), residual[at]).real();
            length += weights_[at] * std::norm(change);
        }
        return length > 0 ? along / length : 0;
    }

    /// The steps fall short if there are few cycles, so a secant through the last two finds their zero.
    double refine(double frequency, const Control& control) {
        constexpr int maxRounds = 30;
        const double bin = 1 / double(count_);
        double step = stepFrom(frequency);
        double stretch = 1;
        for (int round = 0; round < maxRounds && std::abs(step) > closeEnough() * bin; ++round) {
            control.throwIfStopped();
            const double move = std::clamp(stretch * step, -0.25 * bin, 0.25 * bin);
            const double next = stepFrom(frequency += move);
            stretch = next == step ? 1 : std::clamp(move / (step - next), 0.5, 20.0);
            step = next;
        }
        return frequency;
    }

    double residualPower() const {
        return std::transform_reduce(residual.begin(), residual.end(), 0.0, std::plus(),
                                     [](Complex value) { return std::norm(value); }) /
               double(count_);
    }

private:
    /// Without std::complex's checks for infinity, which would take most of the time.
    static Complex times(Complex first, Complex second) {
        return {first.real() * second.real() - first.imag() * second.imag(),
                first.real() * second.imag() + first.imag() * second.real()};
    }

    double timeOf(int64_t at) const { return double(at) - double(count_) / 2; }

    /// The error of frequency, in bins, that adds 110 dB less than the residual. A band that is measured may
    /// hold that much less.
    double closeEnough() const { return 1e-11 + 2e-6 * std::sqrt(residualPower()) / std::abs(amplitudes[1]); }

    /// Calls visit(sample, phasor) for each sample. A table of one run's turns keeps rounding from adding up.
    template <class Visit>
    void alongPhasor(double frequency, const Visit& visit) const {
        constexpr int64_t run = 256;
        const auto phasorAt = [&](double time) {
            return std::polar(1.0, 2 * pi * double(std::fmod(static_cast<long double>(frequency) * time, 1)));
        };
        std::vector<Complex> turns(run);
        for (int64_t at = 0; at < run; ++at)
            turns[at] = phasorAt(double(at));
        for (int64_t first = 0; first < count_; first += run) {
            const Complex start = phasorAt(timeOf(first));
            for (int64_t at = first; at < std::min(first + run, count_); ++at)
                visit(at, times(start, turns[at - first]));
        }
    }

    bool complex_;
    int64_t count_;
    std::vector<Complex> samples_;
    std::vector<double> weights_;
    WindowResponse response_;
};

/// The mean square, over the samples, of the sum of the model's lines at these indices.
double powerOfLines(const Model& model, std::span<const size_t> indices, double cycles, int64_t count,
                    bool complex) {
    std::vector<std::pair<int, Complex>> parts;
    for (const size_t index : indices) {
        parts.emplace_back(model.multiples[index], model.amplitudes[index]);
        if (!complex)
            parts.emplace_back(-model.multiples[index], std::conj(model.amplitudes[index]));
    }
    const WindowResponse response({WindowKind::Rectangular}, count);
    double power = 0;
    for (const auto& [multiple, amplitude] : parts) {
        for (const auto& [otherMultiple, other] : parts) {
            const double apart = (multiple - otherMultiple) * cycles;
            // Lines that are apart beat only because the samples end, and a steady tone's power is wanted.
            if (indices.size() > 1 || std::abs(std::remainder(apart, double(count))) < leastBins)
                power += (std::conj(amplitude) * other * response.at(apart)).real();
        }
    }
    return power;
}

} // namespace

double findSlowTone(std::span<const double> samples, bool complex, double mostCycles) {
    // Means of blocks keep the search quick.
    constexpr int64_t enoughSamples = 1024;
    const int64_t parts = complex ? 2 : 1;
    const int64_t block = std::max<int64_t>(std::ssize(samples) / parts / enoughSamples, 1);
    const int64_t count = std::ssize(samples) / parts / block;
    std::vector<double> means(count * parts);
    for (int64_t at = 0; at < count * block * parts; ++at)
        means[at / parts / block * parts + at % parts] += samples[at];

    Model model(means, complex, WindowKind::Rectangular);
    const auto steps = int(8 * std::min(mostCycles, 0.45 * double(count)));
    double best = 0;
    double bestPower = -1;
    for (int step = complex ? -steps : 0; step <= steps; ++step) {
        const double frequency = step / 8.0 / double(count);
        const double power = std::abs(step) < 4 ? -1 : model.fitAt(frequency);
        if (power > bestPower) {
            best = frequency;
            bestPower = power;
        }
    }
    return best / double(block);
}

SineFit fitSine(std::span<const double> samples, bool complex, double frequency, std::span<const int> orders,
                const Control& control) {
    constexpr double leastWeightedCycles = 3;
    const int64_t count = std::ssize(samples) / (complex ? 2 : 1);
    const bool weighted = std::abs(frequency) * double(count) >= leastWeightedCycles;
    Model model(samples, complex, weighted ? WindowKind::Hann : WindowKind::Rectangular);
    frequency = model.refine(frequency, control);

    const auto areClose = [&](int first, int second) {
        const double apart = aliasOf(first * frequency, 1, complex) - aliasOf(second * frequency, 1, complex);
        return std::abs(std::remainder(apart, 1.0)) * double(count) < leastBins;
    };
    SineFit fit{.harmonics = std::vector<Line>(orders.size())};
    std::vector<std::vector<size_t>> indices(orders.size());
    for (size_t index = 0; index < orders.size(); ++index) {
        Line& line = fit.harmonics[index];
        if (areClose(orders[index], 0) || areClose(orders[index], 1)) {
            line.state = Line::State::Hidden;
            continue;
        }
        size_t owner = 0;
        while (!fit.harmonics[owner].isMeasured() || !areClose(orders[owner], orders[index]))
            ++owner;
        line.state = owner == index ? Line::State::Clear : Line::State::Merged;
        indices[owner].push_back(model.multiples.size());
        model.multiples.push_back(orders[index]);
    }
    frequency = model.refine(frequency, control);

    const double sides = complex ? 1 : 2;
    const double freedom = double(count) - sides * double(model.multiples.size());
    fit.noisePower = model.residualPower() * double(count) / freedom;
    fit.fundamental = {aliasOf(frequency, 1, complex), sides * std::norm(model.amplitudes[1])};
    for (size_t index = 0; index < orders.size(); ++index) {
        Line& line = fit.harmonics[index];
        line.frequencyHz = aliasOf(orders[index] * frequency, 1, complex);
        if (!line.isMeasured())
            continue;
        line.power = powerOfLines(model, indices[index], frequency * double(count), count, complex);
        line.noisePower = fit.noisePower * sides * (weighted ? 1.5 : 1) / double(count);
    }
    for (const Complex value : model.residual) {
        fit.residual.push_back(value.real());
        if (complex)
            fit.residual.push_back(value.imag());
    }
    return fit;
}

} // namespace sidelobe
