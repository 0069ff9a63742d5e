#include "core/analyses/cross/stretches.h"

#include "core/analyses/cross/decay.h"
#include "core/analyses/cross/rest_level.h"
#include "core/calculator/steps.h"
#include "core/compute/backend_samples.h"
#include "core/compute/recipe.h"
#include "core/signal/block_reader.h"
#include "core/signal/slices.h"
#include "core/spectra/framing.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr int64_t batchSamples = 1 << 20;

/// The samples from `first` on.
SampleSource from(const SampleSource& source, int64_t first) {
    const int64_t count = source.sampleCount();
    if (first == 0 || !(source.recipe || source.supplier))
        return sliced(source, {first, count});
    return recipeSource({JoinStep{first}, {source}}, source.complex, count - first);
}

BlockReader readerOf(Backend& backend, const Channel& channel) {
    const SampleSource& source = channel.source;
    return BlockReader(source.recipe && !source.supplier ? readableOn(backend, source, Precision::Double)
                                                         : source);
}

/// The stretches of the input's time that count.
std::vector<SampleRange> stretchesOf(const CrossFrames& frames) {
    std::vector<SampleRange> stretches =
        sharedStretches(*frames.mendings[0], *frames.mendings[1], frames.delay);
    for (size_t index = 0; index < stretches.size(); ++index) {
        SampleRange& stretch = stretches[index];
        const int64_t gap =
            index + 1 < stretches.size() ? stretches[index + 1].first - stretch.end : INT64_MAX;
        stretch.end -= std::min({frames.cutSooner, gap, stretch.count() - 1});
    }
    return stretches;
}

/// Samples of both channels, put together in memory.
class Assembly {
public:
    Assembly(Backend& backend, const ChannelPair& pair, SampleRange range, const CrossFrames& frames)
        : pair_(pair), readers_{readerOf(backend, pair.input), readerOf(backend, pair.output)}, range_(range),
          frames_(frames) {}

    int64_t count() const { return std::ssize(values_[0]) / parts(0); }

    /// Appends a transient without its baseline, and up to `size` its continuation or zeros.
    void addTransient(Backend& backend, const Transient& transient, int64_t size, const Control& control) {
        for (size_t side = 0; side < values_.size(); ++side) {
            const std::span<double> values = append(side, transient.samples, size);
            const auto isFinite = [](double value) { return std::isfinite(value); };
            const int64_t first = std::ranges::find_if(values, isFinite) - values.begin();
            const int64_t known =
                std::max(first, values.rend() - std::find_if(values.rbegin(), values.rend(), isFinite));
            const auto placeOf = [&](int64_t sample) {
                return std::clamp((sample - transient.samples.first) * parts(side), first, known);
            };
            const std::span<double> recorded = values.subspan(first, known - first);
            std::ranges::replace_if(values, std::not_fn(isFinite), 0);
            removeBaseline(recorded, parts(side), (placeOf(transient.firstHit) - first) / parts(side),
                           transient.freeFrom.has_value());
            if (side == 0 && frames_.pulsesOnly)
                keepPulses(recorded, parts(side));
            if (!transient.freeFrom)
                continue;
            const int64_t free = placeOf(*transient.freeFrom);
            continueDecay(backend, values.subspan(free, known - free), values.subspan(known), parts(side),
                          control);
        }
    }

    /// Appends samples. Both channels rest where one has none, but what comes before the first stretch stays.
    void add(SampleRange wanted, std::span<const SampleRange> stretches) {
        for (size_t side = 0; side < values_.size(); ++side) {
            const std::span<double> values = append(side, wanted, wanted.count());
            auto stretch = std::ranges::upper_bound(stretches, wanted.first, {}, &SampleRange::end);
            for (int64_t at = 0; at < std::ssize(values); ++at) {
                const int64_t sample = wanted.first + at / parts(side);
                if (stretch != stretches.end() && sample >= stretch->end)
                    ++stretch;
                const bool before = sample < stretches.front().first;
                if (std::isfinite(values[at]) &&
                    (before || (stretch != stretches.end() && sample >= stretch->first)))
                    continue;
                const std::complex<double> rest = (before ? frames_.rest->before : frames_.rest->after)[side];
                values[at] = at % parts(side) == 0 ? rest.real() : rest.imag();
            }
        }
    }

    /// Leaves it empty.
    void handOver(const StretchSink& take, const Control& control) {
        ChannelPair laidOut = pair_;
        laidOut.input.source = memorySource(values_[0], parts(0) == 2);
        laidOut.output.source = memorySource(values_[1], parts(1) == 2);
        take(laidOut, {0, count()}, control);
        values_ = {};
    }

private:
    int parts(size_t side) const { return readers_[side].source().parts(); }

    /// What lies outside the selection, or fills up to `size`, is NaN.
    std::span<double> append(size_t side, SampleRange wanted, int64_t size) {
        std::vector<double>& values = values_[side];
        values.insert(values.end(), size * parts(side), NAN);
        const std::span<double> added = std::span(values).last(size * parts(side));
        const int64_t origin = wanted.first + (side == 1 ? frames_.delay : 0);
        const int64_t first = std::max(origin, range_.first);
        const int64_t end = std::min(origin + wanted.count(), range_.end);
        if (first < end)
            readers_[side].readValues(
                first, added.subspan((first - origin) * parts(side), (end - first) * parts(side)));
        return added;
    }

    const ChannelPair& pair_;
    std::array<BlockReader, 2> readers_;
    SampleRange range_;
    const CrossFrames& frames_;
    std::array<std::vector<double>, 2> values_;
};

void takeTransients(Backend& backend, Assembly& assembly, const CrossFrames& frames, const Control& control,
                    const StretchSink& take) {
    const auto total = double(frames.transients.size());
    double added = 0;
    double done = 0;
    for (const Transient& transient : frames.transients) {
        assembly.addTransient(backend, transient, frames.settings.size, control);
        if (++added == total || assembly.count() >= batchSamples) {
            assembly.handOver(take, control.part(done / total, added / total));
            done = added;
        }
    }
}

/// Takes the whole frames of a stretch from where they lie.
void takeWhole(const ChannelPair& pair, const CrossFrames& frames, SampleRange stretch,
               const Control& control, const StretchSink& take) {
    if (stretch.count() < frames.settings.size)
        return;
    // The channel that comes later loses its start, so the other's time counts for both.
    ChannelPair aligned = pair;
    const int64_t count = pair.input.sampleCount() - std::abs(frames.delay);
    const int64_t lost = std::max<int64_t>(-frames.delay, 0);
    aligned.input.source = sliced(from(pair.input.source, lost), {0, count});
    aligned.output.source = sliced(from(pair.output.source, lost + frames.delay), {0, count});
    take(aligned, {stretch.first - lost, stretch.end - lost}, control);
}

Control partFor(const Control& control, SampleRange stretch, SampleRange range) {
    const auto share = [&](int64_t sample) { return double(sample - range.first) / double(range.count()); };
    return control.part(share(stretch.first), share(stretch.end));
}

/// Takes every frame of one grid that meets a stretch, so that all samples have the same weight.
void takeAcrossCuts(const ChannelPair& pair, SampleRange range, Assembly& assembly, const CrossFrames& frames,
                    const Control& control, const StretchSink& take) {
    const std::vector<SampleRange> stretches = stretchesOf(frames);
    const int64_t size = frames.settings.size;
    const int64_t hop = hopFor(size, frames.settings.overlap);
    int64_t next = stretches.front().first - (size - 1) / hop * hop;
    // Moves past the frames that start before a sample, and returns what they cover.
    const auto framesBefore = [&](int64_t sample) {
        const int64_t first = next;
        next += std::max<int64_t>(sample - first + hop - 1, 0) / hop * hop;
        return SampleRange{first, next - hop + size};
    };
    const auto assemble = [&](SampleRange covered) {
        if (covered.count() < size)
            return;
        assembly.add(covered, stretches);
        assembly.handOver(take, {control.stop});
    };
    for (const SampleRange stretch : stretches) {
        framesBefore(stretch.first - size + 1);
        assemble(framesBefore(stretch.first));
        takeWhole(pair, frames, framesBefore(stretch.end - size + 1), partFor(control, stretch, range), take);
        assemble(framesBefore(stretch.end));
    }
}

} // namespace

Channel withPredictedEnds(Backend& backend, Channel channel, SampleRange range, int64_t reach,
                          const Control& control) {
    const SampleSource part = sliced(from(channel.source, range.first), {0, range.count()});
    channel.source = calculator::continued({&backend, Precision::Double, {control.stop}}, part, reach, reach);
    return channel;
}

void forEachStretch(Backend& backend, const ChannelPair& pair, SampleRange range, const CrossFrames& frames,
                    const Control& control, const StretchSink& sink) {
    const StretchSink take = [&](ChannelPair stretch, SampleRange taken, const Control& share) {
        if (frames.countsEnds) {
            for (Channel* channel : {&stretch.input, &stretch.output})
                *channel = withPredictedEnds(backend, *channel, taken, frames.settings.size, share);
            taken = {0, stretch.input.sampleCount()};
        }
        sink(stretch, taken, share);
    };
    if (!frames.chosen) {
        take(pair, range, control);
        return;
    }
    const ChannelPair bridged = mended(pair, frames);
    Assembly assembly(backend, bridged, range, frames);
    if (!frames.transients.empty())
        takeTransients(backend, assembly, frames, control, take);
    else if (frames.rest)
        takeAcrossCuts(bridged, range, assembly, frames, control, take);
    else
        for (const SampleRange stretch : stretchesOf(frames))
            takeWhole(bridged, frames, stretch, partFor(control, stretch, range), take);
}

} // namespace sidelobe
