#pragma once

#include "core/io/support/names.h"
#include "core/io/text/shape.h"

namespace sidelobe::io {

struct Heading {
    Label label; ///< empty where the file has none
    /// From the settings. LabVIEW gives each column its own.
    std::optional<double> rateHz;
    std::optional<double> startSeconds;
    double gain = 1;
    bool unscaled = false;   ///< holds a converter's counts, whose scale is not known
    bool unused = false;     ///< holds neither a signal nor a time that is needed
    bool givesUnits = false; ///< row by row, for the column before it
};

/// What the lines above and beside the table say.
struct Header {
    std::vector<Heading> columns; ///< at least as many as the shape has
    int64_t namesLine = 0;        ///< 0 if the columns have no names
    size_t nameCount = 0;
    std::string rateSetting;   ///< the name of the setting that gave the rates
    bool doubtfulRate = false; ///< its mark may be a decimal one, or group thousands
    std::string timeUnit;      ///< from a setting such as "Horizontal Units"
    int64_t titleLine = 0;     ///< stands where a name would, but does not read as one
    bool fromMaker = false;    ///< every line above the table is accounted for
    std::string description;   ///< the JSON of a table that Sidelobe wrote
};

Header readHeader(const Shape& shape);

/// Puts a group's name, such as a sensor's, before the names of its column and of those up to the next group.
void addGroupNames(const Row& groups, Header& header);

/// The settings above and beside the table, as far as they read as a name and a value.
void addScalars(const Shape& shape, const Header& header, Recording& recording);

/// The part of readHeader that takes rates, units and names from settings.
void readSettings(const Shape& shape, Header& header);

} // namespace sidelobe::io
