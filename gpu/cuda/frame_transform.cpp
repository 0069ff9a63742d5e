#include "gpu/cuda/frame_transform.h"

#include <algorithm>
#include <bit>

namespace sidelobe::gpu {
namespace {

constexpr int64_t leastFusedSize = 256;
constexpr int64_t largestFusedSize = 1 << 20;
constexpr int64_t mostBatchFrames = 1 << 16;
constexpr int64_t usualSegmentPoints = 1 << 19;

} // namespace

unsigned threadsToReduce(int64_t numbers) {
    return unsigned(std::clamp<uint64_t>(std::bit_floor(uint64_t(numbers) / 16), 32, 1024));
}

int peakPartsFor(int64_t points) {
    return int(std::clamp<int64_t>(points >> 17, 1, 128));
}

FrameTransform::FrameTransform(Device& device, Weights window, const Needs& needs)
    : device_(device), weights_(std::move(window)), needs_(needs), paired_(needs.real && size() % 2 == 0) {
    if (needs.forceCufft || !std::has_single_bit(uint64_t(size())) || size() < leastFusedSize ||
        size() > largestFusedSize)
        return;
    if (const FusedShape whole{int(paired_ ? size() / 2 : size())}; fitsOneBlock(whole)) {
        shape_ = whole;
        fusedWindow_ = device.tables.window(weights_, shape_, needs.precision);
    } else if (needs.precision == Precision::Single) {
        paired_ = false;
        columnSize_ = size() <= int64_t(16) * largestNarrowSize ? 16 : 256;
        shape_ = {int(size() / columnSize_)};
        fusedWindow_ = device.tables.window(weights_);
    }
    if (isFused())
        twiddles_ = device.tables.twiddles(shape_, needs.precision);
}

bool FrameTransform::fitsOneBlock(FusedShape shape) const {
    const bool single = needs_.precision == Precision::Single;
    return shape.size <= (single && needs_.pools == 1 ? largestWideSize : largestNarrowSize) &&
           (single || needs_.pools <= 1) &&
           shape.sharedBytes(realBytes()) <= device_.kernels.mostSharedBytes();
}

int64_t FrameTransform::framePoints() const {
    return isFused() ? int64_t(rowCount()) * shape_.size : paired_ ? size() / 2 : size();
}

int64_t FrameTransform::segmentPoints(const SampleSource& source) const {
    // The kernels about a batch set up once for a segment, which wants many frames. But each step of a
    // derived channel must hold all its samples.
    return hasBatch() && size() > 0 && !source.recipe ? usualBatch() * size() : usualSegmentPoints;
}

int64_t FrameTransform::framesIn(size_t bytes) const {
    bytes = std::min(bytes, device_.memory.limitBytes() / 16);
    return std::clamp<int64_t>(int64_t(bytes / 2 / realBytes()) / framePoints(), 1, mostBatchFrames);
}

int64_t FrameTransform::usualBatch() const {
    return framesIn(isFused() ? 1024 << 20 : 256 << 20);
}

void FrameTransform::plan(int64_t frames, const Control& control) {
    if (hasBatch())
        batchFrames_ = frames;
    if (isFused())
        return;
    // cuFFT takes a batch in pieces. They come in few sizes, so that one plan serves many jobs.
    const int64_t piece = std::min(framesIn(64 << 20), int64_t(std::bit_ceil(uint64_t(frames))));
    plan_ = device_.plans.get({framePoints(), piece, needs_.precision}, control);
    batchFrames_ = (frames + piece - 1) / piece * piece;
}

void FrameTransform::carve(Carver& carver) {
    dwarfed_ = carver.take<int32_t>(1);
    window_ = carver.take(isFused() ? 0 : size() * realBytes());
    batch_ = carver.borrow(plan_ != nullptr || isFused() ? batchBytes() : 0);
    workArea_ = carver.borrow(plan_ != nullptr ? plan_->workBytes() : 0);
}

void FrameTransform::uploadTables() {
    device_.stream.zero(dwarfed_, sizeof *dwarfed_);
    if (plan_ == nullptr)
        return;
    // cuFFT also transforms the slots that a short job leaves empty.
    device_.stream.zero(batch_, batchBytes());
    // A copy from ordinary memory has taken its bytes by the time that it returns.
    if (needs_.precision == Precision::Double)
        device_.stream.copy(window_, weights_.begin(), weights_.size() * sizeof(double));
    else
        device_.stream.copy(reinterpret_cast<float*>(window_),
                            std::vector<float>(weights_.begin(), weights_.end()));
}

SegmentWork FrameTransform::work(const Samples& samples, int64_t hop, bool removesMean) const {
    const int pointNumbers = paired_ ? 2 : samples.parts;
    const bool plain =
        samples.type == NumberType::I16 && pointNumbers == 2 && samples.zero == 0 && !removesMean;
    return {.samples = samples,
            .size = size(),
            .hop = hop,
            .hopBytes = uint32_t(hop * samples.parts * bytesOf(samples.type)),
            .numberBytes = bytesOf(samples.type),
            .pointNumbers = pointNumbers,
            .plain = plain ? 1 : 0,
            .columnSize = columnSize_,
            .rowCount = rowCount(),
            .window = isFused() ? fusedWindow_.get() : window_,
            .twiddles = twiddles_.get(),
            .dwarfed = dwarfed_,
            .batch = batch_};
}

unsigned FrameTransform::frameThreads() const {
    return unsigned(std::clamp<uint64_t>(std::bit_ceil(uint64_t(size())), 32, 256));
}

void FrameTransform::runBatch(const SegmentWork& work, int64_t frames) const {
    if (isFused()) {
        const int columnsOfBlock = columnThreads * 16 / columnSize_;
        device_.kernels.launch("columns_" + std::to_string(columnSize_),
                               dim3(shape_.size / columnsOfBlock, work.segmentCount), columnThreads,
                               device_.stream, work);
        return;
    }
    device_.kernels.launch(kernelName("windowBatch", needs_.precision),
                           dim3(Kernels::blocksFor(framePoints(), frameThreads()), work.segmentCount),
                           frameThreads(), device_.stream, work);
    for (int64_t first = 0; first < frames; first += plan_->shape().batch)
        plan_->execute(batch_ + first * framePoints() * 2 * realBytes(), workArea_, false, device_.stream);
}

bool FrameTransform::foundDwarfedFrames() const {
    int32_t found = 0;
    device_.stream.copy(&found, dwarfed_, sizeof found);
    device_.stream.wait();
    return found != 0;
}

} // namespace sidelobe::gpu
