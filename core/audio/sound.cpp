#include "core/audio/sound.h"

#include "core/audio/resampler.h"
#include "core/signal/block_reader.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sidelobe {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr double hearingHz = 20e3;
constexpr double widestFmHz = 200e3;
constexpr double narrowestHz = 200;
constexpr double slowestAudibleRateHz = 1000;
constexpr double shortestAudibleSeconds = 0.02;
constexpr double blockSeconds = 0.04;
constexpr double offsetCornerHz = 10;

/// Multiplies a stream by a complex tone.
class Mixer {
public:
    explicit Mixer(double cyclesPerSample) : cyclesPerSample_(cyclesPerSample) {}

    void apply(ComplexSamples& samples) {
        const std::complex<double> step = std::polar(1.0, turn * cyclesPerSample_);
        std::complex<double> tone = std::polar(1.0, turn * cycles_);
        for (std::complex<double>& sample : samples) {
            sample *= tone;
            tone *= step;
        }
        cycles_ = std::fmod(cycles_ + cyclesPerSample_ * double(samples.size()), 1.0);
    }

private:
    double cyclesPerSample_;
    double cycles_ = 0;
};

/// Picks out the plan's band and demodulates it, into the real parts of samples at rateHz().
class Receiver {
public:
    explicit Receiver(const SoundPlan& plan)
        : listening_(plan.listening), rateHz_(2.5 * plan.bandHz.size()),
          toZero_(-plan.bandHz.center() / plan.rateHz), filter_(plan.rateHz, rateHz_, plan.bandHz.size() / 2),
          toAudio_(plan.bandHz.size() / 2 / rateHz_) {}

    double rateHz() const { return rateHz_; }

    ComplexSamples process(ComplexSamples samples, bool last) {
        toZero_.apply(samples);
        samples = filter_.process(std::move(samples), last);
        if (listening_ == Listening::Am) {
            for (std::complex<double>& sample : samples)
                sample = std::abs(sample);
        } else if (listening_ == Listening::Fm) {
            for (std::complex<double>& sample : samples) {
                const std::complex<double> change = sample * std::conj(previous_.value_or(sample));
                previous_ = sample;
                sample = std::arg(change);
            }
        } else {
            toAudio_.apply(samples);
        }
        return samples;
    }

private:
    Listening listening_;
    double rateHz_;
    Mixer toZero_;
    Resampler filter_;
    Mixer toAudio_;
    std::optional<std::complex<double>> previous_;
};

/// Brings the real parts to a level that is fit for the ears.
class Leveller {
public:
    Leveller(std::optional<double> fullScale, double rateHz)
        : fullScale_(fullScale), offsetShare_(turn * offsetCornerHz / rateHz) {}

    std::vector<float> process(ComplexSamples samples) {
        if (!fullScale_) {
            for (std::complex<double>& sample : samples) {
                offset_ = std::lerp(offset_.value_or(sample.real()), sample.real(), offsetShare_);
                sample -= *offset_;
                // Rounding errors in a constant are not to be turned up to full volume.
                peak_ = std::max({peak_, std::abs(sample.real()), 1e-9 * std::abs(*offset_)});
            }
        }
        const double scale = fullScale_.value_or(2 * peak_);
        std::vector<float> sound;
        sound.reserve(samples.size());
        for (const std::complex<double> sample : samples) {
            const double value = sample.real() / scale;
            sound.push_back(std::isfinite(value) ? float(std::clamp(value, -1.0, 1.0)) : 0);
        }
        return sound;
    }

private:
    std::optional<double> fullScale_;
    double offsetShare_;
    std::optional<double> offset_;
    double peak_ = 0;
};

/// A sample that is missing repeats the one before it, which is kept in `held`.
ComplexSamples readSamples(const BlockReader& reader, int64_t first, int64_t count,
                           std::complex<double>& held) {
    const bool complex = reader.source().complex;
    std::vector<double> values(count * reader.source().parts());
    reader.readValues(first, values);
    ComplexSamples samples(count);
    for (int64_t index = 0; index < count; ++index) {
        const std::complex<double> sample =
            complex ? std::complex(values[2 * index], values[2 * index + 1]) : values[index];
        if (std::isfinite(sample.real()) && std::isfinite(sample.imag()))
            held = sample;
        samples[index] = held;
    }
    return samples;
}

} // namespace

SoundPlan planSound(const Channel& channel, SampleRange range, Listening listening, Interval wantedHz) {
    SoundPlan plan{channel, range, listening, channel.rateOrOne()};
    const auto count = double(range.count());
    const bool audible = plan.rateHz >= slowestAudibleRateHz && count / plan.rateHz >= shortestAudibleSeconds;
    const bool complex = channel.source.complex;
    // A short selection is made to last a second.
    if (listening == Listening::Stretched || !audible)
        plan.rateHz = std::clamp(count, 4000.0, complex ? hearingHz : 48000);

    plan.tuned = complex || listening == Listening::Am || listening == Listening::Fm;
    if (listening == Listening::Stretched) {
        plan.bandHz = {-plan.rateHz / 2, plan.rateHz / 2};
        return plan;
    }
    const double middleHz = (wantedHz.center() - channel.offsetHz()) * plan.speed();
    const double widthHz = std::clamp(wantedHz.size() * plan.speed(), narrowestHz,
                                      listening == Listening::Fm ? widestFmHz : hearingHz);
    plan.bandHz = {middleHz - widthHz / 2, middleHz + widthHz / 2};
    return plan;
}

void renderSound(const SoundPlan& plan, double outputHz,
                 const std::function<void(std::span<const float>)>& take, const Control& control) {
    const BlockReader reader(plan.channel.source);
    std::optional<Receiver> receiver;
    if (plan.tuned)
        receiver.emplace(plan);
    Resampler toOutput(receiver ? receiver->rateHz() : plan.rateHz, outputHz, outputHz / 2);
    Leveller leveller(plan.tuned ? std::nullopt : plan.channel.fullScale, outputHz);

    const auto blockSamples = int64_t(std::min(plan.rateHz * blockSeconds, 65536.0));
    std::complex<double> held;
    for (int64_t first = plan.range.first; first < plan.range.end; first += blockSamples) {
        control.advance(double(first - plan.range.first) / double(plan.range.count()));
        const bool last = first + blockSamples >= plan.range.end;
        ComplexSamples samples =
            readSamples(reader, first, last ? plan.range.end - first : blockSamples, held);
        if (receiver)
            samples = receiver->process(std::move(samples), last);
        const std::vector<float> sound = leveller.process(toOutput.process(std::move(samples), last));
        if (!sound.empty())
            take(sound);
    }
}

} // namespace sidelobe
