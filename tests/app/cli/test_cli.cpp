// The command line with a worker of the test's choice. It is never shipped.
// Usage: sidelobe-test-cli FAULT COMMAND...
//
// FAULT is one that sidelobe-test-worker knows, or "late-" and a mistake of WrongBackend. Such a mistake
// spares the self-test, and for it this program is its own worker.

#include "app/cli/program.h"
#include "core/base/platform/system.h"
#include "core/compute/products_job.h"
#include "core/cpu/cpu_backend.h"
#include "gpu/protocol/server.h"
#include "tests/reference/wrong_backend.h"

using namespace sidelobe;

namespace {

/// Wrong only at a size or length of 64, which the self-test has none of.
class LateFailure final : public Accelerator {
public:
    explicit LateFailure(const std::string& mistake) : wrong_(cpu_, mistake) {}

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override {
        return backendFor(job.size()).frames(job, out, control);
    }
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override {
        return backendFor(job.size()).products(job, out, control);
    }

    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override {
        return backendFor(job.count).samples(job, out, control);
    }

    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override {
        return backendFor(job.size).transform(job, in, out, control);
    }
    BusRates measureBus(const Control& /*control*/) override { return {}; }
    void forgetResident() override {}
    void useHostMemory(std::span<std::byte> /*memory*/) override {}

private:
    Backend& backendFor(int64_t size) { return size == 64 ? static_cast<Backend&>(wrong_) : cpu_; }

    CpuBackend cpu_;
    reference::WrongBackend wrong_;
};

} // namespace

int main(int argc, char** argv) {
    std::vector<std::string> words = programArguments(argc, argv);
    const std::string fault = words.at(1);
    const std::string late = "late-";
    if (words.size() == 2) {
        protocol::serve(Pipe::toParent(), [&](const GpuOptions&) -> OpenedAccelerator {
            return {{}, std::make_unique<LateFailure>(fault.substr(late.size()))};
        });
        return 0;
    }
    words.erase(words.begin() + 1);
    const Path worker =
        siblingProgram(fault.starts_with(late) ? "sidelobe-test-cli" : "sidelobe-test-worker");
    return cli::runProgram(words, {.workerProgram = worker, .workerArguments = {fault}});
}
