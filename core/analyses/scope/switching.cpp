#include "core/analyses/scope/switching.h"

#include "core/analyses/timing/pieces.h"
#include "core/dsp/timing/crossing.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

constexpr int64_t blockSamples = 1 << 15;

Scaling scalingOf(const Overview& overview) {
    const Interval values = overview.values[0];
    return {values.center(), std::isnormal(values.size()) ? 1 / values.size() : 1};
}

/// From all of a short selection. A long one gives its liveliest part, and blocks from all over it.
StateLevels levelsOf(const FloatSource& source, SampleRange liveliest) {
    constexpr int64_t mostSamples = 1 << 20;
    constexpr int64_t blocks = 32;
    const SampleRange all = source.range();
    std::vector<SampleRange> windows{rangeAbout(liveliest, mostSamples, all)};
    for (int64_t block = 0; block < blocks && all.count() > mostSamples; ++block) {
        const int64_t at = all.first + all.count() / blocks * block;
        windows.push_back({at, at + blockSamples});
    }
    FloatReader reader(source);
    Floats values;
    for (const SampleRange window : windows) {
        const std::span<const float> read = reader.read(window);
        for (const SampleRange stretch : reader.stretches())
            values.insert(values.end(), read.begin() + (stretch.first - window.first),
                          read.begin() + (stretch.end - window.first));
    }
    return stateLevelsOf(std::array{std::span<const float>(values)});
}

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

class EdgeWorker final : public PieceWorker {
public:
    EdgeWorker(const FloatSource& source, Thresholds thresholds, Stitcher& stitcher,
               const std::function<void(std::span<const Edge>)>& take)
        : reader_(source), thresholds_(thresholds), stitcher_(stitcher), take_(take) {}

    void work(SampleRange piece) override {
        parts_.clear();
        transitions_.clear();
        for (int64_t first = piece.first; first < piece.end; first += blockSamples) {
            const std::span<const float> values =
                reader_.read({first, std::min(first + blockSamples, piece.end)});
            for (const SampleRange stretch : reader_.stretches()) {
                const size_t known = transitions_.size();
                Settled settled = traceLoops().transitions(
                    values.subspan(stretch.first - first, stretch.count()), thresholds_, transitions_);
                for (Transition& transition : std::span(transitions_).subspan(known))
                    transition.at += double(stretch.first);
                if (settled.first >= 0) {
                    settled.first += stretch.first;
                    settled.last += stretch.first;
                }
                parts_.push_back({stretch, settled, transitions_.size()});
            }
        }
    }

    void deliver() override {
        edges_.resize(transitions_.size() + parts_.size());
        size_t count = 0;
        const auto add = [&](double at, bool rises) {
            edges_[count++] = {at, rises, std::exchange(stitcher_.follows, true)};
        };
        for (size_t at = 0; const Part& part : parts_) {
            if (const std::optional<Edge> edge = stitcher_.before(part))
                add(edge->at, edge->rises);
            for (; at < part.edgesEnd; ++at)
                add(transitions_[at].at, transitions_[at].rises);
        }
        take_(std::span(edges_).first(count));
    }

private:
    FloatReader reader_;
    Thresholds thresholds_;
    Stitcher& stitcher_;
    const std::function<void(std::span<const Edge>)>& take_;
    std::vector<Part> parts_;
    std::vector<Transition> transitions_;
    std::vector<Edge> edges_;
};

} // namespace

Switching::Switching(Measuring& measuring, const Control& control)
    : measuring_(measuring),
      overview_(overviewOf(measuring, {.source = measuring.channel().source}, measuring.range(), control)),
      source_(measuring.backend, measuring.channel().source, measuring.range(), scalingOf(overview_),
              control.stop),
      levels_(levelsOf(source_, overview_.liveliest.front())) {
    // The highest peaks of noise are apart from the rest too, but not from its spread.
    if (!levels_.areTwo() || (levels_.highShare * (1 - levels_.highShare) < 0.05 && levels_.separation < 7))
        throw measuring.noAnswer("does not switch between two levels in the selection.");
}

double Switching::valueOf(double scaled) const {
    return scaled / source_.scaling().gain + source_.scaling().offset.real();
}

void Switching::findEdges(const Control& control,
                          const std::function<void(std::span<const Edge>)>& take) const {
    constexpr int64_t pieceSamples = 8 * blockSamples;
    const double settled = noiseShare() > 0.04 ? 0.12 : 0.25;
    const Thresholds thresholds{float(pointAt(levels(), settled)), float(levels().center()),
                                float(pointAt(levels(), 1 - settled))};
    Stitcher stitcher(source_, thresholds.middle);
    measuring_.result.report.add(
        workInPieces(source_.range(), pieceSamples, source_.readers(overview_.threads), control,
                     [&] { return std::make_unique<EdgeWorker>(source_, thresholds, stitcher, take); }));
    source_.reportMissing(measuring_, measuring_.channel());
}

} // namespace sidelobe
