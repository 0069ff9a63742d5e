#include "core/analyses/structures/hit_spectra.h"

#include "core/analyses/cross/rest_level.h"
#include "core/dsp/modal/free_decay.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

using modal::Complex;

bool isMissing(double value) {
    return std::isnan(value);
}

/// The first bins of the spectrum of a frame, of which these are the first samples.
std::vector<Complex> spectrumOf(Measuring& force, std::span<const double> samples, int64_t frame,
                                int64_t bins, double windowPerSample) {
    std::vector<Complex> values(frame);
    const double step = std::exp(-windowPerSample);
    double window = 1;
    for (size_t at = 0; at < samples.size(); ++at, window *= step)
        values[at] = samples[at] * window;
    std::byte* const bytes = std::as_writable_bytes(std::span(values)).data();
    force.result.report.add(force.backend.transform({.size = frame, .precision = Precision::Double}, bytes,
                                                    bytes, {force.control.stop}));
    values.resize(bins);
    return values;
}

/// The force window: nothing is kept but the pulse, and taps too faint to be hits.
std::vector<Complex> forceOf(Measuring& force, const HammerHit& hit, int64_t frame, int64_t bins,
                             double windowPerSample) {
    std::vector<double> samples =
        samplesIn(force, {hit.room.first, std::min(hit.room.end, hit.room.first + frame)});
    samples.erase(std::ranges::find_if(samples, isMissing), samples.end());
    removeBaseline(samples, 1, std::min(hit.pulses.first - hit.room.first, std::ssize(samples)), false);
    keepPulses(samples, 1);
    return spectrumOf(force, samples, frame, bins, windowPerSample);
}

/// Those whose swing is not gone after so many samples.
std::vector<Complex> lasting(std::span<const Complex> rates, int64_t samples) {
    std::vector<Complex> kept;
    std::ranges::copy_if(rates, std::back_inserter(kept),
                         [&](Complex rate) { return -rate.real() * double(samples) < 24; });
    return kept;
}

void removeEarlierRinging(Sensor& sensor, const HammerHit& hit, const Cleaning& cleaning, int64_t frame,
                          std::span<double> samples) {
    const int64_t quiet = hit.room.first - hit.quietFrom;
    const std::vector<Complex> rates = lasting(cleaning.rates, quiet);
    if (rates.empty())
        return;
    // Just after a hit, the response has more than these poles.
    std::vector<double> before =
        sensor.samples({hit.room.first - std::min(quiet * 3 / 4, frame), hit.room.first});
    before.erase(before.begin(), std::find_if(before.rbegin(), before.rend(), isMissing).base());
    if (std::ssize(before) > frame / 32)
        modal::addFreeDecay(before, rates, -1, samples);
}

std::vector<double> responseOf(Sensor& sensor, const HammerHit& hit, const Take& take, int64_t frame,
                               const std::optional<Cleaning>& cleaning) {
    const int64_t count = std::min(take.samples, frame);
    std::vector<double> samples = sensor.samples({hit.room.first, hit.room.first + count});
    // A hole at the very end may have been bridged only when more was read.
    std::ranges::replace_if(samples, isMissing, samples.front());
    if (cleaning)
        removeEarlierRinging(sensor, hit, *cleaning, frame, samples);
    if (cleaning && count < frame) {
        const int64_t struck = hit.pulses.end - hit.room.first;
        const int64_t free = struck + (count - struck) / 4;
        samples.resize(frame);
        modal::addFreeDecay(std::span(samples).subspan(free, count - free), lasting(cleaning->rates, count),
                            1, std::span(samples).subspan(count));
    }
    removeBaseline(samples, 1, std::min(hit.pulses.first - hit.room.first, frame), false);
    return samples;
}

} // namespace

int64_t excitedBins(Measuring& force, std::span<const HammerHit> hits, int64_t frame) {
    std::vector<double> powers(frame / 2);
    for (const HammerHit& hit : hits) {
        if (hit.flaw != Flaw::None)
            continue;
        const std::vector<Complex> spectrum = forceOf(force, hit, frame, std::ssize(powers), 0);
        for (size_t bin = 0; bin < powers.size(); ++bin)
            powers[bin] += std::norm(spectrum[bin]);
    }
    const auto top = std::ranges::max_element(powers);
    return std::find_if(top, powers.end(), [&](double power) { return power < 1e-3 * *top; }) -
           powers.begin();
}

Averages averageHits(Measuring& force, std::span<const HammerHit> hits, std::span<Sensor> sensors,
                     int64_t frame, int64_t bins, const std::optional<Cleaning>& cleaning,
                     const Control& control) {
    const double window = cleaning ? cleaning->windowPerSample : 0;
    Averages sums{
        std::vector(sensors.size(), modal::Response{std::vector<Complex>(bins), std::vector<double>(bins)}),
        std::vector(sensors.size(), std::vector<double>(bins))};
    for (size_t index = 0; index < hits.size(); ++index) {
        control.advance(double(index) / double(hits.size()));
        std::vector<Complex> input;
        for (size_t sensor = 0; sensor < sensors.size(); ++sensor) {
            const Take& take = sensors[sensor].takes[index];
            if (take.flaw != Flaw::None || (!cleaning && take.samples < frame))
                continue;
            if (input.empty())
                input = forceOf(force, hits[index], frame, bins, window);
            const std::vector<Complex> output = spectrumOf(
                force, responseOf(sensors[sensor], hits[index], take, frame, cleaning), frame, bins, window);
            // The offset was taken out of bin 0.
            for (int64_t bin = 1; bin < bins; ++bin) {
                sums.responses[sensor].values[bin] += std::conj(input[bin]) * output[bin];
                sums.responses[sensor].drive[bin] += std::norm(input[bin]);
                sums.coherences[sensor][bin] += std::norm(output[bin]);
            }
        }
    }
    for (size_t sensor = 0; sensor < sensors.size(); ++sensor) {
        auto& [values, drive, leastNoise] = sums.responses[sensor];
        const double step = sensors[sensor].step;
        leastNoise =
            std::isfinite(step) ? step * step / 12 * std::min(double(frame), 1 / (2 * window + 1e-30)) : 0;
        const bool several = sensors[sensor].accepted() > 1;
        for (int64_t bin = 0; bin < bins; ++bin) {
            double& coherence = sums.coherences[sensor][bin];
            coherence = several ? std::norm(values[bin]) / drive[bin] / coherence : NAN;
            values[bin] /= drive[bin] > 0 ? drive[bin] : 1;
        }
    }
    return sums;
}

} // namespace sidelobe
