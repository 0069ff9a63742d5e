#pragma once

#include "gpu/cuda/device.h"

namespace sidelobe::gpu {

/// What a job needs to survey, window and transform its frames: the fused kernels' tables, or a batch for
/// cuFFT.
class FrameTransform {
public:
    struct Needs {
        Precision precision = Precision::Single;
        bool forceCufft = false;
        bool real = false; ///< whether all frames are, so that half the bins will do
        int pools = 0; ///< how many of the sums, the greatest and the least of the powers; none for spectra
    };

    FrameTransform(Device& device, Weights window, const Needs& needs);

    bool isFused() const { return shape_.size > 0; }
    /// Whether frames pass through device memory, a batch at a time.
    bool hasBatch() const { return !isFused() || columnSize_ > 1; }
    const char* path() const { return isFused() ? "fused" : "cufft"; }
    size_t realBytes() const {
        return needs_.precision == Precision::Single ? sizeof(float) : sizeof(double);
    }
    /// How many points a segment of this source should have at most.
    int64_t segmentPoints(const SampleSource& source) const;
    /// How many frames fill the device.
    int64_t usualBatch() const;
    /// Makes room for a batch of at least so many frames.
    void plan(int64_t frames, const Control& control);
    int64_t batch() const { return batchFrames_; }

    void carve(Carver& carver);
    void uploadTables();
    /// With the fields that follow from the samples and the transform.
    SegmentWork work(const Samples& samples, int64_t hop, bool removesMean) const;
    /// Fills the batch with the rows of these segments' frames, or with their spectra from cuFFT.
    void runBatch(const SegmentWork& work, int64_t frames) const;
    /// Launches a fused kernel, with `parts` blocks for each row of each segment.
    template <class Work>
    void launchFused(const std::string& name, int segments, unsigned parts, unsigned sources,
                     const Work& work) const {
        device_.kernels.launch(
            kernelName(name, needs_.precision) + "_" + std::to_string(shape_.size),
            dim3(parts * rowCount(), Kernels::blocksFor(segments, shape_.groups()), sources),
            shape_.threads() * shape_.groups(), device_.stream, work, shape_.sharedBytes(realBytes()));
    }
    /// Of a block that runs along a frame.
    unsigned frameThreads() const;

    /// Waits for the device, and tells whether any segment's frames could not share a scale.
    bool foundDwarfedFrames() const;

private:
    int64_t size() const { return std::ssize(weights_); }
    /// The other rows of a real frame mirror these.
    int rowCount() const { return needs_.real && columnSize_ > 1 ? columnSize_ / 2 + 1 : columnSize_; }
    /// Whether a fused kernel can take such frames whole.
    bool fitsOneBlock(FusedShape shape) const;
    int64_t framesIn(size_t bytes) const;
    /// Of a frame in the batch.
    int64_t framePoints() const;
    size_t batchBytes() const { return hasBatch() ? batchFrames_ * framePoints() * 2 * realBytes() : 0; }

    Device& device_;
    const Weights weights_;
    const Needs needs_;
    FusedShape shape_; ///< of the frame, or of a row of a large one
    int columnSize_ = 1;
    bool paired_ = false; ///< whether two real samples are taken as one point
    int64_t batchFrames_ = INT64_MAX;
    std::shared_ptr<const Plan> plan_;
    FusedTables::Table fusedWindow_;
    FusedTables::Table twiddles_;

    int32_t* dwarfed_ = nullptr;
    std::byte* window_ = nullptr;
    std::byte* batch_ = nullptr;
    std::byte* workArea_ = nullptr;
};

/// A power of two, so that each thread of a reducing block gets at least about 16 numbers.
unsigned threadsToReduce(int64_t numbers);

/// How many blocks look for the peaks of a segment of so many points.
int peakPartsFor(int64_t points);

} // namespace sidelobe::gpu
