#include "core/cpu/segment_spectra.h"

#include "core/base/stopwatch.h"

#include <algorithm>

namespace sidelobe {

template <class Real>
SpectraPlan<Real>::SpectraPlan(const ProductsJob& ofJob, int segmentFrames)
    : job(ofJob), bins(job.bins()), slots(segmentFrames), readers(job.sources.size()),
      unscaled(job.sources.size()) {
    for (size_t index = 0; index < job.sources.size(); ++index) {
        const SampleSource& source = job.sources[index];
        if (source.recipe)
            unscaled[index] = withoutScaling(source);
        else
            readers[index].emplace(source);
        if (auto& fft = ffts[source.parts() - 1]; !fft)
            fft.emplace(job.window, source.complex, job.forceFftw);
    }
}

template <class Real>
SpectraMaker<Real>::SpectraMaker(const SpectraPlan<Real>& plan, const std::stop_token& stop)
    : plan_(plan), evaluation_{plan.job.precision, stop},
      bins_(BlockedSpectra<Real>::numbersFor(plan.bins, 1)) {
    std::fill(bins_.data() + 2 * plan.bins, bins_.data() + BlockedSpectra<Real>::numbersFor(plan.bins, 1), 0);
    for (size_t kind = 0; kind < ffts_.size(); ++kind)
        if (plan.ffts[kind])
            ffts_[kind].emplace(*plan.ffts[kind]);
}

template <class Real>
StoredSamples SpectraMaker<Real>::read(size_t source, int64_t first, int64_t end) {
    const SampleSource& own = plan_.job.sources[source];
    if (const std::optional<BlockReader>& reader = plan_.readers[source]) {
        const Stopwatch watch;
        const auto bytes = size_t((end - first) * own.sampleBytes());
        stored_.resize(std::max(stored_.size(), bytes / sizeof(double) + 1));
        const std::span<std::byte> out = std::as_writable_bytes(std::span(stored_)).first(bytes);
        reader->readStored(first, out);
        evaluation_.readSeconds += watch.seconds();
        return {out.data(), own.encoding.type, own.parts(), end - first};
    }
    constexpr size_t mostKept = 4;
    const auto found = std::ranges::find(derived_, source, [](const auto& entry) { return entry.first; });
    if (found != derived_.end()) {
        std::rotate(found, found + 1, derived_.end());
    } else {
        if (derived_.size() == mostKept)
            derived_.erase(derived_.begin());
        derived_.emplace_back(source, std::make_unique<SlidingWindow>(plan_.unscaled[source], evaluation_));
    }
    return {reinterpret_cast<const std::byte*>(derived_.back().second->view(first, end).data()),
            NumberType::F64, own.parts(), end - first};
}

template <class Real>
void SpectraMaker<Real>::make(size_t source, int64_t firstFrame, int frames, SegmentSpectra<Real>& spectra) {
    const ProductsJob& job = plan_.job;
    const SampleSource& own = job.sources[source];
    const SampleRange range{job.grid.start(firstFrame), job.grid.start(firstFrame + frames - 1) + job.size()};
    if (plan_.readers[source] && plan_.readers[source]->isGap(range)) {
        spectra.scales.fill(NAN);
        return;
    }
    const StoredSamples samples = read(source, range.first, range.end);
    // A double holds the products of all but doubles as they are.
    const bool scaled =
        std::is_same_v<Real, double> ? samples.type == NumberType::F64 : needsBlockScale(samples.type);
    const Peaks peaks = scaled ? peaksOf(samples, job.size(), own.zero) : Peaks{};
    for (int frame = 0; frame < frames; ++frame) {
        const StoredSamples part = samples.slice(frame * job.grid.hop, job.size());
        const double peak = isDwarfed(peaks.least, peaks.greatest)
                                ? peaksOf(part, job.size(), own.zero).greatest
                                : peaks.greatest;
        spectra.scales[frame] =
            transform(own, part, scaled ? blockExponent(peak, samples.type == NumberType::F32) : 0);
        loops_.block(bins_.data(), plan_.bins, {spectra.data.data(), plan_.slots, frame});
    }
}

template <class Real>
double SpectraMaker<Real>::transform(const SampleSource& source, const StoredSamples& frame, int exponent) {
    const auto zeros = plan_.job.removeMean ? loops_.mean(frame) : std::array{source.zero, source.zero};
    Real* const bins = bins_.data();
    if (!ffts_[source.parts() - 1]->transform({frame, zeros, std::ldexp(1.0, exponent)}, bins))
        return NAN;
    const int64_t size = plan_.job.size();
    for (int64_t bin = size / 2 + 1; bin < plan_.bins && !source.complex; ++bin) {
        bins[2 * bin] = bins[2 * (size - bin)];
        bins[2 * bin + 1] = -bins[2 * (size - bin) + 1];
    }
    return std::ldexp(source.gain, -exponent);
}

template struct SpectraPlan<float>;
template struct SpectraPlan<double>;
template class SpectraMaker<float>;
template class SpectraMaker<double>;

} // namespace sidelobe
