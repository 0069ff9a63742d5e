#pragma once

#include "core/compute/accelerator.h"

namespace sidelobe::gpu {

/// Loads NVIDIA's libraries, looks at the driver and the devices, and opens the chosen one if it is usable.
OpenedAccelerator openCuda(const GpuOptions& options);

} // namespace sidelobe::gpu
