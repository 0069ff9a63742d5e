#include "core/analyses/sample_blocks.h"

#include "core/base/overlap.h"
#include "core/compute/backend_samples.h"
#include "core/dsp/prediction/bridge.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sidelobe {
namespace {

const SampleSource& sourceOf(const Measuring& measuring, const Walk& walk) {
    return walk.source ? *walk.source : measuring.channel().source;
}

int64_t countNotFinite(std::span<const double> values, int parts) {
    int64_t count = 0;
    for (size_t at = 0; at < values.size(); at += parts)
        count += std::isfinite(values[at]) && std::isfinite(values[at + parts - 1]) ? 0 : 1;
    return count;
}

} // namespace

SampleBlocks::SampleBlocks(Measuring& measuring, const Walk& walk)
    : measuring_(measuring), control_(walk.control.value_or(measuring.control)),
      counted_(walk.range.value_or(measuring.range())),
      whole_(overlapOf<SampleRange>({counted_.first - walk.before, counted_.end + walk.after},
                                    {0, sourceOf(measuring, walk).sampleCount()})),
      reader_(readInOrder(
          samplesFrom(measuring.backend, sourceOf(measuring, walk), Precision::Double, control_.stop),
          whole_.end, control_.stop, walk.streams)),
      position_(whole_.first), givenUpTo_(whole_.first) {}

std::optional<SampleBlock> SampleBlocks::next() {
    const Stopwatch watch;
    while (ready_.empty() && position_ < whole_.end) {
        control_.advance(double(position_ - whole_.first) / double(whole_.count()));
        const SampleRange part{position_, std::min(position_ + mostSamples, whole_.end)};
        if (!reader_.isGap(part)) {
            slideTo(overlapOf({part.first - bridgeContext, part.end + bridgeContext}, whole_));
            cut(part);
        }
        position_ = part.end;
    }
    readSeconds_ += watch.seconds();
    if (ready_.empty()) {
        if (!std::exchange(finished_, true))
            finish();
        return std::nullopt;
    }
    const SampleBlock block = ready_.front();
    ready_.pop_front();
    return block;
}

/// No sample is read twice, since a derived channel would be computed again.
void SampleBlocks::slideTo(SampleRange wanted) {
    const int parts = reader_.source().parts();
    const int64_t kept = std::max<int64_t>(window_.end - wanted.first, 0);
    values_.resize(wanted.count() * parts);
    std::copy(tail_.end() - kept * parts, tail_.end(), values_.begin());
    if (kept < wanted.count())
        reader_.readValues(wanted.first + kept, std::span(values_).subspan(kept * parts));
    tail_.assign(values_.end() - std::min(2 * bridgeContext, wanted.count()) * parts, values_.end());
    window_ = wanted;
}

void SampleBlocks::cut(SampleRange part) {
    const SampleSource& source = reader_.source();
    const auto valuesOf = [&](SampleRange range) {
        return std::span(values_).subspan((range.first - window_.first) * source.parts(),
                                          range.count() * source.parts());
    };
    const bool isWhole =
        !isFloat(source.encoding.type) || std::isfinite(std::reduce(values_.begin(), values_.end()));
    // A run at an edge of the window counts as a gap, but a short one there lies far from the part.
    const SampleRange all{0, window_.count()};
    const Missing missing = isWhole ? Missing() : findMissing(memorySource(values_, source.complex), all, 1);
    for (const SampleRange found : missing.stretchesOf(all)) {
        const SampleRange stretch{window_.first + found.first, window_.first + found.end};
        const SampleRange own = overlapOf(stretch, part);
        if (own.count() <= 0)
            continue;
        if (!missing.holes.empty()) {
            control_.throwIfStopped();

            if (const SampleRange counted = overlapOf(own, counted_); counted.count() > 0)
                missing_.holeSamples += countNotFinite(valuesOf(counted), source.parts());
            bridgeHoles(valuesOf(stretch), source.complex);
        }
        countGap({std::exchange(givenUpTo_, own.end), own.first});
        ready_.push_back({own, valuesOf(own), own.first == stretch.first, own.end == stretch.end});
    }
}

void SampleBlocks::countGap(SampleRange gap) {
    gap = overlapOf(gap, counted_);
    if (gap.count() <= 0)
        return;
    missing_.gapSamples += gap.count();
    if (missing_.gaps.empty() || gap.count() > missing_.gaps.front().count())
        missing_.gaps = {gap};
}

void SampleBlocks::finish() {
    countGap({givenUpTo_, whole_.end});
    const double seconds = watch_.seconds();
    JobReport& report = measuring_.result.report;
    report.add({.backend = "cpu",
                .timing = {.read = readSeconds_, .compute = seconds - readSeconds_, .total = seconds},
                .samples = whole_.count()});
    warnOfMissing(measuring_.channel(), missing_, report);
    measuring_.checkMissing(missing_);
}

std::vector<double> samplesOf(Measuring& measuring, const Walk& walk) {
    const SampleRange range = walk.range.value_or(measuring.range());
    const int parts = sourceOf(measuring, walk).parts();
    std::vector<double> values(range.count() * parts, NAN);
    for (SampleBlocks blocks(measuring, walk); const auto block = blocks.next();)
        if (const SampleRange own = overlapOf(block->range, range); own.count() > 0)
            std::copy_n(block->values.begin() + (own.first - block->range.first) * parts, own.count() * parts,
                        values.begin() + (own.first - range.first) * parts);
    return values;
}

} // namespace sidelobe
