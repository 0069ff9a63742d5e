#include "ui/shell/commands/python_script.h"

#include "ui/format.h"

#include <QLocale>
#include <QMap>
#include <QRegularExpression>

namespace sidelobe::ui {
namespace {

using Form = Computation::Option::Form;

/// What cannot be seen is escaped, and so are the lone surrogates that stand for a name's stray bytes.
QString literalOf(const QString& text) {
    QString literal;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const QChar letter = text[at];
        if (letter.isHighSurrogate() && at + 1 < text.size() && text[at + 1].isLowSurrogate())
            literal += text.mid(at++, 2);
        else if (letter == '"' || letter == '\\')
            literal += QString('\\') + letter;
        else if (letter == '\n')
            literal += "\\n";
        else if (letter == ' ' || (letter.isPrint() && !letter.isSpace()))
            literal += letter;
        else
            literal += QString("\\u%1").arg(uint(letter.unicode()), 4, 16, QChar('0'));
    }
    return '"' + literal + '"';
}

/// Whether Python prints the number as this very text. "007" and "1.50" may be names, and "0101" bits.
bool survivesAsNumber(const QString& text) {
    static const QRegularExpression whole(R"(\A(0|-?[1-9][0-9]{0,14})\z)");
    const double number = text.toDouble();
    return whole.match(text).hasMatch() ||
           (text.contains('.') && std::abs(number) >= 1e-4 && std::abs(number) < 1e15 &&
            QString::number(number, 'f', QLocale::FloatingPointShortest) == text);
}

QStringList argumentsOf(const Computation::Options& options) {
    static const QStringList keywords =
        QString("and as assert async await break class continue def del elif else except finally for from "
                "global if import in is lambda nonlocal not or pass raise return try while with yield")
            .split(' ');
    QStringList arguments;
    for (const auto& [name, value, form] : options) {
        const QString word = toQString(name).replace('-', '_');
        const bool isNumber = form == Form::Number || (form == Form::Text && survivesAsNumber(value));
        arguments << word + (keywords.contains(word) ? "_=" : "=") +
                         (form == Form::Flag ? "True"
                          : isNumber         ? value
                                             : literalOf(value));
    }
    return arguments;
}

QStringList argumentsOf(const std::vector<Limit>& limits) {
    QStringList arguments;
    for (const bool isMin : {true, false}) {
        // A dictionary holds a key once, and the stricter bound decides.
        QMap<QString, double> bounds;
        for (const Limit& limit : limits) {
            if (const std::optional<double> bound = isMin ? limit.min : limit.max) {
                const double earlier = bounds.value(toQString(limit.key), *bound);
                bounds[toQString(limit.key)] = isMin ? std::max(earlier, *bound) : std::min(earlier, *bound);
            }
        }
        QStringList entries;
        for (const auto& [key, bound] : bounds.asKeyValueRange())
            entries << literalOf(key) + ": " + exactText(bound);
        if (!entries.isEmpty())
            arguments << (isMin ? "min={" : "max={") + entries.join(", ") + '}';
    }
    return arguments;
}

QStringList argumentsOf(const std::vector<int>& channels) {
    QStringList indices;
    for (const int channel : channels)
        indices << QString::number(channel);
    if (indices.isEmpty())
        return {};
    return {"channel=" + (indices.size() == 1 ? indices[0] : '[' + indices.join(", ") + ']')};
}

QStringList backendOf(const Computation& computation) {
    return QStringList(computation.backend.empty() ? 0 : 1,
                       "backend=" + literalOf(toQString(computation.backend)));
}

QString callOf(const QString& function, const QStringList& arguments) {
    constexpr int longestLine = 100;
    const QString line = function + '(' + arguments.join(", ") + ')';
    return line.size() <= longestLine ? line : function + "(\n    " + arguments.join(",\n    ") + ",\n)";
}

/// Adds the lines that open the files and derive the channels, and gives the variable of the last.
QString addSources(QStringList& lines, const Computation& computation) {
    const auto numbered = [](const char* word, size_t index, size_t count) {
        return word + (count > 1 ? QString::number(index + 1) : QString());
    };
    QString variable;
    QMap<std::string, QString> channels;
    for (size_t index = 0; index < computation.files.size(); ++index) {
        const Computation::File& file = computation.files[index];
        variable = numbered("recording", index, computation.files.size());
        lines << callOf(variable + " = sidelobe.open",
                        QStringList{literalOf(pathText(file.path))} + argumentsOf(file.options));
        for (const NamedInput& input : computation.inputs)
            if (input.channel.file == file.id)
                channels[input.name] = variable + '[' + QString::number(input.channel.channel) + ']';
    }
    for (size_t index = 0; index < computation.derived.size(); ++index) {
        const DerivedChannel& derived = computation.derived[index];
        QStringList inputs;
        for (const std::string& name : namesIn(derived.expression))
            if (channels.contains(name))
                inputs << literalOf(toQString(name)) + ": " + channels[name];
        QStringList arguments{literalOf(toQString(derived.expression)), '{' + inputs.join(", ") + '}'};
        arguments << "name=" + literalOf(toQString(derived.name));
        if (!derived.unit.empty())
            arguments << "unit=" + literalOf(toQString(derived.unit));
        variable = numbered("derived", index, computation.derived.size());
        lines << callOf(variable + " = sidelobe.derive",
                        arguments + argumentsOf(computation.deriving) + backendOf(computation));
        channels[derived.name] = variable + "[0]";
    }
    return variable;
}

} // namespace

QString pythonFor(const Computation& computation) {
    QStringList lines{"import sidelobe", ""};
    QStringList gpu;
    if (computation.gpu.device != 0)
        gpu << "gpu_device=" + QString::number(computation.gpu.device);
    if (computation.gpu.memoryLimitBytes != 0)
        gpu << "gpu_memory=" + QString::number(computation.gpu.memoryLimitBytes >> 20);
    if (!gpu.isEmpty())
        lines << callOf("sidelobe.configure", gpu);

    const QString source = addSources(lines, computation);
    QStringList arguments = argumentsOf(computation.channels) + argumentsOf(computation.options);
    if (computation.analysis.empty()) {
        lines << callOf("samples = " + source + ".read", arguments);
    } else {
        arguments.prepend(literalOf(toQString(computation.analysis)));
        arguments << argumentsOf(computation.limits) << backendOf(computation);
        lines << callOf("result = " + source + ".run", arguments) << "print(result)";
    }
    return lines.join('\n') + '\n';
}

} // namespace sidelobe::ui
