#pragma once

#include "core/compute/frames_job.h"
#include "core/compute/samples_job.h"

#include <span>

/// A job as bytes in shared memory. Its window, edges and taps can run to many megabytes, and samples that
/// lie in no file are packed whole.
namespace sidelobe::protocol {

/// A multiple of 8.
size_t packedSize(const FramesJob& job);
size_t packedSize(const SamplesJob& job);
void pack(const FramesJob& job, std::span<std::byte> out);
void pack(const SamplesJob& job, std::span<std::byte> out);

/// These throw std::invalid_argument if the bytes are not a valid job. The job may point into them.
FramesJob unpackFramesJob(std::span<const std::byte> bytes);
SamplesJob unpackSamplesJob(std::span<const std::byte> bytes);

} // namespace sidelobe::protocol
