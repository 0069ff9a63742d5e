#include "core/compute/products_job.h"

#include "core/compute/recipe.h"

#include <algorithm>
#include <stdexcept>

namespace sidelobe {
namespace {

void require(bool holds, const char* rule) {
    if (!holds)
        throw std::invalid_argument(std::string("Invalid products job: ") + rule);
}

} // namespace

bool ProductsJob::complex() const {
    return std::ranges::any_of(sources, &SampleSource::complex);
}

int64_t ProductsJob::sampleCount() const {
    return std::min(range().count(), grid.count * size()) * std::ssize(sources);
}

std::vector<SourcePair> ProductsJob::pairs() const {
    std::vector<SourcePair> all;
    for (size_t output = matrix ? 0 : 1; output < sources.size(); ++output)
        for (size_t input = 0; input <= (matrix ? output : 0); ++input)
            all.push_back({input, output});
    return all;
}

void validate(const ProductsJob& job) {
    require(job.sources.size() >= (job.matrix ? 1U : 2U), "no pair");
    require(job.size() >= 1 && job.size() <= maxFftSize, "bad window size");
    require(job.grid.hop >= 1 && job.grid.count >= 1 && !job.grid.tailSample, "bad grid");
    for (const SampleSource& source : job.sources) {
        validateRecipe(source);
        require(job.range().first >= 0 && job.range().end <= source.sampleCount(),
                "frames outside a channel");
    }
}

ProductsLayout::ProductsLayout(const ProductsJob& job)
    : pairs(job.placeOf({job.sources.size() - 1, job.sources.size() - 1}) + 1), planes(job.matrix ? 2 : 4),
      bins(size_t(job.bins())) {}

ProductsResult runProducts(Backend& backend, const ProductsJob& job, const Control& control) {
    validate(job);
    ProductsResult result{.layout = ProductsLayout(job)};
    result.data.resize(result.layout.size());
    result.report = backend.products(job, result.data, control);
    return result;
}

} // namespace sidelobe
