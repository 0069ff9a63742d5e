#include "ui/panels/calculator/vocabulary.h"

#include "core/project/channel_words.h"
#include "core/project/shifts.h"
#include "ui/format.h"
#include "ui/session/defining.h"

namespace sidelobe::ui {

Vocabulary vocabularyOf(const Session& session) {
    const Workspace& workspace = session.workspace();
    const OpenRecordings recordings = session.library().recordings();
    Vocabulary vocabulary;
    const auto add = [&](const std::string& name, ChannelRef channel, const std::string& meaning) {
        vocabulary.channels[name] = *session.library().channel(channel);
        vocabulary.shifts[name] = shiftOf(workspace, channel.file);
        vocabulary.words.push_back({toQString(name), toQString(meaning)});
    };
    for (const NamedInput& input : namesOnOffer(workspace, recordings))
        add(input.name, input.channel, wordFor(workspace, input.channel.file, "") + ": " + input.nameInFile);
    for (const DerivedChannel& derived : workspace.derived)
        if (recordings.contains(derived.id))
            add(derived.name, {derived.id}, derived.expression);
    for (const FunctionHelp& function : calculatorHelp()) {
        const std::string brackets = function.parameters.empty() ? "" : "(" + function.parameters + ")";
        vocabulary.words.push_back({toQString(function.name + brackets), toQString(function.help)});
    }
    return vocabulary;
}

QString exampleFor(const Session& session) {
    if (!session.activeChannel())
        return {};
    return QString("Such as %1 - mean(%1)")
        .arg(toQString(expressionNameOf(session, *session.workspace().active)));
}

} // namespace sidelobe::ui
