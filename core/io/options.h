#pragma once

#include "core/io/open.h"

namespace sidelobe::io {

/// OpenOptions, checked and parsed. Text is empty where the user did not say.
struct ReadOptions {
    std::optional<double> rateHz;
    std::optional<double> centerHz;
    double gain = 1;
    std::optional<std::string> unit;
    std::optional<bool> iq;

    std::string rawFormat;
    bool bigEndian = false;
    int64_t offsetBytes = 0;
    int rawChannels = 1;

    std::string encoding;
    std::optional<char> separator;
    std::optional<char> decimalMark;
    int64_t skipRows = 0;
    std::string emptyRows;
    bool joinTables = false;
    std::string timeColumn;
    std::string timeUnit;
    std::string dateOrder;
    bool resample = false;
    bool keepRows = false;
};

/// Throws ErrorKind::Usage for an unknown option or a bad value.
ReadOptions parseOptions(const OpenOptions& options);

} // namespace sidelobe::io
