#include "gpu/cuda/segment_stage.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace sidelobe::gpu {
namespace {

bool canFuse(const FramesJob& job) {
    return !job.forceCufft && job.precision == Precision::Single && job.size() >= 256 && job.size() <= 4096 &&
           std::has_single_bit(uint64_t(job.size()));
}

/// Appends a table in the order that the kernel's loadTable() reads.
void appendTable(std::vector<float>& table, int64_t threads, int64_t count,
                 const std::function<double(int64_t thread, int64_t index)>& entry) {
    for (int64_t first = 0; first < count; first += 4)
        for (int64_t thread = 0; thread < threads; ++thread)
            for (int64_t index = first; index < first + 4; ++index)
                table.push_back(float(entry(thread, index)));
}

std::vector<float> makeTwiddles(int64_t size) {
    std::vector<float> twiddles;
    for (const int64_t length : {size, size / fusedPoints}) {
        appendTable(twiddles, length / fusedPoints, 2 * fusedPoints, [&](int64_t thread, int64_t index) {
            const int64_t bin = index / 2;
            const double angle = -2 * std::numbers::pi * double(bin * thread) / double(length);
            return index % 2 == 0 ? std::cos(angle) : std::sin(angle);
        });
    }
    return twiddles;
}

std::vector<float> fusedWindow(const std::vector<double>& window) {
    const int64_t threads = std::ssize(window) / fusedPoints;
    std::vector<float> table;
    appendTable(table, threads, fusedPoints,
                [&](int64_t thread, int64_t point) { return window[thread + point * threads]; });
    return table;
}

/// A power of two, so that each thread of a reducing block gets at least about 16 numbers.
unsigned threadsToReduce(int64_t numbers) {
    return unsigned(std::clamp<uint64_t>(std::bit_floor(uint64_t(numbers) / 16), 32, 1024));
}

} // namespace

const std::vector<float>& fusedTwiddles(Device& device, int64_t size) {
    std::vector<float>& twiddles = device.twiddles[size];
    if (twiddles.empty())
        twiddles = makeTwiddles(size);
    return twiddles;
}

SegmentStage::SegmentStage(Device& device, const FramesJob& job, const Schedule& schedule,
                           const Control& control)
    : device_(device), job_(job),
      realBytes_(job.precision == Precision::Single ? sizeof(float) : sizeof(double)),
      maxFrames_(schedule.maxSegmentFrames()), fused_(canFuse(job)) {
    if (job.outputs.empty())
        return;
    // A group is large enough to fill the device many times over, and its launches stay far below a
    // watchdog's 2 s.
    const auto limitBytes = int64_t(device.memory.limitBytes());
    const int64_t groupValues = std::min<int64_t>(1 << 24, limitBytes / 16 / int64_t(realBytes_));
    groupSegments_ = std::clamp<int64_t>(groupValues / job.size(), 1,
                                         std::min(schedule.frames(), Device::mostGroupSegments));
    if (fused_)
        return;
    // The batch does not follow the job's length, so that one plan serves every job of this size.
    const int64_t batchPoints = std::min<int64_t>(1 << 22, limitBytes / 32 / int64_t(realBytes_));
    const int64_t batch = std::clamp<int64_t>(batchPoints / job.size(), maxFrames_, 1 << 16);
    plan_ = device.plans.get({job.size(), batch, job.precision}, control);
}

const char* SegmentStage::path() const {
    if (job_.outputs.empty())
        return "";
    return fused_ ? "fused" : "cufft";
}

size_t SegmentStage::batchBytes() const {
    return plan_ != nullptr ? plan_->shape().batch * job_.size() * 2 * realBytes_ : 0;
}

void SegmentStage::carve(Carver& carver) {
    records_ = carver.take<SegmentRecord>(groupSegments_);
    means_ = carver.take<double>(job_.removeMean ? 2 * groupSegments_ * maxFrames_ : 0);
    dwarfed_ = carver.take<int32_t>(needsBlockScale(job_.source.encoding.type) ? 1 : 0);
    window_ = carver.take(job_.size() * realBytes_);
    twiddles_ = carver.take<float>(fused_ ? 2 * (job_.size() + job_.size() / fusedPoints) : 0);
    batch_ = carver.take(batchBytes());
    workArea_ = carver.take(plan_ != nullptr ? plan_->workBytes() : 0);
    for (const Pool pool : {Pool::Mean, Pool::Max, Pool::Min})
        powers_[size_t(pool)] =
            carver.take(needsSegmentPool(job_, pool) ? groupSegments_ * job_.bins() * realBytes_ : 0);
}

void SegmentStage::uploadTables() {
    // cuFFT also transforms the slots that a short job leaves empty.
    device_.stream.zero(batch_, batchBytes());
    if (dwarfed_ != nullptr)
        device_.stream.zero(dwarfed_, sizeof *dwarfed_);
    // A copy from ordinary memory has taken its bytes by the time that it returns.
    if (job_.precision == Precision::Double)
        device_.stream.copy(reinterpret_cast<double*>(window_), job_.window);
    else
        device_.stream.copy(reinterpret_cast<float*>(window_),
                            fused_ ? fusedWindow(job_.window)
                                   : std::vector<float>(job_.window.begin(), job_.window.end()));
    if (!fused_)
        return;
    device_.stream.copy(twiddles_, fusedTwiddles(device_, job_.size()));
}

bool SegmentStage::foundDwarfedFrames() const {
    int32_t found = 0;
    if (dwarfed_ != nullptr)
        device_.stream.copy(&found, dwarfed_, sizeof found);
    device_.stream.wait();
    return found != 0;
}

SegmentWork SegmentStage::workAt(const Samples& samples, int64_t position) const {
    const auto powersAt = [&](Pool pool) {
        std::byte* const powers = powers_[size_t(pool)];
        return powers == nullptr ? nullptr : powers + position * job_.bins() * realBytes_;
    };
    return {.samples = samples,
            .segments = records_ + position,
            .size = job_.size(),
            .hop = job_.grid.hop,
            .bins = job_.bins(),
            .maxFrames = maxFrames_,
            .means = means_ == nullptr ? nullptr : means_ + 2 * position * maxFrames_,
            .window = window_,
            .twiddles = twiddles_,
            .dwarfed = dwarfed_,
            .batch = batch_,
            .sum = powersAt(Pool::Mean),
            .max = powersAt(Pool::Max),
            .min = powersAt(Pool::Min)};
}

void SegmentStage::describe(std::span<const Segment> segments, int64_t position, SegmentRecord* staging) {
    batchEdges_ = {0};
    int32_t slot = 0;
    for (int64_t index = 0; index < std::ssize(segments); ++index) {
        const Segment& segment = segments[index];
        if (plan_ != nullptr && slot + segment.frames > plan_->shape().batch) {
            batchEdges_.push_back(index);
            slot = 0;
        }
        staging[index] = {.firstSample = segment.firstSample,
                          .firstFrame = segment.firstFrame,
                          .powerScale = job_.source.gain * job_.source.gain,
                          .frames = segment.frames,
                          .firstSlot = slot};
        slot += segment.frames;
    }
    batchEdges_.push_back(std::ssize(segments));
    device_.stream.copy(records_ + position, staging, segments.size() * sizeof(SegmentRecord));
}

void SegmentStage::run(const Samples& samples, int64_t position) {
    const auto segments = unsigned(batchEdges_.back());
    const SegmentWork work = workAt(samples, position);
    survey(work, segments);
    if (fused_) {
        device_.kernels.launch((isPlain(work) ? "fusedPlain_" : "fusedAny_") + std::to_string(job_.size()),
                               segments, unsigned(job_.size() / fusedPoints), device_.stream, work);
        return;
    }
    for (size_t batch = 0; batch + 1 < batchEdges_.size(); ++batch)
        runBatch(workAt(samples, position + batchEdges_[batch]),
                 unsigned(batchEdges_[batch + 1] - batchEdges_[batch]));
}

void SegmentStage::survey(const SegmentWork& work, unsigned segments) {
    const int64_t frameNumbers = job_.size() * job_.source.parts();
    if (needsBlockScale(work.samples.type))
        device_.kernels.launch("findScales", segments, threadsToReduce(frameNumbers * maxFrames_ / 8),
                               device_.stream, work);
    if (job_.removeMean)
        device_.kernels.launch("findMeans", dim3(segments, maxFrames_), threadsToReduce(frameNumbers),
                               device_.stream, work);
}

void SegmentStage::runBatch(const SegmentWork& work, unsigned segments) {
    const auto threads = unsigned(std::clamp<uint64_t>(std::bit_ceil(uint64_t(job_.size())), 32, 256));
    constexpr int64_t pointsPerThread = 4;
    device_.kernels.launch(
        kernelName("windowBatch", job_.precision),
        dim3(Kernels::blocksFor(job_.size(), threads * pointsPerThread), segments, maxFrames_), threads,
        device_.stream, work);
    plan_->execute(batch_, workArea_, false, device_.stream);
    device_.kernels.launch(kernelName("accumulateBatch", job_.precision),
                           dim3(Kernels::blocksFor(job_.bins(), threads), segments), threads, device_.stream,
                           work);
}

} // namespace sidelobe::gpu
