#include "app/cli/options.h"

#include "core/base/text.h"
#include "core/io/open.h"

#include <fmt/format.h>

namespace sidelobe::cli {
namespace {

const std::string computeGroup = "Compute";

std::string withChoices(const std::string& help, const std::vector<std::string>& choices) {
    return choices.empty() ? help : fmt::format("{}: {}", help, fmt::join(choices, "|"));
}

/// Memory is counted in powers of 1024, as on the card's box.
int64_t memoryBytesFrom(const Arguments& arguments) {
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

Options jsonOption() {
    return {{"json", "", "Print one JSON object in place of the text"}};
}

Options outputOptions(const std::string& help) {
    return Options{{.name = "output", .valueName = "FILE", .help = help, .spelling = "-o,--output"}} +
           jsonOption();
}

Options decibelOption() {
    return {{"db", "", "Levels in decibels relative to one unit or to --db-reference, in files and JSON",
             "Analysis"}};
}

Options recordingOptions(const std::string& defaultChannel) {
    Options options{{"channel", "CHANNEL",
                     "An index from 0, a name, a list with commas, or all (default " + defaultChannel + ")",
                     "Selection"},
                    {"start", "S", "Where to begin, in seconds; in samples if there is no rate", "Selection"},
                    {"end", "S", "Where to end", "Selection"}};
    for (const OpenOption& option : openOptionsTable())
        options.push_back({option.name, option.valueName, withChoices(option.help, option.choices),
                           "What the file may not say"});
    return options;
}

Options settingOptions(const std::vector<std::string>& names, const std::string& group, bool withDefaults) {
    Options options;
    for (const std::string& name : names) {
        const Setting& entry = setting(name);
        const std::string initial = withDefaults ? entry.get({}) : "";
        options.push_back(
            {name, entry.choices.empty() ? "NUMBER" : "NAME",
             withChoices(entry.help, entry.choices) + (initial.empty() ? "" : " (default " + initial + ")"),
             group});
    }
    return options;
}

Options analysisOptions(const std::string& pooling, bool withDefaults) {
    std::vector<std::string> names;
    for (const Setting& entry : settingsTable())
        if (entry.name == pooling || (entry.name != "average" && entry.name != "pool"))
            names.push_back(entry.name);
    return settingOptions(names, "Analysis", withDefaults) + decibelOption();
}

AnalysisSettings settingsFrom(const Arguments& arguments, AnalysisSettings settings) {
    if (arguments.has("size") && arguments.has("rbw"))
        throw Error(ErrorKind::Usage, "Give either --size or --rbw, since each decides the other.");
    for (const Setting& entry : settingsTable())
        if (const std::optional<std::string> text = arguments.text(entry.name))
            entry.set(settings, *text);
    return settings;
}

Options gpuOptions() {
    return {{"gpu-device", "INDEX", "The GPU to use, as doctor numbers them (default 0)", computeGroup},
            {"gpu-memory", "AMOUNT", "The most GPU memory to use, such as 512M or 2G (default: what is free)",
             computeGroup}};
}

Options engineOptions() {
    return Options{{"threads", "N", "CPU threads (default: one for each core)", computeGroup}} + gpuOptions();
}

Options computeOptions() {
    return Options{{"backend", "NAME", "Who computes: auto|cpu|gpu (default auto)", computeGroup},
                   {"verify", "",
                    "Check the result against the CPU in double precision; exit 3 if it differs",
                    computeGroup}} +
           engineOptions();
}

EngineOptions engineOptionsFrom(const Arguments& arguments, EngineOptions options) {
    options.threads = int(arguments.whole("threads", 1, 1024).value_or(0));
    options.gpu = {.device = int(arguments.whole("gpu-device", 0, 1023).value_or(0)),
                   .memoryLimitBytes = memoryBytesFrom(arguments)};
    return options;
}

BackendChoice backendChoiceFrom(const Arguments& arguments) {
    // In the order of BackendChoice.
    return BackendChoice(arguments.choice("backend", {"auto", "cpu", "gpu"}).value_or(0));
}

} // namespace sidelobe::cli
