#pragma once

#include "core/analyses/modulation/symbol_log.h"

namespace sidelobe {

/// The constellation, the eye, and EVM against time.
std::vector<PlotPane> symbolPanes(const SymbolLog& log, const std::string& timeUnit);

} // namespace sidelobe
