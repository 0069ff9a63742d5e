#include "core/spectra/missing.h"

#include "core/dsp/prediction/bridge.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// Sorts runs of missing samples into gaps and holes.
class Sorter {
public:
    Sorter(SampleRange range, int64_t apart) : range_(range), apart_(apart) {}

    void add(SampleRange run) {
        if (run.first != open_.end || open_.count() == 0) {
            close();
            open_.first = run.first;
        }
        open_.end = run.end;
    }

    Missing finish() && {
        close();
        return std::move(missing_);
    }

private:
    void close() {
        if (open_.count() == 0)
            return;
        if (open_.count() > longestHole || open_.first == range_.first || open_.end == range_.end) {
            missing_.gaps.push_back(open_);
            missing_.gapSamples += open_.count();
            joins_ = false;
            return;
        }
        if (joins_ && open_.first - missing_.holes.back().end < apart_)
            missing_.holes.back().end = open_.end;
        else
            missing_.holes.push_back(open_);
        missing_.holeSamples += open_.count();
        joins_ = true;
    }

    SampleRange range_;
    int64_t apart_;
    SampleRange open_;
    bool joins_ = false; ///< whether the last run was a hole
    Missing missing_;
};

void scan(const BlockReader& reader, SampleRange range, Sorter& sorter, const Control& control) {
    constexpr int64_t blockSamples = 1 << 16;
    const int parts = reader.source().parts();
    std::vector<double> values;
    for (int64_t first = range.first; first < range.end; first += blockSamples) {
        control.throwIfStopped();
        const int64_t count = std::min(blockSamples, range.end - first);
        values.resize(count * parts);
        reader.readValues(first, values);
        for (int64_t at = 0; at < count; ++at)
            if (!std::isfinite(values[at * parts]) || !std::isfinite(values[at * parts + parts - 1]))
                sorter.add({first + at, first + at + 1});
    }
}

} // namespace

std::vector<SampleRange> Missing::stretchesOf(SampleRange range) const {
    std::vector<SampleRange> stretches;
    for (const SampleRange gap : gaps) {
        if (const int64_t end = std::min(gap.first, range.end); end > range.first)
            stretches.push_back({range.first, end});
        range.first = std::max(range.first, gap.end);
    }
    if (range.count() > 0)
        stretches.push_back(range);
    return stretches;
}

Missing findMissing(const SampleSource& source, SampleRange range, int64_t apart, const Control& control) {
    if (!isFloat(source.encoding.type) || range.count() <= 0)
        return {};
    const BlockReader reader(source);
    Sorter sorter(range, apart);
    int64_t first = 0;
    for (const Extent& extent : source.extents) {
        const SampleRange part{std::max(first, range.first), std::min(first + extent.sampleCount, range.end)};
        first += extent.sampleCount;
        if (part.count() > 0 && extent.isGap())
            sorter.add(part);
        else
            scan(reader, part, sorter, control);
    }
    return std::move(sorter).finish();
}

void warnOfMissing(const Channel& channel, const Missing& missing, JobReport& report) {
    if (missing.holeSamples > 0)
        report.warn(fmt::format("Channel \"{}\" has missing, NaN or infinite samples, and {} of them were "
                                "predicted from those around them.",
                                channel.name, missing.holeSamples));
    if (missing.gapSamples > 0)
        report.warn(fmt::format("Channel \"{}\" has missing, NaN or infinite samples, and {} of them were "
                                "left out.",
                                channel.name, missing.gapSamples));
}

} // namespace sidelobe
