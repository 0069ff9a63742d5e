#pragma once

#include "core/compute/backend.h"

#include <memory>

namespace sidelobe::capi {

/// The back end of that sidelobe_backend. It lasts while it is held, though the library be configured anew.
std::shared_ptr<Backend> backendFor(int backend);

/// 0 for one on each core.
int configuredThreads();

} // namespace sidelobe::capi
