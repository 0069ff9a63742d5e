#pragma once

#include "core/project/batch/batch.h"

namespace sidelobe {

/// Writes the report on each of the summary's files into the job's folder "reports", under the name of its
/// result. A file that gives none loses that of an earlier run. Returns a warning, or nothing.
std::string saveUnitReports(const BatchJob& job, const Summary& summary, Backends backends,
                            const Control& control);

/// Moves a file's reports among the results, so that an earlier verdict does not lie beside a new one.
void withdrawUnitReports(const Path& folder, const std::string& resultName);

} // namespace sidelobe
