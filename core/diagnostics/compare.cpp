#include "core/diagnostics/compare.h"

#include "core/base/platform/system.h"
#include "core/compute/recipe_check.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

double warmSeconds(const Report& report) {
    return report.timing.total - report.timing.startup - report.timing.plan;
}

std::string coresOf(const Report& cpu) {
    const int cores = coreCount();
    if (cpu.threads >= cores)
        return cores == 1 ? "the one CPU core" : fmt::format("all {} CPU cores", cores);
    return fmt::format("{} of {} CPU cores", cpu.threads, cores);
}

std::vector<Speedup> speedupsOf(const Report& cpu, const Report& first, const Report& repeated) {
    std::vector<Speedup> speedups;
    const auto add = [&](double cpuSeconds, double gpuSeconds, bool withTransfers, bool withStartup) {
        const std::string description =
            fmt::format("{}, {} start-up, against {}",
                        withTransfers ? "with transfers" : "without transfers (samples resident)",
                        withStartup ? "with" : "without", coresOf(cpu));
        if (cpuSeconds > 0 && gpuSeconds > 0)
            speedups.push_back(
                {cpuSeconds / gpuSeconds, cpuSeconds, gpuSeconds, withTransfers, withStartup, description});
    };
    // The first run finds the samples resident too, if an earlier job has left them there.
    const bool firstUploads = first.uploadedBytes > 0;
    if (firstUploads)
        add(warmSeconds(cpu), warmSeconds(repeated.uploadedBytes > 0 ? repeated : first), true, false);
    if (repeated.uploadedBytes == 0)
        add(warmSeconds(cpu), warmSeconds(repeated), false, false);
    if (first.timing.startup > 0)
        add(cpu.timing.total, first.timing.total, firstUploads, true);
    return speedups;
}

std::string nameOf(const Report& report, Precision precision) {
    return fmt::format("{} ({}), {}", report.backend == "gpu" ? "GPU" : "CPU", report.path,
                       precision == Precision::Single ? "single" : "double");
}

void measureDifferences(Comparison& comparison, std::span<const double> powers,
                        const FramesReference& reference, std::span<const double> expected) {
    for (size_t bin = 0; bin < powers.size(); ++bin) {
        comparison.errors.push_back(reference.error(0, 0, int64_t(bin), powers[bin]));
        comparison.differenceDb.push_back(
            powers[bin] == expected[bin] ? 0 : 10 * std::log10(powers[bin] / expected[bin]));
    }
}

} // namespace

Comparison compareBackends(Backend& cpu, Backend& gpu, const Channel& channel, SampleRange range,
                           const AnalysisSettings& settings, const Control& control) {
    Framing framing = spectrumFraming(channel, range, settings);
    FramesJob& job = framing.job;
    validate(job);
    Comparison comparison;
    // This goes first, so that neither timed run is the one to fetch the file from the disk.
    FramesReference reference = computeReference(cpu, job, control.part(0, 0.5));
    const Values exactPowers = reference.result.data;
    comparison.reference = spectrumFrom(channel, framing, settings.scale, reference.result);
    comparison.referenceName = nameOf(reference.result.report, Precision::Double);

    std::optional<FramesResult> first;
    std::optional<FramesResult> repeated;
    try {
        first = runFrames(gpu, job, control.part(0.5, 0.6));
        repeated = runFrames(gpu, job, control.part(0.6, 0.7));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::GpuUnusable)
            throw;
        comparison.gpuProblem = error.what();
        job.precision = Precision::Single;
    }
    const FramesResult onCpu = runFrames(cpu, job, control.part(0.7, 1));
    comparison.cpu = onCpu.report;

    // A derived channel is judged step by step, each step on the samples that the subject gave it.
    Backend& deriver = repeated ? gpu : cpu;
    const CrossCheck steps = checkRecipe(deriver, cpu, job, {control.stop});
    if (job.source.recipe)
        reference = computeReference(cpu, onSamplesOf(deriver, job, control), {control.stop});

    const FramesResult* subject = repeated ? &*first : &onCpu;
    comparison.check = checkFrames(job, subject->data, reference);
    if (repeated) {
        comparison.gpu = first->report;
        comparison.gpuRepeated = repeated->report;
        comparison.speedups = speedupsOf(onCpu.report, first->report, repeated->report);
        // A resident run takes another way through the worker, and a time counts only for a right result.
        if (const CrossCheck again = checkFrames(job, repeated->data, reference);
            again.error > comparison.check.error) {
            comparison.check = again;
            subject = &*repeated;
        }
    }

    if (!steps.agrees())
        comparison.check = {steps.error, steps.limit, 0, 0, comparison.check.row};

    // A wrong frame count must end in a verdict, not in an error about the recording.
    comparison.subject = comparison.reference;
    comparison.subject.levels.assign(subject->values(0).begin(), subject->values(0).end());
    comparison.subject.report = subject->report;
    powersToLevels(comparison.subject.levels, settings.scale);
    comparison.subjectName = nameOf(subject->report, job.precision);
    measureDifferences(comparison, subject->values(0), reference, exactPowers);
    comparison.worstFrequencyHz = framing.resolution.axis.at(double(comparison.check.row));
    return comparison;
}

std::string verdictOf(const Comparison& comparison, bool hasRate) {
    const CrossCheck& check = comparison.check;
    const char* subjects = comparison.gpu ? "The GPU and the CPU" : "Single and double precision on the CPU";
    if (!std::isfinite(check.error))
        return fmt::format("{} DISAGREE: one gave NaN, or they averaged different frames.", subjects);
    return fmt::format("{} {}: the worst error is {:.2g} at {:.10g} {}, and the limit is {:.2g}.", subjects,
                       check.agrees() ? "agree" : "DISAGREE", check.error, comparison.worstFrequencyHz,
                       hasRate ? "Hz" : "cycles/sample", check.limit);
}

} // namespace sidelobe
