#pragma once

#include "core/signal/sample_source.h"

#include <optional>
#include <string>
#include <vector>

namespace sidelobe {

/// What a calibrated channel's decibels are relative to.
struct DecibelReference {
    std::string name; ///< such as "dBV" or "dB SPL"
    double rms = 1;   ///< in the channel's unit
    bool operator==(const DecibelReference&) const = default;
};

struct Channel {
    std::string name; ///< never empty
    std::string unit; ///< empty if unknown
    SampleSource source;
    std::optional<double> rateHz;
    std::optional<double> centerHz;
    /// The value that is 0 dBFS, for formats that have one.
    std::optional<double> fullScale;
    /// The magnitude from which a sample counts as clipped, such as 32767/32768.
    std::optional<double> clipLevel;
    std::optional<DecibelReference> reference;

    int64_t sampleCount() const { return source.sampleCount(); }
    /// Without a rate, time is in samples and frequency in cycles per sample.
    double rateOrOne() const { return rateHz.value_or(1); }
    /// What the frequency axis shows for 0 Hz of the samples. A real channel is offset only by `zoom`.
    double offsetHz() const { return rateHz && (source.complex || source.recipe) ? centerHz.value_or(0) : 0; }
    bool operator==(const Channel&) const = default;
};

/// A labelled stretch of a recording, as SigMF has them.
struct Annotation {
    int64_t firstSample = 0;
    int64_t sampleCount = 0;
    std::optional<double> lowHz;
    std::optional<double> highHz;
    std::string label;
    std::string comment;
    bool operator==(const Annotation&) const = default;
};

struct Recording {
    Path path;               ///< as the user named it
    std::vector<Path> files; ///< every file that it is made of, none of which may be overwritten
    std::string format;      ///< for people, such as "WAV, 24-bit"
    std::vector<Channel> channels;
    std::vector<Annotation> annotations;
    std::vector<std::string> warnings;
    std::vector<std::string> notes; ///< how the file was understood, such as where the rate came from
};

} // namespace sidelobe
