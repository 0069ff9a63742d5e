#include "app/arguments.h"

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/io/export/output_path.h"
#include "ui/format.h"

#include <QCommandLineParser>

namespace sidelobe {
namespace {

using ui::toQString;

void declareOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription("Shows the waveform, the spectrogram and the spectrum of recordings.");
    parser.addPositionalArgument("FILE", "Recordings, or a .sidelobe workspace", "[FILE...]");
    parser.addOptions(
        {{QStringList{"h", "help"}, "Print this help"},
         {"version", "Print the version"},
         {"screenshot", "Wait for the finished picture, save the window and exit", "OUT.png"},
         {"window-size", "The size of the window, such as 1920x1080", "WxH"},
         {"theme", "light or dark", "NAME"},
         {"channel", "The channel to show, from 0; all overlays their spectra", "INDEX|NAME|all"},
         {"start", "The start of the selection", "S"},
         {"end", "The end of the selection", "S"},
         {"backend", "auto, cpu or gpu", "NAME"},
         {"threads", "For the CPU; all cores by default", "N"},
         {"render", "Draw a plot file from sidelobe-cli, and exit", "PLOT.json"},
         {QStringList{"o", "output"}, "The .png or .pdf that --render writes", "OUT"}});
    for (const OpenOption& option : openOptionsTable())
        parser.addOption({toQString(option.name), toQString(option.help), toQString(option.valueName)});
    for (const Setting& entry : settingsTable())
        parser.addOption({toQString(entry.name), toQString(entry.help), "VALUE"});
}

Error refusal(const QCommandLineParser& parser, const QString& name, const QString& allowed) {
    return {ErrorKind::Usage, QString("--%1 cannot be \"%2\". It must be %3.")
                                  .arg(name, parser.value(name), allowed)
                                  .toStdString()};
}

std::optional<std::string> textOf(const QCommandLineParser& parser, const QString& name,
                                  const QStringList& choices = {}) {
    if (!parser.isSet(name))
        return std::nullopt;
    if (choices.isEmpty())
        return parser.value(name).toStdString();
    if (!choices.contains(parser.value(name).toLower()))
        throw refusal(parser, name, "one of " + choices.join(", "));
    return parser.value(name).toLower().toStdString();
}

std::optional<double> numberOf(const QCommandLineParser& parser, const QString& name) {
    const std::optional<double> number = parseNumber(parser.value(name).toStdString());
    if (parser.isSet(name) && number.value_or(-1) < 0)
        throw refusal(parser, name, "a number from 0 up");
    return number;
}

QSize windowSizeOf(const QCommandLineParser& parser) {
    if (!parser.isSet("window-size"))
        return {};
    const QStringList sides = parser.value("window-size").toLower().split('x');
    const QSize size(sides.value(0).toInt(), sides.value(1).toInt());
    if (sides.size() != 2 || size.isEmpty() || size != size.boundedTo({8192, 8192}))
        throw refusal(parser, "window-size", "a width and a height of up to 8192, such as 1920x1080");
    return size;
}

} // namespace

Arguments parseArguments(const QStringList& words) {
    QCommandLineParser parser;
    declareOptions(parser);
    if (!parser.parse(words))
        throw Error(ErrorKind::Usage, parser.errorText().toStdString() + " See sidelobe --help.");
    if (parser.isSet("help"))
        return {parser.helpText().toStdString()};
    if (parser.isSet("version"))
        return {std::string("Sidelobe ") + version() + "\n"};

    Arguments arguments{.backend = textOf(parser, "backend", {"auto", "cpu", "gpu"}),
                        .channel = textOf(parser, "channel"),
                        .startSeconds = numberOf(parser, "start"),
                        .endSeconds = numberOf(parser, "end"),
                        .threads = int(std::min(numberOf(parser, "threads").value_or(0), 1024.0)),
                        .windowSize = windowSizeOf(parser),
                        .screenshot = ui::toPath(parser.value("screenshot")),
                        .render = ui::toPath(parser.value("render")),
                        .output = ui::toPath(parser.value("output"))};
    if (const auto theme = textOf(parser, "theme", {"light", "dark"}))
        arguments.dark = theme == "dark";
    for (const QString& file : parser.positionalArguments())
        arguments.files.push_back(ui::toPath(file));
    for (const OpenOption& option : openOptionsTable())
        if (const QString name = toQString(option.name); parser.isSet(name))
            arguments.openOptions[option.name] =
                option.valueName.empty() ? "true" : parser.value(name).toStdString();
    for (const Setting& entry : settingsTable()) {
        if (const auto value = textOf(parser, toQString(entry.name))) {
            AnalysisSettings trial;
            entry.set(trial, *value);
            arguments.settings.emplace_back(entry.name, *value);
        }
    }
    if (parser.isSet("screenshot"))
        requireExtension(arguments.screenshot, {"png"});
    if (parser.isSet("render") != parser.isSet("output"))
        throw Error(ErrorKind::Usage, "--render and -o go together. To save the window, use --screenshot.");
    return arguments;
}

} // namespace sidelobe
