#pragma once

#include "core/analyses/spectral/bins.h"

#include <string>

namespace sidelobe {

/// The bins under the frequency weighting "A", "C" or "Z" of IEC 61672-1, without DC.
Bins weighted(Bins bins, const std::string& weighting);

} // namespace sidelobe
