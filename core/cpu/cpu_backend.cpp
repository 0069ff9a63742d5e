#include "core/cpu/cpu_backend.h"

#include "core/base/parallel.h"
#include "core/base/platform/system.h"
#include "core/base/stopwatch.h"
#include "core/cpu/job_run.h"
#include "core/cpu/loops.h"
#include "core/dsp/fft_plan.h"

#include <algorithm>
#include <atomic>

namespace sidelobe {
namespace {

template <class Real>
JobReport transformIn(const TransformJob& job, const Real* in, Real* out, int maxThreads,
                      const Control& control) {
    const Stopwatch watch;
    const int64_t numbers = 2 * job.size;
    const int64_t blocksPerStep = std::max<int64_t>(1, (1 << 16) / job.size);
    const int64_t steps = (job.batch + blocksPerStep - 1) / blocksPerStep;
    // A few large FFTs share the cores through FFTW's threads; many share them by block.
    const int threads = int(std::clamp<int64_t>(steps, 1, threadsThatFit(maxThreads, job.size)));
    const int threadsPerFft = job.size >= (1 << 16) ? maxThreads / threads : 1;
    const auto plan =
        FftPlan<Real>::get({job.size, job.inverse ? FftKind::Inverse : FftKind::Forward, threadsPerFft});
    JobReport report{.backend = "cpu",
                     .path = "fftw",
                     .threads = threads * threadsPerFft,
                     .samples = job.size * job.batch};
    report.timing.plan = watch.seconds();

    std::atomic<int64_t> nextStep = 0;
    runOnThreads(threads, [&](int index) {
        const FftArray<Real> alignedIn(numbers);
        const FftArray<Real> alignedOut(numbers);
        for (int64_t step = nextStep++; step < steps; step = nextStep++) {
            if (index == 0)
                control.advance(double(step) / double(steps));
            control.throwIfStopped();
            for (int64_t block = step * blocksPerStep;
                 block < std::min(job.batch, (step + 1) * blocksPerStep); ++block) {
                const Real* from = in + block * numbers;
                Real* const to = out + block * numbers;
                if (from == to || !isAlignedForFft(from)) {
                    std::copy_n(from, numbers, alignedIn.data());
                    from = alignedIn.data();
                }
                Real* const made = isAlignedForFft(to) ? to : alignedOut.data();
                plan->execute(from, made);
                if (job.inverse || made != to)
                    loopsFor<Real>().scale(made, numbers, job.inverse ? Real(1.0 / double(job.size)) : 1, to);
            }
        }
    });
    report.timing.total = watch.seconds();
    report.timing.compute = report.timing.total - report.timing.plan;
    return report;
}

} // namespace

CpuBackend::CpuBackend(int threads) : threads_(threads > 0 ? threads : coreCount()) {}

JobReport CpuBackend::frames(const FramesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport CpuBackend::products(const ProductsJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport CpuBackend::transform(const TransformJob& job, const std::byte* in, std::byte* out,
                                const Control& control) {
    if (job.precision == Precision::Single)
        return transformIn(job, reinterpret_cast<const float*>(in), reinterpret_cast<float*>(out), threads_,
                           control);
    return transformIn(job, reinterpret_cast<const double*>(in), reinterpret_cast<double*>(out), threads_,
                       control);
}

} // namespace sidelobe
