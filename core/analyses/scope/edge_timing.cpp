#include "core/analyses/scope/edge_timing.h"

#include <utility>

namespace sidelobe {

void Periods::add(double at) {
    if (chain_.count == 0) {
        chain_.first = at;
    } else {
        const double period = at - chain_.last;
        lengths_.add(period);
        if (chain_.count > 1) {
            changes_ += 1;
            changeSquares_ += (period - chain_.period) * (period - chain_.period);
        }
        chain_.period = period;
    }
    chain_.last = at;
    chain_.times += at - chain_.first;
    chain_.products += chain_.count * (at - chain_.first);
    chain_.count += 1;
}

void Periods::interrupt() {
    const double count = chain_.count;
    products_ += chain_.products - (count - 1) / 2 * chain_.times;
    squares_ += count * (count * count - 1) / 12;
    chain_ = {};
}

EdgeTiming timeEdges(const Switching& signal, const Control& control) {
    EdgeTiming timing;
    // The times of the last edge and of the one before it, since the last interruption.
    double last = -HUGE_VAL;
    double beforeLast = -HUGE_VAL;
    bool rose = false;
    const auto interrupt = [&] {
        if (last > -HUGE_VAL)
            timing.some[rose ? 1 : 0].add({last, rose, {beforeLast, HUGE_VAL}});
        last = -HUGE_VAL;
        for (Periods& periods : timing.periods)
            periods.interrupt();
    };
    timing.runts = findEdges(signal, control, [&](std::span<const Edge> edges) {
        for (const Edge& edge : edges) {
            const size_t direction = edge.rises ? 1 : 0;
            if (edge.follows) {
                timing.some[1 - direction].add({last, rose, {beforeLast, edge.at}});
                timing.stays[1 - direction] += 1;
                timing.stayed[1 - direction] += edge.at - last;
            } else {
                interrupt();
            }
            beforeLast = std::exchange(last, edge.at);
            rose = edge.rises;
            ++timing.counts[direction];
            timing.periods[direction].add(edge.at);
        }
    });
    interrupt();
    return timing;
}

} // namespace sidelobe
