#pragma once

#include "ui/shell/commands/computation.h"

namespace sidelobe::ui {

/// A script for the package `sidelobe`. It leaves an analysis in `result` and prints that, or leaves the
/// samples in `samples`.
QString pythonFor(const Computation& computation);

} // namespace sidelobe::ui
