#include "core/analyses/scope/skew.h"

#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// Pairs edges of one direction with the nearest of the other channel's, as those come in. Times are seconds.
struct Pairing {
    std::span<const PlacedEdge> edges;
    double rateHz = 1;
    size_t next = 0;
    double before = -HUGE_VAL;

    /// An edge counts only if no nearer one could hide beyond what was `seen`.
    void pairUpTo(double after, Interval seen, Tally& skews) {
        for (; next < edges.size() && edges[next].at / rateHz < after; ++next) {
            const double time = edges[next].at / rateHz;
            const double skew = time - (time - before < after - time ? before : after);
            const double room = std::min(time - seen.low, seen.high - time);
            if (std::isfinite(skew) && (std::abs(skew) < room || edges.size() == 1))
                skews.add(skew);
        }
        before = after;
    }
};

} // namespace

Measuring measuringOfEdges(const Call& call, size_t index, SampleRange range) {
    Measuring measuring(call, index, call.scope.channels[index], range);
    if (measuring.complex())
        throw Error(
            ErrorKind::Usage,
            fmt::format("The analysis edges is for real signals, and channel \"{}\" is complex. Use pulses.",
                        measuring.channel().name));
    measuring.trimMissingEnds();
    return measuring;
}

void addSkews(const Call& call, Measuring& measuring, size_t other, const EdgeTiming& timing) {
    const Channel& own = measuring.channel();
    const Channel& reference = call.scope.channels[other];
    if (own.rateHz.has_value() != reference.rateHz.has_value())
        throw measuring.noAnswer(
            fmt::format("shares no time with channel \"{}\", as only one has a rate.", reference.name));
    const bool shareClock = own.start && reference.start && own.start->clock == reference.start->clock;
    const double later = shareClock ? reference.start->after(*own.start) : 0;
    const auto placeOf = [&](int64_t sample) {
        const double place = (double(sample) / own.rateOrOne() - later) * reference.rateOrOne();
        return int64_t(std::clamp(std::round(place), 0.0, double(reference.sampleCount())));
    };
    Measuring beside =
        measuringOfEdges(call, other, {placeOf(measuring.range().first), placeOf(measuring.range().end)});
    const Switching signal(beside, call.control.part(0.5, 0.7));

    // For like edges and for opposite ones, by the direction of the other channel's.
    std::array<Tally, 2> skews;
    const auto pairing = [&](size_t direction) {
        return Pairing{timing.some.at(direction).items(), own.rateOrOne()};
    };
    std::array pairings{std::array{pairing(0), pairing(1)}, std::array{pairing(1), pairing(0)}};
    Interval seen{later + double(beside.range().first) / reference.rateOrOne(), HUGE_VAL};
    const auto pairUpTo = [&](size_t direction, double after) {
        for (const size_t kind : {0, 1})
            pairings[kind][direction].pairUpTo(after, seen, skews[kind]);
    };
    Tally periods;
    const int64_t runts = findEdges(signal, call.control.part(0.7, 1), [&](std::span<const Edge> edges) {
        for (const Edge& edge : edges) {
            const double time = later + edge.at / reference.rateOrOne();
            if (const double period = time - pairings[0][1].before; edge.rises && std::isfinite(period))
                periods.add(period);
            pairUpTo(edge.rises ? 1 : 0, time);
        }
    });
    seen.high = later + double(beside.range().end) / reference.rateOrOne();
    pairUpTo(0, HUGE_VAL);
    pairUpTo(1, HUGE_VAL);
    measuring.result.report.add(beside.result.report);

    const std::string unit = timeUnit(own);
    measuring.add({"skew_s", "Skew after " + reference.name, unit}, skews[0].median());
    measuring.add({"skew_jitter_s", "Its jitter", unit}, skews[0].deviation());
    measuring.add({"inverted_skew_s", "Skew after its opposite edges", unit}, skews[1].median());
    const std::vector<std::string> keys{"skew_s", "skew_jitter_s", "inverted_skew_s"};
    for (const Doubt& doubt : beside.result.doubts)
        measuring.doubt(doubt.kind, doubt.reason, keys);
    if (runts > 0)
        measuring.doubt(DoubtKind::Band,
                        fmt::format("Channel \"{}\" has runts, so its edges may be missed.", reference.name),
                        keys);
    const double period = std::fmin(
        periods.median(), timing.periods.at(timing.timedDirection()).lengths().median() / own.rateOrOne());
    // One of the two is half a period as a rule, and then has either sign.
    const std::array wanders{skews[0].deviation() > 0.1 * period, skews[1].deviation() > 0.1 * period};
    if (wanders[0] || (wanders[1] && std::abs(skews[1].median()) < std::abs(skews[0].median())))
        measuring.doubt(DoubtKind::Band,
                        fmt::format("The {}edges keep no steady distance from those of channel \"{}\".",
                                    wanders[0] ? "like " : "opposite ", reference.name),
                        wanders[0] && wanders[1] ? std::vector<std::string>{"skew_s", "inverted_skew_s"}
                                                 : std::vector{keys[wanders[0] ? 0 : 2]});
}

} // namespace sidelobe
