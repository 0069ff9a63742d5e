#pragma once

// Follows IEEE C37.111, in its editions of 1991, 1999 and 2013.

#include "core/io/support/input.h"

namespace sidelobe::io::comtrade {

struct Analogue {
    std::string name;
    std::string unit;
    double slope = 1;
    double intercept = 0;
    double skewSeconds = 0;
    std::optional<double> toPrimary; ///< if the values are those on the transformer's secondary side
};

struct Stretch {
    double rateHz = 0;
    int64_t end = 0; ///< the samples up to its last
};

struct Config {
    std::string station;
    std::string device;
    std::string edition;
    std::vector<Analogue> analogues;
    std::vector<std::string> statusNames;
    std::optional<double> lineHz;
    std::vector<Stretch> stretches; ///< never empty; a rate of 0 leaves time to the stamps
    bool statesNoRates = false;     ///< which does so too, whatever follows
    std::optional<StartTime> start;
    std::optional<StartTime> trigger;
    std::optional<NumberType> type; ///< none for text
    double stampSeconds = 1e-6;
};

/// Whether a text starts as a configuration does.
bool isConfig(std::string_view head);

Config parseConfig(const Input& input, std::string_view text);

} // namespace sidelobe::io::comtrade
