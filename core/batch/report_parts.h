#pragma once

// What the reports of a batch and of one recording share.

#include "core/batch/analysis.h"
#include "core/report/document.h"

namespace sidelobe {

Cell statusCell(Status status, const std::string& text);

/// The settings, and after them `more`.
Section repeatSection(Properties settings, const Properties& more);

/// Such as "agrees with the CPU in double precision: ...".
std::string checkText(const CrossCheck& check);

} // namespace sidelobe
