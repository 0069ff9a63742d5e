#pragma once

// How the GPU worker reads an array where it lies in its parent.

#include <cstddef>
#include <cstdint>
#include <span>

namespace sidelobe {

/// Lets a child read this process's memory, where the system would otherwise refuse it.
void allowReadingBy(int64_t process);

/// Fills all of `out`, or throws ErrorKind::GpuUnusable.
void readMemoryOf(int64_t process, int64_t address, std::span<std::byte> out);

} // namespace sidelobe
