#include "gpu/client/gpu_client.h"

#include "core/base/stopwatch.h"
#include "core/compute/job_list.h"

#include <algorithm>
#include <utility>

namespace sidelobe {

GpuClient::GpuClient(WorkerCommand command, const GpuOptions& options)
    : command_(std::move(command)), options_(options), startedOptions_(options) {}

void GpuClient::launch() {
    const bool upToDate = worker_.backend && startedOptions_ == options_;
    if (starting_ || upToDate)
        return;
    starting_ = true;
    startedOptions_ = options_;
    starter_ = std::jthread([this, options = options_,
                             old = std::exchange(worker_.backend, {})](const std::stop_token& stop) mutable {
        old.reset();
        StartedWorker started = startWorker(command_, options, stop);
        const std::scoped_lock lock(mutex_);
        worker_ = std::move(started);
        starting_ = false;
        failure_.clear();
        if (!worker_.backend && options == options_)
            backOff(worker_.status.message);
        settled_.notify_all();
    });
}

void GpuClient::backOff(const std::string& failure) {
    constexpr int mostDoublings = 9;
    failure_ = failure;
    nextTry_ = Clock::now() + std::chrono::milliseconds(500 << std::min(failuresInARow_++, mostDoublings));
}

StartedWorker GpuClient::start(const Control& control) {
    std::unique_lock lock(mutex_);
    do {
        launch();
        settled_.wait(lock, control.stop, [&] { return !starting_; });
        control.throwIfStopped();
    } while (startedOptions_ != options_ || (!worker_.backend && worker_.status.usable()));
    return worker_;
}

StartedWorker GpuClient::test(const Control& control) {
    const bool wasWarm = state().warm;
    StartedWorker worker = start(control);
    if (wasWarm && worker.backend) {
        const std::shared_ptr<RemoteBackend> tested = worker.backend;
        recordSelfTest(worker, runSelfTest(*tested));
        if (!worker.backend)
            drop(tested, worker.status.message);
    }
    return worker;
}

void GpuClient::drop(const std::shared_ptr<RemoteBackend>& backend, const std::string& failure) {
    // A CUDA error can be sticky, so no fault is trusted to be over until the process is.
    const std::scoped_lock lock(mutex_);
    backend->connection().kill();
    if (worker_.backend == backend) {
        worker_.backend.reset();
        backOff(failure);
    }
}

void GpuClient::warmUp() {
    const std::scoped_lock lock(mutex_);
    if (Clock::now() >= nextTry_)
        launch();
}

void GpuClient::setOptions(const GpuOptions& options) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(options_, options) == options)
        return;
    failure_.clear();
    failuresInARow_ = 0;
    nextTry_ = {};
}

GpuClient::State GpuClient::state() const {
    const std::scoped_lock lock(mutex_);
    const GpuReason reason = worker_.status.reason;
    const bool noGpu =
        reason == GpuReason::NoDriver || (reason == GpuReason::NoDevice && worker_.status.devices.empty());
    return {worker_.backend && startedOptions_ == options_, Clock::now() < nextTry_, failure_, noGpu,
            worker_.leftOut};
}

double GpuClient::withWorker(const Control& control, const std::function<void(RemoteBackend&)>& work) {
    const bool wasWarm = state().warm;
    const Stopwatch watch;
    const StartedWorker worker = start(control);
    if (!worker.backend)
        throw Error(ErrorKind::GpuUnusable, worker.status.message + " " + worker.status.fix);
    const double startupSeconds = wasWarm ? 0 : watch.seconds();
    try {
        work(*worker.backend);
        const std::scoped_lock lock(mutex_);
        failuresInARow_ = 0;
        return startupSeconds;
    } catch (const JobTooLarge&) {
        throw;
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::GpuUnusable)
            throw;
        drop(worker.backend, error.what());
        throw;
    }
}

JobReport GpuClient::frames(const FramesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport GpuClient::products(const ProductsJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport GpuClient::samples(const SamplesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

std::vector<JobReport> GpuClient::together(std::span<const ListedJob> jobs, const Control& control) {
    std::vector<JobReport> reports;
    const double startupSeconds =
        withWorker(control, [&](RemoteBackend& worker) { reports = worker.together(jobs, control); });
    addShared(reports, &Timing::startup, startupSeconds);
    addShared(reports, &Timing::total, startupSeconds);
    return reports;
}

JobReport GpuClient::transform(const TransformJob& job, const std::byte* in, std::byte* out,
                               const Control& control) {
    JobReport report;
    const double startupSeconds =
        withWorker(control, [&](RemoteBackend& worker) { report = worker.transform(job, in, out, control); });
    report.timing.startup += startupSeconds;
    report.timing.total += startupSeconds;
    return report;
}

BusRates GpuClient::measureBus(const Control& control) {
    BusRates rates;
    withWorker(control, [&](RemoteBackend& worker) { rates = worker.measureBus(control); });
    return rates;
}

void GpuClient::forgetResident() {
    if (state().warm)
        withWorker({}, [](RemoteBackend& worker) { worker.forgetResident(); });
}

} // namespace sidelobe
