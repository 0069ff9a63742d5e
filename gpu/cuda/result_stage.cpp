#include "gpu/cuda/result_stage.h"

#include <algorithm>
#include <bit>

namespace sidelobe::gpu {
namespace {

/// A power of two of threads that share `items`, each taking about `each`.
unsigned lanesFor(int64_t items, int64_t each, unsigned most) {
    return unsigned(std::clamp<uint64_t>(std::bit_floor(uint64_t(items / each)), 1, most));
}

int64_t widestStep(const std::vector<int64_t>& edges) {
    int64_t widest = 1;
    for (size_t index = 1; index < edges.size(); ++index)
        widest = std::max(widest, edges[index] - edges[index - 1]);
    return widest;
}

} // namespace

ResultStage::ResultStage(Device& device, const FramesJob& job, const SegmentStage& segments)
    : device_(device), job_(job), segments_(segments), layout_(job), edges_(job.envelopeEdges) {
    for (const PooledOutput& output : job.outputs) {
        edges_.insert(edges_.end(), output.columnEdges.begin(), output.columnEdges.end());
        edges_.insert(edges_.end(), output.rowEdges.list().begin(), output.rowEdges.list().end());
    }
}

void ResultStage::carve(Carver& carver) {
    result_ = carver.take<double>(layout_.size);
    deviceEdges_ = carver.take<int64_t>(edges_.size());
    columnSegments_ = carver.borrow<int32_t>(2 * segments_.groupSegments());
    carries_.clear();
    for (const PooledOutput& output : job_.outputs)
        carries_.push_back(carver.take<double>(2 * output.rows()));
}

void ResultStage::begin() {
    device_.stream.copy(deviceEdges_, edges_);
    device_.stream.zero(result_, layout_.size * sizeof(double));
    const int64_t* edges = deviceEdges_ + job_.envelopeEdges.size();
    for (size_t index = 0; index < job_.outputs.size(); ++index) {
        const PooledOutput& output = job_.outputs[index];
        const Levels& levels = output.levels;
        const bool histogram = output.pool == Pool::Histogram;
        outputs_.push_back(
            {.segments = segments_.records(),
             .powers = segments_.powers(output.pool),
             .bins = job_.bins(),
             .scale = binScaleOf(job_, output),
             .pool = output.pool,
             .columnEdges = edges,
             .rowEdges = {output.rowEdges.list().empty() ? nullptr : edges + output.columnEdges.size(),
                          output.rowEdges.front()},
             .rows = output.rows(),
             .columnSegments = columnSegments_,
             .binLanes = int32_t(lanesFor(widestStep(output.rowEdges.list()), 8, poolThreads)),
             .levelOf = histogram ? levelFinder(levels.lowDb, levels.highDb, levels.count) : LevelFinder{},
             .cellCount = output.cells(),
             .cells = result_ + layout_.values[index].offset,
             .frameCounts = result_ + layout_.frameCounts[index].offset,
             .lastCarries = carries_[index],
             .nextCarries = carries_[index] + output.rows()});
        edges += output.columnEdges.size() + output.rowEdges.list().size();
        if (emptyCell(output.pool) != 0)
            device_.kernels.launchEach(
                "fillCells", output.cells(), device_.stream,
                ArrayWork{outputs_.back().cells, output.cells(), emptyCell(output.pool)});
    }
}

void ResultStage::poolGroup(int64_t segmentCount, int64_t firstFrame, int64_t endFrame) {
    for (size_t index = 0; index < job_.outputs.size(); ++index) {
        const std::vector<int64_t>& edges = job_.outputs[index].columnEdges;
        const int64_t first = std::max(firstFrame, edges.front());
        const int64_t end = std::min(endFrame, edges.back());
        if (first >= end)
            continue;
        PoolWork& work = outputs_[index];
        std::swap(work.lastCarries, work.nextCarries);
        work.segmentCount = int32_t(segmentCount);
        work.firstColumn = columnOf(edges, first);
        const auto columns = unsigned(columnOf(edges, end - 1) - work.firstColumn + 1);
        device_.kernels.launch("locateColumns", columns, 32 * lanesFor(segmentCount / columns, 64, 32),
                               device_.stream, work);

        if (work.pool == Pool::Histogram) {
            const dim3 grid(Kernels::blocksFor(job_.bins(), 256), lanesFor(segmentCount, 16, 1024));
            device_.kernels.launch(kernelName("countLevels", job_.precision), grid, 256, device_.stream,
                                   work);
            continue;
        }
        const auto binLanes = unsigned(work.binLanes);
        // Few rows leave much of the device idle, unless more lanes share their segments.
        const unsigned mostLanes = work.rows * columns < 2048 ? 128 : 32;
        const unsigned lanes =
            binLanes * lanesFor(segmentCount / columns, 16, std::min(mostLanes, poolThreads / binLanes));
        const dim3 block(std::min<unsigned>(poolThreads / lanes, 128), lanes);
        device_.kernels.launch(kernelName("poolCells", job_.precision),
                               dim3(Kernels::blocksFor(work.rows, block.x), columns), block, device_.stream,
                               work);
    }
}

void ResultStage::widenEnvelope(const Samples& samples, int64_t firstSample, int64_t endSample) {
    const EnvelopeWork work{samples,
                            firstSample,
                            endSample,
                            deviceEdges_,
                            job_.envelopeColumns(),
                            result_ + layout_.envelope.offset};
    const int64_t warps = Kernels::blocksFor(endSample - firstSample, envelopeSamplesPerWarp);
    device_.kernels.launchEach("widenEnvelope", 32 * warps, device_.stream, work);
}

void ResultStage::finish() {
    for (const PoolWork& work : outputs_)
        device_.kernels.launchEach("finishCells", work.cellCount, device_.stream, work);
    const auto count = int64_t(layout_.envelope.size);
    device_.kernels.launchEach("finishEnvelope", count, device_.stream,
                               ArrayWork{result_ + layout_.envelope.offset, count});
}

} // namespace sidelobe::gpu
