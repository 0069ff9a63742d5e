#include "app/cli/commands.h"
#include "app/cli/session.h"
#include "core/diagnostics/bench_results.h"
#include "core/present/plot_file.h"
#include "core/spectra/labels.h"

#include <QString>
#include <QSysInfo>
#include <fmt/core.h>

namespace sidelobe::cli {
namespace {

SweepPlan planFrom(const Given& arguments) {
    SweepPlan plan;
    plan.operation = SweepOperation(arguments.choice("operation", {"transform", "frames"}).value_or(0));
    if (arguments.has("size"))
        plan.sizes = arguments.wholes("size", 2, maxFftSize);
    const int64_t least = arguments.whole("min-size", 2, maxFftSize).value_or(2);
    const int64_t most = arguments.whole("max-size", 2, maxFftSize).value_or(maxFftSize);
    std::erase_if(plan.sizes, [&](int64_t size) { return size < least || size > most; });
    if (plan.sizes.empty())
        throw Error(ErrorKind::Usage,
                    "No size of the sweep lies between --min-size and --max-size. Give --size.");
    if (arguments.has("batch"))
        plan.batches = arguments.wholes("batch", 1, 1 << 30);
    if (const size_t precision = arguments.choice("precision", {"single", "double", "both"}).value_or(2);
        precision < 2)
        plan.precisions = {Precision(precision)};
    plan.maxSamples = arguments.whole("max-samples", 2, int64_t(1) << 32).value_or(plan.maxSamples);
    plan.secondsPerPoint = arguments.positive("seconds").value_or(plan.secondsPerPoint);
    plan.forceCufft = arguments.choice("gpu-path", setting("gpu-path").choices) == 1;
    plan.forceFftw = arguments.choice("cpu-path", setting("cpu-path").choices) == 1;
    return plan;
}

/// Fixed widths, since each row is printed as soon as it is measured.
std::string rowText(const Row& cells) {
    return fmt::format("{:>10} {:>7}  {:<9} {:<8} {:<6} {:>10} {:>11} {:>18}\n", cells[0], cells[1], cells[2],
                       cells[3], cells[4], cells[5], cells[6], cells[7]);
}

std::string pointText(const SweepPoint& point) {
    return rowText({std::to_string(point.size), std::to_string(point.batch), nameOf(point.precision),
                    point.backend, point.path, quantityText(point.seconds, "s", 3),
                    quantityText(point.samplesPerSecond(true), "S/s", 3),
                    point.backend == "gpu" ? quantityText(point.samplesPerSecond(false), "S/s", 3) : "-"});
}

std::string headingText(const BenchResults& results) {
    return computerText(results) + "\n\n" +
           rowText(
               {"Size", "Batch", "Precision", "Back end", "Path", "Time", "Throughput", "Without transfers"});
}

void run(Session& session) {
    const Given& arguments = session.arguments();
    const SweepPlan plan = planFrom(arguments);
    const std::optional<Path> output = session.output({"json", "csv", "png", "pdf"});
    std::vector<BenchResults> computers(1);
    for (const std::string& name : arguments.texts("overlay")) {
        if (!output || !isPicture(*output))
            throw Error(ErrorKind::Usage, "--overlay draws into a picture. Add -o with a .png or .pdf file.");
        session.protect(std::vector{pathFromUtf8(name)});
        computers.push_back(readBenchResults(pathFromUtf8(name)));
    }

    const auto grown = [&](const BenchResults& results) {
        for (const std::string& warning : results.warnings)
            session.warn(warning);
        session.printEarly((results.points.size() == 1 ? headingText(results) : "") +
                           pointText(results.points.back()));
    };
    const Stopwatch watch;
    BenchResults& results = computers.front();
    results = runBench(session.engine(), backendChoiceFrom(arguments), plan,
                       arguments.text("name").value_or(QSysInfo::machineHostName().toStdString()), grown,
                       session.control());
    session.record({.backend = results.points.back().backend,
                    .timing = {.total = watch.seconds()},
                    .warnings = results.warnings});

    if (output && isPicture(*output))
        savePicture(*output, benchPlot(computers), session.control());
    else if (output)
        writeBenchResults(*output, results);
    std::string text = "\n";
    for (const std::string& finding : benchFindings(results))
        text += finding + "\n";
    session.finish(Json::parse(benchJson(results)), text);
}

} // namespace

Command benchCommand() {
    const std::string sweep = "Sweep";
    const ParameterList own{
        {.name = "overlay",
         .valueName = "FILE",
         .help = "Draw another PC's .json results into the picture too",
         .repeats = true},
        {"name", "TEXT", "What to call this PC (default: its host name)"},
        {.name = "operation",
         .valueName = "NAME",
         .help = "transform (plain FFTs in memory, the default) or frames (a Welch spectrum of a file)",
         .group = sweep},
        {.name = "size",
         .valueName = "N,...",
         .help = "FFT sizes (default: 2^6 to 2^24, and some between)",
         .group = sweep,
         .repeats = true},
        {.name = "min-size", .valueName = "N", .help = "Leave out smaller sizes", .group = sweep},
        {.name = "max-size", .valueName = "N", .help = "Leave out larger sizes", .group = sweep},
        {.name = "batch",
         .valueName = "N,...",
         .help = "FFTs in one job (default 1,64,4096)",
         .group = sweep,
         .repeats = true},
        {.name = "precision",
         .valueName = "NAME",
         .help = "single|double|both (default both)",
         .group = sweep},
        {.name = "max-samples",
         .valueName = "N",
         .help = "Leave out jobs whose size times batch is more (default 2^24)",
         .group = sweep},
        {.name = "seconds",
         .valueName = "S",
         .help = "How long to repeat each job; its best time counts (default 0.05)",
         .group = sweep},
        {.name = "backend",
         .valueName = "NAME",
         .help = "auto: both if there is a GPU; cpu: the CPU alone; gpu: both, or exit 4",
         .group = "Compute"}};
    return {.name = "bench",
            .summary = "Time the GPU against all CPU cores by size, batch and precision",
            .example = "bench --batch 64 --precision single --overlay lab-pc.json -o sweep.png",
            .options = outputOptions("Write .json, .csv, .png or .pdf") + own +
                       inGroup("Compute", settingParameters({"gpu-path", "cpu-path"}, AnalysisSettings())) +
                       gpuOptions(),
            .run = run};
}

} // namespace sidelobe::cli
