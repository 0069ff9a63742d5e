#pragma once

#include "core/base/given.h"
#include "core/compute/pool.h"
#include "core/dsp/scale.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sidelobe {

struct AnalysisSettings {
    int64_t size = 4096;
    std::optional<double> rbwHz; ///< if set, it decides the size
    Window window;
    double overlap = 0.5;
    bool removeMean = false;
    Scale scale = Scale::Density;
    Pool average = Pool::Mean; ///< of the spectrum
    Pool pool = Pool::Max;     ///< of the spectrogram
    Precision precision = Precision::Single;
    bool forceCufft = false;
    bool forceFftw = false;
    bool operator==(const AnalysisSettings&) const = default;
};

/// One field of AnalysisSettings as text. The command line, the panel and the workspace file derive from it.
struct Setting : Parameter {
    std::function<std::string(const AnalysisSettings&)> get;
    /// Throws ErrorKind::Usage with what is allowed. It takes whatever get() gives.
    std::function<void(AnalysisSettings&, const std::string&)> set;
};

std::span<const Setting> settingsTable();
/// The name must be in the table.
const Setting& setting(std::string_view name);

/// These entries of the table. With `defaults`, the help of each tells its value there.
ParameterList settingParameters(const std::vector<std::string>& names,
                                const std::optional<AnalysisSettings>& defaults = {});

/// `settings`, changed by those that are given.
AnalysisSettings settingsFrom(const Given& given, AnalysisSettings settings = {});

/// The same, with the overlap at which all samples weigh alike, unless one is given.
AnalysisSettings evenSettingsFrom(const Given& given, const AnalysisSettings& settings);

/// Those among `names` as text, from which settingsFrom() makes them again.
Parameters parametersOf(const AnalysisSettings& settings, const std::vector<std::string>& names);

/// Whether neither the size nor the RBW is given.
bool leavesSize(const Given& given);
/// Whether the window and the overlap are not given either.
bool leavesFrames(const Given& given);

} // namespace sidelobe
