#include "core/io/arrays/conventions.h"

#include "core/base/text.h"
#include "core/io/support/limits.h"
#include "core/io/support/sources.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sidelobe::io {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Those of one array, by name.
struct Attributes : std::map<std::string, const Setting*> {
    std::vector<double> numbers(const std::string& name) const {
        const auto found = find(name);
        if (found == end())
            return {};
        const Setting& setting = *found->second;
        const auto one = setting.number ? setting.number : parseNumber(setting.text);
        return one ? std::vector{*one} : setting.numbers;
    }
    std::optional<double> number(const std::string& name) const {
        const std::vector<double> all = numbers(name);
        return all.size() == 1 ? std::optional(all[0]) : std::nullopt;
    }
};

/// All the elements of an array, in the order in which they are stored.
SampleSource elementsOf(const Array& array) {
    const Plane& plane = array.plane;
    const int64_t count = elementCount(array.shape);
    SampleSource source = interleavedSource(plane.path, plane.encoding, false, 0, 0);
    source.strideBytes = plane.itemBytes;
    source.extents = plane.blocks;
    for (Extent& extent : source.extents)
        extent.sampleCount =
            plane.blocks.size() == 1 ? count : extent.sampleCount * (count / array.shape[timeAxisOf(array)]);
    keepWithin(source, plane.endOffset);
    return source;
}

/// Returns what must be added to a negative number of the signed type.
double makeUnsigned(Encoding& encoding) {
    using enum NumberType;
    for (const auto& [from, to] : {std::pair{I8, U8}, {I16, U16}, {I32, U32}, {I64, U64}}) {
        if (encoding.type == from) {
            encoding.type = to;
            return std::ldexp(1, 8 * bytesOf(to));
        }
    }
    return 0;
}

/// The stored numbers that stand for none.
struct Absent {
    std::vector<double> codes;
    double least = -endless;
    double most = endless;

    bool isPossible() const { return !codes.empty() || least > -endless || most < endless; }
    bool operator()(double stored) const {
        return stored < least || stored > most || std::ranges::find(codes, stored) != codes.end();
    }
};

Absent absentIn(const Array& array, const Attributes& attributes, double wrap) {
    const NumberType type = array.plane.encoding.type;
    const auto asStored = [&](double value) {
        // An attribute in doubles may describe floats.
        const bool single = type == NumberType::F32 && std::abs(value) < std::numeric_limits<float>::max();
        return single ? double(float(value)) : value < 0 ? value + wrap : value;
    };
    Absent absent{attributes.numbers("missing_value")};
    if (const auto fill = attributes.contains("_FillValue") ? attributes.number("_FillValue") : array.fill)
        absent.codes.push_back(*fill);
    std::erase_if(absent.codes, [](double code) { return std::isnan(code); });
    std::ranges::transform(absent.codes, absent.codes.begin(), asStored);

    const auto bound = [&](const std::string& name, double value, bool lower) {
        // Bounds in floats beside packed integers are meant for the values.
        const bool unpacked = !isFloat(type) && !attributes.at(name)->integers;
        if (unpacked && array.slope < 0)
            lower = !lower;
        const double stored =
            unpacked ? (value - array.intercept) / array.slope + (lower ? -0.5 : 0.5) : asStored(value);
        (lower ? absent.least : absent.most) = stored;
    };
    if (const std::vector<double> range = attributes.numbers("valid_range"); range.size() == 2) {
        bound("valid_range", range[0], true);
        bound("valid_range", range[1], false);
    }
    for (const char* name : {"valid_min", "valid_max"})
        if (const auto value = attributes.number(name))
            bound(name, *value, std::string_view(name) == "valid_min");
    return absent;
}

/// The array is copied only if it has such a number.
void maskAbsent(Input& input, const Absent& absent, Array& array) {
    const SampleSource elements = elementsOf(array);
    bool found = false;
    forEachBlock(input, elements, [&](std::span<double> block) {
        found = found || std::ranges::any_of(block, std::cref(absent));
    });
    // A long array takes a while to check, so the result is kept.
    if (elements.sampleCount() > 1 << 22)
        input.cache.path();
    if (!found)
        return;
    const SampleSource copy =
        mapped(input, elements, [&](double stored) { return absent(stored) ? NAN : stored; });
    Plane& plane = array.plane;
    int64_t offset = copy.extents[0].byteOffset;
    for (size_t block = 0; block < plane.blocks.size(); ++block) {
        plane.blocks[block].byteOffset = offset;
        offset += 8 * elements.extents[block].sampleCount;
    }
    plane = {copy.path, copy.encoding, false, 8, plane.blocks, offset};
}

void apply(Input& input, const Attributes& attributes, Array& array) {
    // An older way to say so of bytes is a valid range that only unsigned ones can fill.
    const std::vector<double> range = attributes.numbers("valid_range");
    const bool isUnsigned = attributes.contains("_Unsigned")
                                ? lowerCase(attributes.at("_Unsigned")->text) == "true"
                                : array.plane.encoding.type == NumberType::I8 && range.size() == 2 &&
                                      range[0] >= 0 && range[1] > 127 &&
                                      attributes.at("valid_range")->integers;
    const double wrap = isUnsigned ? makeUnsigned(array.plane.encoding) : 0;
    const auto conversion = attributes.number("conversion");
    const double slope = conversion ? *conversion : attributes.number("scale_factor").value_or(1);
    if (slope != 0) {
        array.slope = slope;
        array.intercept = attributes.number(conversion ? "offset" : "add_offset").value_or(0);
    }
    if (const Absent absent = absentIn(array, attributes, wrap);
        absent.isPossible() && !array.plane.complex && !array.imaginary && !array.halfFloats)
        maskAbsent(input, absent, array);
}

/// NWB keeps a further factor for each channel in an array beside "data".
void takeColumnFactors(Input& input, std::vector<Array>& arrays) {
    std::map<std::string, std::vector<double>> factors;
    std::erase_if(arrays, [&](const Array& array) {
        if (!array.path.ends_with("/channel_conversion") || elementCount(array.shape) > limits::channels)
            return false;
        std::vector<double>& list = factors[parentScope(array.path) + "/data"];
        forEachBlock(input, elementsOf(array),
                     [&](std::span<double> block) { list.insert(list.end(), block.begin(), block.end()); });
        return true;
    });
    for (Array& array : arrays)
        if (const auto found = factors.find(array.path); found != factors.end())
            array.columnFactors = found->second;
}

} // namespace

void applyConventions(Input& input, std::vector<Array>& arrays, const std::vector<Setting>& settings) {
    takeColumnFactors(input, arrays);
    std::map<std::string, Attributes> byPath;
    for (const Array& array : arrays)
        byPath[array.path];
    std::map<std::string, double> loneFactors;
    for (const Setting& setting : settings) {
        if (const auto own = byPath.find(setting.scope); own != byPath.end())
            own->second[setting.name] = &setting;
        if (setting.name == "channel_conversion" && setting.number)
            loneFactors[setting.scope + "/data"] = *setting.number;
    }
    for (Array& array : arrays) {
        if (loneFactors.contains(array.path))
            array.columnFactors = {loneFactors[array.path]};
        apply(input, byPath[array.path], array);
    }
}

std::optional<double> netcdfFill(NumberType type) {
    using enum NumberType;
    static const std::map<NumberType, double> fills{{I16, -32767},       {U16, 65535},    {I32, -2147483647},
                                                    {U32, 4294967295.0}, {I64, -0x1p63},  {U64, 0x1p64},
                                                    {F32, 0x1.ep122},    {F64, 0x1.ep122}};
    const auto found = fills.find(type);
    return found == fills.end() ? std::nullopt : std::optional(found->second);
}

} // namespace sidelobe::io
