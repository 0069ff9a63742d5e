#include "ui/shell/commands/computation.h"

#include "core/project/shifts.h"
#include "ui/format.h"
#include "ui/session/subject.h"

#include <QLocale>

#include <set>

namespace sidelobe::ui {
namespace {

using Options = Computation::Options;
using Form = Computation::Option::Form;

void addGiven(Options& options, const ParameterList& declared, const Parameters& values) {
    for (const Parameter& parameter : declared) {
        const auto given = values.find(parameter.name);
        if (given != values.end() && !parameter.isFlag())
            options.push_back(
                {parameter.name, toQString(given->second), parameter.isFile() ? Form::File : Form::Text});
        else if (given != values.end() && given->second == "true")
            options.push_back({parameter.name, {}, Form::Flag});
    }
}

void addRange(Options& options, const Channel& channel, SampleRange range) {
    if (range.first > 0)
        options.push_back({"start", exactText(double(range.first) / channel.rateOrOne()), Form::Number});
    if (range.end < channel.sampleCount())
        options.push_back({"end", exactText(double(range.end) / channel.rateOrOne()), Form::Number});
}

void addSettings(Options& options, const AnalysisSettings& settings, PaneKind kind) {
    const std::string otherPooling = kind == PaneKind::Spectrogram ? "average" : "pool";
    for (const Setting& entry : settingsTable()) {
        const bool unused = entry.name == otherPooling || (entry.name == "size" && settings.rbwHz);
        if (!unused && entry.get(settings) != entry.get({}))
            options.push_back({entry.name, toQString(entry.get(settings))});
    }
}

/// All that opens a file or makes a derived channel, and the back end.
Computation computationOn(const Session& session, int id) {
    const Workspace& workspace = session.workspace();
    const ChannelPointer channel = session.library().channel({id});
    if (const DerivedChannel* derived = workspace.derivedChannel(id);
        derived && channel && joinsShiftedFiles(*channel))
        throw Error(ErrorKind::Usage, "Only the window knows shifts, and \"" + derived->name +
                                          "\" is made from shifted files. Export it instead.");
    Computation computation{.gpu = session.gpuOptions()};
    if (session.backendChoice() != BackendChoice::Auto)
        computation.backend = workspace.backend;
    std::set<std::string> names;
    for (const int source : withSources(workspace, {id})) {
        if (const FileEntry* file = workspace.file(source)) {
            computation.files.push_back({source, file->path});
            addGiven(computation.files.back().options, openOptionsTable(), file->options);
            continue;
        }
        computation.derived.push_back(*workspace.derivedChannel(source));
        for (const std::string& name : namesIn(computation.derived.back().expression))
            names.insert(name);
    }
    std::ranges::copy_if(namesOnOffer(workspace, session.library().recordings()),
                         std::back_inserter(computation.inputs),
                         [&](const NamedInput& input) { return names.contains(input.name); });
    if (session.analysis().precision != AnalysisSettings().precision)
        computation.deriving.push_back(
            {"precision", toQString(setting("precision").get(session.analysis()))});
    return computation;
}

/// The file or the derived channel that holds all the channels of a request that names them. It puts the
/// request's words as that one knows them.
int sourceOfNamed(const Session& session, const Subject& subject, Request& request) {
    const auto require = [&](const Subject::Entry& entry, int source) {
        if (entry.place.file != source)
            throw Error(ErrorKind::Usage,
                        "Outside the window, an analysis takes the channels of one file, and \"" +
                            entry.name + "\" is of another or is derived.");
    };
    const Subject::Entry& lead = subject.entries.at(subject.chosen);
    const bool joint = analysisNamed(request.name).runJointly != nullptr;
    const int source = joint ? session.activeFile()->id : lead.place.file;
    // A joint analysis may also take channels that it does not name.
    if (joint)
        for (const Subject::Entry& entry : subject.entries)
            require(entry, source);
    for (const auto& [name, indices] : subject.inputs) {
        QStringList places;
        for (const QString& index : toQString(indices).split(',')) {
            const Subject::Entry& entry = subject.entries.at(index.toULongLong());
            require(entry, source);
            places << QString::number(entry.place.channel);
        }
        // Plain words are kept, but only the window knows those that name a file or a derived channel.
        std::string& words = request.parameters[name];
        if (source != session.activeFile()->id ||
            words.find(toUtf8(lead.file.filename())) != std::string::npos)
            words = places.join(',').toStdString();
    }
    return source;
}

} // namespace

Computation computationOf(const PaneModel& model) {
    if (model.lead() == nullptr)
        throw Error(ErrorKind::Usage, "This pane shows no channel, so there is nothing to copy.");
    const Session& session = model.session();
    const PaneKind kind = model.pane().kind;
    const int source = model.lead()->place.file;
    const bool samples = showsSamples(model.pane());
    Computation computation = computationOn(session, source);

    for (const ShownChannel& shown : channelsInStep(model))
        computation.channels.push_back(shown.place.channel);
    if (kind != PaneKind::Spectrogram && computation.channels.size() < model.channels().size())
        computation.caveat = "The channels of other files, rates or start times were left out.";
    else if (kind == PaneKind::ChannelMap || kind == PaneKind::ChannelTable)
        computation.caveat = "It gives the spectra by which this pane compares the channels.";
    if (computation.channels == std::vector{0} &&
        (!samples || session.library().recording(source)->channels.size() == 1))
        computation.channels.clear();

    const Origin origin = originOf(model);
    addRange(computation.options, origin.channel, origin.range);
    if (samples) {
        computation.output = "waveform.csv";
        return computation;
    }
    addSettings(computation.options, origin.settings, kind);
    computation.analysis = kind == PaneKind::Spectrogram ? "spectrogram" : "spectrum";
    computation.output = kind == PaneKind::Spectrogram ? "spectrogram.npy" : "spectrum.csv";
    return computation;
}

Computation computationOf(const Session& session, Request request) {
    const Analysis& analysis = analysisNamed(request.name);
    const Subject subject = subjectFor(session, request);
    const Subject::Entry& lead = subject.entries.at(subject.chosen);
    const bool follows = followsChoice(request);
    Computation computation =
        computationOn(session, follows ? lead.place.file : sourceOfNamed(session, subject, request));
    if (!subject.ownSelections.empty())
        throw Error(ErrorKind::Usage,
                    "Outside the window, the selection counts from each channel's own start, and "
                    "these start at different times. Take one at a time.");
    computation.analysis = request.name;
    if (follows && lead.place.channel != 0)
        computation.channels = {lead.place.channel};
    if (!request.parameters.contains("start") && !request.parameters.contains("end"))
        addRange(computation.options, *lead.channel, subject.selection.rangeOf(*lead.channel));
    addGiven(computation.options, analysis.inputs + analysis.parameters, request.parameters);
    computation.limits = request.limits;
    return computation;
}

QString exactText(double number) {
    return QString::number(number, 'g', QLocale::FloatingPointShortest);
}

} // namespace sidelobe::ui
