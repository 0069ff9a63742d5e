#pragma once

#include "core/signal/recording.h"

#include <map>

namespace sidelobe {

/// How a channel's values become a physical quantity, as the user typed it. Empty text changes nothing.
struct Calibration {
    std::string gain;        ///< a factor
    std::string sensitivity; ///< such as "50mV/Pa": it divides, after the gain, and gives the unit
    std::string unit;
    std::string reference; ///< of decibels, such as "dBV", "dBm:600", "dBSPL" or "1e-6"
    bool operator==(const Calibration&) const = default;
};

/// By the text that names its channels, as findChannels() takes it.
using Calibrations = std::map<std::string, Calibration>;

/// The option `calibrate`, such as "0:sensitivity=50mV/Pa,db-reference=dBSPL;1:gain=2,unit=V". Throws
/// ErrorKind::Usage if it has another form.
Calibrations parseCalibrations(const std::string& text);
std::string calibrationsText(const Calibrations& calibrations);

/// Multiplies the values, and with them the full scale and the level of clipping.
void applyGain(Channel& channel, double gain);

/// Throws ErrorKind::Usage for a value that does not parse, or does not suit the channel's unit.
void calibrate(Channel& channel, const Calibration& calibration);

/// Applies the file options `sensitivity`, `calibrate` and `db-reference`, in that order.
void calibrate(Recording& recording, const std::map<std::string, std::string>& options);

/// The references that have names, as they are typed.
std::vector<std::string> referenceNames();

/// An RMS value that is typed as "94dBSPL", "10m/s²" or "1V".
struct KnownLevel {
    double rms = 0;
    std::string unit;
    std::string reference; ///< empty unless it was given in decibels
};

std::optional<KnownLevel> parseLevel(std::string_view text);

} // namespace sidelobe
