#include "gpu/cuda/frame_transform.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

namespace sidelobe::gpu {
namespace {

#define SIDELOBE_LISTED(size) (size),
constexpr std::array fusedSizes{SIDELOBE_FUSED_SIZES(SIDELOBE_LISTED)};
#undef SIDELOBE_LISTED

bool isFusedSize(int64_t size) {
    return std::ranges::count(fusedSizes, size) > 0;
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

std::vector<float> fusedWindow(const Weights& window) {
    const int64_t threads = std::ssize(window) / fusedPoints;
    std::vector<float> table;
    appendTable(table, threads, fusedPoints,
                [&](int64_t thread, int64_t point) { return window[thread + point * threads]; });
    return table;
}

/// Halved, and with a weight for each of a point's two samples.
std::vector<float> pairedWindow(const Weights& window) {
    const int64_t threads = std::ssize(window) / 2 / fusedPoints;
    std::vector<float> table;
    appendTable(table, threads, 2 * fusedPoints, [&](int64_t thread, int64_t index) {
        return window[2 * (thread + index / 2 * threads) + index % 2] / 2;
    });
    return table;
}

/// What joins the spectra of the even and the odd samples, for the lower half of the bins.
void appendTurns(std::vector<float>& table, int64_t size) {
    const int64_t threads = size / 2 / fusedPoints;
    appendTable(table, threads, fusedPoints, [&](int64_t thread, int64_t index) {
        const int64_t bin = thread + index / 2 * threads;
        const double angle = -2 * std::numbers::pi * double(bin) / double(size);
        return index % 2 == 0 ? std::cos(angle) : std::sin(angle);
    });
}

} // namespace

const std::vector<float>& fusedTwiddles(Device& device, int64_t size) {
    std::vector<float>& twiddles = device.twiddles[size];
    if (twiddles.empty())
        twiddles = makeTwiddles(size);
    return twiddles;
}

unsigned threadsToReduce(int64_t numbers) {
    return unsigned(std::clamp<uint64_t>(std::bit_floor(uint64_t(numbers) / 16), 32, 1024));
}

FrameTransform::FrameTransform(Device& device, const Weights& window, Precision precision, bool forceCufft,
                               bool pairsSamples)
    : device_(device), weights_(window), precision_(precision),
      paired_(pairsSamples && size() % 2 == 0 && isFusedSize(size() / 2)),
      fused_(!forceCufft && precision == Precision::Single && isFusedSize(fusedSize())) {}

int64_t FrameTransform::usualBatch() const {
    const auto points = int64_t(std::min<size_t>(1 << 22, device_.memory.limitBytes() / 32 / realBytes()));
    return std::clamp<int64_t>(points / size(), 1, 1 << 16);
}

void FrameTransform::plan(int64_t batch, const Control& control) {
    if (!fused_)
        plan_ = device_.plans.get({size(), batch, precision_}, control);
}

void FrameTransform::carve(Carver& carver) {
    dwarfed_ = carver.take<int32_t>(1);
    window_ = carver.take(size() * realBytes());
    twiddles_ = carver.take<float>(
        fused_ ? fusedTwiddles(device_, fusedSize()).size() + (paired_ ? fusedSize() : 0) : 0);
    batch_ = carver.borrow(batchBytes());
    workArea_ = carver.borrow(plan_ != nullptr ? plan_->workBytes() : 0);
}

void FrameTransform::uploadTables() {
    // cuFFT also transforms the slots that a short job leaves empty.
    device_.stream.zero(batch_, batchBytes());
    device_.stream.zero(dwarfed_, sizeof *dwarfed_);
    // A copy from ordinary memory has taken its bytes by the time that it returns.
    if (precision_ == Precision::Double) {
        device_.stream.copy(window_, weights_.begin(), weights_.size() * sizeof(double));
        return;
    }
    auto* const window = reinterpret_cast<float*>(window_);
    if (!fused_) {
        device_.stream.copy(window, std::vector<float>(weights_.begin(), weights_.end()));
        return;
    }
    device_.stream.copy(window, paired_ ? pairedWindow(weights_) : fusedWindow(weights_));
    std::vector<float> twiddles = fusedTwiddles(device_, fusedSize());
    if (paired_)
        appendTurns(twiddles, size());
    device_.stream.copy(twiddles_, twiddles);
}

SegmentWork FrameTransform::work() const {
    return {.size = size(), .window = window_, .twiddles = twiddles_, .dwarfed = dwarfed_, .batch = batch_};
}

unsigned FrameTransform::frameThreads() const {
    return unsigned(std::clamp<uint64_t>(std::bit_ceil(uint64_t(size())), 32, 256));
}

void FrameTransform::runBatch(const SegmentWork& work, unsigned segments) const {
    constexpr int64_t pointsPerThread = 4;
    device_.kernels.launch(
        kernelName("windowBatch", precision_),
        dim3(Kernels::blocksFor(size(), frameThreads() * pointsPerThread), segments, work.maxFrames),
        frameThreads(), device_.stream, work);
    plan_->execute(batch_, workArea_, false, device_.stream);
}

bool FrameTransform::foundDwarfedFrames() const {
    int32_t found = 0;
    device_.stream.copy(&found, dwarfed_, sizeof found);
    device_.stream.wait();
    return found != 0;
}

} // namespace sidelobe::gpu
