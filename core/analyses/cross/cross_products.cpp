#include "core/analyses/cross/cross_products.h"

#include "core/spectra/cross_framing.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

void requireRoom(int64_t channels, int64_t bins) {
    const double bytes = double(channels) * double(channels) * double(bins) * sizeof(std::complex<double>);
    if (bytes > double(maxCrossMatrixBytes))
        throw Error(
            ErrorKind::Usage,
            fmt::format("The matrix of {} channels at {} frequencies would take {:.1f} GiB, and the limit "
                        "is {} GiB. Choose fewer channels or a smaller size.",
                        channels, bins, std::ldexp(bytes, -30), maxCrossMatrixBytes >> 30));
}

std::vector<std::complex<double>> wholeMatrix(const ProductsJob& job, const ProductsResult& result) {
    const size_t count = job.sources.size();
    const size_t bins = result.layout.bins;
    const std::vector<SourcePair> pairs = job.pairs();
    std::vector<std::complex<double>> products(bins * count * count);
    // A few bins at a time, so that both sides stay in the cache.
    constexpr size_t step = 8;
    for (size_t first = 0; first < bins; first += step) {
        for (size_t place = 0; place < pairs.size(); ++place) {
            const auto [i, j] = pairs[place];
            for (size_t bin = first; bin < std::min(first + step, bins); ++bin) {
                const std::complex<double> product = result.product(place, bin);
                products[(bin * count + j) * count + i] = std::conj(product);
                products[(bin * count + i) * count + j] = product;
            }
        }
    }
    return products;
}

} // namespace

CrossSpectra poolCrossProducts(Backend& backend, const ChannelPair& pair, SampleRange range,
                               AnalysisSettings settings, const Control& control) {
    const CrossFraming framing =
        crossFraming(backend, std::array{&pair.input, &pair.output}, false, range, settings);
    ProductsResult result = runProducts(backend, framing.job, control);
    const int64_t frames = framing.job.grid.count;
    accountForSkipped({.name = eitherName(pair.input, pair.output)}, frames, result.frames(0), result.report);

    const std::span<const double> input = result.plane(0, ProductsLayout::InputPower);
    const std::span<const double> output = result.plane(0, ProductsLayout::OutputPower);
    CrossSpectra spectra{.resolution = framing.resolution,
                         .scale = framing.scale,
                         .range = framing.range,
                         .input = {input.begin(), input.end()},
                         .output = {output.begin(), output.end()},
                         .cross = std::vector<std::complex<double>>(input.size()),
                         .averages = result.frames(0),
                         .skippedFrames = frames - result.frames(0),
                         .report = std::move(result.report)};
    for (size_t bin = 0; bin < input.size(); ++bin)
        spectra.cross[bin] = result.product(0, bin);
    return spectra;
}

CrossMatrix poolCrossMatrix(Backend& backend, std::span<const Channel> channels, SampleRange range,
                            AnalysisSettings settings, const Control& control) {
    std::vector<const Channel*> all;
    for (const Channel& channel : channels)
        all.push_back(&channel);
    const CrossFraming framing = crossFraming(backend, all, true, range, settings);
    const ProductsJob& job = framing.job;
    requireRoom(std::ssize(channels), job.bins());
    ProductsResult result = runProducts(backend, job, control);

    // A channel with itself comes first, so that it alone is named for its own missing samples.
    const auto rank = [&](SourcePair pair) {
        return std::pair(result.frames(job.placeOf(pair)), pair.input != pair.output);
    };
    const auto [worst, best] = std::ranges::minmax(job.pairs(), {}, rank);
    const int64_t averages = rank(worst).first;
    const std::string name = eitherName(channels[worst.input], channels[worst.output]);
    if (averages == 0 && rank(best).first > 0)
        result.report.warn(fmt::format(
            "Every frame of channel \"{}\" holds a missing sample, NaN or infinity, so its products are NaN.",
            name));
    else
        accountForSkipped({.name = name}, job.grid.count, averages, result.report);
    return {.resolution = framing.resolution,
            .scale = framing.scale,
            .range = framing.range,
            .products = wholeMatrix(job, result),
            .averages = averages,
            .skippedFrames = job.grid.count - averages,
            .report = result.report};
}

} // namespace sidelobe
