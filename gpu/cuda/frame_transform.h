#pragma once

#include "core/compute/weights.h"
#include "gpu/cuda/device.h"

namespace sidelobe::gpu {

/// The table that the fused FFT of a size takes.
const std::vector<float>& fusedTwiddles(Device& device, int64_t size);

/// A power of two, so that each thread of a reducing block gets at least about 16 numbers.
unsigned threadsToReduce(int64_t numbers);

/// What a job needs to window and transform its frames: the fused kernel's tables, or a batch for cuFFT.
class FrameTransform {
public:
    /// The window must last. With `pairsSamples`, the frames are real, and the job has a kernel that takes
    /// two of their samples as one point.
    FrameTransform(Device& device, const Weights& window, Precision precision, bool forceCufft,
                   bool pairsSamples = false);

    bool isFused() const { return fused_; }
    /// Of the fused kernel's FFT.
    int64_t fusedSize() const { return paired_ ? size() / 2 : size(); }
    const char* path() const { return fused_ ? "fused" : "cufft"; }
    size_t realBytes() const { return precision_ == Precision::Single ? sizeof(float) : sizeof(double); }
    /// How many frames fill the device. It does not follow a job's length, so that one plan serves many jobs.
    int64_t usualBatch() const;
    /// Plans cuFFT, unless it is fused.
    void plan(int64_t batch, const Control& control);
    int64_t batch() const { return plan_ != nullptr ? plan_->shape().batch : INT64_MAX; }

    void carve(Carver& carver);
    void uploadTables();
    /// With the fields that are its own.
    SegmentWork work() const;
    /// Leaves the spectra of these segments in the batch.
    void runBatch(const SegmentWork& work, unsigned segments) const;
    /// Of a block that runs along a frame.
    unsigned frameThreads() const;

    /// Waits for the device, and tells whether any segment's frames could not share a scale.
    bool foundDwarfedFrames() const;

private:
    int64_t size() const { return std::ssize(weights_); }
    size_t batchBytes() const { return plan_ != nullptr ? batch() * size() * 2 * realBytes() : 0; }

    Device& device_;
    const Weights& weights_;
    const Precision precision_;
    const bool paired_;
    const bool fused_;
    std::shared_ptr<const Plan> plan_;

    int32_t* dwarfed_ = nullptr;
    std::byte* window_ = nullptr;
    float* twiddles_ = nullptr;
    std::byte* batch_ = nullptr;
    std::byte* workArea_ = nullptr;
};

} // namespace sidelobe::gpu
