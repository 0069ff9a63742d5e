#pragma once

#include "core/base/platform/process.h"
#include "core/compute/accelerator.h"

namespace sidelobe::protocol {

using OpenAccelerator = std::function<OpenedAccelerator(const GpuOptions&)>;

/// Answers the requests on `pipe`, one at a time. The process ends as soon as the pipe closes, in mid-job
/// too.
[[noreturn]] void serve(const Pipe& pipe, const OpenAccelerator& open);

} // namespace sidelobe::protocol
