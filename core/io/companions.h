#pragma once

#include "core/base/path.h"

#include <vector>

namespace sidelobe {

/// Takes out of one folder's files the short texts of settings that instruments write beside a recording and
/// under its name, such as a PortaPack's BBD_0001.TXT.
void removeCompanions(std::vector<Path>& files);

} // namespace sidelobe
