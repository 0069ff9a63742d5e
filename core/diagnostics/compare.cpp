#include "core/diagnostics/compare.h"

#include "core/base/platform/system.h"
#include "core/compute/job_list.h"
#include "core/compute/products_check.h"
#include "core/compute/recipe_check.h"
#include "core/spectra/cross_framing.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

double warmSeconds(const JobReport& report) {
    return report.timing.total - report.timing.startup - report.timing.plan;
}

std::string coresOf(const JobReport& cpu) {
    const int cores = coreCount();
    if (cpu.threads >= cores)
        return cores == 1 ? "the one CPU core" : fmt::format("all {} CPU cores", cores);
    return fmt::format("{} of {} CPU cores", cpu.threads, cores);
}

std::vector<Speedup> speedupsOf(const JobReport& cpu, const JobReport& first, const JobReport& repeated) {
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

std::string nameOf(const JobReport& report, Precision precision) {
    return fmt::format("{}{}, {}", report.backend == "gpu" ? "GPU" : "CPU",
                       report.path.empty() ? "" : " (" + report.path + ")",
                       precision == Precision::Single ? "single" : "double");
}

// What differs between a spectrum and a cross spectrum.

FramesResult runJob(Backend& backend, const FramesJob& job, const Control& control) {
    return runFrames(backend, job, control);
}

ProductsResult runJob(Backend& backend, const ProductsJob& job, const Control& control) {
    return runProducts(backend, job, control);
}

CrossCheck checkOf(const FramesJob& job, const FramesResult& result, const FramesReference& reference) {
    return checkFrames(job, result.data, reference);
}

CrossCheck checkOf(const ProductsJob& job, const ProductsResult& result, const ProductsReference& reference) {
    return checkProducts(job, result.data, reference);
}

std::vector<double> powersOf(const FramesResult& result) {
    const std::span<const double> values =
        result.layout.envelope.size > 0 ? result.envelope() : result.values(0);
    return {values.begin(), values.end()};
}

std::vector<double> powersOf(const ProductsResult& result) {
    std::vector<double> magnitudes(result.layout.bins);
    for (size_t bin = 0; bin < magnitudes.size(); ++bin)
        magnitudes[bin] = std::abs(result.product(0, bin));
    return magnitudes;
}

std::vector<double> errorsOf(const FramesJob& job, const FramesResult& result,
                             const FramesReference& reference) {
    if (job.outputs.empty())
        return {};
    std::vector<double> errors = powersOf(result);
    const int64_t rows = job.outputs[0].rows();
    for (int64_t cell = 0; cell < std::ssize(errors); ++cell)
        errors[cell] = reference.error(0, cell / rows, cell % rows, errors[cell]);
    return errors;
}

std::vector<double> errorsOf(const ProductsJob& job, const ProductsResult& result,
                             const ProductsReference& reference) {
    return reference.errors(job, {0, 1}, result.data);
}

/// `spectrumOf` reads the result of the job.
template <class Job, class SpectrumOf>
Comparison compareJob(Backend& cpu, Backend& gpu, Job job, const SpectrumOf& spectrumOf,
                      const Control& control) {
    validate(job);
    Comparison comparison;
    // This goes first, so that neither timed run is the one to fetch the file from the disk.
    auto reference = computeReference(cpu, job, control.part(0, 0.5));
    using Result = decltype(reference.result);
    const std::vector<double> exactPowers = powersOf(reference.result);
    comparison.reference = spectrumOf(reference.result);
    comparison.referenceName = nameOf(reference.result.report, Precision::Double);

    std::optional<Result> first;
    std::optional<Result> repeated;
    try {
        first = runJob(gpu, job, control.part(0.5, 0.6));
        repeated = runJob(gpu, job, control.part(0.6, 0.7));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::GpuUnusable)
            throw;
        comparison.gpuProblem = error.what();
        job.precision = Precision::Single;
    }
    const Result onCpu = runJob(cpu, job, control.part(0.7, 1));
    comparison.cpu = onCpu.report;

    // A derived channel is judged step by step, each step on the samples that the subject gave it.
    Backend& deriver = repeated ? gpu : cpu;
    CrossCheck steps = checkRecipe(deriver, cpu, job, {control.stop});
    const std::span<const SampleSource> sources = sourcesOf({&job});
    for (const SampleSource& source : sources)
        steps.keepWorst(checkPasses(deriver, cpu, source, control));
    if (std::ranges::any_of(sources, [](const SampleSource& source) { return bool(source.recipe); }))
        reference = computeReference(cpu, onSamplesOf(deriver, job, control), {control.stop});

    const Result* subject = repeated ? &*first : &onCpu;
    comparison.check = checkOf(job, *subject, reference);
    if (repeated) {
        comparison.gpu = first->report;
        comparison.gpuRepeated = repeated->report;
        comparison.speedups = speedupsOf(onCpu.report, first->report, repeated->report);
        // A resident run takes another way through the worker, and a time counts only for a right result.
        if (const CrossCheck again = checkOf(job, *repeated, reference);
            again.error > comparison.check.error) {
            comparison.check = again;
            subject = &*repeated;
        }
    }

    if (!steps.agrees())
        comparison.check = {steps.error, steps.limit, 0, 0, comparison.check.row};

    // A wrong frame count must end in a verdict, not in an error about the recording.
    comparison.subject = comparison.reference;
    std::vector<double>& powers = comparison.subject.levels = powersOf(*subject);
    for (size_t bin = 0; bin < powers.size(); ++bin)
        comparison.differenceDb.push_back(
            powers[bin] == exactPowers[bin] ? 0 : 10 * std::log10(powers[bin] / exactPowers[bin]));
    powersToLevels(powers, comparison.reference.scale);
    comparison.subject.report = subject->report;
    comparison.subjectName = nameOf(subject->report, job.precision);
    comparison.errors = errorsOf(job, *subject, reference);
    comparison.worstFrequencyHz = comparison.reference.resolution.axis.at(double(comparison.check.row));
    return comparison;
}

} // namespace

Comparison compareBackends(Backend& cpu, Backend& gpu, const Channel& channel, SampleRange range,
                           const AnalysisSettings& settings, const Control& control) {
    const Framing framing = spectrumFraming(channel, range, settings);
    const auto spectrumOf = [&](const FramesResult& result) {
        return spectrumFrom(channel, framing, settings.scale, result);
    };
    return compareJob(cpu, gpu, framing.job, spectrumOf, control);
}

PictureComparison compareSpectrograms(Backend& cpu, Backend& gpu, const Channel& channel, SampleRange range,
                                      const AnalysisSettings& settings, const Control& control) {
    Framing framing = frame(channel, range, settings);
    FramesJob& job = framing.job;
    const int64_t frames = job.grid.total();
    const int64_t columns = std::min<int64_t>(frames, 512);
    const int64_t rows = std::min<int64_t>(job.bins(), 1024);
    const std::vector<int64_t> rowEdges = evenEdges(0, job.bins(), rows);
    job.outputs = {{settings.pool, evenEdges(0, frames, columns), rowEdges}};
    const auto cellsOf = [&](const FramesResult& result) {
        Spectrum cells{framing.resolution, settings.scale, powersOf(result), frames, 0, result.report};
        powersToLevels(cells.levels, settings.scale);
        return cells;
    };
    Comparison comparison = compareJob(cpu, gpu, job, cellsOf, control);
    const auto row = size_t(comparison.check.row);
    comparison.worstFrequencyHz =
        framing.resolution.axis.at(double(rowEdges.at(row) + rowEdges.at(row + 1) - 1) / 2);
    return {std::move(comparison), columns, rows};
}

PictureComparison compareEnvelopes(Backend& cpu, Backend& gpu, const Channel& channel, SampleRange range,
                                   Precision precision, const Control& control) {
    if (range.count() <= 0)
        throw Error(ErrorKind::Usage, "There are no samples to compare.");
    const int64_t columns = std::min<int64_t>(range.count(), 2048);
    const FramesJob job{.source = channel.source,
                        .precision = precision,
                        .envelopeEdges = evenEdges(range.first, range.end, columns)};
    const auto valuesOf = [](const FramesResult& result) {
        return Spectrum{.levels = powersOf(result), .report = result.report};
    };
    Comparison comparison = compareJob(cpu, gpu, job, valuesOf, control);
    comparison.worstFrequencyHz = NAN;
    return {std::move(comparison), columns, 2 * int64_t(channel.source.parts())};
}

Comparison compareCross(Backend& cpu, Backend& gpu, const Channel& input, const Channel& output,
                        SampleRange range, const AnalysisSettings& settings, const Control& control) {
    const CrossFraming framing = crossFraming(cpu, std::array{&input, &output}, false, range, settings);
    const int64_t frames = framing.job.grid.count;
    const auto spectrumOf = [&](const ProductsResult& result) {
        Spectrum spectrum{framing.resolution,        framing.scale, powersOf(result), result.frames(0),
                          frames - result.frames(0), result.report};
        accountForSkipped({.name = eitherName(input, output)}, frames, spectrum.averages, spectrum.report);
        return spectrum;
    };
    return compareJob(cpu, gpu, framing.job, spectrumOf, control);
}

Channel crossChannel(const Channel& input, const Channel& output) {
    Channel both = input;
    both.name = input.name + " × " + output.name;
    both.source.complex = input.source.complex || output.source.complex;
    const auto factor = [](const std::string& unit) {
        return unit.empty()                                     ? "unit"
               : unit.find_first_of("/ *") == std::string::npos ? unit
                                                                : "(" + unit + ")";
    };
    if (input.unit != output.unit)
        both.unit = "√(" + factor(input.unit) + "·" + factor(output.unit) + ")";
    if (input.unit != output.unit || input.reference != output.reference)
        both.reference.reset();
    return both;
}

std::string verdictOf(const Comparison& comparison, bool hasRate) {
    const CrossCheck& check = comparison.check;
    const char* subjects = comparison.gpu ? "The GPU and the CPU" : "Single and double precision on the CPU";
    if (!std::isfinite(check.error))
        return fmt::format("{} DISAGREE: one gave NaN, or they averaged different frames.", subjects);
    const std::string place =
        std::isnan(comparison.worstFrequencyHz)
            ? ""
            : fmt::format(" at {:.10g} {}", comparison.worstFrequencyHz, hasRate ? "Hz" : "cycles/sample");
    return fmt::format("{} {}: the worst error is {:.2g}{}, and the limit is {:.2g}.", subjects,
                       check.agrees() ? "agree" : "DISAGREE", check.error, place, check.limit);
}

} // namespace sidelobe
