#include "core/analyses/timing/overview.h"

#include "core/analyses/clipping.h"
#include "core/base/platform/system.h"

#include <algorithm>

namespace sidelobe {

double Overview::reachFrom(std::complex<double> point) const {
    return std::max({values[0].high - point.real(), point.real() - values[0].low,
                     values[1].high - point.imag(), point.imag() - values[1].low});
}

Overview overviewOf(Measuring& measuring, FramesJob job, SampleRange range, const Control& control) {
    Extremes::request(job, range);
    Overview overview{runFrames(measuring.backend, job, control)};
    const JobReport& report = overview.frames.report;
    measuring.result.report.add(report);
    overview.extremes.add(job, overview.frames);
    overview.threads = report.backend == "cpu" ? std::max(report.threads, 1) : coreCount();

    const auto parts = size_t(job.source.parts());
    std::fill_n(overview.values.begin(), parts, Interval{HUGE_VAL, -HUGE_VAL});
    std::vector<std::pair<double, SampleRange>> swings;
    for (size_t column = 0; column + 1 < job.envelopeEdges.size(); ++column) {
        double swing = 0;
        for (size_t part = 0; part < parts; ++part) {
            const auto ends = overview.frames.envelope().subspan(2 * (column * parts + part), 2);
            Interval& all = overview.values.at(part);
            all = {std::fmin(all.low, ends[0]), std::fmax(all.high, ends[1])};
            swing += ends[1] - ends[0];
        }
        if (!std::isnan(swing))
            swings.emplace_back(swing, SampleRange{job.envelopeEdges[column], job.envelopeEdges[column + 1]});
    }
    if (swings.empty())
        throw measuring.noAnswer("has no finite sample in the selection.");
    std::ranges::stable_sort(swings, std::greater(), [](const auto& entry) { return entry.first; });
    for (const auto& entry : swings)
        overview.liveliest.push_back(entry.second);
    return overview;
}

void checkExtremesOf(Measuring& measuring, const Overview& overview, const std::vector<std::string>& keys) {
    checkExtremes(measuring, overview.extremes);
    for (Doubt& doubt : measuring.result.doubts)
        if (doubt.kind == DoubtKind::Clipped)
            doubt.keys = keys;
}

SampleRange rangeAbout(SampleRange place, int64_t count, SampleRange all) {
    count = std::min(count, all.count());
    const int64_t first = std::clamp((place.first + place.end - count) / 2, all.first, all.end - count);
    return {first, first + count};
}

} // namespace sidelobe
