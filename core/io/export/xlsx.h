#pragma once

#include "core/io/export/table.h"

namespace sidelobe {

/// A workbook with the numbers on its first sheet and the properties on a second. No text can act as a
/// formula. Throws ErrorKind::Usage if a sheet cannot hold the table.
void writeXlsx(const Path& path, const Table& table, const Control& control);

} // namespace sidelobe
