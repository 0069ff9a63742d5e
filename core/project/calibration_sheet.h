#pragma once

// The calibrations of a file's channels, one by one, as its option `calibrate` holds them.

#include "core/io/calibration.h"
#include "core/io/open.h"

namespace sidelobe {

/// Whether any of the options calibrates a channel.
inline bool isCalibrated(const OpenOptions& options) {
    return options.contains("calibrate") || options.contains("sensitivity") ||
           options.contains("db-reference");
}

/// For each channel, the entry that names it alone.
std::vector<Calibration> calibrationsOf(const OpenOptions& options, std::span<const Channel> channels);

/// The options with these entries, one for each channel. Those for a range or a pattern stay.
OpenOptions withCalibrations(OpenOptions options, std::span<const Channel> channels,
                             std::span<const Calibration> calibrations);

/// Reads cells that were copied from a spreadsheet: one column of sensitivities, for the channels from
/// `first` on, or a column of names and one of sensitivities, with their units in it or in a third. Plain
/// numbers are in the unit that the heading has in brackets, or else in `unit`. Returns them by the place of
/// the name. Throws ErrorKind::Usage.
std::map<size_t, std::string> pastedSensitivities(const std::string& text, std::span<const std::string> names,
                                                  size_t first, const std::string& unit);

} // namespace sidelobe
