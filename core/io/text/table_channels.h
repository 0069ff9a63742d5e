#pragma once

#include "core/io/text/table_converter.h"

namespace sidelobe::io {

/// Adds the table's channels to the recording, with their rates, and warnings for all that was odd.
void addChannels(Input& input, const Header& header, const Plan& plan, const ConvertedTable& table,
                 const std::function<SampleSource(size_t slot)>& stampsIn, Recording& recording);

} // namespace sidelobe::io
