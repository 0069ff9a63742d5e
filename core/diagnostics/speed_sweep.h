#pragma once

#include "core/compute/backend.h"
#include "core/compute/gpu_status.h"

namespace sidelobe {

enum class SweepOperation {
    Transform, ///< `batch` complex FFTs, from and to the caller's memory
    Frames     ///< a Welch spectrum (Hann, half overlap) of `batch` frames of a ci16 file
};

/// The powers of two from 2^6 to 2^24, with some round, odd and prime sizes between them.
std::vector<int64_t> defaultSweepSizes();

struct SweepPlan {
    SweepOperation operation = SweepOperation::Transform;
    std::vector<int64_t> sizes = defaultSweepSizes();
    std::vector<int64_t> batches{1, 64, 4096};
    std::vector<Precision> precisions{Precision::Single, Precision::Double};
    int64_t maxSamples = int64_t(1) << 24; ///< a batch is left out where size times batch is more
    double secondsPerPoint = 0.05;         ///< the best of as many runs as fit in this counts
    bool forceCufft = false;
    bool forceFftw = false;
};

/// One size on one back end, once it is warm and planned.
struct SweepPoint {
    SweepOperation operation = SweepOperation::Transform;
    int64_t size = 0;
    int64_t batch = 1;
    Precision precision = Precision::Single;
    std::string backend;
    std::string path;
    double seconds = 0;                 ///< request to reply, transfers included
    double secondsWithoutTransfers = 0; ///< with the samples on the device; on the CPU, `seconds` again

    double samplesPerSecond(bool withTransfers) const {
        return double(size * batch) / (withTransfers ? seconds : secondsWithoutTransfers);
    }
    bool operator==(const SweepPoint&) const = default;
};

struct SweepBackends {
    Backend* cpu = nullptr; ///< either may be null
    Backend* gpu = nullptr;
    /// Makes the GPU's next frames job upload its samples again.
    std::function<void()> forgetResident;
};

/// Hands over each point as it is measured, on the calling thread.
void runSweep(const SweepPlan& plan, const SweepBackends& backends,
              const std::function<void(const SweepPoint&)>& measured, const Control& control = {});

/// The size from which the GPU is faster at every size that was measured, for one batch and precision.
struct Crossover {
    SweepOperation operation = SweepOperation::Transform;
    int64_t batch = 1;
    Precision precision = Precision::Single;
    std::optional<int64_t> withTransfers; ///< none if the CPU wins at the largest size
    std::optional<int64_t> withoutTransfers;
};

/// One for each batch and precision that both back ends ran.
std::vector<Crossover> findCrossovers(std::span<const SweepPoint> points);

} // namespace sidelobe
