#pragma once

// What the reports of a batch and of one recording share.

#include "core/present/document.h"
#include "core/project/batch/channel_results.h"

namespace sidelobe {

/// Only what was held to a limit is shown as good.
Cell statusCell(Status status, bool tested);

/// The settings, and after them `more`.
DocumentSection repeatSection(Properties settings, const Properties& more);

/// Such as "agrees with the CPU in double precision: ...".
std::string checkText(const CrossCheck& check);

} // namespace sidelobe
