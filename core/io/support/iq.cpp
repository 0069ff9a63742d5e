#include "core/io/support/iq.h"

#include "core/signal/block_reader.h"
#include "core/signal/slices.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

/// The bytes from each I to its Q, if that is the same throughout and lies within one stride.
std::optional<int64_t> quadratureOffset(const SampleSource& inPhase, SampleSource quadrature) {
    if (inPhase.extents.empty() || quadrature.extents.empty())
        return std::nullopt;
    const int64_t offset = quadrature.extents[0].byteOffset - inPhase.extents[0].byteOffset;
    for (Extent& extent : quadrature.extents)
        extent.byteOffset -= extent.isGap() ? 0 : offset;
    if (quadrature != inPhase || std::abs(offset) >= inPhase.strideBytes)
        return std::nullopt;
    return offset;
}

std::vector<SampleRange> overloadsOfBoth(const Channel& one, const Channel& other) {
    std::vector<SampleRange> merged;
    std::ranges::merge(one.overloads, other.overloads, std::back_inserter(merged), {}, &SampleRange::first,
                       &SampleRange::first);
    return rangesWithin(merged, {0, one.sampleCount()});
}

} // namespace

SampleSource complexSource(Input& input, const SampleSource& inPhase, const SampleSource& quadrature) {
    if (const auto offset = quadratureOffset(inPhase, quadrature)) {
        SampleSource both = inPhase;
        both.complex = true;
        both.quadratureBytes = *offset;
        return both;
    }
    constexpr int64_t step = 1 << 16;
    const int64_t total = std::min(inPhase.sampleCount(), quadrature.sampleCount());
    input.cache.expect(16 * double(total));
    const int64_t start = input.cache.size();
    const BlockReader readers[] = {BlockReader(inPhase), BlockReader(quadrature)};
    std::vector<double> values;
    std::vector<double> pairs;
    for (int64_t done = 0; done < total; done += step) {
        input.control.throwIfStopped();
        values.resize(size_t(std::min(step, total - done)));
        pairs.resize(2 * values.size());
        for (size_t part = 0; part < 2; ++part) {
            readers[part].readValues(done, values);
            for (size_t i = 0; i < values.size(); ++i)
                pairs[2 * i + part] = values[i];
        }
        input.cache.append(std::as_bytes(std::span(pairs)));
    }
    return interleavedSource(input.cache.path(), {NumberType::F64}, true, start, total);
}

void pairChannels(Input& input, Recording& recording) {
    const std::vector<Channel>& channels = recording.channels;
    std::vector<Channel> paired;
    bool anyComplex = false;
    for (size_t index = 0; index < channels.size(); ++index) {
        Channel channel = channels[index];
        const Channel* next = index + 1 < channels.size() ? &channels[index + 1] : nullptr;
        if (!channel.source.complex && next && !next->source.complex) {
            if (channel.sampleCount() != next->sampleCount() || channel.rateHz != next->rateHz)
                throw input.error("\"{}\" and \"{}\" differ in length or rate, so they cannot be I and Q. "
                                  "Leave out --iq.",
                                  channel.name, next->name);
            channel.source = complexSource(input, channel.source, next->source);
            channel.name = fmt::format("{} + j {}", channel.name, next->name);
            channel.overloads = overloadsOfBoth(channel, *next);
            channel.unscaled |= next->unscaled;
            ++index;
        } else if (!channel.source.complex) {
            channel.centerHz.reset();
            recording.notes.push_back(fmt::format("\"{}\" has no partner, so it stays real.", channel.name));
        }
        anyComplex |= channel.source.complex;
        paired.push_back(std::move(channel));
    }
    if (!anyComplex)
        throw Error(ErrorKind::Usage, input.error("has one channel, and --iq needs two.").what());
    recording.channels = std::move(paired);
}

} // namespace sidelobe::io
