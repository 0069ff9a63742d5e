#include "core/project/batch/channel_results.h"

#include "core/analyses/run.h"
#include "core/compute/pass.h"
#include "core/compute/verifying_backend.h"
#include "core/io/channel_list.h"
#include "core/present/result_text.h"
#include "core/project/derived.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace sidelobe {

namespace {

/// The file's channels, and after them the derived ones.
struct Candidates {
    std::vector<Channel> channels;
    std::vector<std::string> problems; ///< why a derived channel could not be made
    std::vector<const Recording*> recordings;
    std::vector<DerivedResult> derived;
};

Candidates candidatesOf(const Plan& plan, const std::shared_ptr<const Recording>& recording, Backend& backend,
                        const Control& control) {
    const size_t count = recording->channels.size();
    Candidates all{recording->channels, std::vector<std::string>(count), std::vector(count, recording.get())};
    OpenRecordings files = plan.fixed;
    files[plan.standIn] = recording;
    const std::vector<int> ofThisFile = dependentsOf(plan.workspace, plan.standIn);
    all.derived = deriveAll(backend, plan.workspace, files, {control.stop});
    for (const DerivedResult& derived : all.derived) {
        if (std::ranges::count(ofThisFile, derived.id) == 0)
            continue;
        all.channels.push_back(derived.recording
                                   ? derived.recording->channels[0]
                                   : Channel{.name = plan.workspace.derivedChannel(derived.id)->name});
        all.problems.push_back(derived.problem);
        all.recordings.push_back(derived.recording.get());
    }
    return all;
}

/// One task of the pass, and what has come of it.
struct Step {
    size_t channel = 0; ///< whose row takes its error and its report
    std::string what;   ///< begins its error
    bool checked = false;

    std::function<void(Backend&, const Control&, Step&)> work;
    std::optional<size_t> request;
    Findings findings;
    std::optional<double> rms;
    JobReport report;
    std::string error;
    CrossCheck check;
};

void addError(ChannelAnalysis& row, const std::string& error) {
    if (!error.empty() && std::ranges::count(row.errors, error) == 0)
        row.errors.push_back(error);
}

class Analyser {
public:
    Analyser(const Plan& plan, const Candidates& candidates, const Path& file, Backends backends,
             Extras extras)
        : plan_(plan), candidates_(candidates), backends_(backends),
          extras_(extras), scope_{.file = file,
                                  .channels = candidates.channels,
                                  .chosen = {},
                                  .selection = plan.selection,
                                  .threads = backends.threads},
          spectrum_{"spectrum",
                    parametersOf(plan.workspace.settings.analysis, analysisNamed("spectrum").settings)} {}

    std::vector<ChannelAnalysis> run(std::span<const size_t> chosen, const Control& control) && {
        for (const size_t index : chosen) {
            if (places_.contains(index) || !rowOf(index).errors.empty())
                continue;
            scope_.chosen.push_back(index);
            addOverview(index);
            addMeasurements(index, true);
        }
        addMeasurements(chosen.front(), false);
        const size_t chosenRows = rows_.size();
        runSteps(control);
        // The measurements have added the rows of the channels that they name.
        for (size_t row = chosenRows; row < rows_.size(); ++row)
            addOverview(rows_[row].index);
        runSteps({control.stop});
        return std::move(rows_);
    }

private:
    /// What every row has.
    void addOverview(size_t index) {
        ChannelAnalysis& row = rowOf(index);
        if (!row.errors.empty())
            return;
        const Origin origin = row.origin;
        add(index, "", plan_.verify, [origin](Backend& backend, const Control& control, Step& step) {
            std::array<double, summary::Fields> sums{};
            step.report = backend.samples({origin.channel.source, origin.range.first, origin.range.count(),
                                           origin.settings.precision, true},
                                          sums, control);
            step.rms = std::sqrt(sums[summary::SumOfSquares] / sums[summary::Count]);
        });
        addRequest(spectrum_, index, "", plan_.verify || extras_.checksSpectra);
    }

    /// Those that run on each chosen channel, or else those that run once for the file.
    void addMeasurements(size_t index, bool following) {
        const std::vector<Request>& requests = plan_.workspace.settings.measurements;
        for (size_t place = 0; place < requests.size(); ++place)
            if (followsChoice(requests[place]) == following)
                addRequest(requests[place], index, requests[place].name + ": ", plan_.verify).request = place;
    }

    void runSteps(const Control& control) {
        std::vector<PassTask> tasks;
        tasks.reserve(steps_.size());
        for (Step& step : steps_)
            tasks.push_back({{candidates_.channels[step.channel].source},
                             [&](Pass& pass, const Control& own) { perform(step, pass, own); }});
        runPass(tasks, backends_.threads, control);
        for (Step& step : steps_)
            collect(step);
        steps_.clear();
    }

    ChannelAnalysis& rowOf(size_t index) {
        const auto [found, isNew] = places_.try_emplace(index, rows_.size());
        if (!isNew)
            return rows_[found->second];
        const Channel& channel = candidates_.channels[index];
        ChannelAnalysis& row = rows_.emplace_back(ChannelAnalysis{
            .index = index, .origin = {scope_.file, channel, {}, plan_.workspace.settings.analysis}});
        row.measurements.resize(plan_.workspace.settings.measurements.size());
        if (const Recording* const recording = candidates_.recordings[index])
            row.report.warnings = recording->warnings;
        try {
            if (!candidates_.problems[index].empty())
                throw Error(ErrorKind::Usage, candidates_.problems[index]);
            row.origin.range = plan_.selection.rangeOf(channel);
            if (row.origin.range.count() == 0)
                throw Error(ErrorKind::InputOutput, "The channel has no samples.");
        } catch (const Error& error) {
            row.errors.emplace_back(error.what());
        }
        return row;
    }

    Step& add(size_t index, const std::string& what, bool checked, decltype(Step::work) work) {
        return steps_.emplace_back(Step{index, what, checked, std::move(work)});
    }

    Step& addRequest(const Request& request, size_t index, const std::string& what, bool checked) {
        return add(index, what, checked,
                   [this, &request](Backend& backend, const Control& control, Step& step) {
                       Scope scope = scope_;
                       if (followsChoice(request) || scope.chosen.empty())
                           scope.chosen = {step.channel};
                       step.findings = sidelobe::run(backend, scope, {&request, 1}, control);
                   });
    }

    /// An error is noted, so that the other steps go on.
    void perform(Step& step, Pass& pass, const Control& control) const {
        Backend& subject = pass.through(backends_.subject);
        VerifyingBackend verifier(subject, pass.through(backends_.cpu));
        try {
            step.work(step.checked ? verifier : subject, control, step);
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::GpuUnusable)
                throw;
            step.error = step.what + error.what();
        }
        step.check = verifier.worst();
    }

    void collect(Step& step) {
        ChannelAnalysis& own = rowOf(step.channel);
        addError(own, step.error);
        own.rms = step.rms.value_or(own.rms);
        if (step.findings.results.empty()) {
            own.report.add(step.report);
            own.keep(step.check);
        }
        for (const Failure& failure : step.findings.failures)
            addError(rowOf(failure.channel), step.what + failure.message);
        for (Result& result : step.findings.results) {
            ChannelAnalysis& row = rowOf(result.channel);
            row.report.add(result.report);
            row.keep(step.check);
            (step.request ? row.measurements[*step.request] : row.spectrum) = std::move(result);
        }
    }

    const Plan& plan_;
    const Candidates& candidates_;
    Backends backends_;
    Extras extras_;
    Scope scope_;
    Request spectrum_;
    std::deque<Step> steps_;
    std::vector<ChannelAnalysis> rows_;
    std::map<size_t, size_t> places_; ///< of the rows, by channel
};

} // namespace

void ChannelAnalysis::keep(const CrossCheck& other) {
    if (other.limit > 0)
        (check ? *check : check.emplace()).keepWorst(other);
}

const char* nameOf(Status status) {
    return std::array{"ok", "fail", "error"}.at(size_t(status));
}

Status ChannelAnalysis::status() const {
    return !errors.empty() ? Status::Error : problems().empty() ? Status::Ok : Status::Fail;
}

bool ChannelAnalysis::tested() const {
    return std::ranges::any_of(measurements,
                               [](const auto& result) { return result && !result->verdicts.empty(); });
}

std::vector<std::string> ChannelAnalysis::problems() const {
    std::vector<std::string> texts = errors;
    for (const std::optional<Result>& result : measurements)
        for (size_t place = 0; result && place < result->verdicts.size(); ++place)
            if (!result->verdicts[place].passed())
                texts.push_back(fmt::format("{}: {}.", result->name, verdictText(result->verdicts[place])));
    if (check && !check->agrees())
        texts.emplace_back("The result differs from the CPU's in double precision.");
    return texts;
}

std::vector<ChannelAnalysis> analyse(const Plan& plan, const std::shared_ptr<const Recording>& recording,
                                     Backends backends, Extras extras, const Control& control) {
    VerifyingBackend deriver(backends.subject, backends.cpu);
    const Candidates candidates =
        candidatesOf(plan, recording, plan.verify ? deriver : backends.subject, control);
    const std::vector<size_t> chosen =
        findChannels(candidates.channels, plan.channels, recording->path).indices;
    std::vector<ChannelAnalysis> rows =
        Analyser(plan, candidates, pathFromUtf8(shownPath(plan, recording->path)), backends, extras)
            .run(chosen, control);
    for (ChannelAnalysis& row : rows) {
        if (row.index >= recording->channels.size())
            row.keep(deriver.worst());
        for (std::vector<std::string>* messages : {&row.errors, &row.report.warnings})
            for (std::string& message : *messages)
                message = shownMessage(plan, recording->path, message);
    }
    return rows;
}

} // namespace sidelobe
