#include "core/io/time/gaps.h"

#include "core/io/support/limits.h"
#include "core/io/support/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

double latenessOf(const Mark& mark, const Mark& earlier) {
    return mark.at - earlier.at - double(mark.sample - earlier.sample);
}

} // namespace

Gaps::Gaps(std::span<const Mark> marks, double tolerance, Recording& recording) {
    constexpr auto most = double(limits::missingSamples);
    for (size_t index = 1; index < marks.size(); ++index) {
        const double count = std::round(latenessOf(marks[index], marks[0])) - missingSamples_;
        if (latenessOf(marks[index], marks[index - 1]) > tolerance && count >= 1 && std::isfinite(count) &&
            marks[index].sample > marks[index - 1].sample) {
            gaps_.push_back({marks[index].sample, int64_t(std::min(count, most))});
            missingSamples_ += count;
        }
    }
    int64_t longest = limits::missingSamples;
    if (missingSamples_ > most) {
        longest = std::clamp<int64_t>(limits::missingSamples / count(), 1, 1 << 16);
        recording.warnings.push_back(fmt::format(
            "The gaps would take {:.3g} samples, and the limit is {:.3g}. Each was cut to at most "
            "{}, so times after them are not the file's.",
            missingSamples_, most, longest));
    }
    int64_t total = 0;
    for (Gap& gap : gaps_) {
        gap.count = std::min(gap.count, longest);
        gap.total = total += gap.count;
    }
}

int64_t Gaps::placeOf(int64_t sample) const {
    const auto next = std::ranges::upper_bound(gaps_, sample, {}, &Gap::before);
    return sample + (next == gaps_.begin() ? 0 : std::prev(next)->total);
}

SampleRange Gaps::placeOf(SampleRange range) const {
    const int64_t first = placeOf(range.first);
    return {first, range.count() > 0 ? placeOf(range.end - 1) + 1 : first};
}

void Gaps::insertInto(Channel& channel) const {
    SampleSource& source = channel.source;
    if (gaps_.empty() || gaps_.front().before >= source.sampleCount())
        return;
    std::vector<Extent> extents;
    auto gap = gaps_.begin();
    int64_t sample = 0;
    for (Extent rest : source.extents) {
        for (; gap != gaps_.end() && gap->before < sample + rest.sampleCount; ++gap) {
            const int64_t count = gap->before - sample;
            if (count > 0)
                extents.push_back({rest.byteOffset, count});
            extents.push_back({Extent::nowhere, gap->count});
            rest = {rest.byteOffset + (rest.isGap() ? 0 : count * source.strideBytes),
                    rest.sampleCount - count};
            sample += count;
        }
        extents.push_back(rest);
        sample += rest.sampleCount;
    }
    source.extents = std::move(extents);
    widenForGaps(source);
    for (SampleRange& range : channel.overloads)
        range = placeOf(range);
}

std::string Gaps::describe(const std::string& what, std::optional<double> rateHz) const {
    return fmt::format(
        "{} show {} gap(s), where {} are missing in all. --keep-rows joins the samples.", what, count(),
        rateHz ? formatSeconds(missingSamples_ / *rateHz) : fmt::format("{:.0f} samples", missingSamples_));
}

void widenForGaps(SampleSource& source) {
    if (const NumberType type = source.encoding.type; !isFloat(type)) {
        source.widenedFrom = type;
        source.encoding.type = bytesOf(type) <= 3 ? NumberType::F32 : NumberType::F64;
    }
}

double toleranceOf(std::span<const Mark> marks) {
    double earliest = 0;
    for (size_t index = 1; index < marks.size(); ++index)
        earliest = std::min(earliest, latenessOf(marks[index], marks[index - 1]));
    return 0.5 - 2 * earliest;
}

} // namespace sidelobe::io
