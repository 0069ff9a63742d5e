#include "ui/session/measure_model.h"

#include "core/analyses/limits.h"
#include "ui/format.h"
#include "ui/session/live.h"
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
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &MeasureModel::follow);
    connect(&session, &Session::resumed, this, [this] {
        std::erase_if(entries_, [](const Entry& entry) { return !entry.unjudged.results; });
        follow();
    });
    connect(&runner_, &JobRunner::cancelled, this, [this] {
        running_.reset();
        for (Entry& entry : entries_)
            if (std::exchange(entry.outdated, false) || isPending(entry.unjudged))
                entry.unjudged = entry.judged = {nullptr, "Cancelled."};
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

const MeasureModel::Entry* MeasureModel::earlierOf(const Key& key) const {
    const auto isEarlier = [&](const Entry& entry) {
        const Key& own = entry.key;
        return own.name == key.name && own.parameters == key.parameters && own.backend == key.backend &&
               own.subject &&
               std::ranges::equal(own.subject->entries, key.subject->entries, {}, &Subject::Entry::place,
                                  &Subject::Entry::place);
    };
    if (!session_.live().isScrolling() || !key.subject)
        return nullptr;
    const auto found = std::ranges::find_if(entries_, isEarlier);
    return found == entries_.end() ? nullptr : &*found;
}

void MeasureModel::follow() {
    // One that is being measured is let finish, and so are those that wait behind it.
    const auto waits = [](const Entry& entry) {
        return entry.key.subject && (entry.outdated || isPending(entry.unjudged));
    };
    const bool busy = rest_.isActive() || (running_ && std::ranges::any_of(entries_, waits));
    std::vector<Entry> entries;
    for (const Request& request : requests()) {
        Key key = keyOf(request);
        const Entry* earlier = earlierOf(key);
        if (earlier != nullptr && busy)
            key = earlier->key;
        const Outcome refused{nullptr, toQString(key.problem)};
        auto known = std::ranges::find_if(
            entries_, [&](const Entry& entry) { return entry.key == key && entry.limits == request.limits; });
        known = known != entries_.end() ? known : std::ranges::find(entries_, key, &Entry::key);
        Entry& entry = entries.emplace_back(
            known == entries_.end() ? Entry{.key = key, .unjudged = refused, .judged = refused} : *known);
        if (known == entries_.end() && earlier != nullptr)
            entry = {key, earlier->unjudged, earlier->limits, earlier->judged, true};
        if (std::exchange(entry.limits, request.limits) != request.limits)
            entry.judged = judged(entry.unjudged, entry.limits);
    }
    entries_ = std::move(entries);

    auto next = std::ranges::find_if(entries_, waits);
    // The tab of a page shows its verdict, which must keep up with a recording that grows.
    bool watched =
        session_.live().isScrolling() &&
        std::ranges::any_of(requests(), [](const Request& request) { return !request.limits.empty(); });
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
    sinceStart_ = {};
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
            entry.outdated = false;
            entry.judged = judged(outcome, entry.limits);
        }
    }
    running_.reset();
    // Measuring takes half of the time at most, and its numbers stand long enough to be read.
    if (session_.live().isScrolling())
        rest_.start(int(1000 * std::max(0.25, sinceStart_.seconds())));
    follow();
}

} // namespace sidelobe::ui
