#include "core/engine/auto_backend.h"

#include "core/base/stopwatch.h"
#include "core/compute/job_list.h"

#include <utility>

namespace sidelobe {

AutoBackend::AutoBackend(CpuBackend& cpu, GpuClient& gpu, bool interactive)
    : cpu_(cpu), gpu_(gpu), interactive_(interactive) {}

AutoBackend::~AutoBackend() {
    if (learnt_)
        speeds_.save();
}

JobReport AutoBackend::frames(const FramesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport AutoBackend::products(const ProductsJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport AutoBackend::samples(const SamplesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

std::vector<JobReport> AutoBackend::together(std::span<const ListedJob> jobs, const Control& control) {
    return run(workloadOf(jobs), control, [&](Backend& backend) { return backend.together(jobs, control); });
}

JobReport AutoBackend::transform(const TransformJob& job, const std::byte* in, std::byte* out,
                                 const Control& control) {
    const auto runPiece = [&](const TransformJob& piece, const std::byte* from, std::byte* to,
                              const Control& part) {
        return run(workloadOf(piece), part,
                   [&](Backend& backend) { return std::vector{backend.transform(piece, from, to, part)}; })
            .front();
    };
    return transformInPieces(job, in, out, control, runPiece);
}

std::vector<JobReport> AutoBackend::run(const Workload& workload, const Control& control,
                                        const std::function<std::vector<JobReport>(Backend&)>& work) {
    const Stopwatch watch;
    if (interactive_)
        gpu_.warmUp();
    GpuClient::State state = gpu_.state();
    const bool startsNow = !interactive_ && !state.warm && !state.backingOff && repaysStartup(workload);
    if (startsNow) {
        const StartedWorker worker = gpu_.start(control);
        if (worker.backend)
            learnStartup(worker.seconds);
        state = gpu_.state();
    }
    const double startupSeconds = startsNow ? watch.seconds() : 0;

    std::vector<JobReport> reports;
    bool tooLarge = false;
    if (state.warm) {
        try {
            reports = work(gpu_);
            const std::scoped_lock lock(mutex_);
            told_.clear();
        } catch (const JobTooLarge& error) {
            state.failure = error.what();
            tooLarge = true;
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::GpuUnusable)
                throw;
            // Of the jobs that one fault strikes, the first names its cause.
            state = gpu_.state();
            if (state.failure.empty())
                state.failure = error.what();
        }
    }
    if (reports.empty()) {
        reports = work(cpu_);
        const char* const usualReason =
            interactive_ ? "The GPU is starting."
                         : "The job is too small, or too light, to repay the GPU's start-up and transfers.";
        for (JobReport& report : reports)
            report.note = state.failure.empty() ? usualReason : state.failure;
        // Having no GPU is no news to someone who works at this PC, and no GPU support was a choice.
        const bool mayTell = !state.leftOut && !(interactive_ && state.noGpu);
        if (!state.failure.empty() && mayTell && isNews(state.failure, tooLarge))
            reports.front().warn(state.failure + " The CPU did the work instead.");
    }
    const JobReport whole = sumOf(reports);
    addShared(reports, &Timing::startup, startupSeconds);
    addShared(reports, &Timing::total, std::max(watch.seconds() - whole.timing.total, 0.0));
    const std::scoped_lock lock(mutex_);
    learnt_ |= speeds_.learn(workload, whole);
    return reports;
}

bool AutoBackend::repaysStartup(const Workload& workload) {
    const std::scoped_lock lock(mutex_);
    const double saving = speeds_.gpuSavingSeconds(workload, cpu_.threads());
    forgoneSeconds_ += std::max(saving, 0.0);
    if (saving <= 0 || forgoneSeconds_ < speeds_.gpuStartupSeconds)
        return false;
    forgoneSeconds_ = 0;
    return true;
}

void AutoBackend::learnStartup(double seconds) {
    const std::scoped_lock lock(mutex_);
    speeds_.gpuStartupSeconds = seconds;
    learnt_ = true;
}

void AutoBackend::learnBus(double bytesPerSecond) {
    const std::scoped_lock lock(mutex_);
    speeds_.busBytesPerSecond = bytesPerSecond;
    learnt_ = true;
}

bool AutoBackend::isNews(const std::string& failure, bool tooLarge) {
    const std::scoped_lock lock(mutex_);
    return tooLarge ? !std::exchange(toldTooLarge_, true) : std::exchange(told_, failure) != failure;
}

} // namespace sidelobe
