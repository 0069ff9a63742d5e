#pragma once

#include "core/io/mdf/conversions.h"

namespace sidelobe::io::mdf {

/// Where a channel's number lies in each record, and what becomes of it.
struct Field {
    enum class Kind : uint8_t { Unsigned, Signed, Float, RecordIndex };

    Channel channel;
    Kind kind = Kind::Unsigned;
    bool bigEndian = false;
    int64_t byteOffset = 0;
    int bitOffset = 0;
    int bitCount = 0;
    std::optional<int64_t> invalidBit; ///< from the record's start
    std::shared_ptr<const Conversion> conversion;
    bool isTime = false;
    bool isAxis = false; ///< an angle, a distance or a count that the others run over
};

/// Channels that are sampled together.
struct Group {
    std::string name;
    int64_t place = 0;     ///< in the file
    int64_t timedLike = 0; ///< the place of the group that has its time, if that is another
    uint64_t recordId = 0;
    int64_t declaredCount = 0;
    int64_t recordBytes = 0;
    bool variableLength = false; ///< each record starts with its length
    std::vector<Field> fields;
    int64_t recordCount = 0; ///< that were read
};

/// Groups whose records share one run of data.
struct DataGroup {
    int idBytes = 0;
    int64_t data = 0;
    std::vector<Group> groups;
};

struct Contents {
    std::vector<DataGroup> dataGroups;
    std::vector<std::string> busFrames; ///< the names of what was left out
    std::vector<std::string> texts;
    std::vector<std::string> unreadable;
};

Contents readContents(Blocks& blocks, const Block& header);

/// Gives each field its samples, in the cache.
void readRecords(Blocks& blocks, DataGroup& dataGroup, Recording& recording);

} // namespace sidelobe::io::mdf
