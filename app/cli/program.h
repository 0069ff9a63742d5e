#pragma once

#include "core/engine/engine.h"

namespace sidelobe::cli {

/// Runs one command line, which starts with the program's name, and returns its exit code.
int runProgram(const std::vector<std::string>& words, const EngineOptions& engineOptions = {});

} // namespace sidelobe::cli
