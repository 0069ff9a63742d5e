#include "core/analyses/keying/pulse_finder.h"
#include "core/analyses/keying/wording.h"
#include "core/dsp/timing/tally.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t mostRows = 20000;

enum Column : size_t { Start, Width, Pri, Level, Frequency, Chirp, Columns };

struct Train {
    std::vector<ResultRow> rows;
    std::array<Tally, Columns> tallies;
    int64_t cut = 0;
    int64_t weak = 0;
    int64_t withNulls = 0;
    double lastStart = 0;
    double lastWidth = 0;
    /// Sums over the whole intervals.
    double onSeconds = 0;
    double allSeconds = 0;
};

void addTo(Train& train, const Measuring& measuring, const Demodulator& demodulator, const Gate& gate,
           const Pulse& pulse) {
    if (pulse.isCut) {
        ++train.cut;
        return;
    }
    const double start = demodulator.secondsOf(pulse.times.low);
    const double width = demodulator.secondsOf(pulse.times.size());
    const double slope = std::isnan(pulse.slope) ? 0 : pulse.slope;
    const double rateHz = demodulator.tuning().channel.rateOrOne();
    const std::array<double, Columns> values{
        start,
        width,
        pulse.follows ? start - train.lastStart : NAN,
        decibelsOfAmplitude(measuring, demodulator, pulse.amplitude, gate.floor),
        demodulator.hertzOf(pulse.angle + slope * (pulse.times.center() - pulse.fitted.center())),
        pulse.slope * rateHz * rateHz / double(demodulator.down())};
    for (size_t column = Width; column < Columns; ++column)
        train.tallies[column].add(values[column]);
    if (pulse.follows) {
        train.onSeconds += train.lastWidth;
        train.allSeconds += values[Pri];
    }
    train.withNulls += pulse.hasNull ? 1 : 0;
    train.lastStart = start;
    train.lastWidth = width;
    train.weak += pulse.amplitude - gate.floor < gate.opens - gate.floor ? 1 : 0;
    if (train.rows.size() < mostRows)
        train.rows.push_back({{values.begin(), values.end()},
                              {std::to_string(train.rows.size() + 1), demodulator.tuning().givenHz,
                               Interval{start, start + width}}});
}

std::vector<Quantity> columnsOf(const Measuring& measuring) {
    const Channel& channel = measuring.channel();
    return {instant(measuring, "start_s", "Start"),
            {"width_s", "Width", timeUnit(channel)},
            {"pri_s", "Interval", timeUnit(channel)},
            measuring.decibelLevel("peak_db", "Level"),
            carrierFrequency(measuring, "frequency", "Frequency"),
            {"chirp_rate_hz_per_s", "Chirp rate", channel.rateHz ? "Hz/s" : "cycles/sample²"}};
}

ResultTable statisticsOf(const Train& train, const std::vector<Quantity>& columns) {
    ResultTable table{"statistics", "Statistics", {columns.begin() + Width, columns.end()}, {}, true};
    for (const auto& [name, statistic] :
         {std::pair{"Mean", &Tally::mean}, std::pair{"Deviation", &Tally::deviation},
          std::pair{"Least", &Tally::least}, std::pair{"Greatest", &Tally::greatest}}) {
        ResultRow& row = table.rows.emplace_back(ResultRow{.mark = {name}});
        for (size_t column = Width; column < Columns; ++column)
            row.values.push_back((train.tallies[column].*statistic)());
    }
    return table;
}

/// The envelope and the frequency of the first pulse.
std::vector<PlotPane> firstPulsePanes(const Measuring& measuring, const Demodulator& demodulator,
                                      Smoothing smoothing, Interval seconds) {
    constexpr double mostPoints = 4000;
    const double outputsPerSecond = demodulator.tuning().channel.rateOrOne() / double(demodulator.down());
    if (const double least = 2 * seconds.size() * outputsPerSecond / mostPoints; least > smoothing.outputs())
        smoothing = Smoothing::over(least);
    const auto cellAt = [&](double share) {
        return int64_t(pointAt(seconds, share) * outputsPerSecond / double(smoothing.cell));
    };
    PlotTrace envelope{"Envelope"};
    PlotTrace frequency{"Frequency"};
    Demodulator::Reader reader(demodulator);
    for (const KeyedTrace& trace : reader.read({cellAt(-0.3) - 4, cellAt(1.3) + 5}, smoothing)) {
        Floats angles(trace.products.size() / 2);
        traceLoops().angles(trace.products.data(), demodulator.turn(), angles);
        for (size_t at = 0; at < trace.amplitudes.size(); ++at) {
            const double time = demodulator.secondsOf(trace.timeAt(double(at)));
            envelope.x.push_back(time - seconds.low);
            envelope.y.push_back(demodulator.valueOf(trace.amplitudes[at]));
            const bool isOn =
                seconds.contains(time) && seconds.contains(time - demodulator.secondsOf(trace.step));
            frequency.y.push_back(isOn && !angles.empty() ? demodulator.hertzOf(angles[at]) : NAN);
        }
    }
    frequency.x = envelope.x;
    const Channel& channel = measuring.channel();
    const PlotAxis x{"From the start of the first pulse", timeUnit(channel)};
    std::vector<PlotPane> panes{
        {.x = x, .y = {"Amplitude", channel.unit}, .traces = {envelope}, .title = "Shape"}};
    if (!demodulator.tuning().isTrace)
        panes.push_back(
            {.x = x, .y = {"Frequency", frequencyUnit(channel)}, .traces = {frequency}, .title = "Chirp"});
    return panes;
}

void draw(Measuring& measuring, const Demodulator& demodulator, Smoothing smoothing,
          const ResultTable& table) {
    const auto paneOf = [&](size_t column) {
        const Quantity& quantity = table.columns[column];
        PlotTrace trace{.name = quantity.label, .crosses = true};
        for (const ResultRow& row : table.rows) {
            trace.x.push_back(row.values[Start]);
            trace.y.push_back(row.values[column]);
        }
        return PlotPane{.x = {"Time", timeUnit(measuring.channel())},
                        .y = {quantity.label, quantity.unit},
                        .traces = {std::move(trace)},
                        .title = quantity.label};
    };
    std::vector<PlotPane> panes =
        firstPulsePanes(measuring, demodulator, smoothing, table.rows.front().mark.seconds.value());
    panes.insert(panes.end(), {paneOf(Level), paneOf(Width)});
    if (table.rows.size() > 1)
        panes.push_back(paneOf(Pri));
    measuring.result.plot = std::move(panes.front());
    measuring.result.panesBelow = {panes.begin() + 1, panes.end()};
}

void run(Measuring& measuring) {
    const std::optional<double> thresholdDb = measuring.given.number("threshold");
    const Tuning tuning = tune(measuring, {"peak_db", "pulses.peak_db", "statistics.peak_db"}, false,
                               measuring.control.part(0, 0.4));
    const bool narrows = pulsesNeedFilter(measuring, tuning);
    const std::string polarity = measuring.given.text("polarity").value();
    if (polarity == "negative" && !tuning.isTrace)
        throw measuring.given.refusal("polarity", "auto or positive for a carrier");
    const bool inverts =
        polarity == "negative" ||
        (polarity == "auto" && tuning.isTrace && pulsesGoDown(Probe(Demodulator(measuring, tuning, false))));
    const Demodulator demodulator(measuring, tuning, narrows, inverts);
    const Probe probe = pulseProbeOf(demodulator);
    PulseSearch search = pulseSearchFor(probe, std::nullopt);
    const double floor = search.gate.floor;
    if (thresholdDb) {
        const double base = tuning.isTrace ? floor : 0;
        const double unitDb = decibelsOfAmplitude(measuring, demodulator, base + 1, floor);
        search = pulseSearchFor(probe, base + std::pow(10, (*thresholdDb - unitDb) / 20));
    }

    Train train;
    Result& result = measuring.result;
    result.report.add(
        findPulses(demodulator, search, measuring.control.part(0.4, 1),
                   [&](const Pulse& pulse) { addTo(train, measuring, demodulator, search.gate, pulse); }));
    if (!tuning.givenHz)
        demodulator.source().reportMissing(measuring, measuring.channel());

    const std::vector<Quantity> columns = columnsOf(measuring);
    const int64_t count = train.tallies[Width].count();
    result.summary = listeningText(measuring, demodulator);
    measuring.add({"count", "Pulses", "", 1}, double(count));
    for (size_t column = Width; column < Columns; ++column)
        measuring.add(columns[column], train.tallies[column].median());
    measuring.add({"duty_percent", "Duty", "%"}, 100 * train.onSeconds / train.allSeconds);
    measuring.add({"cut", "Cut pulses", "", 1}, double(train.cut));
    measuring.add(measuring.decibelLevel("threshold_db", "Threshold"),
                  std::isinf(search.gate.opens)
                      ? NAN
                      : decibelsOfAmplitude(measuring, demodulator, search.gate.opens, floor));
    const ResultTable statistics = statisticsOf(train, columns);
    result.tables = {{"pulses", "Pulses", columns, std::move(train.rows)}, statistics};
    if (count == 0) {
        if (train.cut > 0)
            measuring.doubt(DoubtKind::Band,
                            "There is a signal, but no pulse both starts and ends in the selection.",
                            {"count", "pulses"});
        else
            measuring.note("No pulse stands out of the noise.");
        return;
    }
    draw(measuring, demodulator, search.smoothing, result.tables[0]);

    if (count > int64_t(mostRows))
        measuring.doubt(
            DoubtKind::Missing,
            fmt::format("The list stops at {} pulses. The count and the statistics are of all.", mostRows),
            {"pulses"});
    const double blur =
        std::max({search.smoothing.outputs() * double(demodulator.down()), demodulator.blur(), tuning.blur});
    if (train.tallies[Width].least() < 2.5 * demodulator.secondsOf(blur))
        measuring.doubt(
            DoubtKind::Band,
            "Some pulses are too short for the sample rate, the band or the smoothing that the noise "
            "calls for. They read too wide and too weak.",
            {"count", "width_s", "peak_db", "chirp_rate_hz_per_s", "duty_percent", "pulses", "statistics"});
    if (train.withNulls > 0)
        measuring.doubt(DoubtKind::Band, "The carrier only dips between some pulses, and does not rest. They "
                                         "were joined where its phase reverses, as under a phase code.");
    checkCarrier(measuring, tuning,
                 (train.tallies[Frequency].median() - measuring.centerHz()) * train.tallies[Width].median());
    if (train.weak > 0 && !thresholdDb)
        measuring.doubt(
            DoubtKind::Band,
            "Some pulses barely pass the threshold, so others may have been missed. Give their band "
            "with --from and --to, or a --threshold above them.");
}

} // namespace

Analysis pulsesAnalysis() {
    return {.name = "pulses",
            .title = "Pulses",
            .summary = "The width, interval, level, frequency and chirp rate of each pulse",
            .example = "radar.sigmf-meta --max width_s=12u -o pulses.csv",
            .parameters =
                ParameterList{{.name = "threshold",
                               .valueName = "DB",
                               .help = "The level that a pulse must reach (default: just out of the "
                                       "noise's reach, and within 40 dB of the strongest)",
                               .label = "Threshold"},
                              {.name = "polarity",
                               .valueName = "SIGN",
                               .help = "Whether the pulses of a trace go up or down",
                               .choices = {"auto", "positive", "negative"},
                               .label = "Polarity",
                               .initial = "auto"}} +
                tuningParameters(),
            .settings = {},
            .run = run};
}

} // namespace sidelobe
