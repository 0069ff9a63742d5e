#pragma once

#include <vector>

namespace sidelobe::gpu {

/// The compiled kernels, as they are embedded in the program.
const void* fatbin();
/// The compute capabilities that it holds code for, ascending: 75 for 7.5.
std::vector<int> fatbinArchitectures();

} // namespace sidelobe::gpu
