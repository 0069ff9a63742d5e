#pragma once

// Containers hold named series and named values. This is where they become channels with a rate and a unit.

#include "core/io/support/input.h"

namespace sidelobe::io {

/// A scalar variable or an attribute.
struct Setting {
    static constexpr size_t mostNumbers = 16;

    std::string scope; ///< the path of what it belongs to, with / between the parts; empty for the file
    std::string name;
    std::optional<double> number;
    std::string text;
    std::vector<double> numbers; ///< of an attribute that has a few
    bool integers = false;       ///< by its type, if that is known
};

struct Signal {
    Channel channel;
    std::string scope;        ///< the path of its array
    bool column = false;      ///< one of several in its array
    bool firstColumn = false; ///< and so perhaps their time
    int64_t lostCount = 0;    ///< the samples at its end that were cut off, or never written
    bool isTime = false;      ///< by its type
    std::string dimension;    ///< that it runs along, if the format says
};

/// The path without its last part.
std::string parentScope(const std::string& scope);

/// Adds the signals that are not time to the recording's channels.
void addSignals(Input& input, std::vector<Signal> series, const std::vector<Setting>& settings,
                Recording& recording);

} // namespace sidelobe::io
