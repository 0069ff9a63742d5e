#pragma once

#include "core/compute/accelerator.h"

namespace sidelobe::gpu {

/// A further place to look for NVIDIA's libraries, after our own. Call it before openCuda().
void addLibraryFolder(const Path& folder);

/// Loads NVIDIA's libraries, looks at the driver and the devices, and opens the chosen one if it is usable.
OpenedAccelerator openCuda(const GpuOptions& options);

} // namespace sidelobe::gpu
