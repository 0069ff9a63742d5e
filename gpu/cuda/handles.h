#pragma once

#include "gpu/cuda/libraries.h"

#include <memory>
#include <span>
#include <vector>

namespace sidelobe::gpu {

/// Owns a handle, and frees it with that member of Libraries.
template <auto Free>
struct Release {
    template <class Handle>
    void operator()(Handle* handle) const {
        (api().*Free)(handle);
    }
};

class Stream {
public:
    Stream();
    cudaStream_t get() const { return handle_.get(); }

    void copy(void* to, const void* from, size_t bytes) const;
    template <class Item>
    void copy(Item* to, const std::vector<Item>& from) const {
        copy(to, from.data(), from.size() * sizeof(Item));
    }
    void zero(void* data, size_t bytes) const;
    void wait() const;
    /// Waits and ignores failure, for use while another failure is on its way out.
    void drain() const noexcept;

private:
    std::unique_ptr<CUstream_st, Release<&Libraries::cudaStreamDestroy>> handle_;
};

class Event {
public:
    explicit Event(unsigned flags = cudaEventDefault);

    void record(const Stream& stream) const;
    /// Returns at once if it was never recorded.
    void wait() const;
    double secondsSince(const Event& earlier) const;

private:
    std::unique_ptr<CUevent_st, Release<&Libraries::cudaEventDestroy>> handle_;
};

/// Adds up the device's time for stretches of work on a stream.
class DeviceTimer {
public:
    void start(const Stream& stream);
    void stop(const Stream& stream);
    /// Waits for the last stretch.
    void wait();
    /// Waits, and returns the seconds since the last call.
    double take();

private:
    Event start_;
    Event stop_;
    bool pending_ = false;
    double seconds_ = 0;
};

using PinnedMemory = std::unique_ptr<std::byte, Release<&Libraries::cudaFreeHost>>;
PinnedMemory allocatePinned(size_t bytes);

using HostRegistration = std::unique_ptr<std::byte, Release<&Libraries::cudaHostUnregister>>;
/// Null if the system refuses, in which case copies still work, but slower.
HostRegistration pinInPlace(std::span<std::byte> memory);

} // namespace sidelobe::gpu
