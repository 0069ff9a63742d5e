#include "core/analyses/clipping.h"
#include "core/analyses/rounding.h"
#include "core/analyses/spectral/spectra.h"
#include "core/base/round_step.h"
#include "core/spectra/coverage.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

constexpr double maxIntervals = 1e6;
constexpr double leastIntervalSamples = 16;

/// A round time, for at most 200 intervals, each long enough to resolve the band.
double fittingSeconds(const Measuring& measuring, Interval bandHz) {
    return roundStep(
        std::max(double(measuring.range().count()) / measuring.rateHz() / 200, 32 / bandHz.size()));
}

/// The band's first and last bins have rows of their own, since they count in part.
std::vector<int64_t> rowsOver(const FrequencyAxis& axis, Interval bandHz) {
    const auto binAt = [&](double frequencyHz) {
        return std::llround(std::clamp(axis.binAt(frequencyHz), 0.0, double(axis.bins - 1)));
    };
    const int64_t first = binAt(bandHz.low);
    const int64_t last = binAt(bandHz.high);
    std::vector<int64_t> edges{first, first + 1};
    for (const int64_t edge : {last, last + 1})
        if (edge > edges.back())
            edges.push_back(edge);
    return edges;
}

/// A frame belongs to the interval that holds its centre. Intervals without a frame are left out.
std::vector<int64_t> splitFrames(const FramesJob& job, SampleRange range, double intervalSamples,
                                 std::vector<Interval>& samples) {
    std::vector<int64_t> edges{0};
    for (int64_t index = 0; edges.back() < job.grid.count; ++index) {
        const Interval part{double(index) * intervalSamples, double(index + 1) * intervalSamples};
        // A centre that lies on an edge belongs to the later interval, however that edge was rounded.
        const double frames = std::ceil((part.high - 1e-3 - double(job.size()) / 2) / double(job.grid.hop));
        if (frames <= double(edges.back()))
            continue;
        edges.push_back(std::min(int64_t(frames), job.grid.count));
        samples.push_back(
            {double(range.first) + part.low, std::min(double(range.first) + part.high, double(range.end))});
    }
    return edges;
}

void summarise(Measuring& measuring, const ResultTable& table, double meanPower) {
    const Decibels& decibels = *table.columns[1].decibels;
    PlotTrace curve{"Band level"};
    const ResultRow* highest = nullptr;
    double lowest = NAN;
    for (const ResultRow& row : table.rows) {
        curve.x.push_back(row.values[0]);
        curve.y.push_back(decibels.of(row.values[1]));
        lowest = std::fmin(lowest, row.values[1]);
        if (!highest || row.values[1] > highest->values[1] || std::isnan(highest->values[1]))
            highest = &row;
    }
    measuring.add(measuring.level("rms", "Over the selection"), std::sqrt(meanPower));
    measuring.add(measuring.level("min_rms", "Lowest"), lowest);
    measuring.add(measuring.level("max_rms", "Highest"), highest->values[1]);
    measuring.add(measuring.time("max_s", "Highest at"), highest->values[0]);
    measuring.result.plot = {{"Time", timeUnit(measuring.channel())}, {"Band level", decibels.unit}, {curve}};
}

void run(Measuring& measuring) {
    const Interval bandHz = measuring.band();
    const SampleRange range = measuring.range();
    const double rateHz = measuring.rateHz();
    const double seconds = measuring.given.positive("interval").value_or(fittingSeconds(measuring, bandHz));
    const double intervalSamples = seconds * rateHz;
    const double leastSamples = std::max(leastIntervalSamples, double(range.count()) / maxIntervals);
    if (intervalSamples < leastSamples)
        throw measuring.given.refusal(
            "interval", "at least " + quantityText(leastSamples / rateHz, timeUnit(measuring.channel())));
    // Frames are a fraction of an interval, unless the band then spans too few bins.
    const double needed = std::min(32 * rateHz / bandHz.size(), intervalSamples / 2);
    const int64_t size = sizeOfAtLeast(std::max(needed, std::min(intervalSamples / 16, 16384.0)));

    Result& result = measuring.result;
    result.origin.settings = evenSettingsFrom(measuring.given, {.size = size});
    AnalysisSettings settings = result.origin.settings;
    settings.scale = Scale::Density;
    auto [resolution, job] = frame(measuring.channel(), range, settings);
    job.grid.tailSample.reset();
    result.resolution = resolution;
    std::vector<Interval> samples;
    const std::vector<int64_t> rows = rowsOver(resolution.axis, bandHz);
    const std::vector<int64_t> columns = splitFrames(job, range, intervalSamples, samples);
    job.outputs = {{Pool::Mean, columns, rows}, {Pool::Mean, columns, {0, job.bins()}}};
    Extremes::request(job, range);
    const auto [pooled, missing] = runCovered(measuring.backend, job, range, measuring.control);
    result.report.add(pooled.report);
    Extremes extremes;
    extremes.add(job, pooled);
    checkExtremes(measuring, extremes);
    const std::span<const double> counts = pooled.frameCounts(0);
    const double frames = std::reduce(counts.begin(), counts.end());
    accountForMissing(measuring.channel(), missing, counts, result.report);
    measuring.checkMissing(missing);

    ResultTable table{"trend", "Trend", {measuring.time("time_s", "Time"), measuring.level("rms", "Level")}};
    double sum = 0;
    bool meetsRounding = false;
    for (size_t column = 0; column < samples.size(); ++column) {
        double power = 0;
        for (size_t row = 0; row + 1 < rows.size(); ++row)
            power += pooled.values(0)[column * (rows.size() - 1) + row] * double(rows[row + 1] - rows[row]) *
                     shareOf(resolution, rows[row], bandHz) * resolution.axis.stepHz;
        meetsRounding |= power < roundingShare * pooled.values(1)[column] * bandHz.size();
        sum += counts[column] > 0 ? power * counts[column] : 0;
        const Interval time{samples[column].low / rateHz, samples[column].high / rateHz};
        table.rows.push_back({{time.center(), std::sqrt(power)}, {.seconds = time}});
    }
    if (meetsRounding)
        meetRounding(measuring);
    summarise(measuring, table, sum / frames);
    measuring.add({"interval_s", "Interval", timeUnit(measuring.channel())}, seconds);
    result.tables.push_back(std::move(table));
    result.marks.push_back({"Band", bandHz});

    const double lobeHz = lobeBins(resolution.window) * resolution.axis.stepHz;
    const double fromDcHz =
        std::min(std::abs(bandHz.low - measuring.centerHz()), std::abs(bandHz.high - measuring.centerHz()));
    if (bandHz.size() < 4 * lobeHz || (fromDcHz > 0 && fromDcHz < lobeHz))
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("The interval is too short for this band: a tone, or DC, spreads over {} here. "
                        "Take a longer interval.",
                        measuring.frequencyText(2 * lobeHz)));
}

} // namespace

Analysis trendAnalysis() {
    const ParameterList own{
        {.name = "interval",
         .valueName = "S",
         .help = "The time that each level covers (default: about a 200th of the selection)",
         .label = "Interval"}};
    return {.name = "trend",
            .title = "Trend",
            .summary = "The level of a band against time",
            .example = "night.wav --from 100 --to 400 --interval 60 -o trend.csv",
            .parameters = bandParameters("the band", "all") + own,
            .run = run};
}

} // namespace sidelobe
