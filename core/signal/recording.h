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

/// When a channel's first sample was taken. It is in two parts, since a double cannot hold a date to the
/// nanosecond.
struct StartTime {
    std::string clock;        ///< names the clock; times on different clocks do not compare
    int64_t wholeSeconds = 0; ///< since 1970 if `dated`
    double seconds = 0;       ///< to be added
    bool dated = false;

    double total() const { return double(wholeSeconds) + seconds; }
    double after(const StartTime& other) const {
        return double(wholeSeconds - other.wholeSeconds) + (seconds - other.seconds);
    }
    bool operator==(const StartTime&) const = default;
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
    std::optional<StartTime> start;
    /// Where the instrument reported that it was over its range, in order. Those samples are missing.
    std::vector<SampleRange> overloads;
    /// Whether the file has a scale that is not applied, so that the values are in no physical unit.
    bool unscaled = false;

    int64_t sampleCount() const { return source.sampleCount(); }
    /// Without a rate, time is in samples and frequency in cycles per sample.
    double rateOrOne() const { return rateHz.value_or(1); }
    /// What the frequency axis shows for 0 Hz of the samples. A real channel has an offset only if it stems
    /// from `zoom`.
    double offsetHz() const { return rateHz ? centerHz.value_or(0) : 0; }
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
    std::string otherMetadata; ///< a JSON object of the keys that are only passed on, or empty
    bool operator==(const Annotation&) const = default;
};

/// A single value that a file holds beside its samples, such as a speed or a serial number.
struct Scalar {
    std::string name;
    std::string text;             ///< the value as it is shown, without its unit
    std::optional<double> number; ///< if it is one
    std::string unit;             ///< empty if unknown
    bool operator==(const Scalar&) const = default;
};

struct Recording {
    Path path;               ///< as the user named it
    std::vector<Path> files; ///< every file that it is made of, none of which may be overwritten
    std::string format;      ///< for people, such as "WAV, 24-bit"
    std::vector<Channel> channels;
    std::vector<Annotation> annotations;
    std::vector<std::string> warnings;
    std::vector<std::string> notes; ///< how the file was understood, such as where the rate came from
    std::string otherMetadata;      ///< SigMF's JSON that is only passed on, or empty
    std::vector<Scalar> scalars;
};

} // namespace sidelobe
