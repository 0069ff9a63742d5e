#include "app/cli/commands.h"
#include "app/cli/spectra.h"
#include "core/present/plot_file.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe::cli {
namespace {

std::string shapeText(const Origin& origin, const Spectrogram& spectrogram) {
    const Channel& channel = origin.channel;
    const FrequencyAxis& axis = spectrogram.resolution.axis;
    const double columnSeconds =
        double(origin.range.count()) / channel.rateOrOne() / double(spectrogram.columns);
    const double rowHz = axis.stepHz * double(axis.bins) / double(spectrogram.rows);
    return fmt::format("{} columns of {}, {} rows of {}", spectrogram.columns,
                       quantityText(columnSeconds, timeUnit(channel)), spectrogram.rows,
                       quantityText(rowHz, frequencyUnit(channel)));
}

void run(Session& session) {
    const Arguments& arguments = session.arguments();
    const bool decibels = arguments.has("db");
    const SpectrogramShape shape{arguments.whole("columns", 1, maxSpectrogramCells),
                                 arguments.whole("rows", 1, maxSpectrogramCells)};
    const Recording recording = openInput(session);
    const std::optional<Path> output = session.output(tableAndPictureExtensions());
    const Origin origin = selectedOrigin(session, recording);
    const Spectrogram spectrogram = computeSpectrogram(session.backend(), origin.channel, origin.range,
                                                       origin.settings, shape, session.control());
    session.record(spectrogram.report);

    const FrequencyAxis& axis = spectrogram.resolution.axis;
    Json json = originJson(origin, spectrogram.resolution, decibels);
    json.update(Json::object({{"pool", setting("pool").get(origin.settings)},
                              {"columns", spectrogram.columns},
                              {"rows", spectrogram.rows},
                              {"low_hz", axis.at(-0.5)},
                              {"high_hz", axis.at(double(axis.bins) - 0.5)},
                              {"frames", spectrogram.frames},
                              {"skipped_frames", spectrogram.skippedFrames}}));
    const std::string text =
        fmt::format("{}, {}\n{}\n{}\n\n", toUtf8(origin.file), channelText(origin.channel),
                    spectrogramSummary(origin, spectrogram), shapeText(origin, spectrogram));
    if (output && isPicture(*output))
        savePicture(*output, spectrogramPlot(origin, spectrogram), session.control());
    else if (output)
        writeTable(*output, spectrogramTable(origin, spectrogram, decibels), session.control());
    session.finish(json, text);
}

} // namespace

Command spectrogramCommand() {
    const Options shape{
        {"columns", "C", "Columns of equal duration (default: one for each frame, up to 2048)"},
        {"rows", "R", "Rows of equal bandwidth (default: one for each bin, up to 4096)"}};
    return {.name = "spectrogram",
            .summary = "Level by time and frequency, to which every sample counts",
            .example = "spectrogram night.wav --size 1024 -o night.png",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = outputOptions("Write .npy, .csv, .png or .pdf") + shape + analysisOptions("pool") +
                       computeOptions() + recordingOptions(),
            .run = run};
}

} // namespace sidelobe::cli
