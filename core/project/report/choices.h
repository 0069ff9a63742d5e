#pragma once

#include "core/base/json.h"
#include "core/project/workspace.h"

namespace sidelobe {

inline constexpr int mostTableRows = 500;

/// The bytes of a PNG file. Throws for any other, and for one above 2 MiB or 4096 pixels a side.
std::shared_ptr<const std::string> loadLogo(const Path& path);

Json reportToJson(const ReportChoices& choices);
/// Throws ErrorKind::Usage for a logo that loadLogo() would refuse.
ReportChoices toReportChoices(const Json& value);

} // namespace sidelobe
