#pragma once

#include "core/analyses/request.h"
#include "core/analyses/result.h"

namespace sidelobe {

class Measuring;

struct Parameter {
    /// The part of the frequencies in view that a panel offers as a first value.
    enum class Suggestion { None, Low, High, Middle, Width };

    std::string name; ///< the option without its dashes
    std::string label;
    std::string valueName; ///< such as "HZ"
    std::string help;
    std::string initial; ///< empty if the measurement chooses, or if it is required
    std::vector<std::string> choices;
    bool required = false;
    Suggestion suggestion = Suggestion::None;
};

/// All that the command line and the window know of a measurement.
struct Measurement {
    std::string name;
    std::string title;
    std::string summary;
    std::string example; ///< what follows `measure NAME`
    std::vector<Parameter> parameters;
    /// The entries of settingsTable() that may be given as parameters too.
    std::vector<std::string> settings{"size",    "rbw",   "window",    "overlap",
                                      "detrend", "scale", "precision", "gpu-path"};
    /// Whether the window runs it on the whole recording, so that its list outlasts a look at one entry.
    bool ignoresSelection = false;
    /// Those that it is always held to.
    std::vector<Limit> limits;
    void (*run)(Measuring&) = nullptr;
};

/// The parameter that every measurement has.
Parameter allowParameter();

/// In the order of --help and of the menu.
std::span<const Measurement> measurementTable();
/// Null if there is none of that name.
const Measurement* findMeasurement(const std::string& name);

/// Throws ErrorKind::Usage for an unknown name or parameter, a missing one, or a bad setting. It needs no
/// recording.
void checkRequest(const MeasurementRequest& request);

/// Measures, and judges the request's limits. The origin's settings are not used, since a measurement picks
/// its own. It may be called from several threads at once. It throws ErrorKind::Usage for a request that does
/// not fit, and ErrorKind::InputOutput if the recording holds no answer.
MeasurementResult measure(Backend& backend, const Origin& origin, const MeasurementRequest& request,
                          const Control& control = {});

} // namespace sidelobe
