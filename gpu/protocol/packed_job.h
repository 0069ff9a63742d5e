#pragma once

#include "core/compute/frames_job.h"

#include <span>

/// A frames job as bytes in shared memory. Its window and edges can run to many megabytes.
namespace sidelobe::protocol {

/// A multiple of 8.
size_t packedSize(const FramesJob& job);
void pack(const FramesJob& job, std::span<std::byte> out);
/// Throws std::invalid_argument if the bytes are not a valid job.
FramesJob unpackJob(std::span<const std::byte> bytes);

} // namespace sidelobe::protocol
