#pragma once

#include "core/analyses/request.h"
#include "core/base/given.h"

namespace sidelobe {

class Measuring;
struct Call;
struct Findings;

/// The input of an analysis that takes channels one by one.
Parameter channelInput();

/// All that the front ends know of an analysis.
struct Analysis {
    std::string name;
    std::string title;
    std::string summary;
    std::string example; ///< what follows its name on the command line
    /// The parameters that name channels.
    ParameterList inputs{channelInput()};
    /// The table adds the settings, the selection and `allow`.
    ParameterList parameters;
    /// The entries of settingsTable() that it takes.
    std::vector<std::string> settings{"size",  "rbw",       "window",   "overlap", "detrend",
                                      "scale", "precision", "gpu-path", "cpu-path"};
    /// Whether it is an estimate such as SciPy makes, of the samples as they are. It has a command of its
    /// own, and looks for doubts only if it may be held to a limit.
    bool plain = false;
    /// Whether the settings have fixed defaults. Otherwise it chooses those that are not given.
    bool fixedFrames = false;
    /// Whether the window runs it on the whole recording, so that its list outlasts a look at one entry.
    bool ignoresSelection = false;
    /// Those that it is always held to.
    std::vector<Limit> limits;
    /// Fills in the result for one channel.
    void (*run)(Measuring&) = nullptr;
    /// In place of that, for an analysis that takes several channels at once.
    Findings (*runJointly)(const Call&) = nullptr;

    /// Checks the values against its inputs and parameters. Throws ErrorKind::Usage.
    Given read(const Parameters& values) const;
};

/// The parameter that every analysis has.
Parameter allowParameter();

/// In the order of --help and of the menu.
std::span<const Analysis> analysisTable();

/// Null if there is none of that name.
const Analysis* findAnalysis(std::string_view name);

/// The same, but it throws ErrorKind::Usage.
const Analysis& analysisNamed(std::string_view name);

/// Throws ErrorKind::Usage for an unknown name or parameter, a missing one, a bad setting or a limit without
/// sense. It needs no recording.
void checkRequest(const Request& request);

} // namespace sidelobe
