#include "core/spectra/spectrogram.h"

#include "core/analyses/clipping.h"
#include "core/analyses/rounding.h"
#include "core/spectra/decibels.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe {

namespace {

/// A spectrogram with what gives its cells their places.
struct Cells {
    Origin origin;
    Spectrogram spectrogram;

    const FrequencyAxis& axis() const { return spectrogram.resolution.axis; }
    /// Cell n reaches from n to n + 1.
    double secondsAt(double column) const {
        const double columnSamples = double(origin.range.count()) / double(spectrogram.columns);
        return (double(origin.range.first) + column * columnSamples) / origin.channel.rateOrOne();
    }
    double frequencyAt(double row) const {
        return axis().at(row * (double(axis().bins) / double(spectrogram.rows)) - 0.5);
    }
    std::vector<double> levels(bool decibels) const {
        std::vector<double> values(spectrogram.levels.begin(), spectrogram.levels.end());
        const double zeroDb = referenceDb(origin.channel, spectrogram.scale);
        for (size_t cell = 0; decibels && cell < values.size(); ++cell)
            values[cell] = toDecibels(values[cell], spectrogram.scale) - zeroDb;
        return values;
    }
};

Table tableOf(const Cells& cells, bool decibels) {
    const auto& [origin, spectrogram] = cells;
    Table table{.properties = propertiesOf(origin, spectrogram.resolution, spectrogram.report, decibels),
                .axisHeader = fmt::format("time ({}) by frequency ({})", timeUnit(origin.channel),
                                          frequencyUnit(origin.channel)),
                .values = cells.levels(decibels),
                .axisInNpy = false};
    table.properties.emplace_back("pool", setting("pool").get(origin.settings));
    table.properties.emplace_back("frames", std::to_string(spectrogram.frames));
    for (int64_t column = 0; column < spectrogram.columns; ++column)
        table.axis.push_back(cells.secondsAt(double(column) + 0.5));
    for (int64_t row = 0; row < spectrogram.rows; ++row)
        table.headers.push_back(fmt::format("{}", cells.frequencyAt(double(row) + 0.5)));
    return table;
}

PlotPane paneOf(const Cells& cells) {
    const auto& [origin, spectrogram] = cells;
    const Channel& channel = origin.channel;
    return {.x = {"Time", timeUnit(channel)},
            .y = {"Frequency", frequencyUnit(channel)},
            .image = PlotImage{.columns = spectrogram.columns,
                               .rows = spectrogram.rows,
                               .left = cells.secondsAt(0),
                               .right = cells.secondsAt(double(spectrogram.columns)),
                               .bottom = cells.frequencyAt(0),
                               .top = cells.frequencyAt(double(spectrogram.rows)),
                               .values = cells.levels(true),
                               .colourBar = {"Level", levelUnit(channel, spectrogram.scale, true)}}};
}

std::string summaryOf(const Cells& cells) {
    const auto& [origin, spectrogram] = cells;
    return fmt::format("{}, {}, {} frame{} pooled by {}", spanText(origin),
                       resolutionText(spectrogram.resolution, origin.settings, origin.channel),
                       spectrogram.frames, spectrogram.frames == 1 ? "" : "s",
                       setting("pool").get(origin.settings));
}

void addHighest(Measuring& measuring, const Cells& cells) {
    const Values& levels = cells.spectrogram.levels;
    size_t highest = 0;
    for (size_t cell = 1; cell < levels.size(); ++cell)
        if (levels[cell] > levels[highest] || std::isnan(levels[highest]))
            highest = cell;
    const auto [column, row] = std::lldiv(int64_t(highest), cells.spectrogram.rows);
    measuring.add(measuring.level("max_level", "Highest cell", cells.spectrogram.scale), levels[highest]);
    measuring.add(measuring.time("max_s", "At time"), cells.secondsAt(double(column) + 0.5));
    measuring.add(measuring.frequency("max_hz", "At frequency"), cells.frequencyAt(double(row) + 0.5));
}

void run(Measuring& measuring) {
    Result& result = measuring.result;
    const SpectrogramShape shape{measuring.given.whole("columns", 1, maxSpectrogramCells),
                                 measuring.given.whole("rows", 1, maxSpectrogramCells)};
    measuring.takeGivenFrames();
    const auto cells = std::make_shared<const Cells>(
        Cells{result.origin, computeSpectrogram(measuring.backend, measuring.channel(), measuring.range(),
                                                result.origin.settings, shape, measuring.control)});
    const Spectrogram& spectrogram = cells->spectrogram;
    result.report.add(spectrogram.report);
    checkOffset(measuring, spectrogram.resolution, spectrogram.scale, spectrogram.levels, spectrogram.rows);
    if (measuring.seeksDoubts)
        checkSamples(measuring);

    result.resolution = spectrogram.resolution;
    result.summary = summaryOf(*cells);
    result.facts = Json::object({{"pool", setting("pool").get(result.origin.settings)},
                                 {"columns", spectrogram.columns},
                                 {"rows", spectrogram.rows},
                                 {"low_hz", cells->axis().at(-0.5)},
                                 {"high_hz", cells->axis().at(double(cells->axis().bins) - 0.5)},
                                 {"frames", spectrogram.frames},
                                 {"skipped_frames", spectrogram.skippedFrames}});
    addHighest(measuring, *cells);
    measuring.note(fmt::format(
        "It has {} columns of {}, and {} rows of {}.", spectrogram.columns,
        quantityText(cells->secondsAt(1) - cells->secondsAt(0), timeUnit(measuring.channel())),
        spectrogram.rows,
        quantityText(cells->frequencyAt(1) - cells->frequencyAt(0), frequencyUnit(measuring.channel()))));
    result.arrays.push_back({"spectrogram", [cells](bool decibels) { return tableOf(*cells, decibels); }});
    result.panes = [cells] { return std::vector{paneOf(*cells)}; };
}

} // namespace

Analysis spectrogramAnalysis() {
    Analysis spectrogram{
        .name = "spectrogram",
        .title = "Spectrogram",
        .summary = "Level by time and frequency, to which every sample counts",
        .example = "night.wav --size 1024 -o night.png",
        .parameters = {{.name = "columns",
                        .valueName = "C",
                        .help = "Columns of equal duration (default: one for each frame, up to 2048)",
                        .label = "Columns"},
                       {.name = "rows",
                        .valueName = "R",
                        .help = "Rows of equal bandwidth (default: one for each bin, up to 4096)",
                        .label = "Rows"}},
        .plain = true,
        .fixedFrames = true,
        .run = run};
    spectrogram.settings.emplace_back("pool");
    return spectrogram;
}

} // namespace sidelobe
