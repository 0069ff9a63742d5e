#include "core/analyses/cross/cross_products.h"

#include "core/base/parallel.h"
#include "core/base/platform/system.h"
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

/// Of some of the bins.
void mirror(const ProductsResult& result, size_t count, size_t firstBin, size_t endBin, CrossMatrix& matrix) {
    // A few bins at a time, so that both sides stay in the cache.
    constexpr size_t step = 8;
    for (size_t first = firstBin; first < endBin; first += step) {
        for (size_t j = 0, place = 0; j < count; ++j) {
            for (size_t i = 0; i <= j; ++i, ++place) {
                for (size_t bin = first; bin < std::min(first + step, endBin); ++bin) {
                    const std::complex<double> product = result.product(place, bin);
                    matrix.products[(bin * count + j) * count + i] = std::conj(product);
                    matrix.products[(bin * count + i) * count + j] = product;
                }
            }
        }
    }
}

double meanCoherence(const ProductsJob& job, const ProductsResult& result, SourcePair pair) {
    const auto input = result.plane(job.placeOf({pair.input, pair.input}), ProductsLayout::Real);
    const auto output = result.plane(job.placeOf({pair.output, pair.output}), ProductsLayout::Real);
    const size_t place = job.placeOf(pair);
    double sum = 0;
    double bins = 0;
    for (size_t bin = 0; bin < input.size(); ++bin) {
        // The roots keep the products of two powers in range.
        const double coherence =
            std::norm(result.product(place, bin) * (1 / (std::sqrt(input[bin]) * std::sqrt(output[bin]))));
        if (std::isnan(coherence))
            continue;
        sum += std::min(coherence, 1.0);
        ++bins;
    }
    return sum / bins;
}

void fillMatrix(const ProductsJob& job, const ProductsResult& result, CrossMatrix& matrix) {
    const size_t count = job.sources.size();
    const size_t bins = result.layout.bins;
    const std::vector<SourcePair> pairs = job.pairs();
    matrix.products.resize(bins * count * count);
    matrix.coherences.resize(count * count);
    constexpr size_t productsWorthAThread = 1 << 16;
    const size_t threads =
        std::clamp<size_t>(matrix.products.size() / productsWorthAThread, 1,
                           result.report.threads > 0 ? result.report.threads : coreCount());
    runOnThreads(int(threads), [&](size_t thread) {
        mirror(result, count, bins * thread / threads, bins * (thread + 1) / threads, matrix);
        for (size_t place = pairs.size() * thread / threads; place < pairs.size() * (thread + 1) / threads;
             ++place) {
            const auto [i, j] = pairs[place];
            matrix.coherences[i * count + j] = matrix.coherences[j * count + i] =
                meanCoherence(job, result, pairs[place]);
        }
    });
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
    CrossMatrix matrix{.resolution = framing.resolution,
                       .scale = framing.scale,
                       .range = framing.range,
                       .averages = averages,
                       .skippedFrames = job.grid.count - averages,
                       .report = result.report};
    fillMatrix(job, result, matrix);
    return matrix;
}

} // namespace sidelobe
