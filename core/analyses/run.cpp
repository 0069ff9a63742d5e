#include "core/analyses/run.h"
#include "core/analyses/rounding.h"

#include "core/analyses/limits.h"
#include "core/analyses/measuring.h"
#include "core/base/stopwatch.h"
#include "core/compute/pass.h"

namespace sidelobe {

namespace {

/// One analysis of one channel, or of all that it takes jointly.
struct Work {
    size_t request = 0;
    std::optional<size_t> channel;
    Findings findings;
};

ChannelList channelsNamed(const Scope& scope, const std::string& text, JobReport& report) {
    ChannelList list = findChannels(scope.channels, text, scope.file);
    if (!list.warning.empty())
        report.warn(list.warning);
    return list;
}

std::vector<Work> worksOf(const Scope& scope, std::span<const Request> requests, JobReport& report) {
    std::vector<Work> works;
    for (const size_t channel : scope.chosen)
        for (size_t index = 0; index < requests.size(); ++index)
            if (followsChoice(requests[index]))
                works.push_back({index, channel});
    for (size_t index = 0; index < requests.size(); ++index) {
        const Request& request = requests[index];
        if (analysisNamed(request.name).runJointly != nullptr)
            works.push_back({index});
        else if (!followsChoice(request))
            for (const size_t channel :
                 channelsNamed(scope, request.parameters.at("channel"), report).indices)
                works.push_back({index, channel});
    }
    return works;
}

std::vector<SampleSource> sourcesOf(const Scope& scope, const Work& work) {
    // A joint analysis runs a pass of its own, which names them.
    return work.channel ? std::vector{scope.channels[*work.channel].source} : std::vector<SampleSource>();
}

Result resultFor(const Call& call, size_t index) {
    const Channel& channel = call.scope.channels[index];
    Measuring measuring(call, index, channel, call.selection().rangeOf(channel));
    if (!call.analysis.plain)
        measuring.trimMissingEnds();
    try {
        call.analysis.run(measuring);
        if (measuring.result.spectrum)
            checkOffset(measuring, measuring.result.spectrum->spectrum);
    } catch (const NeedsDouble&) {
        Parameters values = call.given.values();
        values["precision"] = "double";
        const Given given(std::move(values));
        return resultFor({call.backend, call.analysis, given, call.scope, call.limits, call.control}, index);
    }
    return std::move(measuring).finish();
}

void perform(const Call& call, Work& work) {
    Findings& found = work.findings;
    if (!work.channel)
        found = call.analysis.runJointly(call);
    else if (const auto failure = attempt(call, *work.channel,
                                          [&] { found.results.push_back(resultFor(call, *work.channel)); }))
        found.failures.push_back(*failure);
    for (Result& result : found.results)
        for (const std::span<const Limit> limits : {std::span(call.analysis.limits), call.limits})
            for (const Limit& limit : limits)
                result.verdicts.push_back(judge(result, limit));
}

/// Work that ran side by side has timed the same seconds several times.
void fitTimes(std::span<Result> results, double wallSeconds) {
    double sum = 0;
    for (const Result& result : results)
        sum += result.report.timing.total;
    for (Result& result : results)
        for (const TimingField& field : timingFields)
            result.report.timing.*field.seconds *= sum > wallSeconds ? wallSeconds / sum : 1;
}

} // namespace

std::optional<Failure> attempt(const Call& call, size_t channel, const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::InputOutput)
            throw;
        return Failure{call.analysis.name, channel, error.what()};
    }
}

const Path& Scope::fileOf(size_t channel) const {
    const auto found = otherFiles.find(channel);
    return found == otherFiles.end() ? file : found->second;
}

ChannelList Call::channels(const std::string& input, const std::string& otherwise, JobReport& report) const {
    JobReport unasked;
    return channelsNamed(scope, given.text(input).value_or(otherwise), given.has(input) ? report : unasked);
}

bool followsChoice(const Request& request) {
    return analysisNamed(request.name).run != nullptr && !request.parameters.contains("channel");
}

Findings run(Backend& backend, const Scope& scope, std::span<const Request> requests,
             const Control& control) {
    const Stopwatch watch;
    std::vector<Given> given;
    for (const Request& request : requests) {
        checkRequest(request);
        given.push_back(analysisNamed(request.name).read(request.parameters));
    }
    JobReport choosing;
    std::vector<Work> works = worksOf(scope, requests, choosing);

    std::vector<PassTask> tasks;
    tasks.reserve(works.size());
    for (Work& work : works) {
        tasks.push_back({sourcesOf(scope, work), [&](Pass& pass, const Control& own) {
                             const Request& request = requests[work.request];
                             perform({pass.through(backend), analysisNamed(request.name), given[work.request],
                                      scope, request.limits, own},
                                     work);
                         }});
    }
    runPass(tasks, scope.threads, control);

    Findings all;
    for (Work& work : works) {
        std::ranges::move(work.findings.results, std::back_inserter(all.results));
        std::ranges::move(work.findings.failures, std::back_inserter(all.failures));
    }
    if (!all.results.empty())
        all.results.front().report.add(choosing);
    fitTimes(all.results, watch.seconds());
    return all;
}

std::vector<Result> run(Backend& backend, const Scope& scope, const Request& request,
                        const Control& control) {
    Findings findings = run(backend, scope, {&request, 1}, control);
    if (!findings.failures.empty())
        throw Error(ErrorKind::InputOutput, findings.failures.front().message);
    return std::move(findings.results);
}

JobReport reportOf(std::span<const Result> results) {
    JobReport report;
    for (const Result& result : results)
        report.add(result.report);
    return report;
}

} // namespace sidelobe
