// A worker that serves the CPU back end, so that the protocol and the client are tested without a GPU.
// It is never shipped. Usage: sidelobe-test-worker [FAULT]
//
// die, hang, rubbish, no-memory, too-large and slow strike jobs of size 64 only, which the self-test has none
// of. no-library and other-version strike at start-up, and the mistakes of WrongBackend strike every job.

#include "core/compute/products_job.h"
#include "core/cpu/cpu_backend.h"
#include "gpu/protocol/message.h"
#include "gpu/protocol/server.h"
#include "tests/reference/wrong_backend.h"

#include <algorithm>
#include <thread>

using namespace sidelobe;
using namespace std::chrono_literals;

namespace {

class TestAccelerator final : public Accelerator {
public:
    TestAccelerator(const Pipe& pipe, const std::string& fault)
        : pipe_(pipe), fault_(fault), wrong_(cpu_, fault) {}

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override {
        std::fill(out.begin(), out.end(), -1);
        strike(job.size(), control);
        return labelled(backend().frames(job, out, control));
    }

    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override {
        std::fill(out.begin(), out.end(), -1);
        strike(job.size(), control);
        return labelled(backend().products(job, out, control));
    }

    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override {
        std::fill(out.begin(), out.end(), -1);
        strike(job.count, control);
        return labelled(backend().samples(job, out, control));
    }

    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override {
        const JobReport report = backend().transform(job, in, out, control);
        strike(job.size, control);
        return labelled(report);
    }

    BusRates measureBus(const Control& /*control*/) override { return {}; }
    void forgetResident() override {}
    void useHostMemory(std::span<std::byte> /*memory*/) override {}

private:
    Backend& backend() {
        const bool isMistake = std::count(reference::mistakes.begin(), reference::mistakes.end(), fault_) > 0;
        return isMistake ? static_cast<Backend&>(wrong_) : cpu_;
    }

    /// The back end stays "cpu", since that is what did the work.
    static JobReport labelled(JobReport report) {
        report.path = "test-worker";
        return report;
    }

    void strike(int64_t size, const Control& control) const {
        if (size != 64)
            return;
        if (fault_ == "die")
            std::_Exit(1);
        if (fault_ == "rubbish")
            pipe_.write(std::as_bytes(std::span("\x08\0\0\0not json")));
        if (fault_ == "hang" || fault_ == "rubbish")
            std::this_thread::sleep_for(1h);
        if (fault_ == "no-memory")
            throw Error(ErrorKind::GpuUnusable, "The device is out of memory.");
        if (fault_ == "too-large")
            throw JobTooLarge("The job is too large.");
        for (int step = 0; step < 40 && fault_ == "slow"; ++step) {
            std::this_thread::sleep_for(100ms);
            control.advance(step / 40.0);
        }
    }

    Pipe pipe_;
    std::string fault_;
    CpuBackend cpu_;
    reference::WrongBackend wrong_;
};

} // namespace

int main(int argc, char** argv) {
    const std::string fault = argc > 1 ? argv[1] : "";
    const Pipe pipe = Pipe::toParent();
    if (fault == "other-version")
        protocol::send(pipe, {0, protocol::Hello{.release = "0.0.1"}});
    protocol::serve(pipe, [&](const GpuOptions& options) -> OpenedAccelerator {
        if (fault == "no-library")
            return {{GpuReason::LibraryMissing, "cuFFT cannot be loaded.", "Install it."}};
        return {{.device = options.device}, std::make_unique<TestAccelerator>(pipe, fault)};
    });
}
