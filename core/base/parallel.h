#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace sidelobe {

/// Calls work(0) on this thread and work(1) to work(threads - 1) on others, waits for all, and rethrows the
/// first exception.
void runOnThreads(int threads, const std::function<void(int)>& work);

/// memcpy, on several cores if there is enough to copy.
void copyInParallel(std::span<const std::byte> from, std::byte* to);

} // namespace sidelobe
