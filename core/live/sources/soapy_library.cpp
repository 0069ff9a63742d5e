#include "core/live/sources/soapy_library.h"

#include "core/base/platform/soapy_location.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sidelobe::soapy {
namespace {

/// These look for radios by broadcasts or by connecting. "null" is built in, and is no radio.
constexpr std::array<std::string_view, 15> skippedDrivers{
    "afedri",  "iris",   "netsdr",  "null",      "osmosdr", "plutosdr",   "redpitaya", "remote",
    "rfspace", "rtltcp", "rtl_tcp", "spyserver", "uhd",     "hermeslite", "crimson"};

Arguments argumentsOf(const Kwargs& kwargs) {
    Arguments arguments;
    for (size_t at = 0; at < kwargs.size; ++at)
        arguments[kwargs.keys[at]] = kwargs.values[at];
    return arguments;
}

} // namespace

std::string textOf(const Arguments& arguments) {
    std::string text;
    for (const auto& [key, value] : arguments)
        text += fmt::format("{}{}={}", text.empty() ? "" : ",", key, value);
    return text;
}

Library::Symbol Library::find(const char* name) const {
    void* const address = library_.loaded() ? library_.symbol(name) : nullptr;
    if (address == nullptr)
        throw Error(ErrorKind::InputOutput,
                    fmt::format("Radios need SoapySDR 0.8, which is not installed ({}). Install it with the "
                                "module for your radio, or pipe the samples in.",
                                library_.loaded() ? fmt::format("{} is missing", name) : library_.failure()));
    return {address};
}

Library::Library() : library_(prepareSoapyLibrary()) {
    const char* (*const abi)() = find("SoapySDR_getABIVersion");
    if (!std::string_view(abi()).starts_with("0.8"))
        throw Error(ErrorKind::InputOutput,
                    fmt::format("Radios need SoapySDR 0.8, and the one that is installed is {}.", abi()));
}

Arguments Library::parse(const std::string& text) const {
    Kwargs (*const fromText)(const char*) = find("SoapySDRKwargs_fromString");
    void (*const clear)(Kwargs*) = find("SoapySDRKwargs_clear");
    Kwargs kwargs = fromText(text.c_str());
    Arguments arguments = argumentsOf(kwargs);
    clear(&kwargs);
    return arguments;
}

std::vector<std::string> Library::localDrivers() const {
    char** (*const listModules)(size_t*) = find("SoapySDR_listModules");
    char* (*const loadModule)(const char*) = find("SoapySDR_loadModule");
    Kwargs (*const driversIn)(const char*) = find("SoapySDR_getLoaderResult");
    void (*const clear)(Kwargs*) = find("SoapySDRKwargs_clear");
    void (*const clearTexts)(char***, size_t) = find("SoapySDRStrings_clear");
    size_t count = 0;
    char** modules = listModules(&count);
    std::vector<std::string> drivers;
    for (size_t at = 0; at < count; ++at) {
        release(loadModule(modules[at]));
        Kwargs loaded = driversIn(modules[at]);
        for (const auto& [driver, failure] : argumentsOf(loaded))
            if (failure.empty() && std::ranges::count(skippedDrivers, driver) == 0)
                drivers.push_back(driver);
        clear(&loaded);
    }
    clearTexts(&modules, count);
    return drivers;
}

std::vector<Arguments> Library::findRadios(Arguments wanted) const {
    Kwargs* (*const enumerate)(const char*, size_t*) = find("SoapySDRDevice_enumerateStrArgs");
    void (*const clearList)(Kwargs*, size_t) = find("SoapySDRKwargsList_clear");
    std::vector<Arguments> radios;
    // Without a driver's name, SoapySDR would ask every one.
    for (const std::string& driver :
         wanted.contains("driver") ? std::vector{wanted["driver"]} : localDrivers()) {
        wanted["driver"] = driver;
        size_t count = 0;
        Kwargs* const found = enumerate(textOf(wanted).c_str(), &count);
        for (size_t at = 0; at < count; ++at)
            radios.push_back(argumentsOf(found[at]));
        clearList(found, count);
    }
    return radios;
}

} // namespace sidelobe::soapy
