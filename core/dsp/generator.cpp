#include "core/dsp/generator.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace sidelobe {
namespace {

using std::numbers::pi;

/// A phasor is stepped by multiplication, and set afresh this often, before rounding shows.
constexpr int64_t phasorRun = 256;

std::complex<double> phasorOf(long double cycles) {
    return std::polar(1.0, 2 * pi * double(cycles - std::floor(cycles)));
}

double fadeAt(const GeneratedTone& tone, double seconds) {
    const double fromEnd = std::min(seconds - tone.startSeconds, tone.endSeconds - seconds);
    if (tone.fadeSeconds == 0 || fromEnd >= tone.fadeSeconds)
        return 1;
    return 0.5 - 0.5 * std::cos(pi * fromEnd / tone.fadeSeconds);
}

void addTone(const GeneratedSignal& signal, const GeneratedTone& tone, int64_t first, std::span<double> out) {
    const int64_t parts = signal.complex ? 2 : 1;
    const auto sampleAt = [&](double seconds) {
        const int64_t end = first + std::ssize(out) / parts;
        return int64_t(std::clamp(std::round(seconds * signal.rateHz), double(first), double(end)));
    };
    // Long double keeps the phase true billions of samples into a file.
    const long double rate = signal.rateHz;
    const long double glide = tone.glideHzPerSecond / (rate * rate);
    const std::complex<double> turn = phasorOf(glide);
    const int64_t end = sampleAt(tone.endSeconds);
    for (int64_t run = sampleAt(tone.startSeconds); run < end; run += phasorRun) {
        const long double age = static_cast<long double>(run) - std::round(tone.startSeconds * signal.rateHz);
        std::complex<double> phasor = phasorOf(age * (tone.frequencyHz / rate + glide * age / 2));
        std::complex<double> step = phasorOf(tone.frequencyHz / rate + glide * (age + 0.5L));
        for (int64_t sample = run; sample < std::min(run + phasorRun, end); ++sample) {
            const double amplitude = tone.amplitude * fadeAt(tone, double(sample) / signal.rateHz);
            out[(sample - first) * parts] += amplitude * phasor.real();
            if (signal.complex)
                out[(sample - first) * parts + 1] += amplitude * phasor.imag();
            phasor *= step;
            step *= turn;
        }
    }
}

/// SplitMix64's output function.
uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/// Two independent normal numbers for each index, by Box and Muller. Unlike std::normal_distribution, this
/// can start anywhere and is the same in every standard library.
std::complex<double> normalPair(uint64_t seed, int64_t index) {
    const auto uniform = [start = scramble(seed)](uint64_t counter) {
        return (double(scramble(start + (counter + 1) * 0x9e3779b97f4a7c15) >> 12) + 0.5) * 0x1p-52;
    };
    return std::polar(std::sqrt(-2 * std::log(uniform(2 * index))), 2 * pi * uniform(2 * index + 1));
}

void addNoise(const GeneratedSignal& signal, int64_t first, std::span<double> out) {
    const double deviation = signal.complex ? signal.noiseRms / std::numbers::sqrt2 : signal.noiseRms;
    const int64_t firstNumber = signal.complex ? 2 * first : first;
    std::complex<double> pair;
    for (int64_t at = 0; at < std::ssize(out); ++at) {
        const int64_t number = firstNumber + at;
        if (at == 0 || number % 2 == 0)
            pair = normalPair(signal.seed, number / 2);
        out[at] += deviation * (number % 2 == 0 ? pair.real() : pair.imag());
    }
}

} // namespace

void generateSamples(const GeneratedSignal& signal, int64_t first, std::span<double> out) {
    const int shift = signal.complex ? 1 : 0;
    const double slopePerSample = signal.slopePerSecond / signal.rateHz;
    for (int64_t at = 0; at < std::ssize(out); ++at)
        out[at] = signal.offset + slopePerSample * double(first + (at >> shift));
    for (const GeneratedTone& tone : signal.tones)
        addTone(signal, tone, first, out);
    if (signal.noiseRms > 0)
        addNoise(signal, first, out);
}

GeneratedSignal demoSignal(double rateHz, double durationSeconds, bool complex, uint64_t seed) {
    // At 48 kHz, these units are kilohertz.
    const double unit = rateHz / 48;
    const double lowerSide = complex ? -1 : 1;
    const double chirpStart = 0.1 * durationSeconds;
    const double chirpSeconds = 0.6 * durationSeconds;
    const double burstStart = 0.8 * durationSeconds;
    const double burstSeconds = 240 / rateHz;
    const GeneratedTone chirp{.frequencyHz = lowerSide * 4 * unit,
                              .amplitude = 0.1,
                              .glideHzPerSecond = lowerSide * 10 * unit / chirpSeconds,
                              .startSeconds = chirpStart,
                              .endSeconds = chirpStart + chirpSeconds,
                              .fadeSeconds = 0.15 * chirpSeconds};
    const GeneratedTone burst{.frequencyHz = 20 * unit,
                              .amplitude = 0.5,
                              .startSeconds = burstStart,
                              .endSeconds = burstStart + burstSeconds,
                              .fadeSeconds = burstSeconds / 2};
    return {.rateHz = rateHz,
            .complex = complex,
            .tones = {{unit, 0.25},
                      {2 * unit, 2.5e-3},
                      {3 * unit, 1e-3},
                      {lowerSide * 7.35 * unit, 0.05},
                      {16.2 * unit, 5e-5},
                      chirp,
                      burst},
            .noiseRms = 1e-4,
            .seed = seed};
}

} // namespace sidelobe
