#include "core/base/parallel.h"

#include "core/base/platform/system.h"
#include "core/base/shared_reading.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>

namespace sidelobe {

void runOnThreads(int threads, const std::function<void(int)>& work) {
    std::mutex mutex;
    std::exception_ptr failure;
    const auto guarded = [&, reading = sharedReading()](int index) {
        const ReadingScope scope(reading);
        try {
            work(index);
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (!failure)
                failure = std::current_exception();
        }
    };
    {
        std::vector<std::jthread> others;
        for (int index = 1; index < threads; ++index)
            others.emplace_back(guarded, index);
        guarded(0);
    }
    if (failure)
        std::rethrow_exception(failure);
}

void copyInParallel(std::span<const std::byte> from, std::byte* to) {
    if (from.empty())
        return;
    constexpr size_t bytesWorthAThread = 2 << 20;
    const size_t threads = std::clamp<size_t>(from.size() / bytesWorthAThread, 1, std::min(coreCount(), 16));
    runOnThreads(int(threads), [&](size_t index) {
        const size_t begin = from.size() * index / threads;
        const size_t end = from.size() * (index + 1) / threads;
        std::memcpy(to + begin, from.data() + begin, end - begin);
    });
}

} // namespace sidelobe
