#pragma once

#include "core/io/support/input.h"

namespace sidelobe::io {

struct DataChunk {
    int64_t offset = 0;
    int64_t bytes = 0;
    double gpsSeconds = 0; ///< into the week, as a KiwiSDR stamps it; 0 if unknown
};

/// The parts of a RIFF, RIFX, RF64, BW64 or Wave64 file that matter here.
struct WavChunks {
    std::string container; ///< "WAV", "RF64" or "Wave64"
    bool bigEndian = false;
    std::string format;      ///< the content of "fmt "
    std::string auxiliary;   ///< of "auxi", where SDR programs keep the centre frequency
    std::string description; ///< the JSON of a file that Sidelobe wrote
    int64_t dataOffset = 0;
    int64_t dataBytes = 0;     ///< that the file really holds
    int64_t declaredBytes = 0; ///< that its header claims
    /// Most files have one. The two sizes above are those of all together.
    std::vector<DataChunk> data;
    bool tooMany = false;
};

WavChunks findWavChunks(Input& input);

} // namespace sidelobe::io
