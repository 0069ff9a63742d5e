#include "core/spectra/coverage.h"

#include "core/base/overlap.h"
#include "core/base/stopwatch.h"
#include "core/spectra/continuation.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

using Side = ContinuedStretch::Side;

/// The most points in the frames of one job, which bounds the memory.
constexpr int64_t jobPoints = 1 << 21;

int64_t dividedDown(int64_t number, int64_t step) {
    return number / step - (number % step < 0 ? 1 : 0);
}

/// The grid of a job, drawn on past both its ends.
struct Lattice {
    explicit Lattice(const FramesJob& job)
        : first(job.grid.firstSample), hop(job.grid.hop), size(job.size()) {}

    int64_t start(int64_t frame) const { return first + frame * hop; }
    int64_t nearest(int64_t sample) const {
        return dividedDown(2 * (sample - first) + 1 - size + hop, 2 * hop);
    }
    FrameRange meeting(SampleRange samples) const {
        return {dividedDown(samples.first - size - first, hop) + 1,
                dividedDown(samples.end - 1 - first, hop) + 1};
    }

    int64_t first;
    int64_t hop;
    int64_t size;
};

/// Adds the frames that one stretch lacks.
class StretchCover {
public:
    StretchCover(AddedFrames& added, const FramesJob& job, std::span<const double> weightsBefore,
                 ContinuedStretch& samples)
        : added_(added), job_(job), lattice_(job), weightsBefore_(weightsBefore), stretch_(samples.range()),
          samples_(samples), nearest_{lattice_.nearest(stretch_.first),
                                      lattice_.nearest(stretch_.end - 1) + 1} {}

    void run(std::span<const SampleRange> holes) {
        const FrameRange wanted = wantedFrames();
        const FrameRange overStart = overlapOf(wanted, reachingOver(Side::Start));
        const FrameRange overEnd = overlapOf(wanted, reachingOver(Side::End));
        if (overStart.count() > 0 && overEnd.count() > 0)
            samples_.predictAhead();
        FrameRange open = overStart;
        const auto join = [&](FrameRange frames) {
            if (frames.count() <= 0)
                return;
            if (open.count() <= 0 || frames.first > open.end) {
                add(open);
                open.first = frames.first;
            }
            open.end = frames.end;
        };
        for (const SampleRange hole : holes)
            join(overlapOf(wanted, lattice_.meeting(hole)));
        join(overEnd);
        add(open);
        if (added_.hasMean()) {
            takeOff(Side::Start, overStart);
            takeOff(Side::End, overEnd);
        }
    }

private:
    /// The frame of the job whose column takes this one.
    int64_t placeOf(int64_t frame) const {
        const int64_t near = std::clamp(frame, nearest_.first, nearest_.end - 1);
        return near >= job_.grid.count ? job_.grid.total() - 1 : std::max<int64_t>(near, 0);
    }

    FrameRange wantedFrames() const {
        const FrameRange taken = added_.frames();
        const FrameRange all = added_.hasMean() ? lattice_.meeting(stretch_) : nearest_;
        if (placeOf(all.first) >= taken.end || placeOf(all.end - 1) < taken.first)
            return {};
        return {placeOf(all.first) < taken.first ? taken.first : all.first,
                placeOf(all.end - 1) >= taken.end ? taken.end : all.end};
    }

    FrameRange reachingOver(Side side) const {
        const int64_t outside = side == Side::Start ? stretch_.first - 1 : stretch_.end;
        return overlapOf(lattice_.meeting(stretch_), lattice_.meeting({outside, outside + 1}));
    }

    /// The share of a frame's weight that lies past that side.
    double shareOver(Side side, int64_t frame) const {
        const int64_t edge = (side == Side::Start ? stretch_.first : stretch_.end) - lattice_.start(frame);
        const double before = weightsBefore_[std::clamp<int64_t>(edge, 0, lattice_.size)];
        return side == Side::Start ? before : 1 - before;
    }

    /// Calls take(frames, their samples) for a few of the frames at a time.
    template <class Take>
    void inPieces(FrameRange frames, const Take& take) const {
        const int64_t step = std::max<int64_t>(jobPoints / lattice_.size, 1);
        for (int64_t first = frames.first; first < frames.end; first += step) {
            const int64_t end = std::min(first + step, frames.end);
            take(FrameRange{first, end},
                 SampleRange{lattice_.start(first), lattice_.start(end - 1) + lattice_.size});
        }
    }

    void add(FrameRange all) {
        inPieces(all, [&](FrameRange frames, SampleRange samples) {
            std::vector<AddedFrame> list;
            for (int64_t frame = frames.first; frame < frames.end; ++frame)
                list.push_back({.place = placeOf(frame),
                                .weight = 1 - shareOver(Side::Start, frame) - shareOver(Side::End, frame),
                                .held = frame >= nearest_.first && frame < nearest_.end});
            added_.add(samples_.read(samples), list);
        });
    }

    /// Takes out of the means what the continuation of one side has put in.
    void takeOff(Side side, FrameRange all) {
        if (all.count() <= 0)
            return;
        const int64_t size = lattice_.size;
        const int64_t first = (side == Side::Start ? stretch_.first : stretch_.end) - size;
        std::vector<double> put(2 * size);
        std::vector<double> counted(2 * size);
        const FrameRange over = reachingOver(side);
        for (int64_t frame = over.first; frame < over.end; ++frame) {
            const double share = shareOver(side, frame);
            for (int64_t at = 0, place = lattice_.start(frame) - first; at < size; ++at, ++place) {
                const double weight = job_.window[at] * job_.window[at];
                put[place] += (place < size) == (side == Side::Start) ? weight : 0;
                counted[place] += share * weight;
            }
        }
        const auto outwards = [&](std::vector<double> values, bool complex) {
            return side == Side::Start ? reversedInTime(std::move(values), complex) : std::move(values);
        };
        const std::vector<double> alone =
            outwards(samples_.continuation(side).alone(outwards(std::move(put), false),
                                                       outwards(std::move(counted), false)),
                     job_.source.complex);

        const int parts = job_.source.parts();
        inPieces(all, [&](FrameRange frames, SampleRange samples) {
            std::vector<AddedFrame> list;
            for (int64_t frame = frames.first; frame < frames.end; ++frame)
                list.push_back({.place = placeOf(frame), .factor = -shareOver(side, frame)});
            added_.add(std::span(alone).subspan((samples.first - first) * parts, samples.count() * parts),
                       list);
        });
    }

    AddedFrames& added_;
    const FramesJob& job_;
    Lattice lattice_;
    std::span<const double> weightsBefore_;
    SampleRange stretch_;
    ContinuedStretch& samples_;
    FrameRange nearest_; ///< the frames that are the nearest to one of the stretch's samples
};

/// For each place in the window, the share of its squares that comes before it.
std::vector<double> weightsBefore(std::span<const double> window) {
    std::vector<double> sums(window.size() + 1);
    for (size_t at = 0; at < window.size(); ++at)
        sums[at + 1] = sums[at] + window[at] * window[at];
    const double total = sums.back();
    for (double& sum : sums)
        sum /= total;
    return sums;
}

/// `whole` is the job's range, which is one stretch unless it holds a gap.
void addToResult(Backend& backend, const FramesJob& job, ContinuedStretch& whole, const Missing& missing,
                 FramesResult& result, const Control& control, const std::vector<size_t>& untouched) {
    const Stopwatch watch;
    AddedFrames added(backend, job, untouched, result, control);
    const std::vector<double> weights = weightsBefore(job.window);
    auto hole = missing.holes.begin();
    for (const SampleRange stretch : missing.stretchesOf(whole.range())) {
        const auto later =
            std::ranges::lower_bound(hole, missing.holes.end(), stretch.end, {}, &SampleRange::first);
        ContinuedStretch part(whole.reader(), stretch, job.size(), control.stop);
        StretchCover(added, job, weights, stretch == whole.range() ? whole : part).run({hole, later});
        hole = later;
    }
    JobReport report = added.finish();
    // The predictions ran between the jobs.
    report.timing.compute += std::max(watch.seconds() - report.timing.total, 0.0);
    report.timing.total = watch.seconds();
    // The job itself names the back end.
    report.samples = 0;
    result.report.add(report);
}

} // namespace

Missing missingUnder(const FramesJob& job, const FramesResult& result, SampleRange range,
                     const Control& control) {
    if (!isFloat(job.source.encoding.type))
        return {};
    const FrameGrid& grid = job.grid;
    SampleRange spoilt{range.end, range.first};
    const auto include = [&](SampleRange samples) {
        spoilt = {std::min(spoilt.first, samples.first), std::max(spoilt.end, samples.end)};
    };
    const SampleRange tail{grid.start(grid.total() - 1) + job.size(), range.end};
    for (size_t output = 0; output < job.outputs.size(); ++output) {
        const std::vector<int64_t>& edges = job.outputs[output].columnEdges;
        for (size_t column = 0; column + 1 < edges.size(); ++column)
            if (result.frameCounts(output)[column] < double(edges[column + 1] - edges[column]))
                include({grid.start(edges[column]), grid.start(edges[column + 1] - 1) + job.size()});
        if (edges.back() == grid.total() && findMissing(job.source, tail, job.size(), control).count() > 0)
            include(tail);
    }
    if (spoilt.count() <= 0)
        return {};
    const int64_t margin = 2 * job.size() + Continuation::pastFor(job.size());
    return findMissing(
        job.source, {std::max(spoilt.first - margin, range.first), std::min(spoilt.end + margin, range.end)},
        job.size(), control);
}

void addLackingFrames(Backend& backend, const FramesJob& job, SampleRange range, const Missing& missing,
                      FramesResult& result, const Control& control, const std::vector<size_t>& untouched) {
    const BlockReader reader(job.source);
    ContinuedStretch whole(reader, range, job.size(), control.stop);
    addToResult(backend, job, whole, missing, result, control, untouched);
}

Missing cover(Backend& backend, const FramesJob& job, SampleRange range, FramesResult& result,
              const Control& control, const std::vector<size_t>& untouched) {
    Missing missing = missingUnder(job, result, range, control);
    addLackingFrames(backend, job, range, missing, result, control, untouched);
    return missing;
}

CoveredResult runCovered(Backend& backend, const FramesJob& job, SampleRange range, const Control& control) {
    const BlockReader reader(job.source);
    ContinuedStretch whole(reader, range, job.size(), control.stop);
    whole.predictAhead();
    FramesResult result = runFrames(backend, job, control);
    Missing missing = missingUnder(job, result, range, control);
    addToResult(backend, job, whole, missing, result, control, {});
    return {std::move(result), std::move(missing)};
}

void accountForMissing(const Channel& channel, const Missing& missing, std::span<const double> frameCounts,
                       JobReport& report) {
    if (std::reduce(frameCounts.begin(), frameCounts.end()) == 0)
        throw Error(
            ErrorKind::InputOutput,
            fmt::format("Every sample of channel \"{}\" in this time range is missing, NaN or infinite.",
                        channel.name));
    warnOfMissing(channel, missing, report);
}

int64_t framesInGaps(const FramesJob& job, const Missing& missing, FrameRange among) {
    const auto firstFrom = [&](int64_t sample) {
        const int64_t frame =
            dividedDown(sample - 1 - job.size() / 2 - job.grid.firstSample, job.grid.hop) + 1;
        return std::min(std::clamp(frame, among.first, among.end), job.grid.count);
    };
    return std::transform_reduce(missing.gaps.begin(), missing.gaps.end(), int64_t(0), std::plus(),
                                 [&](SampleRange gap) { return firstFrom(gap.end) - firstFrom(gap.first); });
}

} // namespace sidelobe
