#include "core/analyses/radio/burst_search.h"
#include "core/analyses/radio/carriers.h"
#include "core/analyses/radio/pulse_trains.h"
#include "core/analyses/spectral/spectra.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace sidelobe {
namespace {

constexpr int64_t maxSize = 1 << 16;
/// The most that a frame of the second look lasts.
constexpr double shortFrameSeconds = 0.008;

/// The ratio to the floor that noise passes in one recording of ten thousand. The floor's own error adds to
/// it.
double quietThreshold(const FramesJob& job, const FrameSample& sample) {
    const double cells = double(job.grid.total()) * double(job.bins());
    return std::log(1e4 * cells) * (1 + 3 / std::sqrt(double(sample.frames())));
}

/// If the whole floor steps up, that is one long burst, which hides those that rise from it. So these are
/// sought above the usual floor too, and stand for any burst but a far longer one.
std::vector<Burst> withInner(const std::vector<Burst>& outer, std::vector<Burst> inner) {
    // The usual floor hides the long burst, but not the splatter of its ends.
    std::erase_if(inner, [&](const Burst& burst) {
        return burst.frames.size() < 8 && std::ranges::any_of(outer, [&](const Burst& other) {
                   const Interval about{burst.frames.low - 2, burst.frames.high + 2};
                   return about.contains(other.frames.low) || about.contains(other.frames.high);
               });
    });
    const auto found = std::ssize(inner);
    for (const Burst& burst : outer) {
        const auto isSame = [&](const Burst& other) {
            return other.frames.low < burst.frames.high && burst.frames.low < other.frames.high &&
                   other.bins.low < burst.bins.high && burst.bins.low < other.bins.high &&
                   2 * other.frames.size() + 4 > burst.frames.size();
        };
        if (std::none_of(inner.begin(), inner.begin() + found, isSame))
            inner.push_back(burst);
    }
    std::ranges::stable_sort(inner, {}, [](const Burst& burst) { return burst.frames.low; });
    return inner;
}

bool stepsAsAWhole(const NoiseFloor& usual, const NoiseFloor& floor) {
    size_t lowered = 0;
    for (size_t bin = 0; bin < floor.powers.size(); ++bin)
        lowered += floor.powers[bin] < usual.powers[bin] ? 1 : 0;
    return 2 * lowered > floor.powers.size();
}

struct Finder {
    Measuring& measuring;
    const FramesJob& job;
    const Missing& missing;
    double threshold = 0;
    double gapFrames = 0;

    BurstSearch find(const FrameSample& sample, const NoiseFloor& usual, const NoiseFloor& floor) const {
        if (!stepsAsAWhole(usual, floor))
            return withoutSteady(sample, floor);
        // The bursts that rise from a long one must not cut it up.
        std::vector<double> ceiling = usual.powers;
        for (double& power : ceiling)
            power *= threshold;
        BurstSearch found = above(floor, ceiling);
        found.bursts = withInner(found.bursts, withoutSteady(sample, usual).bursts);
        return found;
    }

    BurstSearch above(const NoiseFloor& floor, std::span<const double> ceiling = {}) const {
        BurstSearch found = searchBursts(measuring, job, missing, floor, threshold, ceiling);
        found.bursts = joinBursts(std::move(found.bursts), floor, gapFrames);
        return found;
    }

    BurstSearch withoutSteady(const FrameSample& sample, NoiseFloor floor) const {
        BurstSearch found = above(floor);
        bool raised = false;
        for (const Burst& burst : found.bursts)
            if (4 * burst.frames.size() > double(job.grid.total()))
                raised |= absorbIfSteady(sample, burst.bins, floor);
        return raised ? above(floor) : found;
    }
};

/// The time of a place among the frames. A burst in the first or the last frame reaches that end.
double secondsAt(const Measuring& measuring, const FramesJob& job, double frame) {
    const SampleRange range = measuring.range();
    const double sample = frame < -0.49 ? double(range.first)
                          : frame > double(job.grid.total()) - 0.51
                              ? double(range.end)
                              : double(range.first) + frame * double(job.grid.hop) + double(job.size()) / 2;
    return std::min(sample, double(range.end)) / measuring.rateHz();
}

/// A frequency that is only known to a bin.
Quantity coarse(const Measuring& measuring, const char* key, const char* label) {
    Quantity quantity = measuring.frequency(key, label);
    quantity.step *= 100;
    return quantity;
}

/// The columns that events and carriers share.
std::vector<Quantity> signalColumns(const Measuring& measuring) {
    return {coarse(measuring, "low_hz", "From"), coarse(measuring, "high_hz", "To"),
            measuring.decibelLevel("peak_db", "Level"), coarse(measuring, "peak_hz", "Strongest at"),
            ratioInDb("above_floor_db", "Above the floor")};
}

ResultRow signalRow(const Measuring& measuring, const FrequencyAxis& axis, Interval bins, double power,
                    double peakHz, double ratio) {
    const Interval whole = measuring.wholeBand();
    const Interval bandHz{std::max(axis.at(bins.low), whole.low), std::min(axis.at(bins.high), whole.high)};
    // Digital silence has no floor.
    const double aboveDb = ratio < 1e40 ? powerDb(ratio) : NAN;
    return {{bandHz.low, bandHz.high, measuring.decibelsOf(power * axis.stepHz), peakHz, aboveDb},
            {{}, bandHz}};
}

std::vector<Event> eventsOf(const Measuring& measuring, const Framing& framing,
                            std::span<const Burst> bursts) {
    const FrequencyAxis& axis = framing.resolution.axis;
    std::vector<Event> events;
    for (const Burst& burst : bursts) {
        const Interval seconds{secondsAt(measuring, framing.job, burst.frames.low),
                               secondsAt(measuring, framing.job, burst.frames.high)};
        ResultRow row = signalRow(measuring, axis, burst.bins, burst.peakPower,
                                  axis.at(double(burst.peakBin)), burst.peakRatio);
        row.values.insert(row.values.begin(), {seconds.low, seconds.high});
        row.mark.seconds = seconds;
        const Interval bandHz = row.mark.frequenciesHz.value();
        const double meanPower = std::min(burst.energy / burst.frames.size(), burst.peakPower);
        row.values.insert(row.values.end(), {seconds.size(), bandHz.center(), bandHz.size(),
                                             measuring.decibelsOf(meanPower * axis.stepHz)});
        events.push_back({seconds, bandHz, burst.peakRatio, burst.frames.size() < 3, row});
    }
    return events;
}

ResultTable eventsTable(const Measuring& measuring, std::span<const Event> events) {
    ResultTable table{"events", "Events", signalColumns(measuring)};
    table.columns.insert(table.columns.begin(),
                         {measuring.time("start_s", "Start"), measuring.time("end_s", "End")});
    table.columns.insert(table.columns.end(),
                         {measuring.time("duration_s", "Duration"), coarse(measuring, "center_hz", "Centre"),
                          coarse(measuring, "bandwidth_hz", "Bandwidth"),
                          measuring.decibelLevel("mean_db", "Mean level")});
    for (const Event& event : events) {
        table.rows.push_back(event.row);
        table.rows.back().mark.label = std::to_string(table.rows.size());
    }
    return table;
}

ResultTable carriersTable(const Measuring& measuring, std::span<const Carrier> carriers) {
    ResultTable table{"carriers", "Carriers", signalColumns(measuring)};
    for (const Carrier& carrier : carriers) {
        table.rows.push_back(signalRow(measuring, measuring.result.resolution->axis, carrier.bins,
                                       carrier.power, carrier.peakHz, carrier.peakRatio));
        table.rows.back().mark.label = fmt::format("C{}", table.rows.size());
    }
    return table;
}

void draw(Measuring& measuring, const FramesJob& job, const BurstSearch& search, std::vector<Event> found,
          double threshold) {
    PlotTrace strongest{"Strongest cell"};
    for (const auto& [frame, ratio] : search.outline) {
        strongest.x.push_back(secondsAt(measuring, job, frame));
        strongest.y.push_back(std::clamp(powerDb(ratio), 0.0, 200.0));
    }
    const PlotTrace line{
        "Threshold", {strongest.x.front(), strongest.x.back()}, std::vector(2, powerDb(threshold)), 1, true};
    // The outline pools frames, so it joins events that follow each other closely.
    std::ranges::sort(found, {}, [](const Event& event) { return event.seconds.center(); });
    PlotTrace events{.name = "Events", .colour = 2, .crosses = true};
    for (const Event& event : found) {
        events.x.push_back(event.seconds.center());
        events.y.push_back(std::clamp(powerDb(event.peakRatio), 0.0, 200.0));
    }
    measuring.result.plot = {
        {"Time", timeUnit(measuring.channel())}, {"Above the floor", "dB"}, {strongest, line, events}};
}

/// It gives some hundreds of frames, and fits between the gaps.
int64_t sizeFor(SampleRange range, const Missing& missing) {
    const auto recorded = double(range.count() - missing.gapSamples);
    const double stretch = recorded / double(missing.gaps.size() + 1);
    return sizeOfAtLeast(std::clamp(std::min(recorded / 256, stretch / 8), 64.0, 1024.0));
}

/// Long frames join pulses that follow each other closely, so this looks again with short ones.
std::vector<Event> withPulses(Measuring& measuring, const Missing& missing, AnalysisSettings settings,
                              std::vector<Event> events, double leastThreshold, double gapSeconds) {
    const int64_t size = measuring.result.resolution->size;
    const double frameSeconds = double(size) / measuring.rateHz();
    settings.size = int64_t(
        std::bit_floor(uint64_t(std::clamp(shortFrameSeconds * measuring.rateHz(), 64.0, double(maxSize)))));
    if (settings.size >= size || std::ranges::all_of(events, &Event::brief))
        return events;
    const Framing framing = frame(measuring.channel(), measuring.range(), settings);
    const FrameSample sample = sampleFrames(measuring, framing, missing);
    const NoiseFloor usual = usualFloor(sample);
    const Finder finder{measuring, framing.job, missing,
                        std::max(quietThreshold(framing.job, sample), leastThreshold),
                        gapSeconds * measuring.rateHz() / double(framing.resolution.hop)};
    const BurstSearch found = finder.find(sample, usual, floorInPauses(sample, usual));
    return partIntoPulses(events, eventsOf(measuring, framing, found.bursts), frameSeconds);
}

void run(Measuring& measuring) {
    const Given& given = measuring.given;
    const std::optional<double> wantedDb = given.number("threshold");
    const double gapSeconds = given.positive("gap").value_or(0);
    Result& result = measuring.result;
    const Missing missing =
        findMissing(measuring.channel().source, measuring.range(), 1, {measuring.control.stop});
    warnOfMissing(measuring.channel(), missing, result.report);
    measuring.checkMissing(missing);
    result.origin.settings = settingsFrom(given, {.size = sizeFor(measuring.range(), missing)});
    AnalysisSettings settings = result.origin.settings;
    settings.scale = Scale::Density;
    const Framing framing = frame(measuring.channel(), measuring.range(), settings);
    if (framing.resolution.size > maxSize)
        throw Error(ErrorKind::Usage,
                    fmt::format("Events are found with frames of at most {} samples.", maxSize));
    result.resolution = framing.resolution;

    const FrameSample sample = sampleFrames(measuring, framing, missing);
    const NoiseFloor usual = usualFloor(sample);
    const NoiseFloor floor = floorInPauses(sample, usual);
    const double quiet = quietThreshold(framing.job, sample);
    const double threshold = std::max(quiet, std::pow(10, wantedDb.value_or(0) / 10));
    if (wantedDb && threshold == quiet)
        measuring.warn(
            fmt::format("Noise alone would pass a threshold of {:g} dB, so {:.1f} dB was used. A larger "
                        "--size finds weaker bursts if they are long and narrow.",
                        *wantedDb, powerDb(quiet)));
    const double gapFrames = gapSeconds * measuring.rateHz() / double(framing.resolution.hop);
    const BurstSearch found =
        Finder{measuring, framing.job, missing, threshold, gapFrames}.find(sample, usual, floor);
    std::vector<Event> events = eventsOf(measuring, framing, found.bursts);
    const size_t joined = events.size();
    if (!given.has("size") && !given.has("rbw"))
        events = withPulses(measuring, missing, settings, std::move(events),
                            std::pow(10, wantedDb.value_or(0) / 10), gapSeconds);
    if (events.size() > joined)
        measuring.note("Pulses that follow each other closely were measured with shorter frames.");

    measuring.add({"count", "Events", "", 1}, double(events.size()));
    measuring.add(ratioInDb("threshold_db", "Threshold"), powerDb(threshold));
    result.tables.push_back(eventsTable(measuring, events));
    result.tables.push_back(carriersTable(measuring, findCarriers(sample, floor)));
    draw(measuring, framing.job, found, events, threshold);
    if (std::ranges::any_of(events, &Event::brief))
        measuring.note(
            "Some bursts are about as short as a frame, or shorter. They read too weak, too long and "
            "too wide; a smaller --size shows them better.");
}

} // namespace

Analysis eventsAnalysis() {
    return {
        .name = "events",
        .title = "Events",
        .summary =
            "Every burst above the noise floor, with its time, band and level, and the steady carriers",
        .example = "night.cu8 --rate 2.4M --center 433.92M --gap 5m -o events.csv",
        .parameters =
            {{.name = "threshold",
              .valueName = "DB",
              .help = "How far above the floor a burst must rise (default: just out of the noise's reach)",
              .label = "Threshold"},
             {.name = "gap",
              .valueName = "S",
              .help = "Join bursts of one band that lie no further apart",
              .label = "Join within"}},
        .ignoresSelection = true,
        .run = run};
}

} // namespace sidelobe
