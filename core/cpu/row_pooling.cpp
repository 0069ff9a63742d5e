// Highway compiles this file once for each instruction set, and the compiler vectorises the loops.

#include "core/cpu/row_pooling.h"

#include "core/compute/schedule.h"

#include <algorithm>
#include <array>

#include "core/dsp/simd_targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/row_pooling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sidelobe::HWY_NAMESPACE {
namespace {

/// Sums are taken in double. The greatest and the least are exact as they are.
template <Pool Kind, class Real>
using Joined = std::conditional_t<Kind == Pool::Mean, double, Real>;

template <Pool Kind, class Number>
HWY_INLINE Number joined(Number first, Number second) {
    if constexpr (Kind == Pool::Mean)
        return first + second;
    else if constexpr (Kind == Pool::Max)
        return second > first ? second : first;
    else
        return second < first ? second : first;
}

template <Pool Kind, int Width, class Real>
HWY_INLINE Joined<Kind, Real> joinedFew(const Real* powers) {
    if constexpr (Width == 1)
        return *powers;
    else
        return joined<Kind>(joinedFew<Kind, Width / 2>(powers),
                            joinedFew<Kind, Width / 2>(powers + Width / 2));
}

template <Pool Kind, class Real>
HWY_INLINE Joined<Kind, Real> joinedMany(const Real* HWY_RESTRICT powers, int64_t width) {
    using Number = Joined<Kind, Real>;
    // A compiler may not reorder floating-point work, so it is given lanes that are independent.
    constexpr int lanes = 8;
    Number cell = powers[0];
    int64_t at = 1;
    if (width >= lanes) {
        std::array<Number, lanes> cells;
        std::copy_n(powers, lanes, cells.begin());
        for (at = lanes; at + lanes <= width; at += lanes)
#pragma GCC unroll 1
            for (int lane = 0; lane < lanes; ++lane)
                cells[lane] = joined<Kind, Number>(cells[lane], powers[at + lane]);
        cell = joinedFew<Kind, lanes>(cells.data());
    }
    for (; at < width; ++at)
        cell = joined<Kind, Number>(cell, powers[at]);
    return cell;
}

/// A `Width` of 0 takes that of the run.
template <Pool Kind, int Width, class Real>
HWY_NOINLINE void joinRunOf(const RowPooling::Run run, const Real* HWY_RESTRICT powers, double scale,
                            double* HWY_RESTRICT cells) {
    for (int64_t row = 0; row < run.rows; ++row) {
        double power = 0;
        if constexpr (Width == 0)
            power = joinedMany<Kind>(powers + row * run.width, run.width);
        else
            power = joinedFew<Kind, Width>(powers + row * Width);
        cells[row] = joined<Kind>(cells[row], scale * (power * run.factor));
    }
}

template <Pool Kind, class Real>
auto loopFor(int64_t width) {
    switch (width) {
    case 1: return joinRunOf<Kind, 1, Real>;
    case 2: return joinRunOf<Kind, 2, Real>;
    case 4: return joinRunOf<Kind, 4, Real>;
    default: return joinRunOf<Kind, 0, Real>;
    }
}

template <class Real>
void joinRun(Pool pool, const RowPooling::Run& run, const Real* powers, double scale, double* cells) {
    const auto loop = pool == Pool::Mean  ? loopFor<Pool::Mean, Real>(run.width)
                      : pool == Pool::Max ? loopFor<Pool::Max, Real>(run.width)
                                          : loopFor<Pool::Min, Real>(run.width);
    loop(run, powers + run.firstBin, scale, cells + run.firstRow);
}

} // namespace

void joinSingles(Pool pool, const RowPooling::Run& run, const float* powers, double scale, double* cells) {
    joinRun(pool, run, powers, scale, cells);
}

void joinDoubles(Pool pool, const RowPooling::Run& run, const double* powers, double scale, double* cells) {
    joinRun(pool, run, powers, scale, cells);
}

} // namespace sidelobe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sidelobe {

HWY_EXPORT(joinSingles);
HWY_EXPORT(joinDoubles);

RowPooling::RowPooling(const FramesJob& job, const PooledOutput& output) : pool_(output.pool) {
    const BinScale bins = binScaleOf(job, output);
    const RowEdges& edges = output.rowEdges;
    const int64_t half = bins.size / 2;
    int64_t first = edges.front();
    int64_t row = 0;
    // Between these cuts, bins lie side by side and share a factor.
    for (const int64_t cut : {bins.complex != 0 ? 0 : int64_t(1), half, edges.back()}) {
        const int64_t end = std::min(cut, edges.back());
        for (const size_t earlierRuns = runs_.size(); first < end;) {
            const int64_t width = std::min(edges[row + 1], end) - first;
            const int64_t rows = edges.list().empty() ? end - first : 1;
            if (runs_.size() > earlierRuns && runs_.back().width == width)
                ++runs_.back().rows;
            else
                runs_.push_back({row, rows, width, fftBin(first, bins), binFactor(first, bins)});
            first += rows * width;
            row += edges[row + rows] == first ? rows : 0;
        }
    }
}

template <class Real>
void RowPooling::join(const Real* powers, double scale, int64_t first, int64_t end, double* cells) const {
    for (Run run : runs_) {
        const int64_t skipped = std::max<int64_t>(first - run.firstRow, 0);
        run.rows = std::min(run.rows, end - run.firstRow) - skipped;
        run.firstRow += skipped;
        run.firstBin += skipped * run.width;
        if (run.rows <= 0)
            continue;
        if constexpr (std::is_same_v<Real, float>)
            HWY_DYNAMIC_DISPATCH(joinSingles)(pool_, run, powers, scale, cells);
        else
            HWY_DYNAMIC_DISPATCH(joinDoubles)(pool_, run, powers, scale, cells);
    }
}

void joinCells(Pool pool, std::span<const double> cells, double* others) {
    HWY_DYNAMIC_DISPATCH(joinDoubles)(pool, {.rows = std::ssize(cells), .width = 1}, cells.data(), 1, others);
}

template void RowPooling::join(const float*, double, int64_t, int64_t, double*) const;
template void RowPooling::join(const double*, double, int64_t, int64_t, double*) const;

} // namespace sidelobe
#endif
