#include "core/analyses/run.h"

#include "core/analyses/limits.h"
#include "core/analyses/measuring.h"
#include "core/compute/pass.h"
#include "core/io/channel_list.h"

namespace sidelobe {

namespace {

/// One analysis of one channel, or of all that it takes jointly.
struct Work {
    size_t request = 0;
    std::optional<size_t> channel;
    std::vector<Result> results;
};

std::vector<size_t> channelsNamed(const Scope& scope, const std::string& text, JobReport& report) {
    ChannelList list = findChannels(scope.channels, text, scope.file);
    if (!list.warning.empty())
        report.warn(list.warning);
    return std::move(list.indices);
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
            for (const size_t channel : channelsNamed(scope, request.parameters.at("channel"), report))
                works.push_back({index, channel});
    }
    return works;
}

std::vector<SampleSource> sourcesOf(const Scope& scope, const Work& work) {
    // A joint analysis runs a pass of its own, which names them.
    return work.channel ? std::vector{scope.channels[*work.channel].source} : std::vector<SampleSource>();
}

void perform(const Call& call, const Request& request, Work& work) {
    if (work.channel) {
        const Channel& channel = call.scope.channels[*work.channel];
        Measuring measuring(call, *work.channel, channel, call.selection().rangeOf(channel));
        if (!call.analysis.plain)
            measuring.trimMissingEnds();
        call.analysis.run(measuring);
        work.results.push_back(std::move(measuring).finish());
    } else {
        work.results = call.analysis.runJointly(call);
    }
    for (Result& result : work.results)
        for (const std::vector<Limit>* limits : {&call.analysis.limits, &request.limits})
            for (const Limit& limit : *limits)
                result.verdicts.push_back(judge(result, limit));
}

} // namespace

const Path& Scope::fileOf(size_t channel) const {
    const auto found = otherFiles.find(channel);
    return found == otherFiles.end() ? file : found->second;
}

std::vector<size_t> Call::channels(const std::string& input, const std::string& otherwise,
                                   JobReport& report) const {
    JobReport unasked;
    return channelsNamed(scope, given.text(input).value_or(otherwise), given.has(input) ? report : unasked);
}

bool followsChoice(const Request& request) {
    return analysisNamed(request.name).run != nullptr && !request.parameters.contains("channel");
}

std::vector<Result> run(Backend& backend, const Scope& scope, std::span<const Request> requests,
                        const Control& control) {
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
                                      scope, scope.judgedLater || !request.limits.empty(), own},
                                     request, work);
                         }});
    }
    runPass(tasks, scope.threads, control);

    std::vector<Result> results;
    results.reserve(works.size());
    for (Work& work : works)
        std::ranges::move(work.results, std::back_inserter(results));
    for (const std::string& warning : choosing.warnings)
        results.front().report.warn(warning);
    return results;
}

JobReport reportOf(std::span<const Result> results) {
    JobReport report;
    for (const Result& result : results)
        report.add(result.report);
    return report;
}

} // namespace sidelobe
