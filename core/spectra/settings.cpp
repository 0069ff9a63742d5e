#include "core/spectra/settings.h"

#include "core/base/text.h"
#include "core/compute/frames_job.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr double maxKaiserBeta = 100;

Error refusal(const std::string& name, const std::string& text, const std::string& allowed) {
    return {ErrorKind::Usage, fmt::format("The {} cannot be \"{}\". It must be {}.", name, text, allowed)};
}

template <class Value>
Setting choice(const std::string& name, const std::string& label, const std::string& help,
               Value AnalysisSettings::*field, const std::vector<std::string>& names,
               const std::vector<Value>& values) {
    const auto get = [=](const AnalysisSettings& settings) {
        return names.at(std::find(values.begin(), values.end(), settings.*field) - values.begin());
    };
    const auto set = [=](AnalysisSettings& settings, const std::string& text) {
        const auto found = std::find(names.begin(), names.end(), lowerCase(text));
        if (found == names.end())
            throw refusal(name, text, fmt::format("one of {}", fmt::join(names, ", ")));
        settings.*field = values[found - names.begin()];
    };
    return {{name, "NAME", help, names, label}, get, set};
}

Setting sizeSetting() {
    const auto set = [](AnalysisSettings& settings, const std::string& text) {
        const double size = parseNumber(text).value_or(0);
        if (size < 2 || size > double(maxFftSize) || size != std::floor(size))
            throw refusal("size", text, fmt::format("a whole number from 2 to {}", maxFftSize));
        settings.size = int64_t(size);
    };
    const auto get = [](const AnalysisSettings& settings) { return std::to_string(settings.size); };
    return {{"size", "NUMBER", "Samples in each FFT", {}, "Size"}, get, set};
}

Setting rbwSetting() {
    const auto set = [](AnalysisSettings& settings, const std::string& text) {
        const std::optional<double> rbwHz = parseNumber(text);
        if (!text.empty() && rbwHz.value_or(0) <= 0)
            throw refusal("RBW", text, "a bandwidth above 0 Hz");
        settings.rbwHz = rbwHz;
    };
    const auto get = [](const AnalysisSettings& settings) {
        return settings.rbwHz ? fmt::format("{}", *settings.rbwHz) : std::string();
    };
    return {{"rbw", "NUMBER", "Resolution bandwidth in Hz, from which the size then follows", {}, "RBW"},
            get,
            set};
}

Setting overlapSetting() {
    const auto set = [](AnalysisSettings& settings, const std::string& text) {
        const bool percent = text.ends_with('%');
        const double overlap =
            parseNumber(text.substr(0, text.size() - percent)).value_or(-1) / (percent ? 100 : 1);
        if (overlap < 0 || overlap >= 1)
            throw refusal("overlap", text, "a fraction from 0 to just under 1, such as 0.75");
        settings.overlap = overlap;
    };
    const auto get = [](const AnalysisSettings& settings) { return fmt::format("{}", settings.overlap); };
    return {
        {"overlap", "NUMBER", "The fraction of a frame that the next one shares", {}, "Overlap"}, get, set};
}

Setting windowSetting() {
    // In the order of WindowKind.
    static const std::vector<std::string> names{"hann",    "hamming",  "blackman",   "blackmanharris",
                                                "flattop", "kaiser:9", "rectangular"};
    const auto set = [](AnalysisSettings& settings, const std::string& text) {
        const std::string name = lowerCase(text);
        const std::string kaiser = "kaiser:";
        const double beta =
            name.starts_with(kaiser) ? parseNumber(name.substr(kaiser.size())).value_or(-1) : -1;
        const auto found = std::find(names.begin(), names.end(), name);
        if (beta >= 0 && beta <= maxKaiserBeta)
            settings.window = {WindowKind::Kaiser, beta};
        else if (found != names.end())
            settings.window = {WindowKind(found - names.begin())};
        else
            throw refusal("window", text,
                          fmt::format("hann, hamming, blackman, blackmanharris, flattop, rectangular, or "
                                      "kaiser:BETA with BETA from 0 to {}",
                                      maxKaiserBeta));
    };
    const auto get = [](const AnalysisSettings& settings) {
        const Window& window = settings.window;
        return window.kind == WindowKind::Kaiser ? fmt::format("kaiser:{}", window.beta)
                                                 : names[size_t(window.kind)];
    };
    Setting entry{{"window", "NAME", "The window; kaiser takes any beta", names, "Window"}, get, set};
    entry.takesMore = true;
    return entry;
}

} // namespace

std::span<const Setting> settingsTable() {
    using Settings = AnalysisSettings;
    static const std::vector<Setting> table{
        sizeSetting(),
        rbwSetting(),
        windowSetting(),
        overlapSetting(),
        choice("detrend", "Detrend", "What to take from each frame before the window", &Settings::removeMean,
               {"none", "mean"}, {false, true}),
        choice("scale", "Scale", "What a level means", &Settings::scale,
               {"density", "power", "amplitude", "rms", "asd"},
               {Scale::Density, Scale::Power, Scale::Amplitude, Scale::Rms, Scale::Asd}),
        choice("average", "Average", "How the spectrum joins its frames", &Settings::average,
               {"mean", "max", "min"}, {Pool::Mean, Pool::Max, Pool::Min}),
        choice("pool", "Pool", "How a spectrogram cell joins its frames and bins", &Settings::pool,
               {"max", "mean"}, {Pool::Max, Pool::Mean}),
        choice("precision", "Precision", "The precision of the FFTs", &Settings::precision,
               {"single", "double"}, {Precision::Single, Precision::Double}),
        choice("gpu-path", "GPU path", "Whether the GPU may use its fused kernel, or must use cuFFT",
               &Settings::forceCufft, {"auto", "cufft"}, {false, true}),
        choice("cpu-path", "CPU path", "Whether the CPU may use its fused kernel, or must use FFTW",
               &Settings::forceFftw, {"auto", "fftw"}, {false, true}),
    };
    return table;
}

const Setting& setting(std::string_view name) {
    for (const Setting& entry : settingsTable())
        if (entry.name == name)
            return entry;
    throw std::out_of_range(fmt::format("There is no setting called {}.", name));
}

ParameterList settingParameters(const std::vector<std::string>& names,
                                const std::optional<AnalysisSettings>& defaults) {
    ParameterList parameters;
    for (const std::string& name : names) {
        const Setting& entry = setting(name);
        parameters.push_back(static_cast<const Parameter&>(entry));
        if (const std::string value = defaults ? entry.get(*defaults) : ""; !value.empty())
            parameters.back().help += ", by default " + value;
    }
    return parameters;
}

AnalysisSettings settingsFrom(const Given& given, AnalysisSettings settings) {
    if (given.has("size") && given.has("rbw"))
        throw Error(ErrorKind::Usage, "Give either --size or --rbw, since each decides the other.");
    if (given.has("size"))
        settings.rbwHz.reset();
    for (const Setting& entry : settingsTable())
        if (const std::optional<std::string> text = given.text(entry.name))
            entry.set(settings, *text);
    return settings;
}

AnalysisSettings evenSettingsFrom(const Given& given, const AnalysisSettings& settings) {
    AnalysisSettings even = settingsFrom(given, settings);
    if (!given.has("overlap"))
        even.overlap = evenOverlap(even.window);
    return even;
}

Parameters parametersOf(const AnalysisSettings& settings, const std::vector<std::string>& names) {
    Parameters parameters;
    for (const std::string& name : names)
        parameters[name] = setting(name).get(settings);
    parameters.erase(settings.rbwHz ? "size" : "rbw");
    // Single precision gives way to double where its rounding would show, but only if it is not named.
    if (settings.precision == Precision::Single)
        parameters.erase("precision");
    return parameters;
}

bool leavesSize(const Given& given) {
    return !given.has("size") && !given.has("rbw");
}

bool leavesFrames(const Given& given) {
    return leavesSize(given) && !given.has("window") && !given.has("overlap");
}

} // namespace sidelobe
