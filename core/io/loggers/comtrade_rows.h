#pragma once

#include "core/io/loggers/comtrade_config.h"

namespace sidelobe::io::comtrade {

/// The columns of a data file, as they are stored.
struct Rows {
    int64_t count = 0;
    SampleSource numbers;
    SampleSource stamps;
    std::vector<SampleSource> channels; ///< the analogue ones, and then the status channels
};

Rows readRows(Input& input, const Config& config, const FileRange& data, Recording& recording);

} // namespace sidelobe::io::comtrade
