#include "gpu/cuda/handles.h"

#include <utility>

namespace sidelobe::gpu {

Stream::Stream() {
    cudaStream_t stream = nullptr;
    check(api().cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    handle_.reset(stream);
}

void Stream::copy(void* to, const void* from, size_t bytes) const {
    if (bytes > 0)
        check(api().cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, get()), "copying data");
}

void Stream::zero(void* data, size_t bytes) const {
    if (bytes > 0)
        check(api().cudaMemsetAsync(data, 0, bytes, get()), "clearing memory");
}

void Stream::wait() const {
    check(api().cudaStreamSynchronize(get()), "computing");
}

void Stream::drain() const noexcept {
    api().cudaStreamSynchronize(get());
}

Event::Event(unsigned flags) {
    cudaEvent_t event = nullptr;
    check(api().cudaEventCreateWithFlags(&event, flags), "creating an event");
    handle_.reset(event);
}

void Event::record(const Stream& stream) const {
    check(api().cudaEventRecord(handle_.get(), stream.get()), "recording an event");
}

void Event::wait() const {
    check(api().cudaEventSynchronize(handle_.get()), "computing");
}

double Event::secondsSince(const Event& earlier) const {
    float milliseconds = 0;
    check(api().cudaEventElapsedTime(&milliseconds, earlier.handle_.get(), handle_.get()), "reading a time");
    return milliseconds / 1000.0;
}

void DeviceTimer::start(const Stream& stream) {
    wait();
    start_.record(stream);
}

void DeviceTimer::stop(const Stream& stream) {
    stop_.record(stream);
    pending_ = true;
}

double DeviceTimer::take() {
    wait();
    return std::exchange(seconds_, 0);
}

void DeviceTimer::wait() {
    if (!std::exchange(pending_, false))
        return;
    stop_.wait();
    seconds_ += stop_.secondsSince(start_);
}

PinnedMemory allocatePinned(size_t bytes) {
    void* memory = nullptr;
    check(api().cudaHostAlloc(&memory, bytes, cudaHostAllocDefault), "pinning host memory");
    return PinnedMemory(static_cast<std::byte*>(memory));
}

HostRegistration pinInPlace(std::span<std::byte> memory) {
    if (api().cudaHostRegister(memory.data(), memory.size(), cudaHostRegisterDefault) == cudaSuccess)
        return HostRegistration(memory.data());
    api().cudaGetLastError();
    return nullptr;
}

} // namespace sidelobe::gpu
