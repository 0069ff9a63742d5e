#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/session.h"
#include "core/analyses/cross/channel_pair.h"
#include "core/analyses/spectral/spectrum_results.h"
#include "core/diagnostics/comparison_results.h"
#include "core/present/plot_file.h"
#include "core/present/result_json.h"
#include "core/spectra/gaps.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe::cli {
namespace {

Json runJson(const std::optional<JobReport>& report) {
    if (!report)
        return {};
    Json json = timingJson(report->timing);
    json.update(Json::object(
        {{"path", report->path}, {"threads", report->threads}, {"uploaded_bytes", report->uploadedBytes}}));
    return json;
}

Json comparisonJson(const Comparison& comparison) {
    Json speedups = Json::array();
    for (const Speedup& speedup : comparison.speedups)
        speedups.push(Json::object({{"factor", speedup.factor},
                                    {"with_transfers", speedup.withTransfers},
                                    {"with_startup", speedup.withStartup},
                                    {"description", speedup.description}}));
    const bool agrees = comparison.check.agrees();
    const bool timed = !comparison.speedups.empty();
    // Without a GPU, "agree" must not look like a pass.
    return Json::object({{"agree", comparison.gpu ? Json(agrees) : Json()},
                         {"precisions_agree", comparison.gpu ? Json() : Json(agrees)},
                         {"error", comparison.check.error},
                         {"limit", comparison.check.limit},
                         {"worst_bin", comparison.check.row},
                         {"worst_frequency", comparison.worstFrequencyHz},
                         {"cpu", runJson(comparison.cpu)},
                         {"gpu", runJson(comparison.gpu)},
                         {"gpu_repeated", runJson(comparison.gpuRepeated)},
                         {"speedup", timed ? Json(comparison.speedups[0].factor) : Json()},
                         {"speedup_description", timed ? Json(comparison.speedups[0].description) : Json()},
                         {"speedups", speedups},
                         {"gpu_problem", Json::textOrNull(comparison.gpuProblem)}});
}

std::string timingText(const Comparison& comparison) {
    std::vector<Row> rows{{"Run", "path"}};
    for (const TimingField& field : timingFields)
        rows.back().emplace_back(field.name);
    const auto add = [&](const char* name, const std::optional<JobReport>& report) {
        if (!report)
            return;
        rows.push_back({name, report->path});
        for (const TimingField& field : timingFields) {
            const double seconds = report->timing.*field.seconds;
            rows.back().push_back(seconds > 0 ? quantityText(seconds, "s", 3) : "-");
        }
    };
    add("CPU", comparison.cpu);
    add("GPU", comparison.gpu);
    add("GPU again", comparison.gpuRepeated);
    std::string text =
        tableText(rows, "llrrrrrrr") + "  Read, upload and compute overlap. The total is wall time.\n\n";
    for (const Speedup& speedup : comparison.speedups)
        text += fmt::format("Speed-up {:.3g}x {}\n", speedup.factor, speedup.description);
    return text;
}

struct Compared {
    Origin origin;
    Comparison comparison;
    std::optional<std::string> other; ///< the channel of --cross
};

Compared compareSpectra(Session& session, Origin origin) {
    origin.range =
        rangeToFrame(origin.channel, origin.range, frameSizeFor(origin.settings, origin.channel.rateOrOne()));
    Engine& engine = session.engine();
    return {origin, compareBackends(engine.backend(BackendChoice::Cpu), engine.backend(BackendChoice::Gpu),
                                    origin.channel, origin.range, origin.settings, session.control())};
}

Compared compareProducts(Session& session, Origin origin, const Recording& recording,
                         const std::string& other) {
    const std::vector<size_t> outputs = channelsFor(session, recording, other, true);
    if (outputs.size() > 1)
        throw session.arguments().refusal("cross", "one channel");
    const ChannelPair pair = pairOf(origin.channel, recording.channels[outputs.front()]);
    origin.range = rangeInPair(pair, origin.range);
    Engine& engine = session.engine();
    Comparison comparison =
        compareCross(engine.backend(BackendChoice::Cpu), engine.backend(BackendChoice::Gpu), pair.input,
                     pair.output, origin.range, origin.settings, session.control());
    origin.channel = crossChannel(pair.input, pair.output);
    origin.settings.scale = comparison.reference.scale;
    return {std::move(origin), std::move(comparison), pair.output.name};
}

Compared compare(Session& session, const Recording& recording) {
    const Channel& channel = selectedChannel(session, recording);
    const Origin origin{recording.path, channel, selectedRange(session, channel),
                        settingsFrom(session.arguments())};
    const std::optional<std::string> other = session.arguments().text("cross");
    return other ? compareProducts(session, origin, recording, *other) : compareSpectra(session, origin);
}

void run(Session& session) {
    const bool decibels = session.arguments().has("db");
    const Recording recording = openInput(session);
    const std::optional<Path> output = session.output({"npy", "csv", "xlsx", "png", "pdf"});
    auto [origin, comparison, other] = compare(session, recording);
    if (!comparison.gpu)
        origin.settings.precision = Precision::Single;
    for (const std::string& warning : comparison.reference.report.warnings)
        session.warn(warning);
    session.record(comparison.gpu.value_or(comparison.cpu));

    if (output && isPicture(*output))
        savePicture(*output, comparisonPlot(origin, comparison), session.control());
    else if (output)
        writeTable(*output, comparisonTable(origin, comparison, decibels), session.control());
    const std::string verdict = verdictOf(comparison, origin.channel.rateHz.has_value());
    Json json = originJson(origin, comparison.subject.resolution, decibels);
    json.set("cross", other ? Json(*other) : Json());
    json.set("verdict", verdict);
    json.update(comparisonJson(comparison));
    session.finish(json,
                   fmt::format("{}, {}\n{}\n\n{}\n\n{}", toUtf8(origin.file), channelText(origin.channel),
                               spectrumSummary(origin, comparison.subject), verdict, timingText(comparison)));
    if (!comparison.check.agrees())
        throw Error(ErrorKind::CheckFailed, verdict);
    if (!comparison.gpu)
        throw Error(ErrorKind::GpuUnusable, comparison.gpuProblem);
}

} // namespace

Command compareCommand() {
    return {.name = "compare",
            .summary = "Compute a spectrum on the GPU and on the CPU: do they agree, and which is faster?",
            .example = "compare capture.cs16 --rate 10M -o comparison.png",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options =
                outputOptions("Write both traces and their difference as .npy, .csv, .xlsx, .png or .pdf") +
                ParameterList{{.name = "cross",
                               .valueName = "CHANNEL",
                               .help = "Compare the cross spectrum from --channel to this one"}} +
                decibelOption() + spectrumOptions() + engineOptions() + recordingOptions(),
            .run = run};
}

} // namespace sidelobe::cli
