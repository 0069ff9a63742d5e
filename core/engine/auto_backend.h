#pragma once

#include "core/cpu/cpu_backend.h"
#include "core/engine/speeds.h"
#include "gpu/client/gpu_client.h"

namespace sidelobe {

/// Chooses a back end for each job or list of jobs, and finishes on the CPU whatever the GPU fails at.
class AutoBackend final : public Backend {
public:
    AutoBackend(CpuBackend& cpu, GpuClient& gpu, bool interactive);
    ~AutoBackend() override;

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override;
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override;
    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override;
    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override;
    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override;

    void learnStartup(double seconds);
    void learnBus(double bytesPerSecond);

private:
    std::vector<JobReport> run(const Workload& workload, const Control& control,
                               const std::function<std::vector<JobReport>(Backend&)>& work);
    /// Whether the jobs so far, with this one, would have repaid a start of the worker.
    bool repaysStartup(const Workload& workload);
    bool isNews(const std::string& failure, bool tooLarge);

    CpuBackend& cpu_;
    GpuClient& gpu_;
    const bool interactive_;

    std::mutex mutex_;
    Speeds speeds_ = Speeds::load();
    bool learnt_ = false;
    double forgoneSeconds_ = 0;
    std::string told_;
    bool toldTooLarge_ = false;
};

} // namespace sidelobe
