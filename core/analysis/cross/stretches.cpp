#include "core/analysis/cross/stretches.h"

#include "core/analysis/cross/decay.h"
#include "core/analysis/framing.h"
#include "core/compute/recipe.h"
#include "core/signal/block_reader.h"
#include "core/signal/slices.h"

#include <algorithm>
#include <cmath>
#include <numbers>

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

/// Samples of both channels, put together in memory.
class Assembly {
public:
    Assembly(const ChannelPair& pair, SampleRange range, const CrossFrames& frames)
        : pair_(pair), readers_{BlockReader(pair.input.source), BlockReader(pair.output.source)},
          range_(range), frames_(frames) {}

    int64_t count() const { return std::ssize(values_[0]) / parts(0); }

    /// Appends a transient without its offset, and up to `size` its continuation or zeros.
    void addTransient(Backend& backend, const Transient& transient, int64_t size, const Control& control) {
        for (size_t side = 0; side < values_.size(); ++side) {
            const std::span<double> values = append(side, transient.samples, size);
            int64_t known = transient.samples.count() * parts(side);
            while (known > 0 && !std::isfinite(values[known - 1]))
                known -= parts(side);
            for (int part = 0; part < parts(side); ++part) {
                const double offset = offsetOf(values.first(known), parts(side), part);
                for (size_t at = part; at < values.size(); at += parts(side))
                    values[at] = std::isfinite(values[at]) ? values[at] - offset : 0;
            }
            if (!transient.freeFrom)
                continue;
            const int64_t free =
                std::min((*transient.freeFrom - transient.samples.first) * parts(side), known);
            continueDecay(backend, values.subspan(free, known - free), values.subspan(known), parts(side),
                          control);
        }
    }

    /// Appends samples that are there, or that lie where the channels rest.
    void add(SampleRange wanted) {
        for (size_t side = 0; side < values_.size(); ++side) {
            const std::span<double> values = append(side, wanted, wanted.count());
            const int64_t start =
                frames_.mendings[side]->stretches.front().first - (side == 1 ? frames_.delay : 0);
            for (int64_t at = 0; frames_.rest && at < std::ssize(values); ++at) {
                if (std::isfinite(values[at]))
                    continue;
                const bool before = wanted.first + at / parts(side) < start;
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
        if (first < end) {
            const std::span<double> read =
                added.subspan((first - origin) * parts(side), (end - first) * parts(side));
            readers_[side].readValues(first, read);
            frames_.mendings[side]->fillHoles(first, read);
        }
        return added;
    }

    /// The mean of the last third, under a taper that keeps hum and the last of the ringing out of it.
    static double offsetOf(std::span<const double> values, int parts, int part) {
        const int64_t count = std::ssize(values) / parts;
        const int64_t taken = (count + 2) / 3;
        double sum = 0;
        double weights = 0;
        for (int64_t at = 0; at < taken; ++at) {
            const double value = values[(count - 1 - at) * parts + part];
            const double root = std::sin(std::numbers::pi * (double(at) + 0.5) / double(taken));
            sum += std::isfinite(value) ? root * root * value : 0;
            weights += std::isfinite(value) ? root * root : 0;
        }
        return weights > 0 ? sum / weights : 0;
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

/// Takes the whole frames of a stretch: from where they lie or, with holes to fill, through memory.
void takeWhole(const ChannelPair& pair, Assembly& assembly, const CrossFrames& frames, SampleRange stretch,
               const Control& control, const StretchSink& take) {
    const int64_t size = frames.settings.size;
    const int64_t delay = frames.delay;
    if (frames.mendings[0]->hasHoles(stretch) ||
        frames.mendings[1]->hasHoles({stretch.first + delay, stretch.end + delay})) {
        const int64_t hop = hopFor(size, frames.settings.overlap);
        const int64_t step = (batchSamples / hop + 1) * hop;
        for (int64_t first = stretch.first; first + size <= stretch.end; first += step) {
            control.advance(double(first - stretch.first) / double(stretch.count()));
            assembly.add({first, std::min(first + step - hop + size, stretch.end)});
            assembly.handOver(take, {control.stop});
        }
    } else if (stretch.count() >= size) {
        // The channel that comes later loses its start, so the other's time counts for both.
        ChannelPair aligned = pair;
        const int64_t count = pair.input.sampleCount() - std::abs(delay);
        const int64_t lost = std::max<int64_t>(-delay, 0);
        aligned.input.source = sliced(from(pair.input.source, lost), {0, count});
        aligned.output.source = sliced(from(pair.output.source, lost + delay), {0, count});
        take(aligned, {stretch.first - lost, stretch.end - lost}, control);
    }
}

/// Takes the frames on the same grid that reach over an end of the stretch.
void takeEnds(Assembly& assembly, const CrossFrames& frames, SampleRange stretch, const Control& control,
              const StretchSink& take) {
    const int64_t size = frames.settings.size;
    const int64_t hop = hopFor(size, frames.settings.overlap);
    const int64_t whole = stretch.count() < size ? 0 : (stretch.count() - size) / hop + 1;
    const SampleRange head{stretch.first - (size - 1) / hop * hop, stretch.first - hop + size};
    const SampleRange tail{stretch.first + whole * hop,
                           stretch.first + (stretch.count() - 1) / hop * hop + size};
    for (const SampleRange end : {head, tail}) {
        if (end.count() < size)
            continue;
        assembly.add(end);
        assembly.handOver(take, {control.stop});
    }
}

} // namespace

void forEachStretch(Backend& backend, const ChannelPair& pair, SampleRange range, const CrossFrames& frames,
                    const Control& control, const StretchSink& take) {
    if (!frames.chosen) {
        take(pair, range, control);
        return;
    }
    Assembly assembly(pair, range, frames);
    if (!frames.transients.empty()) {
        takeTransients(backend, assembly, frames, control, take);
        return;
    }
    const auto share = [&](int64_t sample) { return double(sample - range.first) / double(range.count()); };
    for (const SampleRange stretch :
         sharedStretches(*frames.mendings[0], *frames.mendings[1], frames.delay)) {
        takeWhole(pair, assembly, frames, stretch, control.part(share(stretch.first), share(stretch.end)),
                  take);
        if (frames.rest)
            takeEnds(assembly, frames, stretch, control, take);
    }
}

} // namespace sidelobe
