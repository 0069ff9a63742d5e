#pragma once

#include "core/engine/engine.h"

namespace sidelobe {

/// "8.6" for 86.
std::string capabilityText(int computeCapability);

/// The plain text that `doctor` prints and the window copies.
std::string doctorReport(const Diagnosis& diagnosis);

} // namespace sidelobe
