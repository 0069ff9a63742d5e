#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace sidelobe {

/// Memory that two processes map. The system frees it when both have let go, after a crash too.
class SharedMemory {
public:
    /// Creates a new block.
    explicit SharedMemory(size_t size);
    /// Maps a block that another process created and still holds.
    SharedMemory(const std::string& name, size_t size);
    ~SharedMemory();
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;

    const std::string& name() const { return name_; }
    std::span<std::byte> bytes() const { return bytes_; }

private:
    void map(size_t size);

    std::string name_;
    std::span<std::byte> bytes_;
    intptr_t handle_ = -1;
};

} // namespace sidelobe
