#include "ui/shell/commands/command_line.h"

#include "core/project/derived.h"
#include "core/project/shifts.h"
#include "ui/format.h"
#include "ui/session/subject.h"

#include <QApplication>
#include <QClipboard>
#include <QLocale>
#include <QRegularExpression>

#include <set>

namespace sidelobe::ui {
namespace {

void addOption(QStringList& words, const std::string& name, const QString& value) {
    // Such a value would be taken for the next option.
    if (value.startsWith('-'))
        words << toQString("--" + name + "=") + value;
    else
        words << toQString("--" + name) << value;
}

void addOptions(QStringList& words, const ParameterList& declared, const Parameters& options) {
    for (const Parameter& option : declared) {
        const auto given = options.find(option.name);
        if (given != options.end() && !option.valueName.empty())
            addOption(words, option.name, toQString(given->second));
        else if (given != options.end() && given->second == "true")
            words << toQString("--" + option.name);
    }
}

void addRange(QStringList& words, const Origin& origin) {
    const auto timeOf = [&](int64_t sample) {
        return QString::number(double(sample) / origin.channel.rateOrOne(), 'g',
                               QLocale::FloatingPointShortest);
    };
    if (origin.range.first > 0)
        addOption(words, "start", timeOf(origin.range.first));
    if (origin.range.end < origin.channel.sampleCount())
        addOption(words, "end", timeOf(origin.range.end));
}

void addBackend(QStringList& words, const Session& session) {
    if (session.backendChoice() != BackendChoice::Auto)
        addOption(words, "backend", toQString(session.workspace().backend));
    const GpuOptions& gpu = session.gpuOptions();
    if (gpu.device != 0)
        addOption(words, "gpu-device", QString::number(gpu.device));
    if (gpu.memoryLimitBytes != 0)
        addOption(words, "gpu-memory", QString::number(gpu.memoryLimitBytes >> 20) + "M");
}

void addSettings(QStringList& words, const Session& session, const AnalysisSettings& settings,
                 PaneKind kind) {
    const std::string otherPooling = kind == PaneKind::Spectrogram ? "average" : "pool";
    for (const Setting& entry : settingsTable()) {
        const bool unused = entry.name == otherPooling || (entry.name == "size" && settings.rbwHz);
        if (!unused && entry.get(settings) != entry.get({}))
            addOption(words, entry.name, toQString(entry.get(settings)));
    }
    addBackend(words, session);
}

QString fileForChannel(const std::string& name) {
    return toQString(name + "-channel.sigmf-meta");
}

/// The `eval` that writes a derived channel to a file. Its file options apply to all its inputs, so inputs
/// whose options differ are exported first.
QList<QStringList> commandsToMake(const Session& session, const DerivedChannel& derived) {
    const Workspace& workspace = session.workspace();
    if (const ChannelPointer channel = session.library().channel({derived.id});
        channel && joinsShiftedFiles(*channel))
        throw Error(ErrorKind::Usage, "A command knows no shifts, and \"" + derived.name +
                                          "\" is made from shifted files. Export it instead.");
    const OpenOptions& options = fileBehind(workspace, derived.id)->options;
    QStringList definitions;
    std::set<std::string> names;
    bool alike = true;
    for (const int id : withSources(workspace, {derived.id})) {
        const DerivedChannel* source = workspace.derivedChannel(id);
        if (!source) {
            alike = alike && workspace.file(id)->options == options;
            continue;
        }
        if (source != &derived)
            addOption(definitions, "define", toQString(source->name + '=' + source->expression));
        for (const std::string& name : namesIn(source->expression))
            names.insert(name);
    }

    QList<QStringList> commands;
    QStringList words{"sidelobe-cli", "eval", toQString(derived.expression)};
    for (const NamedInput& input : namesOnOffer(workspace, session.library().recordings())) {
        if (!names.contains(input.name))
            continue;
        const FileEntry& entry = *workspace.file(input.channel.file);
        const QString place = QString::number(input.channel.channel);
        if (alike || entry.options.empty()) {
            words << toQString(input.name) + '=' + pathText(entry.path) + ':' + place;
            continue;
        }
        QStringList copying{"sidelobe-cli", "export", pathText(entry.path), "--channel", place};
        addOptions(copying, openOptionsTable(), entry.options);
        commands << (copying << "-o" << fileForChannel(input.name));
        words << toQString(input.name) + '=' + fileForChannel(input.name);
    }
    words << definitions;
    if (alike)
        addOptions(words, openOptionsTable(), options);
    if (session.analysis().precision != AnalysisSettings().precision)
        addOption(words, "precision", toQString(setting("precision").get(session.analysis())));
    addBackend(words, session);
    return commands << (words << "-o" << fileForChannel(derived.name));
}

QString quotedWord(Shell shell, QString word) {
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_./:=+-]+\z)");
    static const QRegularExpression expandedOnWindows(R"([$`%!"“”„\r\n]|\\\z)");
    // PowerShell also ends a string at a typographic quote.
    static const QRegularExpression singleQuote("(['‘’‚‛])");
    if (plain.match(word).hasMatch())
        return word;
    if (shell == Shell::Posix)
        return "'" + word.replace("'", R"('\'')") + "'";
    if (!expandedOnWindows.match(word).hasMatch())
        return '"' + word + '"';
    return "'" + word.replace(singleQuote, R"(\1\1)") + "'";
}

/// The commands that make a derived channel, and last one that begins with these words and opens it. For a
/// file there is only that one.
QList<QStringList> commandsThatOpen(const Session& session, int id, const QStringList& command) {
    const DerivedChannel* derived = session.workspace().derivedChannel(id);
    const FileEntry& file = *fileBehind(session.workspace(), id);
    QList<QStringList> commands = derived ? commandsToMake(session, *derived) : QList<QStringList>();
    QStringList words{"sidelobe-cli"};
    words << command << (derived ? fileForChannel(derived->name) : pathText(file.path));
    if (!derived)
        addOptions(words, openOptionsTable(), file.options);
    else if (!derived->unit.empty())
        addOption(words, "unit", toQString(derived->unit));
    return commands << words;
}

} // namespace

QList<QStringList> commandsFor(const PaneModel& model) {
    const Session& session = model.session();
    const PaneKind kind = model.pane().kind;
    const bool samples = showsSamples(model.pane());
    const QString name = samples ? "waveform" : kind == PaneKind::Spectrogram ? "spectrogram" : "spectrum";
    QList<QStringList> commands =
        commandsThatOpen(session, model.lead()->place.file, {samples ? "export" : name});
    QStringList& words = commands.back();
    const Origin origin = originOf(model);
    QStringList indices;
    for (const ShownChannel& shown : channelsInStep(model))
        indices << QString::number(shown.place.channel);
    if (indices != QStringList{"0"} ||
        (samples && session.library().recording(model.lead()->place.file)->channels.size() > 1))
        addOption(words, "channel", indices.join(','));
    addRange(words, origin);
    if (!samples)
        addSettings(words, session, origin.settings, kind);
    words << "-o" << name + (kind == PaneKind::Spectrogram ? ".npy" : ".csv");
    return commands;
}

QList<QStringList> commandsFor(const Session& session, Request request) {
    const Analysis& analysis = analysisNamed(request.name);
    const Subject subject = subjectFor(session, request);
    const Subject::Entry& lead = subject.entries.at(subject.chosen);
    const bool follows = followsChoice(request);
    for (const Subject::Entry& entry : subject.entries)
        if (!follows && entry.place.file != session.activeFile()->id)
            throw Error(ErrorKind::Usage, "A command takes the channels of one file, and \"" + entry.name +
                                              "\" is not of the active one.");
    if (!subject.ownSelections.empty())
        throw Error(ErrorKind::Usage, "A command counts the selection from each channel's own start, and "
                                      "these start at different times. Take one at a time.");
    // Plain words are kept, but the command line knows none that begin with a file's name.
    for (const auto& [name, indices] : subject.inputs)
        if (request.parameters[name].find(toUtf8(lead.file.filename())) != std::string::npos)
            request.parameters[name] = indices;

    QList<QStringList> commands =
        commandsThatOpen(session, follows ? lead.place.file : session.activeFile()->id,
                         QStringList(analysis.plain ? 0 : 1, "measure") << toQString(request.name));
    QStringList& words = commands.back();
    if (follows && lead.place.channel != 0)
        addOption(words, "channel", QString::number(lead.place.channel));
    if (!request.parameters.contains("start") && !request.parameters.contains("end"))
        addRange(words, {.channel = *lead.channel, .range = subject.selection.rangeOf(*lead.channel)});
    addOptions(words, analysis.inputs + analysis.parameters, request.parameters);
    for (const Limit& limit : request.limits)
        for (const auto& [name, bound] : {std::pair{"min", limit.min}, std::pair{"max", limit.max}})
            if (bound)
                addOption(words, name,
                          toQString(limit.key) + '=' +
                              QString::number(*bound, 'g', QLocale::FloatingPointShortest));
    addBackend(words, session);
    return commands;
}

void copyCommands(Session& session, const QList<QStringList>& commands) {
    QStringList lines;
    for (const QStringList& words : commands)
        lines << quotedFor(nativeShell, words);
    const QString text = lines.join('\n');
    QApplication::clipboard()->setText(text);
    const bool powerShellOnly = nativeShell == Shell::Windows && text.contains(" '");
    session.tell({Severity::Note, (powerShellOnly ? "Copied, for PowerShell: " : "Copied: ") + text});
}

QString quotedFor(Shell shell, const QStringList& words) {
    QStringList quoted;
    for (const QString& word : words)
        quoted << quotedWord(shell, word);
    return quoted.join(' ');
}

} // namespace sidelobe::ui
