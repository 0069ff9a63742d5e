#include "gpu/cuda/uploader.h"

#include "core/base/platform/system.h"
#include "core/base/stopwatch.h"

#include <algorithm>
#include <utility>

namespace sidelobe::gpu {
namespace {

/// A call to the driver costs as much as a megabyte on the bus. So smaller pieces are slower, and only some
/// are timed.
constexpr int64_t pieceBytes = 2 << 20;
constexpr int64_t piecesPerTiming = 64;

/// One core is left for the thread that launches the kernels.
int threadCount() {
    return std::clamp(coreCount() - 1, 2, 15);
}

} // namespace

size_t Uploader::ringBytes() {
    return 2 * pieceBytes * threadCount();
}

Uploader::Uploader(int device, HostPages ring)
    : buses_(ring.bytes() / pieceBytes / 2), ring_(std::move(ring)), slots_(2 * buses_.size()) {
    ring_.pin();
    for (size_t index = 0; index < slots_.size(); ++index)
        slots_[index].data = ring_.data() + index * pieceBytes;
    for (size_t first = 0; first < slots_.size(); first += 2)
        threads_.emplace_back([this, device, first](const std::stop_token& stop) {
            work(stop, device, std::span(slots_).subspan(first).first<2>(), buses_[first / 2]);
        });
}

void Uploader::add(const RowReader& reader, SampleRange rows, std::byte* to) {
    const std::scoped_lock lock(mutex_);
    blocks_.push_back({added_++, &reader, rows.first, rows.count(), to});
    workable_.notify_all();
}

void Uploader::waitFor(int64_t mark, const Control& control, double progress) {
    std::unique_lock lock(mutex_);
    const auto done = [&] { return failure_ || blocks_.empty() || blocks_.front().index >= mark; };
    while (!finished_.wait_for(lock, std::chrono::milliseconds(50), done)) {
        control.throwIfStopped();
        // A slow disk is no hang of the GPU, so the client must not give up on it.
        if (reading_ > 0)
            control.advance(progress);
    }
    if (failure_)
        std::rethrow_exception(failure_);
}

void Uploader::drain() noexcept {
    std::unique_lock lock(mutex_);
    halted_ = true;
    finished_.wait(lock, [&] { return busyThreads_ == 0; });
    blocks_.clear();
    failure_ = nullptr;
    halted_ = false;
}

Uploader::Totals Uploader::takeTotals() {
    drain();
    Totals totals = std::exchange(totals_, {});
    totals.readSeconds /= double(std::clamp<int64_t>(std::exchange(pieces_, 0), 1, std::ssize(threads_)));
    totals.busSeconds *= double(totals.bytes) / double(std::max<int64_t>(std::exchange(timedBytes_, 0), 1));
    return totals;
}

Uploader::Block* Uploader::nextBlock() {
    const auto found =
        std::ranges::find_if(blocks_, [](const Block& block) { return block.taken < block.count; });
    return halted_ || found == blocks_.end() ? nullptr : &*found;
}

void Uploader::work(const std::stop_token& stop, int device, std::span<Slot, 2> slots, const Stream& bus) {
    // If this fails, so does the first copy, which is checked.
    api().cudaSetDevice(device);
    std::unique_lock lock(mutex_);
    while (workable_.wait(lock, stop, [&] { return nextBlock() != nullptr; })) {
        ++busyThreads_;
        size_t turn = 0;
        do {
            Slot& slot = slots[turn++ % 2];
            empty(slot, lock);
            fill(slot, bus, lock);
        } while (slots[0].block != nullptr || slots[1].block != nullptr);
        if (--busyThreads_ == 0)
            finished_.notify_all();
    }
}

void Uploader::fill(Slot& slot, const Stream& bus, std::unique_lock<std::mutex>& lock) {
    Block* const block = nextBlock();
    if (block == nullptr)
        return;
    const int64_t rowBytes = block->reader->rowBytes();
    slot.count = std::min(pieceBytes / rowBytes, block->count - block->taken);
    const int64_t offset = std::exchange(block->taken, block->taken + slot.count);
    slot.isTimed = pieces_++ % piecesPerTiming == 0;
    const std::span<std::byte> rows(slot.data, size_t(slot.count * rowBytes));
    const Stopwatch watch;
    ++reading_;
    const bool isRead = attempt(lock, [&] { block->reader->read(block->firstRow + offset, rows); });
    --reading_;
    totals_.readSeconds += watch.seconds();
    const auto send = [&] {
        if (slot.isTimed)
            slot.timer.start(bus);
        bus.copy(block->to + offset * rowBytes, rows.data(), rows.size());
        if (slot.isTimed)
            slot.timer.stop(bus);
        slot.sent.record(bus);
    };
    if (isRead && attempt(lock, send))
        slot.block = block;
}

void Uploader::empty(Slot& slot, std::unique_lock<std::mutex>& lock) {
    Block* const block = std::exchange(slot.block, nullptr);
    double busSeconds = 0;
    const auto arrive = [&] {
        slot.sent.wait();
        busSeconds = slot.timer.take();
    };
    if (block == nullptr || !attempt(lock, arrive))
        return;
    const int64_t bytes = slot.count * block->reader->rowBytes();
    totals_.bytes += bytes;
    totals_.busSeconds += busSeconds;
    timedBytes_ += slot.isTimed ? bytes : 0;
    block->arrived += slot.count;
    while (!blocks_.empty() && blocks_.front().arrived == blocks_.front().count) {
        blocks_.pop_front();
        finished_.notify_all();
    }
}

bool Uploader::attempt(std::unique_lock<std::mutex>& lock, const std::function<void()>& work) {
    lock.unlock();
    try {
        work();
    } catch (...) {
        lock.lock();
        failure_ = failure_ ? failure_ : std::current_exception();
        halted_ = true;
        finished_.notify_all();
        return false;
    }
    lock.lock();
    return true;
}

} // namespace sidelobe::gpu
