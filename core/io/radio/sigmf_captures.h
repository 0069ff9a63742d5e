#pragma once

#include "core/base/json.h"
#include "core/io/support/input.h"
#include "core/io/time/gaps.h"

namespace sidelobe::io {

/// Throws if it is no count.
int64_t countIn(const Input& input, const Json& object, const char* key, int64_t otherwise = 0);

/// A stretch of a SigMF dataset that has samples.
struct Capture {
    Json json = Json::object();
    int64_t firstSample = 0; ///< among those that are stored
    Extent extent;
    std::optional<double> centerHz;
    std::optional<double> rateHz; ///< SDRangel gives each capture its own
};

/// `firstIndex` is the core:sample_start of the dataset's first sample.
std::vector<Capture> layOutCaptures(const Input& input, std::span<const Json> given, int64_t firstIndex,
                                    const FileRange& data, int64_t frameBytes, Recording& recording);

/// As core:global_index shows them, or else core:datetime.
Gaps gapsBetween(std::span<const Capture> captures, std::optional<double> rateHz, Recording& recording);

/// Of the first sample, from the first capture that has a date.
std::optional<StartTime> startOf(std::span<const Capture> captures, const Gaps& gaps,
                                 std::optional<double> rateHz);

} // namespace sidelobe::io
