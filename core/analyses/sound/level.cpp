#include "core/analyses/clipping.h"
#include "core/analyses/sound/level_meter.h"
#include "core/analyses/sound/weighting.h"
#include "core/base/round_step.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// The usual three come first, so that a picture's heading shows them.
constexpr std::array percentiles{10, 50, 90, 1, 5, 95, 99};

/// Such as "LAFmax" and "LAeq".
struct Symbols {
    std::string weighted;
    std::string timed;
};

ResultTable historyOf(const Measuring& measuring, const MeterLog& log, const Intervals& intervals,
                      const Symbols& symbols) {
    ResultTable table{"history",
                      "History",
                      {{"time_s", "Time", "s", powerOfTenBelow(intervals.seconds() / 10)},
                       measuring.decibelLevel("level_db", symbols.timed),
                       measuring.decibelLevel("lmax_db", symbols.timed + "max"),
                       measuring.decibelLevel("leq_db", symbols.weighted + "eq")}};
    for (int64_t index = 0; index < intervals.count(); ++index) {
        const MeterSpan& span = log.intervals[index];
        const Interval seconds = intervals.secondsOf(index);
        table.rows.push_back(
            {{seconds.high, measuring.decibelsOf(span.last), measuring.decibelsOf(span.greatest),
              measuring.decibelsOf(span.energy / double(span.count))},
             {.seconds = seconds}});
    }
    return table;
}

void draw(Measuring& measuring, const ResultTable& history, const MeterLog& log, const Symbols& symbols) {
    const std::string& unit = history.columns[1].unit;
    const double greatestDb = measuring.decibelsOf(log.whole.greatest);
    // After digital silence a detector falls without end.
    const auto shown = [&](double levelDb) { return levelDb > greatestDb - 160 ? levelDb : NAN; };
    PlotTrace level{symbols.timed};
    PlotTrace greatest{.name = symbols.timed + "max of each interval", .colour = 2};
    for (const ResultRow& row : history.rows) {
        level.x.push_back(row.values[0]);
        level.y.push_back(shown(row.values[1]));
        greatest.y.push_back(shown(row.values[2]));
    }
    greatest.x = level.x;
    const double leqDb = measuring.decibelsOf(log.whole.energy / double(log.whole.count));
    const PlotTrace leq{symbols.weighted + "eq",
                        {history.rows.front().mark.seconds->low, level.x.back()},
                        {leqDb, leqDb},
                        1,
                        true};
    PlotPane over{
        .x = {"Time", "s"}, .y = {"Level", unit}, .traces = {level, greatest, leq}, .title = "History"};
    if (std::isfinite(greatestDb))
        over.markers.push_back(
            {double(log.greatestAt) / measuring.rateHz(), greatestDb, symbols.timed + "max"});
    measuring.result.plot = over;

    PlotTrace exceeded{symbols.timed};
    for (int percent = 1; percent < 100; ++percent) {
        exceeded.x.push_back(percent);
        exceeded.y.push_back(shown(measuring.decibelsOf(log.exceededFor(percent))));
    }
    measuring.result.panesBelow.push_back({.x = {"Share of the time above the level", "%"},
                                           .y = {"Level", unit},
                                           .traces = {exceeded},
                                           .title = "Percentiles"});
}

void run(Measuring& measuring) {
    measuring.requireRealWithRate();
    const std::string weighting = measuring.given.text("weighting").value();
    const TimeWeighting& timing = *std::ranges::find(
        timeWeightings, measuring.given.text("time-weighting").value(), &TimeWeighting::letter);
    const Intervals intervals(measuring, 0.01, 500, 1'000'000);
    const MeterLog log = runMeter(measuring, weighting, timing, intervals);
    checkExtremes(measuring);

    const Symbols symbols{"L" + weighting, "L" + weighting + timing.letter};
    const double seconds = double(measuring.range().count()) / measuring.rateHz();
    const double power = log.whole.energy / double(log.whole.count);
    const auto add = [&](const std::string& key, const std::string& label, double own) {
        measuring.add(measuring.decibelLevel(key, label), measuring.decibelsOf(own));
    };
    add("leq_db", symbols.weighted + "eq", power);
    add("lmax_db", symbols.timed + "max", log.whole.greatest);
    add("lmin_db", symbols.timed + "min", log.least);
    add("lpeak_db", symbols.weighted + "peak", log.peak * log.peak);

    std::vector<std::string> settledKeys{"lmin_db"};
    for (const int percent : percentiles) {
        settledKeys.push_back(fmt::format("l{}_db", percent));
        add(settledKeys.back(), symbols.timed + std::to_string(percent), log.exceededFor(percent));
    }
    add("sel_db", symbols.weighted + "E", power * seconds);
    measuring.add({"lmax_s", "Highest at", "s", 1e-3}, double(log.greatestAt) / measuring.rateHz());
    measuring.add({"duration_s", "Duration", "s"}, seconds);
    measuring.add({"interval_s", "Interval", "s"}, intervals.seconds());

    Result& result = measuring.result;
    result.tables.push_back(historyOf(measuring, log, intervals, symbols));
    draw(measuring, result.tables.back(), log, symbols);
    result.summary = fmt::format("{}, {} weighting, {}", spanText(result.origin), weighting, timing.name);
    result.facts = Json::object({{"weighting", weighting}, {"time_weighting", std::string(timing.letter)}});
    noteIfUncalibrated(measuring);

    if (seconds < timing.seconds) {
        settledKeys.insert(settledKeys.end(), {"lmax_db", "history.level_db", "history.lmax_db"});
        measuring.doubt(
            DoubtKind::Averages,
            fmt::format("The selection is shorter than the {} time constant of {} s, so it is taken "
                        "as a part of a steady sound.",
                        timing.name, timing.seconds),
            settledKeys);
    } else if (std::isnan(log.least)) {
        measuring.doubt(
            DoubtKind::Averages,
            fmt::format("The {} detector does not settle in so short a selection of an unsteady "
                        "sound, so its least level is not known, and its percentiles rest on how it started.",
                        timing.name),
            settledKeys);
    }
}

} // namespace

Analysis levelAnalysis() {
    return {.name = "level",
            .title = "Sound level meter",
            .summary = "Leq, the greatest, least and peak levels, percentiles and the history (IEC 61672)",
            .example = "street.wav --sensitivity 0.05/Pa --max lmax_db=80 -o history.csv",
            .parameters = {{.name = "weighting",
                            .valueName = "NAME",
                            .help = "The frequency weighting",
                            .choices = {"A", "C", "Z"},
                            .label = "Weighting",
                            .initial = "A"},
                           {.name = "time-weighting",
                            .valueName = "NAME",
                            .help = "Fast, Slow or Impulse",
                            .choices = {"F", "S", "I"},
                            .label = "Time weighting",
                            .initial = "F"},
                           {.name = "interval",
                            .valueName = "S",
                            .help = "The step of the history (default: for up to 500 rows)",
                            .label = "Interval"}},
            .settings = {},
            .run = run};
}

} // namespace sidelobe
