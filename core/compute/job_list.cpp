#include "core/compute/job_list.h"

#include "core/compute/recipe.h"

#include <algorithm>

namespace sidelobe {
namespace {

template <class... Cases>
struct Overloads : Cases... {
    using Cases::operator()...;
};

template <class... Cases>
auto byKind(const ListedJob& listed, Cases... cases) {
    return std::visit([&](const auto* job) { return Overloads<Cases...>{cases...}(*job); }, listed.job);
}

SampleRange rangeOfFrames(const FramesJob& job) {
    SampleRange range{INT64_MAX, 0};
    if (!job.envelopeEdges.empty())
        range = {job.envelopeEdges.front(), job.envelopeEdges.back()};
    for (const PooledOutput& output : job.outputs)
        range = {std::min(range.first, job.grid.start(output.columnEdges.front())),
                 std::max(range.end, job.grid.start(output.columnEdges.back() - 1) + job.size())};
    return {std::min(range.first, range.end), range.end};
}

} // namespace

JobReport runAlone(Backend& backend, const ListedJob& job, const Control& control) {
    return byKind(
        job, [&](const FramesJob& own) { return backend.frames(own, job.out, control); },
        [&](const SamplesJob& own) { return backend.samples(own, job.out, control); },
        [&](const ProductsJob& own) { return backend.products(own, job.out, control); });
}

std::span<const SampleSource> sourcesOf(const ListedJob& job) {
    return byKind(
        job, [](const ProductsJob& own) { return std::span(own.sources); },
        [](const auto& own) { return std::span(&own.source, 1); });
}

int64_t sampleCountOf(const ListedJob& job) {
    return byKind(
        job, [](const SamplesJob& own) { return own.count; },
        [](const auto& own) { return own.sampleCount(); });
}

SampleRange rangeOf(const ListedJob& job) {
    return byKind(
        job, [](const FramesJob& own) { return rangeOfFrames(own); },
        [](const SamplesJob& own) {
            return SampleRange{own.first, own.first + own.count};
        },
        [](const ProductsJob& own) { return own.range(); });
}

size_t resultSizeOf(const ListedJob& job) {
    return byKind(
        job, [](const FramesJob& own) { return FramesLayout(own).size; },
        [](const SamplesJob& own) { return own.resultSize(); },
        [](const ProductsJob& own) { return ProductsLayout(own).size(); });
}

bool givesValues(const ListedJob& job) {
    return byKind(
        job, [](const SamplesJob& own) { return !own.summarise; }, [](const auto&) { return false; });
}

void addStoredSources(const SampleSource& source, std::vector<const SampleSource*>& stored) {
    if (source.recipe)
        for (const SampleSource& input : source.recipe->inputs)
            addStoredSources(input, stored);
    else if (!source.supplier)
        stored.push_back(&source);
}

std::vector<const SampleSource*> storedSourcesOf(std::span<const ListedJob> jobs) {
    std::vector<const SampleSource*> stored;
    for (const ListedJob& job : jobs)
        for (const SampleSource& source : sourcesOf(job))
            addStoredSources(source, stored);
    return stored;
}

std::vector<JobReport> sharedOut(const JobReport& whole, std::span<const ListedJob> jobs) {
    std::vector<JobReport> reports(jobs.size(), whole);
    double total = 0;
    for (size_t index = 0; index < jobs.size(); ++index) {
        reports[index].samples = sampleCountOf(jobs[index]);
        total += double(reports[index].samples + 1);
    }
    int64_t bytesLeft = whole.uploadedBytes;
    for (JobReport& report : reports) {
        const double share = double(report.samples + 1) / total;
        for (const TimingField& field : timingFields)
            report.timing.*field.seconds *= share;
        report.uploadedBytes = int64_t(double(whole.uploadedBytes) * share);
        bytesLeft -= report.uploadedBytes;
    }
    reports.front().uploadedBytes += bytesLeft;
    return reports;
}

void addShared(std::span<JobReport> reports, double Timing::*stage, double seconds) {
    for (JobReport& report : reports)
        report.timing.*stage += seconds / double(reports.size());
}

JobReport sumOf(std::span<const JobReport> reports) {
    JobReport sum;
    for (const JobReport& report : reports)
        sum.add(report);
    return sum;
}

} // namespace sidelobe
