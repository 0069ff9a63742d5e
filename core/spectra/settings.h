#pragma once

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
    bool operator==(const AnalysisSettings&) const = default;
};

/// One field of AnalysisSettings as text. The command line, the panel and the workspace file derive from it.
struct Setting {
    std::string name; ///< the option without its dashes, and the key in files
    std::string help;
    std::vector<std::string> choices; ///< empty for a number
    std::function<std::string(const AnalysisSettings&)> get;
    /// Throws ErrorKind::Usage with what is allowed. It takes whatever get() gives.
    std::function<void(AnalysisSettings&, const std::string&)> set;
};

std::span<const Setting> settingsTable();
/// The name must be in the table.
const Setting& setting(std::string_view name);

} // namespace sidelobe
