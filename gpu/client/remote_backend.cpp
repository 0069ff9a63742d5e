#include "gpu/client/remote_backend.h"

#include "core/base/parallel.h"
#include "core/base/platform/file.h"
#include "core/base/platform/process_memory.h"
#include "core/base/stopwatch.h"
#include "core/compute/job_list.h"
#include "gpu/protocol/packed_job.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace sidelobe {

/// The right to use the connection and the shared memory. Waiting for it can be cancelled.
class RemoteBackend::Turn {
public:
    Turn(RemoteBackend& backend, const Control& control) : backend_(backend) {
        std::unique_lock lock(backend.mutex_);
        backend.freed_.wait(lock, control.stop, [&] { return !backend.busy_; });
        control.throwIfStopped();
        backend.busy_ = true;
    }

    ~Turn() {
        const std::scoped_lock lock(backend_.mutex_);
        backend_.busy_ = false;
        backend_.freed_.notify_all();
    }

    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

private:
    RemoteBackend& backend_;
};

protocol::Memory RemoteBackend::reserve(size_t bytes) {
    // The worker pins this memory, which is slow, so it lasts and only grows.
    constexpr size_t leastBytes = 1 << 20;
    if (!memory_ || memory_->bytes().size() < bytes)
        memory_ = std::make_unique<SharedMemory>(std::bit_ceil(std::max(bytes, leastBytes)));
    return {memory_->name(), memory_->bytes().size()};
}

std::vector<JobReport> RemoteBackend::together(std::span<const ListedJob> jobs, const Control& control) {
    size_t resultBytes = 0;
    for (const ListedJob& listed : jobs) {
        if (const auto* job = std::get_if<const SamplesJob*>(&listed.job))
            validate(**job);
        resultBytes += listed.out.size_bytes();
    }
    const Turn turn(*this, control);
    connection_.settle(control);
    const Stopwatch watch;
    // After a request that fails, the worker may hold any window. A new one matches none.
    Weights lastWindow = std::exchange(lastWindow_, std::vector<double>());
    size_t offset = protocol::packedSize(jobs, lastWindow);
    const protocol::Memory memory = reserve(offset + resultBytes);
    protocol::pack(jobs, memory_->bytes(), lastWindow);
    const std::vector<const SampleSource*> stored = storedSourcesOf(jobs);
    if (std::ranges::any_of(stored,
                            [](const auto* source) { return source->file && source->file->isMemory(); }))
        allowReadingBy(connection_.processId());
    auto done = connection_.call<protocol::Done>(protocol::Jobs{memory, offset}, control);
    lastWindow_ = lastWindow;
    // The worker reads our open files, but only we know how they were at opening.
    for (const SampleSource* source : stored)
        if (source->file)
            source->file->checkUnchanged();

    const Stopwatch copying;
    for (const ListedJob& job : jobs) {
        copyInParallel(memory_->bytes().subspan(offset, job.out.size_bytes()),
                       std::as_writable_bytes(job.out).data());
        offset += job.out.size_bytes();
    }
    done.report.timing.download += copying.seconds();
    done.report.timing.total = watch.seconds();
    std::vector<JobReport> reports = sharedOut(done.report, jobs);
    for (size_t index = 0; index < std::min(reports.size(), done.paths.size()); ++index)
        reports[index].path = done.paths[index];
    return reports;
}

JobReport RemoteBackend::frames(const FramesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport RemoteBackend::products(const ProductsJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport RemoteBackend::samples(const SamplesJob& job, std::span<double> out, const Control& control) {
    return asList({&job, out}, control);
}

JobReport RemoteBackend::transform(const TransformJob& job, const std::byte* in, std::byte* out,
                                   const Control& control) {
    const auto request = [&](const TransformJob& piece, const std::byte* from, std::byte* to,
                             const Control& part) {
        const Turn turn(*this, part);
        connection_.settle(part);
        const Stopwatch watch;
        const protocol::Memory memory = reserve(piece.bytes());
        copyInParallel({from, piece.bytes()}, memory_->bytes().data());
        const double copyInSeconds = watch.seconds();
        auto report = connection_.call<JobReport>(protocol::Transform{memory, piece}, part);

        const Stopwatch copying;
        copyInParallel(memory_->bytes().first(piece.bytes()), to);
        report.timing.upload += copyInSeconds;
        report.timing.download += copying.seconds();
        report.timing.total = watch.seconds();
        return report;
    };
    return transformInPieces(job, in, out, control, request);
}

BusRates RemoteBackend::measureBus(const Control& control) {
    const Turn turn(*this, control);
    return connection_.call<BusRates>(protocol::MeasureBus{}, control);
}

void RemoteBackend::forgetResident() {
    const Turn turn(*this, {});
    connection_.call<JobReport>(protocol::Forget{}, {});
}

JobReport transformInPieces(const TransformJob& job, const std::byte* in, std::byte* out,
                            const Control& control,
                            const std::function<JobReport(const TransformJob&, const std::byte*, std::byte*,
                                                          const Control&)>& transformPiece) {
    constexpr size_t pieceBytes = 64 << 20;
    const auto step = int64_t(std::max<size_t>(1, pieceBytes / job.blockBytes()));
    JobReport report;
    for (int64_t first = 0; first < job.batch; first += step) {
        TransformJob piece = job;
        piece.batch = std::min(step, job.batch - first);
        const size_t offset = size_t(first) * job.blockBytes();
        const auto blocks = double(job.batch);
        report.add(
            transformPiece(piece, in + offset, out + offset,
                           control.part(double(first) / blocks, double(first + piece.batch) / blocks)));
    }
    return report;
}

} // namespace sidelobe
