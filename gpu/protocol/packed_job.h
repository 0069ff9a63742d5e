#pragma once

#include "core/compute/products_job.h"

#include <span>

/// A list of jobs as bytes in shared memory. Their windows, edges and taps can run to many megabytes, and
/// samples that lie in no file are packed whole. Each side keeps the last window that was packed, and a job
/// that has that window again only says so.
namespace sidelobe::protocol {

using UnpackedJob = std::variant<FramesJob, SamplesJob, ProductsJob>;

/// A multiple of 8.
size_t packedSize(std::span<const ListedJob> jobs, const Weights& lastWindow);
void pack(std::span<const ListedJob> jobs, std::span<std::byte> out, Weights& lastWindow);

/// Throws std::invalid_argument if the bytes are not a list of valid jobs. The jobs may point into them.
std::vector<UnpackedJob> unpack(std::span<const std::byte> bytes, Weights& lastWindow);

} // namespace sidelobe::protocol
