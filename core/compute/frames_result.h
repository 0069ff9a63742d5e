#pragma once

#include "core/compute/frames_job.h"
#include "core/compute/job_report.h"
#include "core/compute/values.h"

#include <span>

namespace sidelobe {

/// Where the results of a frames job lie in one array of doubles. One array crosses the bus and the process
/// boundary in one copy.
struct FramesLayout {
    struct Range {
        size_t offset = 0;
        size_t size = 0;

        template <class Array>
        auto of(Array&& array) const {
            return std::span(array).subspan(offset, size);
        }
    };

    std::vector<Range> values;      ///< for each output
    std::vector<Range> frameCounts; ///< for each output
    Range envelope;
    size_t size = 0;

    FramesLayout() = default;
    explicit FramesLayout(const FramesJob& job);
};

struct FramesResult {
    FramesLayout layout;
    Values data; ///< starts with the values of output 0
    JobReport report;

    std::span<const double> values(size_t output) const { return layout.values[output].of(data); }
    /// For each column, the frames that were pooled: all but those that hold NaN or infinity.
    std::span<const double> frameCounts(size_t output) const { return layout.frameCounts[output].of(data); }
    /// The least and the greatest finite value, as [column][I, Q][min, max]; NaN where there is none.
    /// A real channel has no Q.
    std::span<const double> envelope() const { return layout.envelope.of(data); }
};

} // namespace sidelobe
