#include "core/compute/verifying_backend.h"

#include "core/compute/job_list.h"
#include "core/compute/pass.h"
#include "core/compute/products_check.h"
#include "core/compute/recipe_check.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

CrossCheck checkJob(Backend& subject, Backend& reference, const SamplesJob& job, std::span<const double> out,
                    const Control& control) {
    return checkSamples(subject, reference, job, out, control);
}

template <class Job>
CrossCheck checkJob(Backend& subject, Backend& reference, const Job& job, std::span<const double> out,
                    const Control& control) {
    const bool derived =
        std::ranges::any_of(sourcesOf({&job}), [](const auto& source) { return bool(source.recipe); });
    const double split = derived ? 0.5 : 0;
    const CrossCheck steps = checkRecipe(subject, reference, job, control.part(0, split));
    const auto exact =
        computeReference(reference, onSamplesOf(subject, job, control), control.part(split, 1));
    CrossCheck worst;
    if constexpr (std::is_same_v<Job, FramesJob>)
        worst = checkFrames(job, out, exact);
    else
        worst = checkProducts(job, out, exact);
    worst.keepWorst(steps);
    return worst;
}

} // namespace

JobReport VerifyingBackend::frames(const FramesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport VerifyingBackend::products(const ProductsJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport VerifyingBackend::samples(const SamplesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

std::vector<JobReport> VerifyingBackend::together(std::span<const ListedJob> jobs, const Control& control) {
    std::vector<JobReport> reports = subject_.together(jobs, control.part(0, 0.3));
    std::vector<PassTask> checks;
    for (size_t index = 0; index < jobs.size(); ++index) {
        const std::span<const SampleSource> sources = sourcesOf(jobs[index]);
        const auto work = [&, index](Pass& pass, const Control& own) {
            const auto check = [&](const auto* job) {
                return checkJob(subject_, pass.through(reference_), *job, jobs[index].out, own);
            };
            record(std::visit(check, jobs[index].job), reports[index]);
        };
        checks.push_back({{sources.begin(), sources.end()}, work});
    }
    runPass(checks, reports.front().threads, control.part(0.3, 1));
    return reports;
}

JobReport VerifyingBackend::transform(const TransformJob& job, const std::byte* in, std::byte* out,
                                      const Control& control) {
    std::vector<std::byte> kept;
    if (in == out)
        kept.assign(in, in + job.bytes());
    JobReport report = subject_.transform(job, in, out, control.part(0, 0.3));
    record(checkTransform(reference_, job, in == out ? kept.data() : in, out, control.part(0.3, 1)), report);
    return report;
}

CrossCheck VerifyingBackend::worst() const {
    const std::scoped_lock lock(mutex_);
    return worst_;
}

void VerifyingBackend::record(const CrossCheck& check, JobReport& report) {
    if (!check.agrees())
        report.warn(
            fmt::format("The cross-check failed: the {} result is off by {:.2g}, and the limit is {:.2g}. "
                        "Do not use this result.",
                        report.backend == "gpu" ? "GPU's" : "CPU's", check.error, check.limit));
    const std::scoped_lock lock(mutex_);
    worst_.keepWorst(check);
}

} // namespace sidelobe
