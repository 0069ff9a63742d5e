#pragma once

#include "core/base/json.h"
#include "core/compute/job_report.h"
#include "core/io/export/table.h"
#include "core/spectra/framing.h"

namespace sidelobe {

/// What a result was computed from.
struct Origin {
    Path file;
    Channel channel;
    SampleRange range;
    AnalysisSettings settings;
};

// `decibels` is relative to the channel's reference, or else to one unit.

/// How a result was made, for the head of a file.
Properties propertiesOf(const Origin& origin, const Resolution& resolution, const JobReport& report,
                        bool decibels);

/// The channel, the range and the settings, as they were applied.
Json originJson(const Origin& origin, const std::optional<Resolution>& resolution, bool decibels);

/// Such as "0 s to 1.5 s".
std::string spanText(const Origin& origin);

} // namespace sidelobe
