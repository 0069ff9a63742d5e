#include "core/analyses/radio/burst_search.h"

#include "core/analyses/clipping.h"
#include "core/analyses/radio/end_errors.h"
#include "core/spectra/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

constexpr int64_t columnFrames = 64;
/// The most cells that one job returns, which bounds the memory.
constexpr int64_t jobCells = 1 << 20;
constexpr size_t maxBursts = 100000;

/// Passes over all frames with max pooling, and takes a second look, frame by frame, where a cell is raised.
class Search {
public:
    Search(Measuring& measuring, FramesJob job, const Missing& missing, const NoiseFloor& floor,
           double threshold, std::span<const double> ceiling)
        : measuring_(measuring), job_(std::move(job)), missing_(missing), floor_(floor),
          threshold_(threshold), ceiling_(ceiling), frames_(job_.grid.total()), rows_(job_.everyBin()) {}

    std::vector<Burst> bursts;
    std::vector<std::pair<double, double>> outline;

    void run() {
        const int64_t sliceFrames = columnFrames * (jobCells / job_.bins());
        for (int64_t first = 0; first < frames_ && bursts.size() < maxBursts; first += sliceFrames)
            scan(first, std::min(first + sliceFrames, frames_));
        lookAgain(wanted_.end);
        checkExtremes(measuring_, extremes_);
        if (bursts.size() >= maxBursts)
            measuring_.warn(fmt::format(
                "The search stopped after {} bursts. Raise --threshold, or select less.", bursts.size()));
    }

private:
    FramesResult runJob(PooledOutput output, const Control& control) {
        job_.outputs = {std::move(output)};
        FramesResult result = runFrames(measuring_.backend, job_, control);
        addLackingFrames(measuring_.backend, job_, measuring_.range(), missing_, result, {control.stop}, {});
        measuring_.result.report.add(result.report);
        return result;
    }

    void scan(int64_t first, int64_t end) {
        const std::vector<int64_t> edges = evenEdges(first, end, (end - first - 1) / columnFrames + 1);
        Extremes::request(job_, {job_.grid.start(first), job_.grid.start(end - 1) + job_.size()});
        const FramesResult result =
            runJob({Pool::Max, edges, rows_},
                   measuring_.control.part(double(first) / double(frames_), double(end) / double(frames_)));
        extremes_.add(job_, result);
        job_.envelopeEdges.clear();

        const size_t bins = floor_.powers.size();
        for (size_t column = 0; column + 1 < edges.size(); ++column) {
            const std::span<const double> highest = result.values(0).subspan(column * bins, bins);
            double ratio = 0;
            for (size_t bin = 0; bin < bins; ++bin)
                ratio = std::max(ratio, highest[bin] / floor_.powers[bin]);
            addToOutline(double(edges[column] + edges[column + 1]) / 2, ratio);
            if (ratio >= threshold_)
                want(edges[column] - columnFrames / 2, edges[column + 1] + columnFrames / 2);
        }
    }

    void addToOutline(double frame, double ratio) {
        constexpr double points = 4000;
        if (outline.empty() || frame - outline.back().first >= double(frames_) / points)
            outline.emplace_back(frame, ratio);
        outline.back().second = std::max(outline.back().second, ratio);
    }

    void want(int64_t first, int64_t end) {
        if (first > wanted_.end) {
            lookAgain(wanted_.end);
            wanted_.first = first;
        }
        wanted_.end = std::min(end, frames_);
        const int64_t blockFrames = jobCells / job_.bins();
        while (wanted_.count() > blockFrames)
            lookAgain(wanted_.first + blockFrames);
    }

    /// Takes the wanted frames up to this one.
    void lookAgain(int64_t end) {
        const int64_t first = std::exchange(wanted_.first, end);
        if (end <= first || bursts.size() >= maxBursts)
            return;
        FramesResult result =
            runJob({Pool::Max, evenEdges(first, end, end - first), rows_}, {measuring_.control.stop});
        const std::span<double> powers = result.layout.values[0].of(result.data);
        for (int64_t frame = first; frame < end; ++frame)
            if (reachesOverAnEnd(frame))
                dropEndErrors(powers.subspan((frame - first) * job_.bins(), job_.bins()));
        for (size_t cell = 0; cell < powers.size() && !ceiling_.empty(); ++cell)
            powers[cell] = std::min(powers[cell], ceiling_[cell % ceiling_.size()]);
        for (const Burst& burst : findBursts(powers, first, floor_, threshold_))
            bursts.push_back(burst);
    }

    /// The first and the last also stand for the frames beyond them.
    bool reachesOverAnEnd(int64_t frame) const {
        const int64_t start = job_.grid.start(frame);
        const auto gap = std::ranges::upper_bound(missing_.gaps, start, {}, &SampleRange::end);
        return frame == 0 || frame + 1 == frames_ ||
               (gap != missing_.gaps.end() && gap->first < start + job_.size());
    }

    /// Lowers to the floor each cell that those errors could explain.
    void dropEndErrors(std::span<double> powers) {
        for (size_t bin = 0; bin < powers.size() && endErrors_.empty(); ++bin)
            if (powers[bin] >= threshold_ * floor_.powers[bin])
                endErrors_ = endErrorsOf(measuring_, job_, missing_);
        for (size_t bin = 0; bin < endErrors_.size(); ++bin)
            if (powers[bin] < threshold_ * endErrors_[bin])
                powers[bin] = std::min(powers[bin], floor_.powers[bin]);
    }

    Measuring& measuring_;
    FramesJob job_;
    const Missing& missing_;
    const NoiseFloor& floor_;
    double threshold_;
    std::span<const double> ceiling_;
    int64_t frames_;
    RowEdges rows_;
    SampleRange wanted_; ///< in frames
    Extremes extremes_;
    std::vector<double> endErrors_; ///< once they are needed
};

} // namespace

BurstSearch searchBursts(Measuring& measuring, const FramesJob& job, const Missing& missing,
                         const NoiseFloor& floor, double threshold, std::span<const double> ceiling) {
    Search search(measuring, job, missing, floor, threshold, ceiling);
    search.run();
    return {std::move(search.bursts), std::move(search.outline)};
}

} // namespace sidelobe
