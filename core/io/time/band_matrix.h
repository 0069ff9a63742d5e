#pragma once

#include <span>
#include <vector>

namespace sidelobe::io {

/// A symmetric, positive definite matrix whose entries lie near its diagonal.
class BandMatrix {
public:
    /// Takes the next row's entries up to the diagonal. They start no further left than the last row's.
    void addRow(std::span<const double> entries);
    /// Replaces `values` with x, where this matrix times x is `values`.
    void solve(std::span<double> values) const;

private:
    std::span<const double> row(size_t index) const;

    std::vector<double> factor_; ///< Cholesky's, row by row
    std::vector<size_t> rowStarts_{0};
};

} // namespace sidelobe::io
