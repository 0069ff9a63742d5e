#include "core/analyses/timing/float_reader.h"

#include "core/base/overlap.h"
#include "core/compute/backend_samples.h"
#include "core/dsp/prediction/bridge.h"

#include <algorithm>

namespace sidelobe {

FloatSource::FloatSource(Backend& backend, const SampleSource& source, SampleRange range, Scaling scaling,
                         const std::stop_token& stop)
    : reader_(samplesFrom(backend, source, Precision::Single, stop)), range_(range), scaling_(scaling),
      isDerived_(source.recipe != nullptr) {}

void FloatSource::reportMissing(Measuring& measuring, const Channel& channel) const {
    if (!metMissing_)
        return;
    const Missing missing = findMissing(reader_.source(), range_, bridgeContext, {measuring.control.stop});
    warnOfMissing(channel, missing, measuring.result.report);
    measuring.checkMissing(missing);
}

std::span<const float> FloatReader::read(SampleRange wanted) {
    const size_t parts = source_.parts();
    values_.resize(wanted.count() * parts);
    stretches_.clear();
    const SampleRange own = overlapOf(wanted, source_.range_);
    if (own != wanted)
        std::ranges::fill(values_, 0);
    if (own.count() <= 0)
        return values_;
    const auto out = std::span(values_).subspan((own.first - wanted.first) * parts, own.count() * parts);
    const SampleSource& source = source_.reader_.source();
    const Scaling& scaling = source_.scaling_;
    const std::array zeros{source.zero + scaling.offset.real() / source.gain,
                           source.zero + (source.complex ? scaling.offset.imag() : scaling.offset.real()) /
                                             source.gain};
    if (traceLoops().convert(source.encoding.type, stored(own), zeros, source.gain * scaling.gain, out))
        stretches_.push_back(own);
    else
        mend(own, out);
    return values_;
}

/// A short job is dear for a back end, so a derived channel is taken well ahead.
const std::byte* FloatReader::stored(SampleRange range) {
    constexpr int64_t aheadSamples = 1 << 18;
    const int64_t sampleBytes = source_.reader_.source().sampleBytes();
    if (range.first < held_.first || range.end > held_.end) {
        const bool follows = range.first >= held_.first && range.first <= held_.end;
        held_ = range;
        if (source_.isDerived_ && (follows || source_.range_.count() <= aheadSamples))
            held_ = overlapOf({range.first - aheadSamples / 16, range.end + aheadSamples}, source_.range_);
        const auto bytes = size_t(held_.count() * sampleBytes);
        stored_.resize(bytes / sizeof(double) + 1);
        source_.reader_.readStored(held_.first, std::as_writable_bytes(std::span(stored_)).first(bytes));
    }
    return std::as_bytes(std::span(stored_)).data() + (range.first - held_.first) * sampleBytes;
}

void FloatReader::mend(SampleRange range, std::span<float> out) {
    source_.metMissing_ = true;
    std::ranges::fill(out, 0);
    const SampleRange window =
        overlapOf({range.first - bridgeContext, range.end + bridgeContext}, source_.range_);
    if (source_.reader_.isGap(window))
        return;
    const size_t parts = source_.parts();
    const Scaling& scaling = source_.scaling_;
    std::vector<double> values(window.count() * parts);
    source_.reader_.readValues(window.first, values);
    const SampleRange all{0, window.count()};
    for (const SampleRange found : findMissing(memorySource(values, parts == 2), all, 1).stretchesOf(all)) {
        const SampleRange own = overlapOf({window.first + found.first, window.first + found.end}, range);
        if (own.count() <= 0)
            continue;
        bridgeHoles(std::span(values).subspan(found.first * parts, found.count() * parts), parts == 2);
        for (size_t at = 0; at < own.count() * parts; ++at) {
            const double offset = at % parts == 0 ? scaling.offset.real() : scaling.offset.imag();
            out[(own.first - range.first) * parts + at] =
                float((values[(own.first - window.first) * parts + at] - offset) * scaling.gain);
        }
        stretches_.push_back(own);
    }
}

} // namespace sidelobe
