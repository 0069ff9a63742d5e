#include "app/arguments.h"

#include "app/parser/parser.h"
#include "core/base/text.h"
#include "core/io/export/output_path.h"
#include "core/live/sources/source.h"
#include "core/spectra/settings.h"

#include <QStringList>

namespace sidelobe {

namespace {

ParameterList settings() {
    return {settingsTable().begin(), settingsTable().end()};
}

cli::Command program() {
    const ParameterList own{
        {"live", "SOURCE", "Watch - (standard input), audio[:NAME] or soapy[:ARGS]"},
        {"rf-gain", "DB", "The gain of that radio"},
        {"follow", "FILE", "Show a recording as another program writes it"},
        {"screenshot", "OUT.png", "Wait for the finished picture, save the window and exit"},
        {"window-size", "WxH", "The size of the window, such as 1920x1080"},
        {"theme", "NAME", "The colours", {"light", "dark"}},
        {"channel", "LIST",
         "The channel to show, by its index from 0 or its name; of several, the spectra are overlaid"},
        {"backend", "NAME", "Who computes", {"auto", "cpu", "gpu"}},
        {"threads", "N", "For the CPU; all cores by default"},
        {"render", "PLOT.json", "Draw a plot file from sidelobe-cli, and exit"},
        {.name = "output",
         .valueName = "OUT",
         .help = "The .png or .pdf that --render writes",
         .spelling = "-o,--output"}};
    return {.name = "sidelobe",
            .title = "Sidelobe",
            .summary = "Shows the waveform, the spectrogram and the spectrum of recordings.",
            .operand = "FILE",
            .operandHelp = "Recordings, or a .sidelobe workspace",
            .operandKind = cli::Operands::Many,
            .options = own + selectionParameters() + inGroup("Frames", settings()) +
                       inGroup("What the file may not say", openOptionsTable())};
}

QSize windowSizeOf(const Given& given) {
    if (!given.has("window-size"))
        return {};
    const QStringList sides = QString::fromStdString(lowerCase(*given.text("window-size"))).split('x');
    const QSize size(sides.value(0).toInt(), sides.value(1).toInt());
    if (sides.size() != 2 || size.isEmpty() || size != size.boundedTo({8192, 8192}))
        throw given.refusal("window-size", "a width and a height of up to 8192, such as 1920x1080");
    return size;
}

} // namespace

std::optional<Arguments> parseArguments(const std::vector<std::string>& words) {
    const cli::Command command = program();
    const std::optional<cli::Invocation> invocation = cli::parseCommandLine(command, words);
    if (!invocation)
        return std::nullopt;
    const Given given(invocation->arguments.values(), command.options, "sidelobe");
    const auto path = [&](const char* name) { return pathFromUtf8(given.text(name).value_or("")); };
    Arguments arguments{.followed = path("follow"),
                        .live = given.text("live"),
                        .openOptions = given.valuesOf(openOptionsTable()),
                        .settings = Given(given.valuesOf(settings())),
                        .backend = given.text("backend"),
                        .channel = given.text("channel"),
                        .selection = selectionFrom(given),
                        .threads = int(given.whole("threads", 0, 1024).value_or(0)),
                        .dark =
                            given.has("theme") ? std::optional(given.text("theme") == "dark") : std::nullopt,
                        .windowSize = windowSizeOf(given),
                        .screenshot = path("screenshot"),
                        .render = path("render"),
                        .output = path("output")};
    for (const std::string& file : invocation->operands)
        arguments.files.push_back(pathFromUtf8(file));
    settingsFrom(given);
    if (arguments.live) {
        arguments.sourceOptions = given.valuesOf(sourceParameters());
        for (const auto& [name, value] : arguments.sourceOptions)
            arguments.openOptions.erase(name);
    }
    if (arguments.live && given.has("follow"))
        throw Error(ErrorKind::Usage, "Give either --live or --follow, not both.");
    if (!arguments.live && given.has("rf-gain"))
        throw Error(ErrorKind::Usage, "--rf-gain applies only with --live.");
    if (given.has("screenshot"))
        requireExtension(arguments.screenshot, {"png"});
    if (given.has("render") != given.has("output"))
        throw Error(ErrorKind::Usage, "--render and -o go together. To save the window, use --screenshot.");
    return arguments;
}

} // namespace sidelobe
