#include "ui/shell/commands/command_line.h"

#include "core/analyses/analysis.h"
#include "ui/format.h"

#include <QRegularExpression>

namespace sidelobe::ui {
namespace {

void addOption(QStringList& words, const std::string& name, const QString& value) {
    // Such a value would be taken for the next option.
    if (value.startsWith('-'))
        words << toQString("--" + name + "=") + value;
    else
        words << toQString("--" + name) << value;
}

void addOptions(QStringList& words, const Computation::Options& options) {
    for (const auto& [name, value, form] : options) {
        if (form == Computation::Option::Form::Flag)
            words << toQString("--" + name);
        else
            addOption(words, name, value);
    }
}

void addBackend(QStringList& words, const Computation& computation) {
    if (!computation.backend.empty())
        addOption(words, "backend", toQString(computation.backend));
    if (computation.gpu.device != 0)
        addOption(words, "gpu-device", QString::number(computation.gpu.device));
    if (computation.gpu.memoryLimitBytes != 0)
        addOption(words, "gpu-memory", QString::number(computation.gpu.memoryLimitBytes >> 20) + "M");
}

QString fileForChannel(const std::string& name) {
    return toQString(name + "-channel.sigmf-meta");
}

/// The `eval` that writes the last derived channel to a file. Its file options apply to all its inputs, so
/// inputs whose options differ are exported first.
QList<QStringList> commandsToDerive(const Computation& computation) {
    const std::vector<Computation::File>& files = computation.files;
    const DerivedChannel& last = computation.derived.back();
    const bool alike = std::ranges::all_of(
        files, [&](const Computation::File& file) { return file.options == files.front().options; });
    QList<QStringList> commands;
    QStringList words{"sidelobe-cli", "eval", toQString(last.expression)};
    for (const NamedInput& input : computation.inputs) {
        const Computation::File& file = *std::ranges::find(files, input.channel.file, &Computation::File::id);
        const QString place = QString::number(input.channel.channel);
        if (alike || file.options.empty()) {
            words << toQString(input.name) + '=' + pathText(file.path) + ':' + place;
            continue;
        }
        QStringList copying{"sidelobe-cli", "export", pathText(file.path), "--channel", place};
        addOptions(copying, file.options);
        commands << (copying << "-o" << fileForChannel(input.name));
        words << toQString(input.name) + '=' + fileForChannel(input.name);
    }
    for (const DerivedChannel& derived : computation.derived)
        if (&derived != &last)
            addOption(words, "define", toQString(derived.name + '=' + derived.expression));
    if (alike)
        addOptions(words, files.front().options);
    addOptions(words, computation.deriving);
    addBackend(words, computation);
    return commands << (words << "-o" << fileForChannel(last.name));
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

} // namespace

QList<QStringList> commandsFor(const Computation& computation) {
    QList<QStringList> commands;
    QStringList words{"sidelobe-cli"};
    const bool samples = computation.analysis.empty();
    if (!samples && !analysisNamed(computation.analysis).plain)
        words << "measure";
    words << (samples ? "export" : toQString(computation.analysis));

    if (computation.derived.empty()) {
        words << pathText(computation.files.front().path);
        addOptions(words, computation.files.front().options);
    } else {
        const DerivedChannel& derived = computation.derived.back();
        commands = commandsToDerive(computation);
        words << fileForChannel(derived.name);
        if (!derived.unit.empty())
            addOption(words, "unit", toQString(derived.unit));
    }

    QStringList indices;
    for (const int channel : computation.channels)
        indices << QString::number(channel);
    if (!indices.isEmpty())
        addOption(words, "channel", indices.join(','));
    addOptions(words, computation.options);
    for (const Limit& limit : computation.limits)
        for (const auto& [name, bound] : {std::pair{"min", limit.min}, std::pair{"max", limit.max}})
            if (bound)
                addOption(words, name, toQString(limit.key) + '=' + exactText(*bound));
    if (!samples)
        addBackend(words, computation);
    if (!computation.output.isEmpty())
        words << "-o" << computation.output;
    return commands << words;
}

QString quotedFor(Shell shell, const QStringList& words) {
    QStringList quoted;
    for (const QString& word : words)
        quoted << quotedWord(shell, word);
    return quoted.join(' ');
}

} // namespace sidelobe::ui
