#include "app/cli/options.h"

#include "core/analyses/analysis.h"
#include "core/base/text.h"
#include "core/io/open.h"
#include "core/spectra/selection.h"

#include <fmt/format.h>

namespace sidelobe::cli {
namespace {

const std::string computeGroup = "Compute";

/// Memory is counted in powers of 1024, as on the card's box.
int64_t memoryBytesFrom(const Given& arguments) {
    const std::string text = lowerCase(arguments.text("gpu-memory").value_or(""));
    if (!arguments.has("gpu-memory"))
        return 0;
    const size_t unitAt = std::min(text.find_first_of("mg"), text.size());
    const std::string unit = text.substr(unitAt);
    const bool known = unit.size() <= 1 || unit.substr(1) == "b" || unit.substr(1) == "ib";
    const double mebibytes =
        parseNumber(text.substr(0, unitAt)).value_or(0) * (unit.starts_with('g') ? 1024 : 1);
    if (!known || mebibytes < 1 || mebibytes > 0x1p24)
        throw arguments.refusal("gpu-memory", "an amount such as 512M or 2G, or a number of MiB");
    return int64_t(mebibytes * 0x1p20);
}

} // namespace

ParameterList jsonOption() {
    return {{"json", "", "Print one JSON object in place of the text"}};
}

ParameterList outputOptions(const std::string& help) {
    return ParameterList{{.name = "o", .valueName = "FILE", .help = help, .spelling = "-o,--output"}} +
           jsonOption();
}

ParameterList decibelOption() {
    return {{.name = "db",
             .help = "Levels in decibels relative to one unit or to --db-reference, in files and JSON"}};
}

ParameterList fileOptions() {
    return inGroup("What the file may not say", openOptionsTable());
}

ParameterList recordingOptions(const std::string& defaultChannel) {
    Parameter channel = channelInput();
    channel.initial = defaultChannel;
    return inGroup("Selection", {channel}) + selectionParameters() + fileOptions();
}

ParameterList spectrumOptions() {
    return inGroup("Frames", settingParameters(analysisNamed("spectrum").settings, AnalysisSettings()));
}

ParameterList gpuOptions() {
    return {{.name = "gpu-device",
             .valueName = "INDEX",
             .help = "The GPU to use, as doctor numbers them (default 0)",
             .group = computeGroup},
            {.name = "gpu-memory",
             .valueName = "AMOUNT",
             .help = "The most GPU memory to use, such as 512M or 2G (default: what is free)",
             .group = computeGroup}};
}

ParameterList engineOptions() {
    return ParameterList{{.name = "threads",
                          .valueName = "N",
                          .help = "CPU threads (default: one for each core)",
                          .group = computeGroup}} +
           gpuOptions();
}

ParameterList computeOptions() {
    return ParameterList{
               {.name = "backend",
                .valueName = "NAME",
                .help = "Who computes: auto|cpu|gpu (default auto)",
                .group = computeGroup},
               {.name = "verify",
                .help = "Check the result against the CPU in double precision; exit 3 if it differs",
                .group = computeGroup}} +
           engineOptions();
}

EngineOptions engineOptionsFrom(const Given& arguments, EngineOptions options) {
    options.threads = int(arguments.whole("threads", 1, 1024).value_or(0));
    options.gpu = {.device = int(arguments.whole("gpu-device", 0, 1023).value_or(0)),
                   .memoryLimitBytes = memoryBytesFrom(arguments)};
    return options;
}

BackendChoice backendChoiceFrom(const Given& arguments) {
    // In the order of BackendChoice.
    return BackendChoice(arguments.choice("backend", {"auto", "cpu", "gpu"}).value_or(0));
}

} // namespace sidelobe::cli
