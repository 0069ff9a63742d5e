#include "core/io/time/even_clock.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace sidelobe::io {
namespace {

/// The least of the values in a range of rows that only moves on.
class SlidingFloor {
public:
    void add(int64_t row, double value) {
        while (!rising_.empty() && rising_.back().second >= value)
            rising_.pop_back();
        rising_.emplace_back(row, value);
    }
    /// That row, or a later one, must have been added.
    double from(int64_t row) {
        while (rising_.front().first < row)
            rising_.pop_front();
        return rising_.front().second;
    }

private:
    std::deque<std::pair<int64_t, double>> rising_;
};

struct Mean {
    double sum = 0;
    double count = 0;

    void add(double value) {
        sum += value;
        ++count;
    }
    double value() const { return count > 0 ? sum / count : 0; }
};

/// Sums up how late the rows are on their ticks, apart for each run between two pauses.
class Scatter {
public:
    explicit Scatter(const EvenClock& clock) : clock_(clock) {}

    void startRun() { run_ = {}; }

    void add(double tick, double late, bool afterHole) {
        Run& run = run_;
        ++packets_;
        if (run.rows > 0) {
            longestChange_ = std::max(longestChange_, std::abs(late - run.latest));
            squaredChange_.add((late - run.latest) * (late - run.latest));
        }
        if (afterHole)
            changeAtHoles_.add(late - run.latest);
        run.latest = late;
        run.whole = {std::min(run.whole.first, late), std::max(run.whole.second, late)};
        widest_ = std::max(widest_, run.whole.second - run.whole.first);

        const double tickOffset = tick - run.meanTick;
        const double lateOffset = late - run.meanLate;
        ++run.rows;
        run.meanTick += tickOffset / double(run.rows);
        run.meanLate += lateOffset / double(run.rows);
        squares_ += lateOffset * (late - run.meanLate);
        covariance_ += tickOffset * (late - run.meanLate);
        variance_ += tickOffset * (tick - run.meanTick);

        run.window = {std::min(run.window.first, late), std::max(run.window.second, late)};
        run.inWindow.add(late);
        if (run.rows % clock_.window == 0)
            endWindow();
    }

    ClockFit fit() const {
        ClockFit fit{.refined = clock_,
                     .height = height_.value(),
                     .packets = packets_,
                     .holes = int64_t(changeAtHoles_.count)};
        const double slope = variance_ > 0 ? covariance_ / variance_ : 0;
        fit.refined.stepSeconds *= 1 + slope;
        fit.scatterSeconds = std::sqrt(std::max(0.0, squares_ - slope * covariance_) / double(packets_)) *
                             clock_.stepSeconds * double(clock_.packets.rows);
        fit.refined.lateness = top_.value();
        // Only chance lowers the floor, so that shows how far chance may lift it.
        fit.refined.leastRise =
            std::max({std::min((1 + top_.value()) / 2, 0.9) - 2 * drop_.value(), 6 * drop_.value(), 0.5});
        // A whole step down takes back a row that was never lost.
        if (longestDrop_ > 0.75)
            fit.refined.leastRise = std::max(fit.refined.leastRise, 1.5 * longestDrop_);

        // Under real jitter, the floor moves from window to window by as much as the stamps lie above it.
        constexpr double fewWindows = 3;
        const bool few = wander_.count < fewWindows;
        const bool steadyFloor = !few && wander_.value() <= 0.6 * height_.value() + 1e-6;
        // Rounding may run in a sawtooth that is longer than a window.
        const bool bounded = widest_ <= 1.25 * longestChange_ + 1e-6 && (few || longestChange_ < 0.25);
        // Rows that come together were not taken at their stamps, so a floor that moves a little is no
        // jitter.
        const bool near = clock_.packets.rows > 1 && !few && wander_.value() < 0.1 && longestDrop_ < 0.5;
        // A row that is really lost lengthens its step by as much. Few holes show that only roughly.
        const double chance = 2 * std::sqrt(squaredChange_.value() / std::max(1.0, changeAtHoles_.count));
        fit.holds = (steadyFloor || bounded || near) && changeAtHoles_.value() > -std::max(0.3, chance);
        return fit;
    }

private:
    void endWindow() {
        const auto [floor, top] = run_.window;
        height_.add(run_.inWindow.value() - floor);
        top_.add(top - floor);
        if (run_.floor) {
            wander_.add(std::abs(floor - *run_.floor));
            if (floor <= *run_.floor)
                drop_.add(*run_.floor - floor);
            longestDrop_ = std::max(longestDrop_, *run_.floor - floor);
        }
        run_.floor = floor;
        run_.window = Run().window;
        run_.inWindow = {};
    }

    struct Run {
        int64_t rows = 0;
        double latest = 0;
        double meanTick = 0;
        double meanLate = 0;
        std::pair<double, double> whole{HUGE_VAL, -HUGE_VAL}; ///< the least and the most
        std::pair<double, double> window{HUGE_VAL, -HUGE_VAL};
        Mean inWindow;
        std::optional<double> floor; ///< of the window before
    };

    EvenClock clock_;
    Run run_;
    int64_t packets_ = 0;
    double squares_ = 0;
    double covariance_ = 0;
    double variance_ = 0;
    double longestChange_ = 0;
    double longestDrop_ = 0;
    double widest_ = 0;
    Mean height_;
    Mean top_;
    Mean wander_;
    Mean drop_;
    Mean squaredChange_;
    Mean changeAtHoles_;
};

/// Holds each packet back until the floor of a window ahead of it is known.
class TickCounter {
public:
    TickCounter(const EvenClock& clock, const std::function<void(double)>& use)
        : clock_(clock), packetRows_(double(clock.packets.rows)), use_(use), scatter_(clock) {}

    void add(double seconds, int64_t rows) {
        const int64_t row = row_ + std::ssize(waiting_);
        added_ += rows;
        const double late = (seconds / clock_.stepSeconds - double(added_ - 1)) / packetRows_;
        const bool paused =
            !waiting_.empty() && late - waiting_.back().late > double(clock_.window) + clock_.lateness;
        if (paused)
            endRun();
        waiting_.push_back({late, rows});
        ahead_.add(row, late);
        if (std::ssize(waiting_) > clock_.window)
            settle(clock_.leastRise);
    }

    ClockFit finish() {
        // The last packet may be cut short, and still have a whole one's stamp.
        if (waiting_.size() > 1 && double(waiting_.back().rows) < packetRows_) {
            Packet& last = waiting_.back();
            last.late = std::max(last.late - 1 + double(last.rows) / packetRows_,
                                 std::min(last.late, waiting_.end()[-2].late));
            ahead_.add(row_ + std::ssize(waiting_) - 1, last.late);
        }
        endRun();
        return scatter_.fit();
    }

private:
    void endRun() {
        // The last rows may all be late.
        while (!waiting_.empty())
            settle(std::max(clock_.leastRise, 0.25 + 1.25 * clock_.lateness));
        runStart_ = row_;
        behind_ = {};
        scatter_.startRun();
    }

    void settle(double leastRise) {
        const double floor = ahead_.from(row_);
        const double level = row_ == runStart_ ? -HUGE_VAL : behind_.from(row_ - clock_.window);
        if (row_ == 0) {
            origin_ = floor;
        } else if (row_ == runStart_) {
            lost_ = std::max(lost_ + 1, inWholeRows(floor - origin_));
        } else if (const double rise = floor - lost_ - level; rise >= leastRise) {
            lost_ += !clock_.packets.whole ? inWholeRows(rise)
                     : leastRise < 1       ? std::floor(rise + 1 - leastRise)
                                           : std::round(rise);
            rowAfterHole_ = row_;
        }
        const bool afterHole = row_ == rowAfterHole_;
        const double late = waiting_.front().late - lost_;
        const int64_t rows = waiting_.front().rows;
        waiting_.pop_front();
        // A hole may be put a row or two early. Those rows then seem early, and must not lower the floor.
        behind_.add(row_, row_ < rowAfterHole_ + 3 ? std::max(late, level) : late);
        ++row_;
        const double first = double(settled_) + std::round(lost_ * packetRows_);
        settled_ += rows;
        scatter_.add((first + double(rows - 1)) / packetRows_, late, afterHole);
        for (int64_t row = 0; use_ && row < rows; ++row)
            use_(first + double(row));
    }

    double inWholeRows(double packets) const { return std::round(packets * packetRows_) / packetRows_; }

    struct Packet {
        double late = 0; ///< if none were lost
        int64_t rows = 1;
    };

    EvenClock clock_;
    double packetRows_;
    const std::function<void(double)>& use_;
    Scatter scatter_;
    std::deque<Packet> waiting_;
    int64_t added_ = 0; ///< rows
    int64_t settled_ = 0;
    SlidingFloor ahead_;
    SlidingFloor behind_;
    int64_t row_ = 0; ///< the first packet that waits
    int64_t runStart_ = 0;
    int64_t rowAfterHole_ = INT64_MIN;
    double origin_ = 0;
    double lost_ = 0;
};

} // namespace

int64_t forEachPacket(const Stamps& stamps, double apartSeconds,
                      const std::function<void(double, int64_t)>& use) {
    double latest = 0;
    int64_t rows = 0;
    const int64_t resets = stamps.forEach([&](double seconds) {
        if (rows > 0 && seconds - latest >= apartSeconds)
            use(latest, std::exchange(rows, 0));
        latest = seconds;
        ++rows;
    });
    if (rows > 0)
        use(latest, rows);
    return resets;
}

ClockFit countTicks(const Stamps& stamps, const EvenClock& clock, const std::function<void(double)>& use) {
    TickCounter counter(clock, use);
    const int64_t resets = forEachPacket(stamps, clock.packets.apartSeconds,
                                         [&](double seconds, int64_t rows) { counter.add(seconds, rows); });
    ClockFit fit = counter.finish();
    fit.resets = resets;
    return fit;
}

} // namespace sidelobe::io
