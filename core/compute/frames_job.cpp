#include "core/compute/frames_job.h"

#include "core/compute/recipe.h"

#include <algorithm>
#include <stdexcept>

namespace sidelobe {
namespace {

void require(bool holds, const char* rule) {
    if (!holds)
        throw std::invalid_argument(std::string("Invalid frames job: ") + rule);
}

bool risesWithin(const std::vector<int64_t>& edges, int64_t limit) {
    return edges.size() >= 2 && edges.front() >= 0 && edges.back() <= limit &&
           std::adjacent_find(edges.begin(), edges.end(), std::greater_equal()) == edges.end();
}

bool risesWithin(const RowEdges& edges, int64_t limit) {
    if (!edges.list().empty())
        return risesWithin(edges.list(), limit);
    return edges.size() >= 2 && risesWithin(std::vector{edges.front(), edges.back()}, limit);
}

} // namespace

int64_t FramesJob::sampleCount() const {
    int64_t count = envelopeEdges.empty() ? 0 : envelopeEdges.back() - envelopeEdges.front();
    for (const PooledOutput& output : outputs) {
        const int64_t first = output.columnEdges.front();
        const int64_t last = output.columnEdges.back() - 1;
        count =
            std::max(count, std::min(grid.start(last) - grid.start(first), (last - first) * size()) + size());
    }
    return count;
}

void validate(const FramesJob& job) {
    validateRecipe(job.source);
    const int64_t samples = job.source.sampleCount();
    require(job.envelopeEdges.empty() || risesWithin(job.envelopeEdges, samples), "bad envelope edges");
    if (job.outputs.empty())
        return;

    const FrameGrid& grid = job.grid;
    require(job.size() >= 1 && job.size() <= maxFftSize, "bad window size");
    require(grid.hop >= 1 && grid.count >= 0 && grid.total() >= 1, "no frames");
    require(grid.start(0) >= 0 && grid.start(grid.total() - 1) + job.size() <= samples,
            "frames outside the channel");
    require(!grid.tailSample || grid.count == 0 || *grid.tailSample >= grid.start(grid.count - 1),
            "the tail frame is not the last");
    for (const PooledOutput& output : job.outputs) {
        require(risesWithin(output.columnEdges, grid.total()), "bad column edges");
        require(risesWithin(output.rowEdges, job.bins()), "bad row edges");
        if (output.pool == Pool::Histogram)
            require(output.columns() == 1 && output.levels.count > 0 &&
                        output.levels.highDb > output.levels.lowDb,
                    "bad histogram");
    }
}

std::vector<int64_t> evenEdges(int64_t begin, int64_t end, int64_t parts) {
    const int64_t whole = (end - begin) / parts;
    const int64_t rest = (end - begin) % parts;
    std::vector<int64_t> edges(parts + 1);
    for (int64_t part = 0; part <= parts; ++part)
        edges[part] = begin + whole * part + rest * part / parts;
    return edges;
}

} // namespace sidelobe
