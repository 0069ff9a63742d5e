#pragma once

// Follows NI's "TDMS File Format Internal Structure".

#include "core/io/support/byte_cursor.h"
#include "core/io/support/input.h"

namespace sidelobe::io::tdms {

constexpr uint32_t stringType = 0x20;
constexpr uint32_t timestampType = 0x44;

struct Property {
    std::optional<double> number;
    std::string text;
    std::optional<StartTime> date;
};

/// LabVIEW counts seconds from 1904, and their fractions in 2^-64 s. Times within that first year are no
/// dates.
std::optional<StartTime> timeOfStamp(uint64_t seconds, uint64_t fraction);
using Properties = std::map<std::string, Property>;

/// Where DAQmx put a channel's values, among those of the whole task.
struct DaqmxPlace {
    uint32_t buffer = 0;
    int64_t byteOffset = 0;
    std::optional<int> bit; ///< of a digital line
    uint32_t scaleId = 0;
    std::vector<int64_t> bufferWidths;
};

/// What a channel has in each chunk of a segment.
struct RawIndex {
    uint32_t type = 0;
    std::optional<NumberType> number; ///< nothing for strings and extended floats
    bool complex = false;
    int64_t valueBytes = 0;
    int64_t count = 0;
    int64_t chunkBytes = 0;
    std::optional<DaqmxPlace> daqmx;
};

/// Samples that follow each other evenly.
struct Waveform {
    std::optional<StartTime> start; ///< wf_start_time plus wf_start_offset, if either is new
    double incrementSeconds = 0;    ///< 0 if unknown
};

/// The file, a group or a channel.
struct Object {
    std::vector<std::string> path;
    Properties properties;
    std::optional<RawIndex> index;         ///< the latest
    bool hasData = false;                  ///< in the current segment
    int64_t sampleCount = 0;               ///< so far
    std::map<int64_t, Waveform> waveforms; ///< by their first samples
    bool listed = false;                   ///< in the current segment
    /// The scales that were replaced, each with the sample before which it held.
    std::vector<std::pair<int64_t, Properties>> earlierScales;
    /// The unit changed among the samples, or the scales did in a way that is not followed.
    bool lostScales = false;
    /// Its samples in the input. A new part starts where the stride or the byte order changes.
    std::vector<SampleSource> parts;
    /// The samples before those, if they had to be copied together.
    std::optional<SampleSource> packed;
    /// DAQmx may store further values for a channel's scales, such as the temperature of a cold junction.
    std::vector<Object*> scalers;
    bool isScaler = false;
};

struct Objects {
    std::vector<std::unique_ptr<Object>> all; ///< in order of appearance
    std::map<std::string, Object*> byPath;
    std::vector<Object*> current; ///< in the order of their data
    int64_t propertyCount = 0;
    int64_t earlierPropertyCount = 0;
    bool hasSamples = false; ///< so far
};

/// Reads one segment's metadata, which changes what earlier segments said.
void readMetadata(const Input& input, ByteCursor& cursor, bool newList, Objects& objects);

/// Reads every segment, and leaves each channel's samples in one part. Returns false if the file is cut
/// short.
bool readSegments(Input& input, Objects& objects);

/// Takes in the channel's properties, after a segment has changed its start or its increment.
void noteWaveform(Object& object, bool newStart);

/// Gives the channel its start, and puts its samples at their times. Returns their interval, if it is known.
std::optional<double> placeWaveforms(Input& input, const Object& object, Channel& channel,
                                     Recording& recording);

struct Scaled {
    SampleSource source;
    /// The type of a scale that cannot be applied. The values are then as stored.
    std::optional<std::string> unknownType;
    bool subtracts = false;
};

/// Call it before a property gets another value.
void noteChange(const std::string& name, Object& object, Objects& objects);

/// Applies the NI_Scale properties, if there are any.
Scaled applyScales(Input& input, const Properties& properties, const Object& channel);

/// Likewise, and the channel's earlier scales to the samples that they held for.
Scaled applyScalesInTurn(Input& input, const Properties& properties, const Object& channel);

} // namespace sidelobe::io::tdms
