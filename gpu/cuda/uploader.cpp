#include "gpu/cuda/uploader.h"

#include "core/base/platform/system.h"
#include "core/base/stopwatch.h"

#include <algorithm>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace sidelobe::gpu {
namespace {

constexpr int64_t pieceBytes = 1 << 20;

constexpr int mostThreads = 16;

/// Only the device reads the ring. Reading into a buffer that stays in the cache, and storing from there
/// straight to memory, is quicker than reading into the ring.
void copyPastCache(std::span<const std::byte> from, std::byte* to) {
    size_t done = 0;
#ifdef __SSE2__
    done = std::min(from.size(), size_t(-reinterpret_cast<uintptr_t>(to) % sizeof(__m128i)));
    std::memcpy(to, from.data(), done);
    for (; done + sizeof(__m128i) <= from.size(); done += sizeof(__m128i))
        _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(&from[done])));
    _mm_sfence();
#endif
    std::memcpy(to + done, from.data() + done, from.size() - done);
}

} // namespace

Uploader::Uploader(int device) : ring_(allocatePinned(slotCount * mostBlockBytes)), slots_(slotCount) {
    for (size_t index = 0; index < slotCount; ++index)
        slots_[index].data = ring_.get() + index * mostBlockBytes;
    // One core is left for the thread that launches the kernels.
    for (int count = std::clamp(coreCount() - 1, 2, mostThreads); count > 0; --count)
        threads_.emplace_back([this, device](const std::stop_token& stop) { work(stop, device); });
}

void Uploader::add(const RowReader& reader, SampleRange rows, std::byte* to) {
    const std::scoped_lock lock(mutex_);
    blocks_.push_back({added_++, &reader, rows.first, rows.count(), to});
    workable_.notify_all();
}

void Uploader::waitFor(int64_t mark, const Stream& stream, const Control& control, double progress) {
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
    lock.unlock();
    arrived_.record(bus_);
    arrived_.holdBack(stream);
}

void Uploader::drain() noexcept {
    std::unique_lock lock(mutex_);
    halted_ = true;
    finished_.wait(lock, [&] { return busyThreads_ == 0; });
    blocks_.clear();
    failure_ = nullptr;
    halted_ = false;
    bus_.drain();
}

Uploader::Totals Uploader::takeTotals() {
    drain();
    Totals totals = std::exchange(totals_, {});
    totals.readSeconds /= double(std::clamp<int64_t>(std::exchange(pieces_, 0), 1, std::ssize(threads_)));
    for (Slot& slot : slots_)
        totals.busSeconds += slot.copy.take();
    return totals;
}

Uploader::Block* Uploader::nextBlock() {
    for (size_t index = 0; index < std::min(blocks_.size(), slotCount) && !halted_; ++index)
        if (blocks_[index].taken < blocks_[index].count)
            return &blocks_[index];
    return nullptr;
}

void Uploader::work(const std::stop_token& stop, int device) {
    // If this fails, so does the first copy, which is checked.
    api().cudaSetDevice(device);
    std::vector<std::byte> buffer(mostRowBytes);
    std::unique_lock lock(mutex_);
    while (workable_.wait(lock, stop, [&] { return nextBlock() != nullptr; })) {
        Block& block = *nextBlock();
        const int64_t rowBytes = block.reader->rowBytes();
        const int64_t count = std::min(pieceBytes / rowBytes, block.count - block.taken);
        const int64_t offset = std::exchange(block.taken, block.taken + count);
        ++busyThreads_;
        ++pieces_;
        lock.unlock();
        try {
            const double seconds = readPiece(block, offset, count, buffer);
            lock.lock();
            totals_.readSeconds += seconds;
            totals_.bytes += count * rowBytes;
            block.read += count;
            if (block.read == block.count) {
                lock.unlock();
                send(block);
                lock.lock();
                block.sent = true;
                while (!blocks_.empty() && blocks_.front().sent)
                    blocks_.pop_front();
                workable_.notify_all();
                finished_.notify_all();
            }
        } catch (...) {
            lock.lock();
            failure_ = failure_ ? failure_ : std::current_exception();
            halted_ = true;
        }
        --busyThreads_;
        if (halted_)
            finished_.notify_all();
    }
}

double Uploader::readPiece(const Block& block, int64_t offset, int64_t count, std::span<std::byte> buffer) {
    Slot& slot = slotOf(block);
    {
        const std::scoped_lock lock(slot.mutex);
        slot.copy.wait();
    }
    const Stopwatch watch;
    const int64_t rowBytes = block.reader->rowBytes();
    const int64_t step = std::ssize(buffer) / rowBytes;
    ++reading_;
    try {
        for (int64_t at = offset; at < offset + count; at += step) {
            const auto rows = buffer.first(std::min(step, offset + count - at) * rowBytes);
            block.reader->read(block.firstRow + at, rows);
            copyPastCache(rows, slot.data + at * rowBytes);
        }
    } catch (...) {
        --reading_;
        throw;
    }
    --reading_;
    return watch.seconds();
}

void Uploader::send(const Block& block) {
    Slot& slot = slotOf(block);
    const std::scoped_lock lock(busMutex_, slot.mutex);
    slot.copy.start(bus_);
    bus_.copy(block.to, slot.data, size_t(block.count) * block.reader->rowBytes());
    slot.copy.stop(bus_);
}

} // namespace sidelobe::gpu
