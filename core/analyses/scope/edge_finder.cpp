#include "core/analyses/scope/edge_finder.h"

#include "core/analyses/timing/pieces.h"
#include "core/dsp/timing/crossing.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

constexpr int64_t blockSamples = 1 << 15;

/// A stretch within one block, with its edges.
struct Part {
    SampleRange range;
    Settled settled; ///< in samples of the channel
    size_t edgesEnd = 0;
};

/// Finds the edges that lie across the ends of blocks.
class Stitcher {
public:
    Stitcher(const FloatSource& source, float middle) : reader_(source), middle_(middle) {}

    /// The edge that leads into this part, if there is one.
    std::optional<Edge> before(const Part& part) {
        if (part.range.first != end_) {
            last_ = {};
            follows = false;
        }
        end_ = part.range.end;
        if (part.settled.first < 0)
            return std::nullopt;
        const Settled earlier = std::exchange(last_, part.settled);
        if (earlier.last < 0 || earlier.lastIsHigh == part.settled.firstIsHigh)
            return std::nullopt;
        return Edge{crossing({earlier.last, part.settled.first}, !earlier.lastIsHigh), !earlier.lastIsHigh};
    }

    bool follows = false;

private:
    double crossing(SampleRange between, bool rises) {
        auto at = double(between.first);
        for (int64_t first = between.first; first < between.end; first += blockSamples) {
            const auto steps = size_t(std::min(blockSamples, between.end - first));
            const std::span<const float> values = reader_.read({first - 1, first + int64_t(steps) + 2});
            const double onItsSide = crossingBetween(values, 1, steps + 1, middle_) - 1;
            at += (values[1] > middle_) == rises ? double(steps) - onItsSide : onItsSide;
        }
        return at;
    }

    FloatReader reader_;
    float middle_;
    int64_t end_ = -1;
    Settled last_;
};

/// The edges of one piece of the work, by one set of thresholds.
class Comparator {
public:
    void clear() {
        parts_.clear();
        transitions_.clear();
    }

    void scan(std::span<const float> values, SampleRange stretch, Thresholds thresholds) {
        const size_t known = transitions_.size();
        Settled settled = traceLoops().transitions(values, thresholds, transitions_);
        for (Transition& transition : std::span(transitions_).subspan(known))
            transition.at += double(stretch.first);
        if (settled.first >= 0) {
            settled.first += stretch.first;
            settled.last += stretch.first;
        }
        parts_.push_back({stretch, settled, transitions_.size()});
    }

    std::span<const Edge> stitched(Stitcher& stitcher) {
        edges_.resize(transitions_.size() + parts_.size());
        size_t count = 0;
        const auto add = [&](double at, bool rises) {
            edges_[count++] = {at, rises, std::exchange(stitcher.follows, true)};
        };
        for (size_t at = 0; const Part& part : parts_) {
            if (const std::optional<Edge> edge = stitcher.before(part))
                add(edge->at, edge->rises);
            for (; at < part.edgesEnd; ++at)
                add(transitions_[at].at, transitions_[at].rises);
        }
        return std::span(edges_).first(count);
    }

private:
    std::vector<Part> parts_;
    std::vector<Transition> transitions_;
    std::vector<Edge> edges_;
};

/// Counts the times that the signal leaves one state and comes back, with no edge in between.
class RuntCounter {
public:
    explicit RuntCounter(bool leavesUpwards) : leavesUpwards_(leavesUpwards) {}

    void add(std::span<const Edge> moves, std::span<const Edge> edges) {
        auto edge = edges.begin();
        for (const Edge& move : moves) {
            for (; edge != edges.end() && edge->at <= move.at; ++edge)
                lastEdge_ = edge->at;
            if (move.rises == leavesUpwards_)
                left_ = move.at;
            else if (move.follows && lastEdge_ < left_)
                ++count_;
        }
        if (!edges.empty())
            lastEdge_ = edges.back().at;
    }

    int64_t count() const { return count_; }

private:
    bool leavesUpwards_;
    double left_ = -HUGE_VAL;
    double lastEdge_ = -HUGE_VAL;
    int64_t count_ = 0;
};

/// What the pieces share. The arrays are for the edges, and for moves out of the low and the high state.
struct Pass {
    std::array<Thresholds, 3> thresholds;
    std::array<Stitcher, 3> stitchers;
    const std::function<void(std::span<const Edge>)>& take;
    RuntCounter fromLow{true};
    RuntCounter fromHigh{false};
};

class EdgeWorker final : public PieceWorker {
public:
    EdgeWorker(const FloatSource& source, Pass& pass) : reader_(source), pass_(pass) {}

    void work(SampleRange piece) override {
        for (Comparator& comparator : comparators_)
            comparator.clear();
        for (int64_t first = piece.first; first < piece.end; first += blockSamples) {
            const std::span<const float> values =
                reader_.read({first, std::min(first + blockSamples, piece.end)});
            for (const SampleRange stretch : reader_.stretches())
                for (size_t at = 0; at < comparators_.size(); ++at)
                    comparators_[at].scan(values.subspan(stretch.first - first, stretch.count()), stretch,
                                          pass_.thresholds[at]);
        }
    }

    void deliver() override {
        const std::span<const Edge> edges = comparators_[0].stitched(pass_.stitchers[0]);
        pass_.fromLow.add(comparators_[1].stitched(pass_.stitchers[1]), edges);
        pass_.fromHigh.add(comparators_[2].stitched(pass_.stitchers[2]), edges);
        pass_.take(edges);
    }

private:
    FloatReader reader_;
    Pass& pass_;
    std::array<Comparator, 3> comparators_;
};

} // namespace

int64_t findEdges(const Switching& signal, const Control& control,
                  const std::function<void(std::span<const Edge>)>& take) {
    constexpr int64_t pieceSamples = 8 * blockSamples;
    const auto between = [&](double low, double high) {
        const Interval levels = signal.levels();
        return Thresholds{float(pointAt(levels, low)), float(pointAt(levels, (low + high) / 2)),
                          float(pointAt(levels, high))};
    };
    const double settled = signal.noiseShare() > 0.04 ? 0.12 : 0.25;
    const std::array thresholds{between(settled, 1 - settled), between(0.1, 0.45), between(0.55, 0.9)};
    const FloatSource& source = signal.source();
    const auto stitcher = [&](size_t at) { return Stitcher(source, thresholds.at(at).middle); };
    Pass pass{thresholds, {stitcher(0), stitcher(1), stitcher(2)}, take};
    Measuring& measuring = signal.measuring();
    measuring.result.report.add(workInPieces(source.range(), pieceSamples,
                                             source.readers(signal.overview().threads), control,
                                             [&] { return std::make_unique<EdgeWorker>(source, pass); }));
    source.reportMissing(measuring, measuring.channel());
    return pass.fromLow.count() + pass.fromHigh.count();
}

} // namespace sidelobe
