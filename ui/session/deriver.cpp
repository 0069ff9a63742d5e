#include "ui/session/deriver.h"

#include "ui/format.h"

namespace sidelobe::ui {

Deriver::Deriver(Session& session, std::function<void()> announce)
    : session_(session), announce_(std::move(announce)), runner_(session.jobs(), "Calculating") {
    connect(&runner_, &JobRunner::cancelled, this, [this] {
        // The others that wait would otherwise start at once.
        for (auto& [id, entry] : entries_)
            if (entry.derivation && !entry.recording && entry.problem.isEmpty())
                entry.problem = "Calculating was cancelled.";
        running_.reset();
        announce_();
        session_.tell({Severity::Note, "Calculating was cancelled.", "Resume",
                       [&session = session_] { session.resume(); }});
    });
    connect(&session, &Session::resumed, this, &Deriver::retry);
}

bool Deriver::follow(const OpenRecordings& files) {
    const Workspace& workspace = session_.workspace();
    const bool sameMeans =
        precision_ == session_.analysis().precision && backend_ == session_.backendChoice();
    std::vector<double> shifts(workspace.files.size());
    std::ranges::transform(workspace.files, shifts.begin(), &FileEntry::shiftSeconds);
    if (sameMeans && files == files_ && shifts == shifts_ && workspace.inputs == inputs_ &&
        workspace.derived == derived_)
        return false;
    files_ = files;
    shifts_ = std::move(shifts);
    inputs_ = workspace.inputs;
    derived_ = workspace.derived;
    precision_ = session_.analysis().precision;
    backend_ = session_.backendChoice();
    const std::map<int, Entry> before = entries_;
    if (!sameMeans) {
        entries_.clear();
        running_.reset();
    }
    update();
    return entries_ != before;
}

void Deriver::take(const OpenRecordings& files,
                   std::span<const std::pair<Derivation, std::shared_ptr<const Recording>>> made) {
    for (const auto& [derivation, recording] : made)
        for (const DerivedChannel& channel : session_.workspace().derived)
            if (channel.name == derivation.name)
                entries_[channel.id] = {derivation, recording};
    follow(files);
}

QString Deriver::problem(int id) const {
    return entries_.contains(id) ? entries_.at(id).problem : QString();
}

Deriver::Entry Deriver::entryFor(const DerivedChannel& channel, const OpenRecordings& recordings) const {
    try {
        Entry entry{derivationOf(session_.workspace(), channel, recordings)};
        const auto known = entries_.find(channel.id);
        const bool same =
            entry.derivation && known != entries_.end() && known->second.derivation == entry.derivation;
        return same ? known->second : entry;
    } catch (const Error& error) {
        return {.problem = messageOf(error)};
    }
}

void Deriver::update() {
    const Workspace& workspace = session_.workspace();
    OpenRecordings recordings = files_;
    std::map<int, Entry> entries;
    std::optional<int> next;
    ready_.clear();
    for (const int id : derivationOrder(workspace)) {
        const Entry& entry = entries[id] = entryFor(*workspace.derivedChannel(id), recordings);
        if (entry.recording)
            recordings[id] = ready_[id] = entry.recording;
        else if (entry.derivation && entry.problem.isEmpty() && !next)
            next = id;
    }
    entries_ = std::move(entries);
    if (running_ && entries_.contains(running_->first) &&
        entries_[running_->first].derivation == running_->second)
        return;
    running_.reset();
    if (next)
        start(*next);
    else
        runner_.stop();
}

void Deriver::start(int id) {
    const Derivation& derivation = *entries_[id].derivation;
    const QString name = toQString(derivation.name);
    running_ = {id, derivation};
    runner_.setLabel({"Calculation", name});
    runner_.start(
        [derivation, precision = precision_, &backend = session_.backend()](const Control& control) {
            return std::make_shared<const Recording>(derive(backend, derivation, precision, control));
        },
        [this, name](const std::shared_ptr<const Recording>& recording) {
            settle(recording, {});
            for (const std::string& warning : recording->warnings)
                session_.tell({Severity::Warning, name + ": " + toQString(warning)});
        },
        [this, name](const std::exception& error) {
            settle(nullptr, messageOf(error));
            session_.tell({Severity::Error, name + ": " + messageOf(error)});
        });
}

void Deriver::settle(std::shared_ptr<const Recording> recording, const QString& problem) {
    Entry& entry = entries_[std::exchange(running_, {}).value().first];
    entry.recording = std::move(recording);
    entry.problem = problem;
    update();
    announce_();
}

void Deriver::retry() {
    if (std::erase_if(entries_, [](const auto& entry) { return !entry.second.problem.isEmpty(); }) == 0)
        return;
    update();
    announce_();
}

} // namespace sidelobe::ui
