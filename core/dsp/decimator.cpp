#include "core/dsp/decimator.h"

#include "core/dsp/fir.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

using Complex = std::complex<double>;

Complex turnedBack(double turns) {
    return std::polar(1.0, -2 * std::numbers::pi * turns);
}

} // namespace

Decimator::Decimator(int64_t factor, double pass, double stop, double rejectionDb) : factor_(factor) {
    const ConvolveStep step = designBand({-pass, pass, stop - pass, rejectionDb});
    delay_ = step.delay;
    taps_.assign(step.taps.begin(), step.taps.begin() + delay_ + 1);
    taps_.back() /= 2;
    // They are taken in pairs.
    taps_.resize((taps_.size() + 1) / 2 * 2);
}

std::span<const Complex> Decimator::push(std::span<const Complex> samples) {
    waiting_.insert(waiting_.end(), samples.begin(), samples.end());
    outputs_.resize(outputsOf(std::ssize(waiting_)));
    const Complex* first = waiting_.data();
    for (Complex& output : outputs_) {
        const Complex* const last = first + 2 * delay_;
        Complex even;
        Complex odd;
        for (int64_t tap = 0; tap < std::ssize(taps_); tap += 2) {
            even += taps_[tap] * (first[tap] + last[-tap]);
            odd += taps_[tap + 1] * (first[tap + 1] + last[-tap - 1]);
        }
        output = even + odd;
        first += factor_;
    }
    waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(outputs_) * factor_);
    return outputs_;
}

int64_t Decimator::outputsOf(int64_t inputs) const {
    return inputs > 2 * delay_ ? (inputs - 2 * delay_ - 1) / factor_ + 1 : 0;
}

Downconverter::Downconverter(double center, double pass, double stop, double rejectionDb)
    : center_(center), oscillator_(1024) {
    for (size_t at = 0; at < oscillator_.size(); ++at)
        oscillator_[at] = turnedBack(center * double(at));
    const auto add = [&](int64_t factor, double kept, double stopped) {
        delay_ += factor_ * stages_.emplace_back(factor, kept, stopped, rejectionDb).delay();
        factor_ *= factor;
        pass *= double(factor);
        stop *= double(factor);
    };
    // Short filters come first, which stop only what would fold into the band.
    while (stop < 1.0 / 16)
        add(4, stop, 0.25 - stop);
    if (stop < 0.5)
        add(int64_t(0.5 / stop), pass, stop);
}

std::span<const Complex> Downconverter::push(std::span<const double> values, bool complex) {
    std::span samples(reinterpret_cast<const Complex*>(values.data()), values.size() / 2);
    if (!complex) {
        mixed_.assign(values.begin(), values.end());
        samples = mixed_;
    }
    if (center_ != 0) {
        mixed_.resize(samples.size());
        for (size_t first = 0; first < mixed_.size(); first += oscillator_.size()) {
            const size_t count = std::min(oscillator_.size(), mixed_.size() - first);
            const Complex start = turnedBack(turns_);
            for (size_t at = 0; at < count; ++at)
                mixed_[first + at] = product(samples[first + at], product(start, oscillator_[at]));
            turns_ = std::remainder(turns_ + center_ * double(count), 1.0);
        }
        samples = mixed_;
    }
    for (Decimator& stage : stages_)
        samples = stage.push(samples);
    return samples;
}

int64_t Downconverter::outputsOf(int64_t inputs) const {
    for (const Decimator& stage : stages_)
        inputs = stage.outputsOf(inputs);
    return inputs;
}

} // namespace sidelobe
