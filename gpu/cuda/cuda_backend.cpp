#include "gpu/cuda/cuda_backend.h"

#include "core/base/stopwatch.h"
#include "gpu/cuda/probe.h"
#include "gpu/cuda/together.h"

#include <algorithm>
#include <future>

namespace sidelobe::gpu {
namespace {

class CudaBackend final : public Accelerator {
public:
    CudaBackend(int index, size_t memoryLimitBytes, HostPages ring)
        : device_(index, memoryLimitBytes, std::move(ring)) {}

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override {
        return asList({&job, out}, control);
    }

    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override {
        return asList({&job, out}, control);
    }

    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override {
        return asList({&job, out}, control);
    }

    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override {
        return computeTogether(device_, jobs, control);
    }

    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override {
        const Stopwatch watch;
        JobReport report{.backend = "gpu", .path = "cufft", .samples = job.size * job.batch};
        // cuFFT's work area can be several times the data.
        const auto step = int64_t(std::max<size_t>(1, device_.memory.limitBytes() / 8 / job.blockBytes()));
        for (int64_t first = 0; first < job.batch; first += step) {
            control.advance(double(first) / double(job.batch));
            TransformJob part = job;
            part.batch = std::min(step, job.batch - first);
            const size_t offset = first * job.blockBytes();
            transformAtOnce(part, in + offset, out + offset, control, report.timing);
        }
        report.uploadedBytes = int64_t(job.bytes());
        report.timing.total = watch.seconds();
        return report;
    }

    BusRates measureBus(const Control& control) override {
        const size_t bytes = std::min<size_t>(64 << 20, device_.memory.limitBytes());
        const PinnedMemory host = allocatePinned(bytes);
        std::byte* const card = device_.memory.scratch(bytes);
        const auto bestRate = [&](void* to, const void* from) {
            double best = HUGE_VAL;
            for (int run = 0; run < 12; ++run) {
                control.advance(0);
                best = std::min(best, secondsOf([&] { device_.stream.copy(to, from, bytes); }));
            }
            return double(bytes) / best;
        };
        return {bestRate(card, host.get()), bestRate(host.get(), card)};
    }

    void forgetResident() override { device_.memory.forgetResident(); }

    void useHostMemory(std::span<std::byte> memory) override {
        hostMemory_.reset();
        if (!memory.empty())
            hostMemory_ = pinInPlace(memory);
    }

private:
    /// Runs work on the stream, and waits for it.
    double secondsOf(const std::function<void()>& work) {
        timer_.start(device_.stream);
        work();
        timer_.stop(device_.stream);
        return timer_.take();
    }

    void transformAtOnce(const TransformJob& job, const std::byte* in, std::byte* out, const Control& control,
                         Timing& timing) {
        const Stopwatch planning;
        const auto plan = device_.plans.get({job.size, job.batch, job.precision}, control);
        Carver layout;
        layout.take(job.bytes());
        std::byte* const data = device_.memory.scratch(layout.size() + plan->workBytes());
        timing.plan += planning.seconds();

        const Stream& stream = device_.stream;
        timing.upload += secondsOf([&] { stream.copy(data, in, job.bytes()); });
        timing.compute += secondsOf([&] {
            plan->execute(data, data + layout.size(), job.inverse, stream);
            const int64_t numbers = 2 * job.size * job.batch;
            if (job.inverse)
                device_.kernels.launchEach(kernelName("scaleArray", job.precision), numbers, stream,
                                           ArrayWork{data, numbers, 1.0 / double(job.size)});
        });
        timing.download += secondsOf([&] { stream.copy(out, data, job.bytes()); });
    }

    Device device_;
    DeviceTimer timer_;
    HostRegistration hostMemory_;
};

/// Some of the free memory is left for the display, other programs and cuFFT's own tables.
size_t memoryLimit(const GpuOptions& options) {
    size_t freeBytes = 0;
    size_t totalBytes = 0;
    check(api().cudaMemGetInfo(&freeBytes, &totalBytes), "starting up");
    const size_t fair = freeBytes / 5 * 4;
    return options.memoryLimitBytes > 0 ? std::min(fair, size_t(options.memoryLimitBytes)) : fair;
}

} // namespace

OpenedAccelerator openCuda(const GpuOptions& options) {
    OpenedAccelerator opened{judge(probe(), options.device)};
    if (!opened.status.usable())
        return opened;
    try {
        auto ring = std::async(std::launch::async, [] { return HostPages(Uploader::ringBytes()); });
        check(api().cudaSetDevice(options.device), "starting up");
        const size_t limitBytes = memoryLimit(options);
        opened.accelerator = std::make_unique<CudaBackend>(options.device, limitBytes, ring.get());
    } catch (const Error& error) {
        opened.status.reason = GpuReason::NoDevice;
        opened.status.message = error.what();
        opened.status.fix = "Close other programs that use the GPU, or restart the PC.";
    }
    return opened;
}

} // namespace sidelobe::gpu
