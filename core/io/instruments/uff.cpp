#include "core/base/text.h"
#include "core/io/instruments/uff_fields.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/names.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"
#include "core/io/time/timed_channels.h"

#include <cmath>

// Follows SDRC's Universal File datasets 58 and 58b, "Function at Nodal DOF".

namespace sidelobe::io {
namespace {

using uff::numbersIn;

bool isDelimiter(std::string_view line) {
    return trimmed(line) == "-1";
}

/// Columns are counted from 0. NONE stands for an empty field.
std::string field(const std::string& line, size_t column, size_t width) {
    const std::string text(trimmed(std::string_view(line).substr(std::min(column, line.size()), width)));
    return lowerCase(text) == "none" ? "" : labelFromBytes(text);
}

struct Function {
    std::string title;
    std::string place; ///< the node and the direction
    std::string unit;
    std::string abscissaUnit;
    bool overTime = true;
    bool complex = false;
    bool doubles = false;
    bool even = true;
    int64_t count = 0;
    double minimum = 0;
    double increment = 0;
    int dataType = 0; ///< of the ordinate, such as 11 for a velocity
    bool rotation = false;
};

Function readFunctionHeader(const Input& input, ByteCursor& cursor) {
    std::array<std::string, 11> records;
    for (std::string& record : records)
        record = cursor.line();
    const std::vector<double> form = numbersIn(records[6]);
    const bool counted = form.size() >= 5 && form[1] >= 0 && form[1] < 1e10;
    if (!counted || (form[0] != 2 && form[0] != 4 && form[0] != 5 && form[0] != 6))
        throw input.error("is damaged: \"{}\" does not describe the values of a dataset 58.",
                          trimmed(records[6].substr(0, 80)));
    // Function types above 1 are spectra and the like. The abscissa's type 17 is time, and 18 frequency.
    const std::string functionType = field(records[5], 0, 5);
    const std::string abscissaType = field(records[7], 0, 10);
    Function function{
        .title = field(records[0], 0, 80),
        .place = fmt::format("node {} direction {}", field(records[5], 41, 10), field(records[5], 51, 4)),
        .unit = field(records[8], 47, 20),
        .abscissaUnit = field(records[7], 47, 20),
        .overTime = abscissaType == "17" || (isOneOf(functionType, "0 1") && isOneOf(abscissaType, "0 1")),
        .complex = form[0] >= 5,
        .doubles = form[0] == 4 || form[0] == 6,
        .even = form[2] != 0,
        .count = int64_t(form[1]),
        .minimum = form[3],
        .increment = form[4],
        .dataType = int(std::clamp(parseNumber(field(records[8], 0, 10)).value_or(0), 0.0, 1e3)),
        .rotation = std::abs(parseNumber(field(records[5], 51, 4)).value_or(0)) > 3};
    if (const std::string denominator = field(records[9], 47, 20); !denominator.empty() && !function.overTime)
        function.unit = fmt::format("({})/({})", function.unit, denominator);
    return function;
}

/// The abscissa is used only if the spacing is uneven.
struct Values {
    SampleSource abscissa;
    SampleSource ordinate;
};

Values layOut(const Function& function, const FileRange& range, Encoding abscissa, Encoding ordinate) {
    const int64_t abscissaBytes = function.even ? 0 : bytesOf(abscissa.type);
    Values values{interleavedSource(range.path, abscissa, false, range.offset, function.count),
                  interleavedSource(range.path, ordinate, function.complex, range.offset + abscissaBytes,
                                    function.count)};
    values.abscissa.strideBytes = values.ordinate.strideBytes += abscissaBytes;
    values.abscissa.extents[0].sampleCount = keepWithin(values.ordinate, range.offset + range.bytes);
    return values;
}

Values readAscii(Input& input, ByteCursor& cursor, const Function& function) {
    ValueWriter writer(input);
    while (cursor.remaining() > 0) {
        const std::string line = cursor.line();
        if (isDelimiter(line))
            break;
        std::vector<double> numbers = numbersIn(line);
        // The last number of a file that breaks off may lack its exponent.
        if (cursor.remaining() == 0 && !numbers.empty() && bytesAt(input.file, input.size - 1, 1) != "\n")
            numbers.pop_back();
        for (const double number : numbers)
            writer.add(number);
        input.reached(cursor.position());
    }
    return layOut(function, writer.finish(), {NumberType::F64}, {NumberType::F64});
}

void skipToDelimiter(ByteCursor& cursor) {
    while (cursor.remaining() > 0 && !isDelimiter(cursor.line())) {
    }
}

/// `form` holds the byte order, the float format, and the numbers of text lines and of bytes.
Values readBinary(const Input& input, ByteCursor& cursor, const Function& function,
                  const std::vector<double>& form) {
    if (form.size() < 4 || form[1] != 2)
        throw input.error("has a dataset 58b whose numbers are not in IEEE 754 format.");
    const Encoding ordinate{function.doubles ? NumberType::F64 : NumberType::F32, form[0] == 2};
    // Programs differ on whether the abscissa beside doubles is single, as it is in text.
    const int64_t pointBytes = int64_t(bytesOf(ordinate.type)) * (function.complex ? 2 : 1);
    const bool singleAbscissa = form[3] == double(function.count * (pointBytes + 4));
    const Values values =
        layOut(function, {input.path, cursor.position(), cursor.remaining()},
               singleAbscissa ? Encoding{NumberType::F32, ordinate.bigEndian} : ordinate, ordinate);
    cursor.skip(uint64_t(std::min(cursor.remaining(), function.count * values.ordinate.strideBytes)));
    skipToDelimiter(cursor);
    return values;
}

/// Dataset 164, or the older 156. Its second line has the factors.
uff::UnitSystem readUnitSystem(ByteCursor& cursor) {
    std::vector<double> factors;
    for (int line = 0; cursor.remaining() > 0; ++line) {
        const std::string text = cursor.line();
        if (isDelimiter(text))
            break;
        factors = line == 1 ? numbersIn(text) : factors;
    }
    return factors.size() >= 2 && factors[0] > 0 && factors[1] > 0 ? uff::UnitSystem{factors[0], factors[1]}
                                                                   : uff::UnitSystem();
}

Channel channelOf(Input& input, const Function& function, Values values, uff::UnitSystem system,
                  Recording& recording) {
    Channel channel{function.title.empty() ? function.place : function.title, function.unit, values.ordinate};
    if (channel.sampleCount() < function.count)
        recording.warnings.push_back(cutShortWarning(channel.sampleCount(), function.count));
    if (function.unit.empty() && function.overTime) {
        uff::applyDataType(function.dataType, function.rotation, system, channel);
        if (!channel.unit.empty())
            recording.notes.emplace_back("Where a function names no unit, it is that of its data type.");
    }
    const double unitSeconds = secondsPerUnit(function.abscissaUnit).value_or(1);
    if (function.overTime && function.even && function.increment > 0) {
        channel.rateHz = 1 / (function.increment * unitSeconds);
        channel.start = startAt(function.minimum * unitSeconds);
    } else if (function.overTime && !function.even) {
        values.abscissa.gain = unitSeconds;
        const TimeColumn time{'"' + channel.name + '"', measureTiming(input, values.abscissa),
                              [&] { return values.abscissa; }};
        applyTime(input, time, std::array{&channel}, recording);
    }
    return channel;
}

} // namespace

bool isUff(const Input& input) {
    const std::string_view start = trimmed(input.head);
    const size_t feed = start.find('\n');
    if (feed == std::string_view::npos || !isDelimiter(start.substr(0, feed)))
        return false;
    // A column of numbers may start with -1 too.
    const std::string_view next = start.substr(feed + 1, 6);
    const bool padded =
        input.head.find("    -1") != std::string::npos && isOneOf(trimmed(next), "58 151 164");
    return padded || isOneOf(input.extension, "uff unv uff58 uf");
}

Recording readUff(Input& input) {
    Recording recording{.format = "UFF 58"};
    ByteCursor cursor(input.file);
    std::vector<Function> functions;
    uff::UnitSystem system;
    try {
        while (cursor.remaining() > 0) {
            const std::string line = lowerCase(trimmed(cursor.line()));
            if (line.empty() || isDelimiter(line))
                continue;
            if (line == "164" || line == "156") {
                system = readUnitSystem(cursor);
                continue;
            }
            const bool binary = line.starts_with("58b");
            if (!binary && line != "58" && !line.starts_with("58 ")) {
                skipToDelimiter(cursor);
                continue;
            }
            const Function function = readFunctionHeader(input, cursor);
            const Values values = binary ? readBinary(input, cursor, function, numbersIn(line.substr(3)))
                                         : readAscii(input, cursor, function);
            recording.channels.push_back(channelOf(input, function, values, system, recording));
            functions.push_back(function);
            input.checkChannelCount(std::ssize(functions));
        }
    } catch (const CutShort&) {
        recording.warnings.emplace_back("The file is cut short. What it holds was read.");
    }
    if (functions.empty())
        throw input.error(
            "is a universal file with no whole dataset 58, which is the one that holds signals.");
    std::map<std::string, int> titleCounts;
    for (const Function& function : functions)
        ++titleCounts[function.title];
    for (size_t index = 0; index < functions.size(); ++index)
        if (!functions[index].title.empty() && titleCounts[functions[index].title] > 1)
            recording.channels[index].name += ", " + functions[index].place;
    if (const auto others = std::ranges::count(functions, false, &Function::overTime); others > 0)
        recording.warnings.push_back(fmt::format(
            "{} function(s), such as spectra, do not run over time, so they have no rate.", others));
    return recording;
}

} // namespace sidelobe::io
