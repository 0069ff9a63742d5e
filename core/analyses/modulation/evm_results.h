#pragma once

#include "core/analyses/measuring.h"
#include "core/analyses/modulation/symbol_log.h"

namespace sidelobe {

/// The readings, the bursts, the symbols and the pictures of a log that has symbols.
void addEvmResults(Measuring& measuring, const std::shared_ptr<const SymbolLog>& log);

} // namespace sidelobe
