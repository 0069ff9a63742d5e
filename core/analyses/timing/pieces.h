#pragma once

#include "core/compute/control.h"
#include "core/compute/job_report.h"
#include "core/signal/sample_source.h"

namespace sidelobe {

/// What one thread does with the pieces of a long range.
class PieceWorker {
public:
    virtual ~PieceWorker() = default;
    /// Runs beside the other threads.
    virtual void work(SampleRange piece) = 0;
    /// Follows that, for one piece at a time and in their order.
    virtual void deliver() = 0;
};

/// Cuts the range into pieces, which do not depend on the threads. Each thread gets a worker from `make`.
/// There are at most 16, which bounds the memory.
JobReport workInPieces(SampleRange range, int64_t pieceSize, int threads, const Control& control,
                       const std::function<std::unique_ptr<PieceWorker>()>& make);

} // namespace sidelobe
