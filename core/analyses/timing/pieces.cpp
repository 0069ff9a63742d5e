#include "core/analyses/timing/pieces.h"

#include "core/base/divided.h"
#include "core/base/parallel.h"
#include "core/base/stopwatch.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

namespace sidelobe {

JobReport workInPieces(SampleRange range, int64_t pieceSize, int threads, const Control& control,
                       const std::function<std::unique_ptr<PieceWorker>()>& make) {
    constexpr int mostThreads = 16;
    const Stopwatch watch;
    const int64_t count = dividedUp(range.count(), pieceSize);
    threads = int(std::clamp<int64_t>(count, 1, std::min(threads, mostThreads)));
    std::atomic<int64_t> next = 0;
    std::mutex mutex;
    std::condition_variable moved;
    int64_t turn = 0;
    bool failed = false;
    runOnThreads(threads, [&](int) {
        try {
            const std::unique_ptr<PieceWorker> worker = make();
            for (int64_t piece = next++; piece < count; piece = next++) {
                const int64_t first = range.first + piece * pieceSize;
                worker->work({first, std::min(first + pieceSize, range.end)});
                std::unique_lock lock(mutex);
                moved.wait(lock, [&] { return failed || turn == piece; });
                if (failed)
                    return;
                worker->deliver();
                control.advance(double(++turn) / double(count));
                moved.notify_all();
            }
        } catch (...) {
            const std::scoped_lock lock(mutex);
            failed = true;
            moved.notify_all();
            throw;
        }
    });
    return {.backend = "cpu",
            .timing = {.compute = watch.seconds(), .total = watch.seconds()},
            .threads = threads};
}

} // namespace sidelobe
