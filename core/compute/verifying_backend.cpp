#include "core/compute/verifying_backend.h"

#include "core/compute/recipe_check.h"

#include <fmt/core.h>

namespace sidelobe {

Report VerifyingBackend::frames(const FramesJob& job, std::span<double> out, const Control& control) {
    Report report = subject_.frames(job, out, control.part(0, 0.3));
    const double split = job.source.recipe ? 0.6 : 0.3;
    if (job.source.recipe)
        record(checkRecipe(subject_, reference_, job, control.part(0.3, split)), report);
    const FramesJob onSameSamples = onSamplesOf(subject_, job, control);
    record(checkFrames(job, out, computeReference(reference_, onSameSamples, control.part(split, 1))),
           report);
    return report;
}

Report VerifyingBackend::samples(const SamplesJob& job, std::span<double> out, const Control& control) {
    Report report = subject_.samples(job, out, control.part(0, 0.3));
    record(checkSamples(subject_, reference_, job, out, control.part(0.3, 1)), report);
    return report;
}

Report VerifyingBackend::transform(const TransformJob& job, const std::byte* in, std::byte* out,
                                   const Control& control) {
    std::vector<std::byte> kept;
    if (in == out)
        kept.assign(in, in + job.bytes());
    Report report = subject_.transform(job, in, out, control.part(0, 0.3));
    record(checkTransform(reference_, job, in == out ? kept.data() : in, out, control.part(0.3, 1)), report);
    return report;
}

CrossCheck VerifyingBackend::worst() const {
    const std::scoped_lock lock(mutex_);
    return worst_;
}

void VerifyingBackend::record(const CrossCheck& check, Report& report) {
    if (!check.agrees())
        report.warn(
            fmt::format("The cross-check failed: the {} result is off by {:.2g}, and the limit is {:.2g}. "
                        "Do not use this result.",
                        report.backend == "gpu" ? "GPU's" : "CPU's", check.error, check.limit));
    const std::scoped_lock lock(mutex_);
    worst_.keepWorst(check);
}

} // namespace sidelobe
