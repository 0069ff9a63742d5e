#pragma once

#include "core/base/platform/shared_memory.h"
#include "core/compute/weights.h"
#include "gpu/client/connection.h"

namespace sidelobe {

/// The operations, done by one worker process. Calls from several threads take turns.
class RemoteBackend final : public Backend {
public:
    explicit RemoteBackend(const WorkerCommand& command) : connection_(command) {}

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override;
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override;
    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override;
    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override;
    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override;
    BusRates measureBus(const Control& control);
    void forgetResident();

    /// For starting up, before any other thread has this object, and for kill().
    Connection& connection() { return connection_; }

private:
    class Turn;
    protocol::Memory reserve(size_t bytes);

    Connection connection_;
    std::unique_ptr<SharedMemory> memory_;
    Weights lastWindow_; ///< the one that the worker holds
    std::mutex mutex_;
    std::condition_variable_any freed_;
    bool busy_ = false;
};

/// Runs a transform as pieces of whole blocks, each small enough for one request. The worker writes a piece
/// only when all of it has succeeded, so a piece that fails can be done again elsewhere, in place too.
JobReport transformInPieces(const TransformJob& job, const std::byte* in, std::byte* out,
                            const Control& control,
                            const std::function<JobReport(const TransformJob&, const std::byte*, std::byte*,
                                                          const Control&)>& transformPiece);

} // namespace sidelobe
