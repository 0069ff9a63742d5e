#include "core/measure/support/bursts.h"
#include "core/measure/support/clipping.h"
#include "core/measure/support/spectra.h"
#include "core/results/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace sidelobe {
namespace {

constexpr int64_t columnFrames = 64;
/// The most cells that one job returns, which bounds the memory.
constexpr int64_t jobCells = 1 << 20;
constexpr int64_t maxSize = 1 << 16;
constexpr size_t maxBursts = 100000;

/// The ratio to the floor that noise passes in one recording of ten thousand. The floor's own error adds to
/// it.
double quietThreshold(const FramesJob& job, const NoiseFloor& floor) {
    const double cells = double(job.grid.total()) * double(job.bins());
    return std::log(1e4 * cells) * (1 + 3 / std::sqrt(double(floor.frames)));
}

/// Passes over all frames with max pooling, and takes a second look, frame by frame, where a cell is raised.
class Search {
public:
    Search(Measuring& measuring, const Framing& framing, const NoiseFloor& floor, double threshold)
        : measuring_(measuring), job_(framing.job), floor_(floor), threshold_(threshold),
          frames_(job_.grid.total()), rows_(evenEdges(0, job_.bins(), job_.bins())) {}

    std::vector<Burst> bursts;
    /// The frame and the ratio to the floor of each stretch's strongest cell.
    std::vector<std::pair<double, double>> outline;

    void run() {
        const int64_t sliceFrames = columnFrames * (jobCells / job_.bins());
        int64_t pooled = 0;
        int64_t first = 0;
        for (; first < frames_ && bursts.size() < maxBursts; first += sliceFrames) {
            const int64_t end = std::min(first + sliceFrames, frames_);
            pooled += scan(first, end);
        }
        lookAgain(wanted_.end);
        accountForSkipped(measuring_.channel(), std::min(first, frames_), pooled, measuring_.result.report);
        extremes_.warnIfClipped(measuring_);
        if (bursts.size() >= maxBursts)
            measuring_.warn(fmt::format(
                "The search stopped after {} bursts. Raise --threshold, or select less.", bursts.size()));
    }

private:
    FramesResult runJob(PooledOutput output, const Control& control) {
        job_.outputs = {std::move(output)};
        FramesResult result = runFrames(measuring_.backend, job_, control);
        measuring_.result.report.add(result.report);
        return result;
    }

    /// Returns how many of the frames were finite.
    int64_t scan(int64_t first, int64_t end) {
        const std::vector<int64_t> edges = evenEdges(first, end, (end - first - 1) / columnFrames + 1);
        Extremes::request(job_, {job_.grid.start(first), job_.grid.start(end - 1) + job_.size()});
        const FramesResult result =
            runJob({Pool::Max, edges, rows_},
                   measuring_.control.part(double(first) / double(frames_), double(end) / double(frames_)));
        extremes_.add(job_, result);
        job_.envelopeEdges.clear();

        const size_t bins = floor_.powers.size();
        for (size_t column = 0; column + 1 < edges.size(); ++column) {
            const std::span<const double> highest = result.values(0).subspan(column * bins, bins);
            double ratio = 0;
            for (size_t bin = 0; bin < bins; ++bin)
                ratio = std::max(ratio, highest[bin] / floor_.powers[bin]);
            addToOutline(double(edges[column] + edges[column + 1]) / 2, ratio);
            if (ratio >= threshold_)
                want(edges[column] - columnFrames / 2, edges[column + 1] + columnFrames / 2);
        }
        return int64_t(std::reduce(result.frameCounts(0).begin(), result.frameCounts(0).end()));
    }

    void addToOutline(double frame, double ratio) {
        constexpr double points = 4000;
        if (outline.empty() || frame - outline.back().first >= double(frames_) / points)
            outline.emplace_back(frame, ratio);
        outline.back().second = std::max(outline.back().second, ratio);
    }

    void want(int64_t first, int64_t end) {
        if (first > wanted_.end) {
            lookAgain(wanted_.end);
            wanted_.first = first;
        }
        wanted_.end = std::min(end, frames_);
        const int64_t blockFrames = jobCells / job_.bins();
        while (wanted_.count() > blockFrames)
            lookAgain(wanted_.first + blockFrames);
    }

    /// Takes the wanted frames up to this one.
    void lookAgain(int64_t end) {
        const int64_t first = std::exchange(wanted_.first, end);
        if (end <= first || bursts.size() >= maxBursts)
            return;
        FramesResult result =
            runJob({Pool::Max, evenEdges(first, end, end - first), rows_}, {measuring_.control.stop});
        for (const Burst& burst :
             findBursts(result.layout.values[0].of(result.data), first, floor_, threshold_))
            bursts.push_back(burst);
    }

    Measuring& measuring_;
    FramesJob job_;
    const NoiseFloor& floor_;
    double threshold_;
    int64_t frames_;
    std::vector<int64_t> rows_;
    SampleRange wanted_; ///< in frames
    Extremes extremes_;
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

ResultTable eventsTable(const Measuring& measuring, const Framing& framing, std::span<const Burst> bursts) {
    const FrequencyAxis& axis = framing.resolution.axis;
    const auto coarse = [&](const char* key, const char* label) {
        Quantity quantity = measuring.frequency(key, label);
        quantity.step *= 100;
        return quantity;
    };
    ResultTable table{"events",
                      "Events",
                      {measuring.time("start_s", "Start"), measuring.time("end_s", "End"),
                       coarse("low_hz", "From"), coarse("high_hz", "To"),
                       measuring.decibelLevel("peak_db", "Level"), coarse("peak_hz", "Strongest at"),
                       ratioInDb("above_floor_db", "Above the floor")}};
    const Interval whole = measuring.wholeBand();
    for (const Burst& burst : bursts) {
        const Interval seconds{secondsAt(measuring, framing.job, burst.frames.low),
                               secondsAt(measuring, framing.job, burst.frames.high)};
        const Interval bandHz{std::max(axis.at(burst.bins.low), whole.low),
                              std::min(axis.at(burst.bins.high), whole.high)};
        // Digital silence has no floor.
        const double aboveDb = burst.peakRatio < 1e40 ? powerDb(burst.peakRatio) : NAN;
        table.rows.push_back(
            {{seconds.low, seconds.high, bandHz.low, bandHz.high,
              measuring.decibelsOf(burst.peakPower * axis.stepHz), axis.at(double(burst.peakBin)), aboveDb},
             {std::to_string(table.rows.size() + 1), bandHz, seconds}});
    }
    return table;
}

void draw(Measuring& measuring, const FramesJob& job, const Search& search, double threshold) {
    PlotTrace strongest{"Strongest cell"};
    for (const auto& [frame, ratio] : search.outline) {
        strongest.x.push_back(secondsAt(measuring, job, frame));
        strongest.y.push_back(std::clamp(powerDb(ratio), 0.0, 200.0));
    }
    const PlotTrace line{
        "Threshold", {strongest.x.front(), strongest.x.back()}, std::vector(2, powerDb(threshold)), 1, true};
    measuring.result.plot = {
        {"Time", timeUnit(measuring.channel())}, {"Above the floor", "dB"}, {strongest, line}};
}

void run(Measuring& measuring) {
    const Given& given = measuring.given;
    const std::optional<double> wantedDb = given.number("threshold");
    const double gapSeconds = given.positive("gap").value_or(0);
    MeasurementResult& result = measuring.result;
    const int64_t size = sizeOfAtLeast(std::clamp(double(measuring.range().count()) / 256, 64.0, 1024.0));
    result.origin.settings = given.settings({.size = size});
    AnalysisSettings settings = result.origin.settings;
    settings.scale = Scale::Density;
    const Framing framing = frame(measuring.channel(), measuring.range(), settings);
    if (framing.resolution.size > maxSize)
        throw Error(ErrorKind::Usage,
                    fmt::format("Events are found with frames of at most {} samples.", maxSize));
    result.resolution = framing.resolution;

    const NoiseFloor floor = estimateFloor(measuring, framing);
    const double quiet = quietThreshold(framing.job, floor);
    const double threshold = std::max(quiet, std::pow(10, wantedDb.value_or(0) / 10));
    if (wantedDb && threshold == quiet)
        measuring.warn(
            fmt::format("Noise alone would pass a threshold of {:g} dB, so {:.1f} dB was used. A larger "
                        "--size finds weaker bursts if they are long and narrow.",
                        *wantedDb, powerDb(quiet)));
    Search search(measuring, framing, floor, threshold);
    search.run();
    const std::vector<Burst> bursts = joinBursts(
        std::move(search.bursts), floor, gapSeconds * measuring.rateHz() / double(framing.resolution.hop));

    measuring.add({"count", "Events", "", 1}, double(bursts.size()));
    measuring.add(ratioInDb("threshold_db", "Threshold"), powerDb(threshold));
    result.tables.push_back(eventsTable(measuring, framing, bursts));
    draw(measuring, framing.job, search, threshold);
    if (std::ranges::any_of(bursts, [](const Burst& burst) { return burst.frames.size() < 3; }))
        measuring.note(
            "Some bursts are about as short as a frame, or shorter. They read too weak, too long and "
            "too wide; a smaller --size shows them better.");
}

} // namespace

Measurement eventsMeasurement() {
    return {
        .name = "events",
        .title = "Events",
        .summary = "Every burst above the noise floor, with its time, band and level",
        .example = "night.cu8 --rate 2.4M --center 433.92M --gap 5m -o events.csv",
        .parameters = {{"threshold", "Threshold", "DB",
                        "How far above the floor a burst must rise (default: just out of the noise's reach)"},
                       {"gap", "Join within", "S", "Join bursts of one band that lie no further apart"}},
        .ignoresSelection = true,
        .run = run};
}

} // namespace sidelobe
