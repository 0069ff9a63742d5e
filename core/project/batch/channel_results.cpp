#include "core/project/batch/channel_results.h"

#include "core/analyses/analysis.h"
#include "core/base/text.h"
#include "core/compute/verifying_backend.h"
#include "core/present/presentation.h"
#include "core/project/derived.h"
#include "core/spectra/gaps.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t listedPeaks = 8;

struct Candidate {
    Channel channel;
    std::string problem; ///< why a derived channel could not be made
    std::vector<std::string> warnings;
};

std::vector<Candidate> candidatesOf(const Plan& plan, const std::shared_ptr<const Recording>& recording,
                                    Backend& backend, const Control& control) {
    std::vector<Candidate> candidates;
    for (const Channel& channel : recording->channels)
        candidates.push_back({channel, "", recording->warnings});
    OpenRecordings files = plan.fixed;
    files[plan.standIn] = recording;
    const std::vector<int> ofThisFile = dependentsOf(plan.workspace, plan.standIn);
    for (const DerivedResult& derived : deriveAll(backend, plan.workspace, files, {control.stop})) {
        if (std::ranges::count(ofThisFile, derived.id) == 0)
            continue;
        if (derived.recording)
            candidates.push_back({derived.recording->channels[0], "", derived.recording->warnings});
        else
            candidates.push_back(
                {{.name = plan.workspace.derivedChannel(derived.id)->name}, derived.problem});
    }
    return candidates;
}

/// A number is an index before it is a name, and a name in the same letter case goes before another.
size_t indexOf(const std::string& word, const std::vector<Candidate>& candidates, const Path& file) {
    const std::array<std::function<bool(size_t)>, 3> matches{
        [&](size_t index) { return word == std::to_string(index); },
        [&](size_t index) { return word == candidates[index].channel.name; },
        [&](size_t index) { return lowerCase(word) == lowerCase(candidates[index].channel.name); }};
    for (const auto& match : matches)
        for (size_t index = 0; index < candidates.size(); ++index)
            if (match(index))
                return index;
    throw fileError(file, fmt::format("there is no channel \"{}\".", word));
}

/// Notes an error in the analysis, so that the rest of it goes on.
void attempt(ChannelAnalysis& analysis, const std::string& what, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::GpuUnusable)
            throw;
        analysis.errors.push_back(what.empty() ? error.what() : what + ": " + error.what());
    }
}

void takeLevels(ChannelAnalysis& analysis, Backend& backend, Backend& ofSpectrum, const Control& control) {
    const auto& [file, channel, range, settings] = analysis.origin;
    if (range.count() == 0)
        throw Error(ErrorKind::InputOutput, "The channel has no samples.");
    std::array<double, summary::Fields> sums{};
    analysis.report.add(backend.samples(
        {channel.source, range.first, range.count(), settings.precision, true}, sums, control.part(0, 0.3)));
    analysis.rms = std::sqrt(sums[summary::SumOfSquares] / sums[summary::Count]);

    // One missing sample at an end would otherwise cost the only frame.
    const SampleRange framed = range.count() <= settings.size ? withoutMissingEnds(channel, range) : range;
    analysis.spectrum = computeSpectrum(ofSpectrum, channel, framed, settings, control.part(0.3, 1));
    analysis.report.add(analysis.spectrum->report);
    analysis.peaks = findPeaks(*analysis.spectrum, listedPeaks);
}

ChannelAnalysis analyseChannel(const Plan& plan, const Path& file, const Candidate& candidate,
                               Backends backends, bool checked, const Control& control) {
    const std::vector<MeasurementRequest>& requests = plan.workspace.settings.measurements;
    ChannelAnalysis analysis{
        .origin = {
            pathFromUtf8(shownPath(plan, file)), candidate.channel, {}, plan.workspace.settings.analysis}};
    analysis.measurements.resize(requests.size());
    analysis.report.warnings = candidate.warnings;
    if (!candidate.problem.empty()) {
        analysis.errors.push_back(candidate.problem);
        return analysis;
    }
    if (!candidate.channel.rateHz)
        analysis.report.warn("The sample rate is unknown, so frequency is in cycles per sample.");

    VerifyingBackend verifier(backends.subject, backends.cpu);
    Backend& backend = plan.verify ? verifier : backends.subject;
    const auto step = [&](size_t index) {
        return control.part(double(index) / double(requests.size() + 1),
                            double(index + 1) / double(requests.size() + 1));
    };
    attempt(analysis, "", [&] {
        const bool whole = !plan.startSeconds && !plan.endSeconds;
        analysis.origin.range = whole ? wholeOf(candidate.channel)
                                      : rangeBetween(candidate.channel, plan.startSeconds, plan.endSeconds);
        takeLevels(analysis, backend, checked ? verifier : backend, step(0));
    });
    for (size_t index = 0; index < requests.size() && analysis.origin.range.count() > 0; ++index) {
        attempt(analysis, requests[index].name, [&] {
            const MeasurementResult& result = analysis.measurements[index].emplace(
                measure(backend, analysis.origin, requests[index], step(index + 1)));
            analysis.report.add(result.report);
        });
    }
    if (verifier.worst().limit > 0)
        analysis.check = verifier.worst();
    return analysis;
}

} // namespace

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
    for (const std::optional<MeasurementResult>& result : measurements)
        for (size_t index = 0; result && index < result->verdicts.size(); ++index)
            if (!result->verdicts[index].passed())
                texts.push_back(fmt::format("{}: {}.", result->name, verdictText(result->verdicts[index])));
    if (check && !check->agrees())
        texts.emplace_back("The result differs from the CPU's in double precision.");
    return texts;
}

void analyse(const Plan& plan, const std::shared_ptr<const Recording>& recording, Backends backends,
             bool checked, const std::function<void(const ChannelAnalysis&)>& take, const Control& control) {
    const std::vector<Candidate> candidates = candidatesOf(plan, recording, backends.subject, control);
    std::vector<size_t> chosen(plan.channels.empty() ? candidates.size() : plan.channels.size());
    for (size_t at = 0; at < chosen.size(); ++at)
        chosen[at] = plan.channels.empty() ? at : indexOf(plan.channels[at], candidates, recording->path);
    const auto count = double(chosen.size());
    for (size_t at = 0; at < chosen.size(); ++at) {
        ChannelAnalysis analysis =
            analyseChannel(plan, recording->path, candidates[chosen[at]], backends, checked,
                           control.part(double(at) / count, double(at + 1) / count));
        for (std::vector<std::string>* messages : {&analysis.errors, &analysis.report.warnings})
            for (std::string& message : *messages)
                message = shownMessage(plan, recording->path, message);
        take(analysis);
    }
}

} // namespace sidelobe
