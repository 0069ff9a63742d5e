#pragma once

#include "core/live/trigger/detector.h"

#include <array>

namespace sidelobe {

/// When a trigger fires, and what it then keeps.
struct TriggerSettings {
    /// Gives the channels and their calibration, and the limits if there is no level.
    Plan plan;
    std::string level; ///< as it was typed; empty for the limits
    std::optional<Interval> bandHz;
    bool withOffset = false;
    double blockSeconds = 1;
    double beforeSeconds = 1;
    double afterSeconds = 1;
    Path events; ///< their files have this name with a number
};

/// The file options that a trigger takes.
inline constexpr std::array<std::string_view, 5> calibrationOptions{"gain", "unit", "sensitivity",
                                                                    "db-reference", "calibrate"};

/// All but `limits`, `workspace` and those of the plan.
ParameterList triggerParameters();

/// None if nothing asks for a trigger. Throws ErrorKind::Usage.
std::optional<TriggerSettings> triggerSettingsFrom(const Given& given, Plan plan, const Path& output);

/// Throws ErrorKind::Usage if the settings do not suit the recording's channels.
std::unique_ptr<Detector> detectorFor(const TriggerSettings& settings, const Recording& recording,
                                      bool isDevice, Backends backends);

} // namespace sidelobe
