#pragma once

#include <cstdint>

namespace sidelobe {

/// Tells when a process that need not be a child has ended.
class ProcessWatch {
public:
    explicit ProcessWatch(int64_t id);
    ~ProcessWatch();
    ProcessWatch(const ProcessWatch&) = delete;
    ProcessWatch& operator=(const ProcessWatch&) = delete;

    bool hasGone() const;

private:
    [[maybe_unused]] int64_t id_;
    intptr_t handle_ = -1;
};

} // namespace sidelobe
