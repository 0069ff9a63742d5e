#pragma once

#include "core/compute/control.h"
#include "core/signal/recording.h"

#include <span>

namespace sidelobe {

struct SignalColumn {
    std::string name;
    std::string unit;
    bool complex = false;
    std::optional<StartTime> start;
    std::optional<double> fullScale;
    std::optional<double> clipLevel;
    bool unscaled = false;
    std::vector<SampleRange> overloads;
};

SignalColumn columnOf(const Channel& channel);

/// The share by which a WAV file's whole rate may differ from the signal's.
constexpr double mostRateRounding = 1e-4;

/// All about a signal file but its samples.
struct SignalHeader {
    std::vector<SignalColumn> channels;
    int64_t sampleCount = 0;
    std::optional<double> rateHz;
    std::optional<double> centerHz;
    /// For WAV and SigMF, which widen it if they lack it. Integers span -1 to just under 1.
    NumberType type = NumberType::F32;
    int64_t firstSample = 0; ///< in the recording that it comes from, for a time column without a start
    std::string description;
    std::vector<Annotation> annotations;
    std::string otherMetadata;
    /// That all channels have, and that touch neither end. SigMF and CSV leave them out.
    std::vector<SampleRange> gaps;

    /// How many numbers one sample of all channels has.
    int64_t width() const;
};

/// Fills its span with the samples from the given one on: channel after channel for each, I before Q.
using SampleSupplier = std::function<void(int64_t, std::span<double>)>;

/// The extensions that writeSignal knows.
std::vector<std::string> signalExtensions();
/// The type that the extension of a raw file implies.
std::optional<NumberType> rawTypeOf(const Path& path);

/// Streams the samples into the format that the extension names, and returns warnings. A value that the
/// format would clip is an error.
std::vector<std::string> writeSignal(const Path& path, const SignalHeader& header,
                                     const SampleSupplier& supply, const Control& control = {});

} // namespace sidelobe
