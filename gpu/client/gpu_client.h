#pragma once

#include "gpu/client/worker_start.h"

namespace sidelobe {

/// The GPU back end as programs see it: it starts the worker when needed, drops it after a fault, and starts
/// another. A job that the GPU cannot do throws ErrorKind::GpuUnusable.
class GpuClient final : public Backend {
public:
    GpuClient(WorkerCommand command, const GpuOptions& options);

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override;
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override;
    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override;
    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override;
    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override;
    BusRates measureBus(const Control& control);
    void forgetResident();

    /// Starts the worker unless it runs, whatever the back-off, and waits for the outcome.
    StartedWorker start(const Control& control);
    /// The same, but a worker that runs already repeats its self-test, and is dropped if it fails.
    StartedWorker test(const Control& control);
    /// Starts the worker without waiting, unless it runs or a failure's back-off lasts.
    void warmUp();
    void setOptions(const GpuOptions& options);

    struct State {
        bool warm = false;
        bool backingOff = false;
        std::string failure;  ///< why the last start or job failed; empty once a worker runs again
        bool noGpu = false;   ///< the failure is just that this is a PC without one
        bool leftOut = false; ///< it is just that this build or installation has no GPU support
    };
    State state() const;

private:
    using Clock = std::chrono::steady_clock;

    void launch();
    void backOff(const std::string& failure);
    void drop(const std::shared_ptr<RemoteBackend>& backend, const std::string& failure);
    /// Returns the seconds that it waited for the worker to start.
    double withWorker(const Control& control, const std::function<void(RemoteBackend&)>& work);

    const WorkerCommand command_;
    mutable std::mutex mutex_;
    std::condition_variable_any settled_;
    GpuOptions options_;
    GpuOptions startedOptions_;
    StartedWorker worker_;
    bool starting_ = false;
    std::string failure_;
    int failuresInARow_ = 0;
    Clock::time_point nextTry_;
    std::jthread starter_;
};

} // namespace sidelobe
