#include "core/io/time/band_matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sidelobe::io {

std::span<const double> BandMatrix::row(size_t index) const {
    return std::span(factor_).subspan(rowStarts_[index], rowStarts_[index + 1] - rowStarts_[index]);
}

void BandMatrix::addRow(std::span<const double> entries) {
    const size_t firstColumn = rowStarts_.size() - entries.size();
    factor_.insert(factor_.end(), entries.begin(), entries.end());
    rowStarts_.push_back(factor_.size());
    const std::span own = std::span(factor_).last(entries.size());
    for (size_t at = 0; at < own.size(); ++at) {
        const std::span other = row(firstColumn + at).last(at + 1);
        const double rest = own[at] - std::transform_reduce(other.begin(), other.end() - 1, own.begin(), 0.0);
        // Rounding may leave nothing of the diagonal of a matrix that is nearly singular.
        own[at] = at + 1 < own.size() ? rest / other.back() : std::sqrt(std::max(rest, 1e-14 * own[at]));
    }
}

void BandMatrix::solve(std::span<double> values) const {
    for (size_t index = 0; index < values.size(); ++index) {
        const std::span own = row(index);
        const double known =
            std::transform_reduce(own.begin(), own.end() - 1, &values[index + 1 - own.size()], 0.0);
        values[index] = (values[index] - known) / own.back();
    }
    for (size_t end = values.size(); end > 0; --end) {
        const std::span own = row(end - 1);
        const double value = values[end - 1] /= own.back();
        for (size_t at = 0; at + 1 < own.size(); ++at)
            values[end - own.size() + at] -= own[at] * value;
    }
}

} // namespace sidelobe::io
