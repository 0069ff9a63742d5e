#include "core/analyses/keying/keyed_bursts.h"

#include "core/analyses/timing/pieces.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

using RunState = KeyedRun::State;

/// A burst while its runs come in.
struct OpenBurst {
    Changes changes;
    KeyedBurst burst;
    int64_t runs = 0;
    bool isOne = true;
    double shortest = HUGE_VAL;
    /// Sums over time.
    double length = 0;
    double amplitudes = 0;
    double angles = 0;
    double thresholds = 0;
    /// Sums in which long runs count far more, since short ones may not reach their level.
    std::array<double, 2> weights{};
    std::array<double, 2> middles{};
    double longRuns = 0;
    double margins = 0;
    double marginSquares = 0;
    int64_t nulls = 0;
};

/// Joins runs into bursts, and slices those.
class Collector {
public:
    Collector(const Training& training, const BurstRules& rules)
        : training_(training), slicing_(training.slicing), rules_(rules), usualPeriod_(slicing_.period) {}

    void add(const KeyedRun& run) {
        if (run.state == RunState::Gap || (isOpen() && endsBefore(run)))
            close();
        if (run.state == RunState::Gap)
            return;
        if (run.state == RunState::Either && open_.runs == 0) {
            if (!tone_)
                tone_ = run;
            tone_->times.high = open_.burst.times.high = run.times.high;
            return;
        }
        if (run.state != RunState::Either)
            threshold_ = run.threshold;
        if (tone_)
            take(*std::exchange(tone_, std::nullopt));
        take(run);
    }

    KeyedBursts finish() && {
        close();
        return std::move(found_);
    }

private:
    bool isOpen() const { return open_.runs > 0 || tone_; }

    /// The longest run of zeros in random bits grows as the logarithm of their count.
    bool endsBefore(const KeyedRun& run) const {
        const double pause = run.times.low - open_.burst.times.high;
        if (rules_.pause || slicing_.isFsk)
            return pause > rules_.pause.value_or(1.5 * slicing_.period);
        const double symbols = pause / std::max(slicing_.period, open_.runs > 2 ? open_.shortest : 0);
        return symbols > 8.5 &&
               (training_.hasShortRuns || symbols > std::max(19.5, 10 + std::log2(open_.runs)));
    }

    void change(double time) {
        constexpr size_t mostChanges = 1 << 21;
        ++open_.runs;
        std::vector<double>& times = open_.changes.times;
        if (times.size() < mostChanges && found_.isWhole) {
            if (times.size() > 1)
                open_.shortest = std::min(open_.shortest, time - times.back());
            times.push_back(time);
        }
    }

    void take(const KeyedRun& run) {
        const bool isOne =
            run.state == RunState::Either ? run.angle > threshold_ : run.state == RunState::One;
        Interval& times = open_.burst.times;
        if (open_.runs == 0) {
            times.low = run.times.low;
            open_.changes.startsWithOne = isOne;
            open_.changes.hasTrueStart = !slicing_.isFsk && !run.isCutBefore;
            change(run.times.low);
        } else if (isOne != open_.isOne) {
            change((times.high + run.times.low) / 2);
        } else if (!slicing_.isFsk && run.times.low > times.high) {
            change(times.high);
            change(run.times.low);
            open_.nulls += run.followsNull ? 1 : 0;
        }
        times.high = run.times.high;
        open_.isOne = isOne;
        open_.changes.hasTrueEnd = !slicing_.isFsk && !run.isCutAfter;
        open_.burst.isCut |= run.isCutBefore || run.isCutAfter;
        const double length = run.times.size();
        const double weight = length > 1.5 * usualPeriod_ ? 1 : 0.02;
        open_.weights[isOne ? 1 : 0] += weight;
        open_.middles[isOne ? 1 : 0] += weight * run.middle;
        if (length > 1.5 * usualPeriod_ && run.state != RunState::Either) {
            const double level = slicing_.isFsk ? run.angle : run.amplitude;
            open_.longRuns += 1;
            const double margin = (run.middle - run.threshold) / (level - run.threshold);
            open_.margins += margin;
            open_.marginSquares += margin * margin;
        }
        open_.length += length;
        open_.angles += length * run.angle;
        open_.amplitudes += length * run.amplitude;
        open_.thresholds += length * threshold_;
    }

    /// A short burst may lack runs of one symbol, so it takes the clock of the others if that fits.
    ClockFit clockOf(const Changes& changes) {
        constexpr size_t ampleRuns = 16;
        const std::vector<double> runs = changes.firstRuns();
        if (runs.empty())
            return {usualPeriod_};
        const ClockFit usual = fitClockAt(runs, usualPeriod_);
        const bool hasSingles =
            std::ranges::any_of(runs, [&](double run) { return std::abs(run) < 1.5 * usualPeriod_; });
        if (usual.score > 0.85 && (hasSingles || runs.size() < ampleRuns))
            return usual;
        if (rules_.hasPeriod)
            return fitClockNear(runs, usualPeriod_);
        const ClockFit own = findClock(runs, slicing_.clockSearch(*training_.demodulator));
        if (own.score < 0.5 || (runs.size() < ampleRuns && (usual.score > 0.6 || own.score < 0.85)))
            return usual.score > 0.3 ? usual : ClockFit{usualPeriod_};
        if (runs.size() >= ampleRuns)
            usualPeriod_ = own.period;
        return own;
    }

    void list(KeyedBurst burst) {
        Changes& changes = open_.changes;
        const bool hasAll = std::ssize(changes.times) == open_.runs;
        if (hasAll)
            changes.times.push_back(burst.times.high);
        burst.sliced = sliceSymbols(changes, clockOf(changes), std::nullopt,
                                    {KeyedBursts::mostSymbols - symbols_, KeyedBursts::mostEdges - edges_});
        symbols_ += burst.sliced.symbols.size();
        edges_ += burst.sliced.edges.size() - 1;
        found_.isWhole = hasAll && burst.sliced.isWhole;
        if (const std::optional<double> edge = rules_.rigidEdge;
            edge &&
            (found_.listed.empty() || burst.distanceFrom(*edge) < found_.listed.back().distanceFrom(*edge))) {
            if (!found_.listed.empty())
                found_.listed.back().changes = {};
            burst.changes = std::move(changes);
        }
        burst.training = &training_;
        found_.listed.push_back(std::move(burst));
    }

    void close() {
        if (!isOpen())
            return;
        const Gate& gate = slicing_.gate;
        const double length = open_.length;
        KeyedBurst& burst = open_.burst;
        const double top = tone_ ? tone_->amplitude : open_.amplitudes / length;
        const Interval middles{open_.middles[0] / open_.weights[0], open_.middles[1] / open_.weights[1]};
        burst.amplitude = slicing_.isFsk ? top : middles.high;
        if (open_.longRuns >= 4)
            burst.levelError = std::sqrt(
                std::max(0.0, open_.longRuns * open_.marginSquares / (open_.margins * open_.margins) - 1));
        burst.onlyDips = open_.nulls >= 4 && 2 * double(open_.nulls) > 0.9 * double(open_.runs - 1);
        burst.threshold = open_.thresholds / length;
        burst.angles = slicing_.isFsk ? middles : Interval{open_.angles / length, open_.angles / length};
        // A few runs fit any clock, so they may be a scrap of a burst that fades in and out of the noise.
        const bool isScrap =
            open_.runs > 1 && open_.runs < 8 && gate.contrast > 20 && std::isfinite(gate.contrast);
        if (top - gate.floor < (isScrap ? 2 : 1.15) * (gate.opens - gate.floor)) {
            if (++found_.weak <= int64_t(KeyedBursts::mostBursts))
                found_.firstWeak.push_back(burst.times);
        } else if (open_.runs < 2 && (tone_ || !rules_.hasPeriod || length < slicing_.period / 2)) {
            ++found_.unkeyed;
        } else {
            ++found_.count;
            found_.isWhole &=
                found_.listed.size() < KeyedBursts::mostBursts && symbols_ < KeyedBursts::mostSymbols;
            if (found_.isWhole)
                list(std::move(burst));
        }
        tone_.reset();
        open_ = {};
    }

    const Training& training_;
    const Slicing& slicing_;
    const BurstRules& rules_;
    double usualPeriod_;
    OpenBurst open_;
    std::optional<KeyedRun> tone_; ///< with which the open burst began, until a threshold tells its state
    float threshold_ = 0;
    KeyedBursts found_;
    size_t symbols_ = 0;
    size_t edges_ = 0;
};

class RunWorker final : public PieceWorker {
public:
    RunWorker(const Training& training, Collector& collector)
        : demodulator_(*training.demodulator), smoothing_(training.slicing.smoothing), reader_(demodulator_),
          finder_(demodulator_, training.slicing), collector_(collector) {}

    void work(SampleRange piece) override {
        constexpr int64_t marginCells = 512;
        const auto timeOf = [&](int64_t cell) {
            return (double(cell * smoothing_.cell) - 0.5) * double(demodulator_.down());
        };
        runs_.clear();
        for (const KeyedTrace& trace :
             reader_.read({piece.first - marginCells, piece.end + marginCells}, smoothing_))
            finder_.find(trace, {timeOf(piece.first), timeOf(piece.end)}, runs_);
    }

    void deliver() override {
        for (const KeyedRun& run : runs_)
            collector_.add(run);
    }

private:
    const Demodulator& demodulator_;
    Smoothing smoothing_;
    Demodulator::Reader reader_;
    RunFinder finder_;
    Collector& collector_;
    std::vector<KeyedRun> runs_;
};

} // namespace

KeyedBursts findKeyedBursts(Measuring& measuring, const Training& training, const BurstRules& rules,
                            const Control& control) {
    constexpr int64_t pieceCells = 1 << 14;
    const Demodulator& demodulator = *training.demodulator;
    Collector collector(training, rules);
    measuring.result.report.add(
        workInPieces(demodulator.cells(training.slicing.smoothing.cell), pieceCells,
                     demodulator.source().readers(demodulator.tuning().threads), control,
                     [&] { return std::make_unique<RunWorker>(training, collector); }));
    return std::move(collector).finish();
}

void sliceRigidly(KeyedBursts& found, double edge, std::optional<double> period) {
    KeyedBurst& burst = *std::ranges::min_element(found.listed, {}, [&](const KeyedBurst& own) {
        return own.changes.times.empty() ? HUGE_VAL : own.distanceFrom(edge);
    });
    if (burst.changes.times.empty())
        return;
    burst.sliced = sliceSymbols(burst.changes, {period.value_or(burst.sliced.period)}, edge,
                                {KeyedBursts::mostSymbols, KeyedBursts::mostEdges});
    burst.isRigid = true;
    found.isWhole &= burst.sliced.isWhole;
}

} // namespace sidelobe
