#pragma once

// The part of SoapySDR's C API, in ABI 0.8, that recording needs. It is loaded at run time.

#include "core/base/platform/dynamic_library.h"

#include <map>
#include <vector>

namespace sidelobe::soapy {

struct Radio;
struct Stream;

struct Kwargs {
    size_t size;
    char** keys;
    char** values;
};

inline constexpr int receiving = 1;
inline constexpr int hasTime = 1 << 2;
inline constexpr int endsAbruptly = 1 << 3;
inline constexpr int timeout = -1;
inline constexpr int corruption = -3;
inline constexpr int overflow = -4;

using Arguments = std::map<std::string, std::string>;

/// Such as "driver=rtlsdr,serial=01".
std::string textOf(const Arguments& arguments);

class Library {
    /// Becomes whichever pointer it is assigned to.
    struct Symbol {
        void* address;
        template <class Function>
        operator Function*() const {
            return reinterpret_cast<Function*>(address);
        }
    };

    /// Throws if the library or the function is missing.
    Symbol find(const char* name) const;
    std::vector<std::string> localDrivers() const;

    DynamicLibrary library_;

public:
    /// Throws an Error if SoapySDR is not installed.
    Library();

    Arguments parse(const std::string& text) const;
    /// The radios that fit. Drivers that search the network are asked only if the arguments name them.
    std::vector<Arguments> findRadios(Arguments wanted) const;

    const char* (*const lastError)() = find("SoapySDRDevice_lastError");
    const char* (*const errorText)(int) = find("SoapySDR_errToStr");
    void (*const release)(void*) = find("SoapySDR_free");
    Radio* (*const make)(const char*) = find("SoapySDRDevice_makeStrArgs");
    int (*const unmake)(Radio*) = find("SoapySDRDevice_unmake");
    size_t (*const channelCount)(const Radio*, int) = find("SoapySDRDevice_getNumChannels");
    char* (*const nativeFormat)(const Radio*, int, size_t,
                                double*) = find("SoapySDRDevice_getNativeStreamFormat");
    int (*const setRate)(Radio*, int, size_t, double) = find("SoapySDRDevice_setSampleRate");
    double (*const rate)(const Radio*, int, size_t) = find("SoapySDRDevice_getSampleRate");
    int (*const setFrequency)(Radio*, int, size_t, double,
                              const Kwargs*) = find("SoapySDRDevice_setFrequency");
    double (*const frequency)(const Radio*, int, size_t) = find("SoapySDRDevice_getFrequency");
    bool (*const hasGainMode)(const Radio*, int, size_t) = find("SoapySDRDevice_hasGainMode");
    int (*const setGainMode)(Radio*, int, size_t, bool) = find("SoapySDRDevice_setGainMode");
    int (*const setGain)(Radio*, int, size_t, double) = find("SoapySDRDevice_setGain");
    Stream* (*const setUpStream)(Radio*, int, const char*, const size_t*, size_t,
                                 const Kwargs*) = find("SoapySDRDevice_setupStream");
    int (*const closeStream)(Radio*, Stream*) = find("SoapySDRDevice_closeStream");
    int (*const activate)(Radio*, Stream*, int, long long, size_t) = find("SoapySDRDevice_activateStream");
    int (*const deactivate)(Radio*, Stream*, int, long long) = find("SoapySDRDevice_deactivateStream");
    int (*const read)(Radio*, Stream*, void* const*, size_t, int*, long long*,
                      long) = find("SoapySDRDevice_readStream");
};

} // namespace sidelobe::soapy
