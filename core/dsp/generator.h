#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace sidelobe {

/// A cosine, or a complex exponential, that starts at phase zero and may glide linearly in frequency.
struct GeneratedTone {
    double frequencyHz = 0;
    double amplitude = 1;
    double glideHzPerSecond = 0;
    double startSeconds = 0;
    double endSeconds = std::numeric_limits<double>::infinity();
    double fadeSeconds = 0; ///< at each end, along a raised cosine
};

/// A test signal: the sum of tones, a straight line and Gaussian noise.
struct GeneratedSignal {
    double rateHz = 1;
    bool complex = false;
    std::vector<GeneratedTone> tones;
    double offset = 0; ///< the line's value at time zero, in I and Q alike
    double slopePerSecond = 0;
    double noiseRms = 0; ///< of the magnitude
    uint64_t seed = 0;
};

/// Fills `out` with the values from sample `first` on, I and Q in turn for a complex signal. The noise in a
/// sample depends on the seed and its index alone.
void generateSamples(const GeneratedSignal& signal, int64_t first, std::span<double> out);

/// A tone with harmonics, a second tone, a chirp, a weak spur and one short burst, over a floor of noise.
GeneratedSignal demoSignal(double rateHz, double durationSeconds, bool complex, uint64_t seed);

} // namespace sidelobe
