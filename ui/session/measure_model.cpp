#include "ui/session/measure_model.h"

#include "core/analyses/limits.h"
#include "ui/format.h"
#include "ui/session/pane_model.h"

namespace sidelobe::ui {
namespace {

bool isPending(const Outcome& outcome) {
    return !outcome.results && outcome.problem.isEmpty();
}

Outcome judged(const Outcome& outcome, const std::vector<Limit>& limits) {
    if (!outcome.results || limits.empty())
        return outcome;
    std::vector<Result> results = *outcome.results;
    for (Result& result : results) {
        for (const Limit& limit : limits) {
            try {
                result.verdicts.push_back(judge(result, limit));
            } catch (const Error& error) {
                // A limit on something that this channel does not give stays in view, where it can be
                // removed.
                result.verdicts.push_back({limit.key, "", NAN, limit.min, limit.max, NAN});
                if (!limitKeys(result).empty())
                    result.report.warn(error.what());
            }
        }
    }
    return {std::make_shared<const std::vector<Result>>(std::move(results))};
}

} // namespace

MeasureModel::MeasureModel(Session& session) : session_(session), runner_(session.jobs(), "Measuring") {
    connect(&session, &Session::contentChanged, this, &MeasureModel::follow);
    connect(&session, &Session::resumed, this, [this] {
        std::erase_if(entries_, [](const Entry& entry) { return !entry.unjudged.results; });
        follow();
    });
    connect(&runner_, &JobRunner::cancelled, this, [this] {
        running_.reset();
        for (Entry& entry : entries_)
            if (isPending(entry.unjudged))
                entry.unjudged.problem = entry.judged.problem = "Cancelled.";
        session_.tell({Severity::Note, "Measuring was cancelled.", "Resume",
                       [&session = session_] { session.resume(); }});
        emit changed();
    });
}

Outcome MeasureModel::outcome(size_t index) const {
    if (index >= entries_.size())
        return {};
    Outcome outcome = entries_[index].judged;
    if (const std::optional<Subject>& subject = entries_[index].key.subject)
        for (const Subject::Entry& entry : subject->entries)
            outcome.places.push_back(entry.place);
    return outcome;
}

MeasureModel::Key MeasureModel::keyOf(const Request& request) const {
    Key key{.backend = session_.backendChoice(), .name = request.name, .parameters = request.parameters};
    try {
        if (session_.activeChannel())
            key.subject = subjectFor(session_, request);
    } catch (const Error& error) {
        key.problem = error.what();
    }
    return key;
}

void MeasureModel::follow() {
    std::vector<Entry> entries;
    for (const Request& request : requests()) {
        const Key key = keyOf(request);
        const Outcome refused{nullptr, toQString(key.problem)};
        auto known = std::ranges::find_if(
            entries_, [&](const Entry& entry) { return entry.key == key && entry.limits == request.limits; });
        known = known != entries_.end() ? known : std::ranges::find(entries_, key, &Entry::key);
        Entry& entry = entries.emplace_back(
            known == entries_.end() ? Entry{.key = key, .unjudged = refused, .judged = refused} : *known);
        if (std::exchange(entry.limits, request.limits) != request.limits)
            entry.judged = judged(entry.unjudged, entry.limits);
    }
    entries_ = std::move(entries);

    const auto waits = [](const Entry& entry) { return entry.key.subject && isPending(entry.unjudged); };
    auto next = std::ranges::find_if(entries_, waits);
    bool watched = false;
    for (const std::shared_ptr<PaneModel>& model : session_.panes().models()) {
        if (model->pane().kind != PaneKind::Measurement)
            continue;
        watched = true;
        if (const auto own = entries_.begin() + ptrdiff_t(model->pane().measurement); waits(*own))
            next = own;
    }
    const bool stillWanted = running_ && std::ranges::count(entries_, *running_, &Entry::key) > 0;
    if (watched && next != entries_.end() && running_ != next->key) {
        start(next->key);
    } else if (running_ && !stillWanted) {
        runner_.stop();
        running_.reset();
    }
    emit changed();
}

void MeasureModel::start(const Key& key) {
    running_ = key;
    const Analysis* measurement = findAnalysis(key.name);
    runner_.setLabel({toQString(measurement ? measurement->title : key.name)});
    runner_.start(
        [key, &backend = session_.backend()](const Control& control) {
            return std::make_shared<const std::vector<Result>>(
                key.subject->run(backend, {key.name, key.parameters}, control));
        },
        [this](std::shared_ptr<const std::vector<Result>> results) { finish({std::move(results)}); },
        [this](const std::exception& error) {
            finish({nullptr, messageOf(error)});
        });
}

void MeasureModel::finish(const Outcome& outcome) {
    for (Entry& entry : entries_) {
        if (entry.key == running_) {
            entry.unjudged = outcome;
            entry.judged = judged(outcome, entry.limits);
        }
    }
    running_.reset();
    follow();
}

} // namespace sidelobe::ui
