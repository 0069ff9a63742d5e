#include "core/spectra/spectrogram.h"

#include "core/spectra/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

__extension__ using Wide = __int128;

/// The frames or bins of each cell.
struct Share {
    int64_t first = 0;
    int64_t end = 0;
    bool borrowed = false; ///< the cell holds none, and takes its nearest
};

/// Shares `count` items among `cells` equal cells that span `length`. Positions are doubled to stay whole.
template <class DoubledCenter>
std::vector<Share> shareOut(int64_t count, int64_t cells, int64_t length,
                            const DoubledCenter& doubledCenter) {
    const auto scaled = [&](int64_t item) { return Wide(doubledCenter(item)) * cells; };
    std::vector<Share> shares;
    shares.reserve(cells);
    int64_t first = 0;
    for (int64_t cell = 0; cell < cells; ++cell) {
        int64_t end = first;
        for (int64_t above = count; end < above;) {
            const int64_t middle = std::midpoint(end, above);
            if (scaled(middle) < Wide(2 * (cell + 1)) * length)
                end = middle + 1;
            else
                above = middle;
        }
        const bool takesEarlier = first == count || (first > 0 && scaled(first - 1) + scaled(first) >=
                                                                      Wide(2 * (2 * cell + 1)) * length);
        const int64_t nearest = takesEarlier ? first - 1 : first;
        shares.push_back(end > first ? Share{first, end} : Share{nearest, nearest + 1, true});
        first = end;
    }
    return shares;
}

/// The edges of the shares that are wanted.
std::vector<int64_t> edgesOf(const std::vector<Share>& shares,
                             const std::function<bool(const Share&)>& wanted) {
    std::vector<int64_t> edges;
    for (const Share& share : shares)
        for (const int64_t edge : {share.first, share.end})
            if (wanted(share) && (edges.empty() || edge > edges.back()))
                edges.push_back(edge);
    return edges;
}

/// The index of the cell of `edges` that is exactly this share, if there is one.
std::optional<int64_t> indexOf(const std::vector<int64_t>& edges, const Share& share) {
    const auto found = std::lower_bound(edges.begin(), edges.end(), share.first);
    if (edges.end() - found < 2 || found[0] != share.first || found[1] != share.end)
        return std::nullopt;
    return found - edges.begin();
}

/// Fills in the columns and rows that hold no frame or bin of their own.
Values spreadOut(const FramesJob& job, const FramesResult& result, const std::vector<Share>& columns,
                 const std::vector<Share>& rows) {
    const PooledOutput& own = job.outputs[0];
    std::vector<int64_t> sourceRows;
    sourceRows.reserve(rows.size());
    for (const Share& row : rows)
        sourceRows.push_back(own.rowEdges.list().empty() ? row.first - own.rowEdges.front()
                                                         : indexOf(own.rowEdges.list(), row).value());

    Values levels;
    levels.reserve(columns.size() * rows.size());
    for (const Share& column : columns) {
        const size_t output = indexOf(own.columnEdges, column) ? 0 : 1;
        const int64_t index = indexOf(job.outputs[output].columnEdges, column).value();
        for (const int64_t row : sourceRows)
            levels.push_back(result.values(output)[index * own.rows() + row]);
    }
    return levels;
}

} // namespace

Spectrogram computeSpectrogram(Backend& backend, const Channel& channel, SampleRange range,
                               const AnalysisSettings& settings, SpectrogramShape shape,
                               const Control& control) {
    Framing framing = frame(channel, range, settings);
    FramesJob& job = framing.job;
    const int64_t frames = job.grid.total();
    const int64_t columnCount = shape.columns.value_or(std::min<int64_t>(frames, 2048));
    const int64_t rowCount = shape.rows.value_or(std::min<int64_t>(job.bins(), 4096));
    if (columnCount < 1 || rowCount < 1 || columnCount > maxSpectrogramCells / rowCount)
        throw Error(ErrorKind::Usage,
                    fmt::format("A spectrogram takes from 1 to {} cells, not {} columns of {} rows.",
                                maxSpectrogramCells, columnCount, rowCount));

    const auto columns = shareOut(frames, columnCount, range.count(), [&](int64_t index) {
        return 2 * (job.grid.start(index) - range.first) + job.size();
    });
    const auto rows = shareOut(job.bins(), rowCount, job.bins(), [](int64_t bin) { return 2 * bin + 1; });
    const auto isOwn = [](const Share& share) { return !share.borrowed; };
    const std::vector<int64_t> ownEdges = edgesOf(columns, isOwn);
    job.outputs.push_back({settings.pool, ownEdges, edgesOf(rows, isOwn)});
    // A borrowed frame that shares its own column with others is needed once more, alone.
    const auto loneEdges = edgesOf(columns, [&](const Share& share) { return !indexOf(ownEdges, share); });
    if (!loneEdges.empty())
        job.outputs.push_back({settings.pool, loneEdges, job.outputs[0].rowEdges});

    auto [result, missing] = runCovered(backend, job, range, control);
    accountForMissing(channel, missing, result.frameCounts(0), result.report);

    const bool complete = job.outputs[0].cells() == columnCount * rowCount;
    Values levels = complete ? std::move(result.data) : spreadOut(job, result, columns, rows);
    levels.resize(columnCount * rowCount);
    powersToLevels(levels, settings.scale);
    return {framing.resolution, settings.scale,    range,  columnCount,
            rowCount,           std::move(levels), frames, framesInGaps(job, missing),
            result.report};
}

} // namespace sidelobe
