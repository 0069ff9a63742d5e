#pragma once

#include "core/engine/engine.h"

namespace sidelobe {

/// The plain text that `doctor` prints and the window copies.
std::string doctorReport(const Diagnosis& diagnosis);

} // namespace sidelobe
