// What a filter finds beyond the ends of its input.

#include "core/calculator/steps.h"
#include "core/compute/backend_samples.h"
#include "core/spectra/continuation.h"
#include "core/spectra/missing.h"

#include <algorithm>

namespace sidelobe::calculator {
namespace {

/// The `reach` samples that follow `past`. Where that ends in a gap, so do the filter's outputs.
std::vector<double> predictedAfter(std::span<const double> past, bool complex, int64_t reach) {
    const BlockReader reader(memorySource(past, complex));
    const SampleRange all{0, reader.source().sampleCount()};
    const std::vector<SampleRange> stretches = findMissing(reader.source(), all, 1).stretchesOf(all);
    if (stretches.empty() || stretches.back().end != all.end)
        return std::vector<double>(reach * reader.source().parts());
    return ContinuedStretch(reader, stretches.back(), reach).read({all.end, all.end + reach});
}

} // namespace

SampleSource continued(const Context& context, const SampleSource& source, int64_t reach, int64_t lead) {
    if (reach == 0)
        return source;
    // Each sample of a slow channel may stand for very many of a file.
    const auto affordable =
        std::max(2 * reach, int64_t(0x1p24 / std::max(costOf(source).storedSamples, 1.0)));
    const int64_t total = source.sampleCount();
    const int64_t count = std::min({Continuation::pastFor(reach), affordable, total});
    const BlockReader reader(samplesFrom(*context.backend, source, Precision::Double, context.control.stop));
    std::vector<double> past(count * source.parts());

    reader.readValues(0, past);
    std::vector<double> before = predictedAfter(reversedInTime(past, source.complex), source.complex, reach);
    before.resize(lead * source.parts());
    reader.readValues(total - count, past);
    return recipeSource(
        {JoinStep{},
         {sourceHolding(reversedInTime(std::move(before), source.complex), source.complex), source,
          sourceHolding(predictedAfter(past, source.complex, reach), source.complex)}},
        source.complex, lead + total + reach);
}

} // namespace sidelobe::calculator
