#include "core/io/support/limits.h"
#include "core/io/tdms/objects.h"
#include "core/io/time/clock.h"

#include <cmath>
#include <utility>

namespace sidelobe::io::tdms {
namespace {

using enum NumberType;

/// Fills in the kind of number and its size.
RawIndex describeType(const Input& input, uint32_t type) {
    static const std::map<uint32_t, NumberType> numbers{
        {1, I8},     {2, I16},    {3, I32},   {4, I64}, {5, U8},   {6, U16},        {7, U32},       {8, U64},
        {0x19, F32}, {0x1a, F64}, {0x21, U8}, {9, F32}, {10, F64}, {0x08000c, F32}, {0x10000d, F64}};
    RawIndex index{type};
    if (const auto found = numbers.find(type); found != numbers.end()) {
        index.number = found->second;
        index.complex = type > 0xffff;
        index.valueBytes = int64_t(bytesOf(found->second)) * (index.complex ? 2 : 1);
    } else if (type == timestampType) {
        // Seconds and their fraction, which are read as a pair of unsigned integers.
        index = {type, U64, true, 16};
    } else if (type == 11 || type == 0x1b) {
        index.valueBytes = 16; // extended floats
    } else if (type != stringType && type != 0) {
        throw input.error("has values of the TDMS type {:#x}, which cannot be read.", type);
    }
    return index;
}

int64_t readValueCount(ByteCursor& cursor) {
    constexpr int64_t most = int64_t(1) << 38;
    cursor.skip(4); // the dimension, always 1
    return std::min(cursor.readSize(), most);
}

RawIndex readScaler(const Input& input, ByteCursor& cursor, bool digital) {
    constexpr std::array types{U8, I8, U16, I16, U32, I32, U64, I64, F32, F64};
    const auto type = cursor.read<uint32_t>();
    RawIndex index = type < types.size() ? RawIndex{0, types[type], false, bytesOf(types[type])}
                                         : describeType(input, timestampType);
    DaqmxPlace& place = index.daqmx.emplace();
    place.buffer = cursor.read<uint32_t>();
    place.byteOffset = cursor.read<uint32_t>();
    if (digital) {
        place.bit = int(place.byteOffset % 8);
        place.byteOffset /= 8;
    }
    cursor.skip(digital ? 1 : 4);
    place.scaleId = cursor.read<uint32_t>();
    return index;
}

/// One index for each of the channel's scalers.
std::vector<RawIndex> readDaqmxIndices(const Input& input, ByteCursor& cursor, bool digital) {
    constexpr uint32_t mostBuffers = 64;
    constexpr uint32_t mostScalers = 64;
    cursor.skip(4); // the scaler has the true type
    const int64_t count = readValueCount(cursor);
    const auto scalerCount = cursor.read<uint32_t>();
    if (scalerCount == 0 || scalerCount > mostScalers)
        throw input.error("is damaged: a DAQmx channel has {} scalers.", scalerCount);
    std::vector<RawIndex> indices(scalerCount);
    for (RawIndex& index : indices)
        index = readScaler(input, cursor, digital);
    const auto bufferCount = cursor.read<uint32_t>();
    std::vector<int64_t> widths(std::min(bufferCount, mostBuffers));
    for (int64_t& width : widths)
        width = std::min<int64_t>(cursor.read<uint32_t>(), 1 << 18);
    for (RawIndex& index : indices) {
        DaqmxPlace& place = *index.daqmx;
        index.count = count;
        place.bufferWidths = widths;
        if (bufferCount > mostBuffers || place.buffer >= bufferCount ||
            place.byteOffset + index.valueBytes > widths[place.buffer])
            throw input.error("is damaged: a DAQmx channel lies outside its buffer.");
    }
    return indices;
}

Object& addObject(const Input& input, Object object, Objects& objects) {
    if (std::ssize(objects.all) >= 2 * limits::channels)
        input.checkChannelCount(std::ssize(objects.all));
    return *objects.all.emplace_back(std::make_unique<Object>(std::move(object)));
}

void setIndex(const Input& input, const RawIndex& index, Object& object) {
    const bool hasSamples = object.packed || !object.parts.empty();
    if (hasSamples && (index.number != object.index->number || index.complex != object.index->complex))
        throw input.error("has a channel, \"{}\", whose data type changes.", object.path.back());
    object.index = index;
}

void readIndex(const Input& input, ByteCursor& cursor, Object& object, Objects& objects) {
    constexpr uint32_t noData = 0xffffffff;
    constexpr uint32_t asBefore = 0;
    const auto header = cursor.read<uint32_t>();
    object.hasData = header != noData && (header != asBefore || object.index);
    if (header == noData || header == asBefore)
        return;
    std::vector<RawIndex> indices;
    if (header == 0x1269 || header == 0x126a || header == 0x1369) {
        indices = readDaqmxIndices(input, cursor, header != 0x1269);
    } else {
        RawIndex& index = indices.emplace_back(describeType(input, cursor.read<uint32_t>()));
        index.count = readValueCount(cursor);
        index.chunkBytes = index.type == stringType ? std::min(cursor.readSize(), int64_t(1) << 42)
                                                    : index.count * index.valueBytes;
    }
    setIndex(input, indices[0], object);
    object.scalers.resize(indices.size() - 1);
    for (size_t at = 1; at < indices.size(); ++at) {
        Object*& scaler = object.scalers[at - 1];
        if (!scaler)
            scaler = &addObject(input, {.path = object.path, .isScaler = true}, objects);
        setIndex(input, indices[at], *scaler);
    }
}

Property readProperty(const Input& input, ByteCursor& cursor) {
    const RawIndex type = describeType(input, cursor.read<uint32_t>());
    if (type.type == stringType)
        return {.text = cursor.text(cursor.read<uint32_t>()).substr(0, 1000)};
    const char* bytes = cursor.bytes(uint64_t(type.valueBytes)).data();
    if (type.type == timestampType) {
        const auto half = [&](bool second) {
            return numberAt<uint64_t>(bytes + (second ? 8 : 0), cursor.bigEndian);
        };
        return {.date = timeOfStamp(half(!cursor.bigEndian), half(cursor.bigEndian))};
    }
    if (!type.number || type.complex)
        return {};
    return {withStoredType(*type.number, [&]<class Stored>(Stored) {
        return double(valueOf(numberAt<Stored>(bytes, cursor.bigEndian)));
    })};
}

/// The names in /'group'/'channel', where a quote is doubled.
std::vector<std::string> splitPath(std::string_view path) {
    std::vector<std::string> names;
    bool quoted = false;
    for (size_t at = 0; at < path.size(); ++at) {
        if (path[at] != '\'') {
            if (quoted)
                names.back() += path[at];
        } else if (quoted && path.substr(at).starts_with("''")) {
            names.back() += path[++at];
        } else {
            quoted = !quoted;
            if (quoted)
                names.emplace_back();
        }
    }
    return names;
}

Object& findObject(const Input& input, const std::string& path, Objects& objects) {
    Object*& object = objects.byPath[path];
    if (!object)
        object = &addObject(input, {splitPath(path)}, objects);
    return *object;
}

} // namespace

std::optional<StartTime> timeOfStamp(uint64_t seconds, uint64_t fraction) {
    constexpr uint64_t from1904To1970 = 2'082'844'800;
    constexpr double yearSeconds = 366 * 86400;
    const double rest = std::ldexp(double(fraction), -64);
    const auto whole = double(int64_t(seconds));
    return std::abs(whole) < yearSeconds ? startAt(whole + rest)
                                         : dateAt(int64_t(seconds - from1904To1970), rest);
}

void readMetadata(const Input& input, ByteCursor& cursor, bool newList, Objects& objects) {
    if (newList) {
        for (Object* object : objects.current)
            object->listed = false;
        objects.current.clear();
    }
    for (auto left = cursor.read<uint32_t>(); left > 0; --left) {
        Object& object = findObject(input, std::string(cursor.bytes(cursor.read<uint32_t>())), objects);
        readIndex(input, cursor, object, objects);
        if (object.hasData && object.path.size() != 2)
            throw input.error("is damaged: it has samples that belong to no channel.");
        if (!std::exchange(object.listed, true))
            objects.current.push_back(&object);
        bool newStart = false;
        bool newIncrement = false;
        for (auto properties = cursor.read<uint32_t>(); properties > 0; --properties) {
            const std::string name = cursor.text(cursor.read<uint32_t>());
            Property property = readProperty(input, cursor);
            const auto [entry, isNew] = object.properties.try_emplace(name);
            const bool changes =
                property.number != entry->second.number || property.date != entry->second.date;
            const bool newOffset =
                name == "wf_start_offset" && (property.number != 0 || !isNew || object.sampleCount == 0);
            newStart |= changes && (newOffset || (name == "wf_start_time" && property.date));
            newIncrement |= changes && name == "wf_increment";
            if (!isNew && (changes || property.text != entry->second.text))
                noteChange(name, object, objects);
            entry->second = std::move(property);
            objects.propertyCount += isNew;
            if (objects.propertyCount > 5 * limits::objects)
                throw input.error("has more properties than the limit of {}.", 5 * limits::objects);
        }
        if (newStart || newIncrement)
            noteWaveform(object, newStart);
    }
}

} // namespace sidelobe::io::tdms
