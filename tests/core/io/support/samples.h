#pragma once

// Small files of every format, built from the formats' descriptions. The tests read them, and they seed the
// fuzzer.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace sidelobe::testing {

/// Builds a binary file.
struct Bytes {
    bool bigEndian = false;
    std::string text;

    template <class Number>
    Bytes& put(std::initializer_list<Number> numbers) {
        for (const Number& number : numbers) {
            text.append(reinterpret_cast<const char*>(&number), sizeof number);
            if (bigEndian)
                std::reverse(text.end() - sizeof number, text.end());
        }
        return *this;
    }

    Bytes& words(std::initializer_list<uint32_t> numbers) { return put(numbers); }
    Bytes& size(const std::string& of) { return words({uint32_t(of.size())}); }
    Bytes& add(const std::string& more) {
        text += more;
        return *this;
    }
    /// Pads with zeros.
    Bytes& upTo(size_t offset) {
        text.resize(offset);
        return *this;
    }
};

struct Sample {
    std::string name; ///< its extension is also its fuzz target
    std::string bytes;
    std::string summary; ///< as summaryOf must give it
    std::string warning; ///< a part of it; empty if there must be none
};

std::vector<Sample> audioSamples();
std::vector<Sample> arraySamples();
std::vector<Sample> dimensionSamples();
std::vector<Sample> instrumentSamples();
std::vector<Sample> textSamples();
/// Whose rows are easily lost, or taken for a header.
std::vector<Sample> awkwardTextSamples();
std::vector<Sample> loggerSamples();
std::vector<Sample> mdfSamples();
std::vector<Sample> traceSamples();
std::vector<Sample> workbookSamples();
std::vector<Sample> allSamples();

using Members = std::vector<std::pair<std::string, std::string>>;
/// `zipOptions` is null for a tar archive.
std::string archiveOf(const Members& members, const char* zipOptions);

/// An MDF file with nothing in it but raw CAN frames.
std::string mdfOfBusFrames();

/// The start of a WAV file at 8 kHz, up to its samples. `chunks` go before them.
std::string wavHeader(uint16_t tag, uint16_t channels, uint16_t bits, uint32_t dataBytes,
                      const std::string& chunks = {}, bool bigEndian = false);

std::string npyFile(const std::string& type, const std::string& shape, const std::string& data,
                    bool fortran = false);

enum class Hdf5Layout { Plain, Chunked, Deflated };
/// One dataset that counts from 1. MATLAB's header goes before the library's data.
std::string hdf5Ramp(int64_t length, Hdf5Layout layout, bool matlab);

/// A type K channel as DAQmx logs it: two samples, each of microvolts and the cold junction's degrees
/// Celsius.
std::string thermocoupleTdms(std::initializer_list<int16_t> stored);

/// A MATLAB structure with a signal, inside `depth` more of them.
std::string nestedMatFile(int depth);

} // namespace sidelobe::testing
