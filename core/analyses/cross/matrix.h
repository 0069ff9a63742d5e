#pragma once

#include "core/analyses/call.h"

namespace sidelobe {

/// The cross spectrum of every pair of the channels.
Result crossMatrixOf(const Call& call);

} // namespace sidelobe
