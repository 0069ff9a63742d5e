#pragma once

#include "core/compute/frames_job.h"

namespace sidelobe {

/// Joins the powers of a segment to the rows of one output.
class RowPooling {
public:
    /// Rows of one width whose bins lie side by side and share a factor. A row that takes in DC, or the edge
    /// of a real spectrum, is in several.
    struct Run {
        int64_t firstRow = 0;
        int64_t rows = 0;
        int64_t width = 0;
        int64_t firstBin = 0; ///< in the FFT's order
        double factor = 1;
    };

    RowPooling(const FramesJob& job, const PooledOutput& output);

    /// For the rows from `first` to `end` - 1 of the column at `cells`. The powers are in the FFT's order.
    template <class Real>
    void join(const Real* powers, double scale, int64_t first, int64_t end, double* cells) const;

private:
    Pool pool_;
    std::vector<Run> runs_;
};

/// Joins each of these cells to the one in its place among others.
void joinCells(Pool pool, std::span<const double> cells, double* others);

} // namespace sidelobe
