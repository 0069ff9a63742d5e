#include "core/io/time/even_clock.h"

#include <algorithm>
#include <cmath>
#include <deque>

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
        if (run.rows > 0)
            longestChange_ = std::max(longestChange_, std::abs(late - run.latest));
        if (afterHole)
            changeAtHoles_.add(late - run.latest);
        run.latest = late;
        run.whole = {std::min(run.whole.first, late), std::max(run.whole.second, late)};
        widest_ = std::max(widest_, run.whole.second - run.whole.first);

        const double tickOffset = tick - run.meanTick;
        ++run.rows;
        run.meanTick += tickOffset / double(run.rows);
        run.meanLate += (late - run.meanLate) / double(run.rows);
        covariance_ += tickOffset * (late - run.meanLate);
        variance_ += tickOffset * (tick - run.meanTick);

        run.window = {std::min(run.window.first, late), std::max(run.window.second, late)};
        run.inWindow.add(late);
        if (run.rows % clock_.window == 0)
            endWindow();
    }

    ClockFit fit() const {
        ClockFit fit{.refined = clock_, .height = height_.value()};
        fit.refined.stepSeconds *= 1 + (variance_ > 0 ? covariance_ / variance_ : 0);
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
        // A row that is really lost lengthens its step by as much.
        fit.holds = (steadyFloor || bounded) && changeAtHoles_.value() > -0.3;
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
    double covariance_ = 0;
    double variance_ = 0;
    double longestChange_ = 0;
    double longestDrop_ = 0;
    double widest_ = 0;
    Mean height_;
    Mean top_;
    Mean wander_;
    Mean drop_;
    Mean changeAtHoles_;
};

/// Holds each row back until the floor of a window ahead of it is known.
class TickCounter {
public:
    TickCounter(const EvenClock& clock, const std::function<void(double)>& use)
        : clock_(clock), use_(use), scatter_(clock) {}

    void add(double seconds) {
        const int64_t row = row_ + std::ssize(waiting_);
        const double late = seconds / clock_.stepSeconds - double(row);
        const bool paused =
            !waiting_.empty() && late - waiting_.back() > double(clock_.window) + clock_.lateness;
        if (paused)
            endRun();
        waiting_.push_back(late);
        ahead_.add(row, late);
        if (std::ssize(waiting_) > clock_.window)
            settle(clock_.leastRise);
    }

    ClockFit finish() {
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
            lost_ = std::max(lost_ + 1, std::round(floor - origin_));
        } else if (const double rise = floor - lost_ - level; rise >= leastRise) {
            lost_ += leastRise < 1 ? std::floor(rise + 1 - leastRise) : std::round(rise);
            rowAfterHole_ = row_;
        }
        const bool afterHole = row_ == rowAfterHole_;
        const double late = waiting_.front() - lost_;
        waiting_.pop_front();
        // A hole may be put a row or two early. Those rows then seem early, and must not lower the floor.
        behind_.add(row_, row_ < rowAfterHole_ + 3 ? std::max(late, level) : late);
        const double tick = double(row_++) + lost_;
        scatter_.add(tick, late, afterHole);
        if (use_)
            use_(tick);
    }

    EvenClock clock_;
    const std::function<void(double)>& use_;
    Scatter scatter_;
    std::deque<double> waiting_; ///< how late each row is, if none were lost
    SlidingFloor ahead_;
    SlidingFloor behind_;
    int64_t row_ = 0; ///< the first that waits
    int64_t runStart_ = 0;
    int64_t rowAfterHole_ = INT64_MIN;
    double origin_ = 0;
    double lost_ = 0;
};

} // namespace

ClockFit countTicks(const Stamps& stamps, const EvenClock& clock, const std::function<void(double)>& use) {
    TickCounter counter(clock, use);
    const int64_t resets = stamps.forEach([&](double seconds) { counter.add(seconds); });
    ClockFit fit = counter.finish();
    fit.resets = resets;
    return fit;
}

} // namespace sidelobe::io
