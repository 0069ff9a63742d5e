#include "core/compute/products_check.h"

#include "core/compute/backend_samples.h"
#include "core/compute/recipe_check.h"

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

/// The power of one side of a pair by bin, times `factor`.
struct SidePower {
    std::span<const double> powers;
    double factor = 1;
};

/// A matrix has a channel's power only over all its frames. That bounds the power over those of a pair.
SidePower powerOf(const ProductsJob& job, const ProductsResult& result, SourcePair pair, size_t side) {
    const size_t place = job.placeOf(pair);
    if (!job.matrix)
        return {result.plane(place, ProductsLayout::InputPower + side)};
    const size_t source = side == 0 ? pair.input : pair.output;
    const size_t diagonal = job.placeOf({source, source});
    return {result.plane(diagonal, ProductsLayout::Real),
            double(result.frames(diagonal)) / double(result.frames(place))};
}

void raiseTotals(const ProductsJob& job, const ProductsResult& result,
                 std::vector<std::array<double, 2>>& totals) {
    totals.resize(result.layout.pairs);
    for (const SourcePair pair : job.pairs()) {
        for (size_t side = 0; side < 2; ++side) {
            const auto [powers, factor] = powerOf(job, result, pair, side);
            double& total = totals[job.placeOf(pair)][side];
            total = std::max(total, factor * std::reduce(powers.begin(), powers.end()));
        }
    }
}

/// The least share of each side's root total by which the two spectra must be off to give that difference.
double errorOf(std::complex<double> value, std::complex<double> expected, std::array<double, 2> powers,
               std::array<double, 2> totals) {
    if (value == expected || (std::isnan(value.real()) && std::isnan(expected.real())))
        return 0;
    const double difference = std::abs(value - expected) / std::sqrt(totals[0]) / std::sqrt(totals[1]);
    const double roots = std::sqrt(powers[0] / totals[0]) + std::sqrt(powers[1] / totals[1]);
    const double error = 2 * difference / (roots + std::sqrt(roots * roots + 4 * difference));
    return std::isnan(error) ? HUGE_VAL : error;
}

} // namespace

std::vector<double> ProductsReference::errors(const ProductsJob& job, SourcePair pair,
                                              std::span<const double> data) const {
    const size_t place = job.placeOf(pair);
    const std::array sides{powerOf(job, result, pair, 0), powerOf(job, result, pair, 1)};
    const auto given = [&](size_t plane, size_t bin) {
        return result.layout.plane(place, plane).of(data)[bin];
    };
    const std::array<double, 2> total = totals[place];
    std::vector<double> byBin(result.layout.bins);
    for (size_t bin = 0; bin < byBin.size(); ++bin) {
        const std::array powers{sides[0].factor * sides[0].powers[bin],
                                sides[1].factor * sides[1].powers[bin]};
        byBin[bin] = errorOf({given(ProductsLayout::Real, bin), given(ProductsLayout::Imaginary, bin)},
                             result.product(place, bin), powers, total);
        for (size_t side = 0; side < 2 && !job.matrix; ++side)
            byBin[bin] =
                std::max(byBin[bin], errorOf(given(ProductsLayout::InputPower + side, bin), powers[side],
                                             {powers[side], powers[side]}, {total[side], total[side]}));
    }
    return byBin;
}

ProductsReference computeReference(Backend& reference, const ProductsJob& job, const Control& control) {
    ProductsJob exact = job;
    exact.precision = Precision::Double;
    exact.forceFftw = true;
    ProductsReference made{runProducts(reference, exact, control.part(0, job.removeMean ? 0.5 : 1))};
    raiseTotals(job, made.result, made.totals);
    if (job.removeMean) {
        exact.removeMean = false;
        raiseTotals(job, runProducts(reference, exact, control.part(0.5, 1)), made.totals);
    }
    return made;
}

CrossCheck checkProducts(const ProductsJob& job, std::span<const double> data,
                         const ProductsReference& reference) {
    const double limit = errorLimit(job.size(), job.precision);
    CrossCheck worst{.limit = limit};
    for (const SourcePair pair : job.pairs()) {
        const size_t place = job.placeOf(pair);
        if (data[reference.result.layout.frameCount(place)] != double(reference.result.frames(place)))
            worst.keepWorst({HUGE_VAL, limit, place});
        const std::vector<double> errors = reference.errors(job, pair, data);
        const auto greatest = std::ranges::max_element(errors);
        worst.keepWorst({*greatest, limit, place, 0, greatest - errors.begin()});
    }
    return worst;
}

CrossCheck checkRecipe(Backend& subject, Backend& reference, const ProductsJob& job, const Control& control) {
    CrossCheck worst{.limit = errorLimit(job.size(), job.precision)};
    const auto count = double(job.sources.size());
    for (size_t index = 0; index < job.sources.size(); ++index) {
        const FramesJob sameSamples{.source = job.sources[index],
                                    .precision = job.precision,
                                    .envelopeEdges = {job.range().first, job.range().end}};
        worst.keepWorst(checkRecipe(subject, reference, sameSamples,
                                    control.part(double(index) / count, double(index + 1) / count)));
    }
    return worst;
}

ProductsJob onSamplesOf(Backend& subject, ProductsJob job, const Control& control) {
    for (SampleSource& source : job.sources)
        source = samplesFrom(subject, source, job.precision, control.stop);
    return job;
}

} // namespace sidelobe
