#pragma once

#include "gpu/cuda/handles.h"

namespace sidelobe::gpu {

/// Host memory for the bus. Its pages are made without CUDA, so that this can go on while the driver starts,
/// and pinning them is then quick.
class HostPages {
public:
    explicit HostPages(size_t bytes);

    /// Once there is a device.
    void pin() { registration_ = pinInPlace({data(), bytes_}); }
    size_t bytes() const { return bytes_; }
    std::byte* data() const { return data_.get(); }

private:
    struct Free {
        void operator()(std::byte* data) const;
    };

    size_t bytes_;
    std::unique_ptr<std::byte, Free> data_;
    HostRegistration registration_;
};

} // namespace sidelobe::gpu
