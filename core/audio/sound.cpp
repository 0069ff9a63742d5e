#include "core/audio/sound.h"

#include "core/audio/sound_source.h"
#include "core/cpu/evaluator.h"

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

/// Brings samples to a level that is fit for the ears. Those that are missing are silent.
class Leveller {
public:
    Leveller(std::optional<double> fullScale, double rateHz)
        : fullScale_(fullScale), offsetShare_(turn * offsetCornerHz / rateHz) {}

    std::vector<float> process(std::span<double> samples) {
        for (double& sample : samples) {
            if (fullScale_ || !std::isfinite(sample))
                continue;
            offset_ = std::lerp(offset_.value_or(sample), sample, offsetShare_);
            sample -= *offset_;
            // Rounding errors in a constant are not to be turned up to full volume.
            peak_ = std::max({peak_, std::abs(sample), 1e-9 * std::abs(*offset_)});
        }
        const double scale = fullScale_.value_or(2 * peak_);
        std::vector<float> sound;
        sound.reserve(samples.size());
        for (const double sample : samples) {
            const double value = sample / scale;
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
    if (plan.range.count() <= 0)
        return;
    const SampleSource source = soundSource(plan, outputHz);
    Evaluation evaluation{.stop = control.stop};
    SlidingWindow window(source, evaluation);
    Leveller leveller(plan.tuned ? std::nullopt : plan.channel.fullScale, outputHz);

    const int64_t count = source.sampleCount();
    const auto blockSamples = int64_t(outputHz * blockSeconds);
    std::vector<double> samples;
    for (int64_t first = 0; first < count; first += blockSamples) {
        control.advance(double(first) / double(count));
        samples.resize(std::min(blockSamples, count - first));
        window.read(first, samples);
        take(leveller.process(samples));
    }
}

} // namespace sidelobe
