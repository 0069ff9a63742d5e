#include "core/spectra/cross_framing.h"

#include "core/compute/backend_samples.h"
#include "core/spectra/gaps.h"

namespace sidelobe {
namespace {

/// The range from the first sample to the last that all the channels have.
SampleRange withoutMissingEnds(Backend& backend, std::span<const Channel* const> channels,
                               SampleRange range) {
    for (SampleRange before; before != range;) {
        before = range;
        for (const Channel* channel : channels) {
            const SampleSource& source = channel->source;
            range = withoutMissingEnds(
                {.source = source.supplier ? source : readableOn(backend, source, Precision::Double)}, range);
        }
    }
    return range;
}

} // namespace

CrossFraming crossFraming(Backend& backend, std::span<const Channel* const> channels, bool matrix,
                          SampleRange range, AnalysisSettings settings) {
    settings.scale = isDensity(settings.scale) ? Scale::Density : Scale::Power;
    if (range.count() <= settings.size)
        range = withoutMissingEnds(backend, channels, range);
    ProductsJob job{.matrix = matrix};
    for (const Channel* channel : channels)
        job.sources.push_back(channel->source);

    const Channel& first = *channels.front();
    const Channel shape{.name = eitherName(first, *channels.back()),
                        .source = {.complex = job.complex()},
                        .rateHz = first.rateHz,
                        .centerHz = first.offsetHz()};
    Framing framing = frame(shape, range, settings);
    job.window = std::move(framing.job.window);
    job.grid = framing.job.grid;
    job.grid.tailSample.reset();
    job.removeMean = settings.removeMean;
    job.precision = settings.precision;
    job.powerScale = framing.job.powerScale;
    job.edgePowerScale = framing.job.edgePowerScale;
    job.forceCufft = settings.forceCufft;
    job.forceFftw = settings.forceFftw;
    return {framing.resolution, settings.scale, range, std::move(job)};
}

std::string eitherName(const Channel& input, const Channel& output) {
    return input.name == output.name ? input.name : input.name + "\" or \"" + output.name;
}

} // namespace sidelobe
