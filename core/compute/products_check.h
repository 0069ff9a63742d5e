#pragma once

#include "core/compute/cross_check.h"
#include "core/compute/products_job.h"

namespace sidelobe {

/// A products job's result in double precision, with the yardsticks of its errors.
struct ProductsReference {
    ProductsResult result;
    /// For each pair, the summed powers of its input and its output before detrending.
    std::vector<std::array<double, 2>> totals;

    /// The errors of one pair of `data`, by bin. docs/accuracy.md defines the measure.
    std::vector<double> errors(const ProductsJob& job, SourcePair pair, std::span<const double> data) const;
};

ProductsReference computeReference(Backend& reference, const ProductsJob& job, const Control& control = {});

/// Holds every product, power and frame count to the reference. The check's output is the pair, and its row
/// the bin.
CrossCheck checkProducts(const ProductsJob& job, std::span<const double> data,
                         const ProductsReference& reference);

/// Checks the steps of each derived source, as for a frames job.
CrossCheck checkRecipe(Backend& subject, Backend& reference, const ProductsJob& job,
                       const Control& control = {});

/// The job on the samples as `subject` derives them.
ProductsJob onSamplesOf(Backend& subject, ProductsJob job, const Control& control = {});

} // namespace sidelobe
