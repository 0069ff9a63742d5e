#pragma once

// What a library needs of the process that has loaded it.

#include <cstdint>

namespace sidelobe {

/// It differs in a child that was forked.
int64_t processId();

/// From now on, unloading the library that this code is linked into leaves it in memory. Returns whether
/// the system agreed.
bool keepModuleLoaded();

} // namespace sidelobe
