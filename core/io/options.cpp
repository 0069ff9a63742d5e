#include "core/io/options.h"

#include "core/base/text.h"
#include "core/io/support/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {

std::span<const OpenOption> openOptionsTable() {
    static const std::vector<OpenOption> table{
        {"rate", "HZ", "Sample rate, in place of the file's own"},
        {"center", "HZ", "Centre frequency of complex channels"},
        {"gain", "X", "Multiply every value by this, such as a sensor's units per volt"},
        {"unit", "U", "Unit of the values, after the gain"},
        {"sensitivity", "S", "The sensor's output for one unit, such as 50mV/Pa or 100mV/g"},
        {"db-reference", "REF",
         "What decibels are relative to: dBFS[:PEAK], dBV, dBmV, dBuV, dBu, dBm[:OHMS], dBSPL or an RMS "
         "value"},
        {"calibrate", "LIST",
         "Those four for single channels, such as "
         "\"0:sensitivity=50mV/Pa,db-reference=dBSPL;1:gain=2,unit=V\""},
        {"iq", "", "Take channels 0 and 1, 2 and 3, and so on as I and Q"},
        {"no-iq", "", "Keep the two channels of an SDR program's WAV file apart"},
        {"format",
         "TYPE",
         "Read the file as raw samples of this type; c is complex",
         {"cf64", "cf32", "ci32", "ci16", "ci8", "cu8", "f64", "f32", "i32", "i16", "i8", "u8"}},
        {"big-endian", "", "Raw files: the most significant byte comes first"},
        {"offset", "BYTES", "Raw files: bytes to skip at the start"},
        {"channels", "N", "Raw files: the number of interleaved channels"},
        {"encoding", "NAME",
         "Text: the encoding, such as latin1, if it is not UTF-8 and has no byte-order mark"},
        {"separator",
         "NAME",
         "Text: what lies between columns",
         {"comma", "semicolon", "tab", "space", "bar"}},
        {"decimal", "MARK", "Text: the decimal mark", {"point", "comma"}},
        {"skip-rows", "N", "Text: lines to ignore at the start"},
        {"empty-rows",
         "ACTION",
         "Text: skip empty rows, or take them as missing samples",
         {"skip", "missing"}},
        {"tables",
         "ACTION",
         "Text: read tables below each other as channels of their own, or as one",
         {"split", "join"}},
        {"date-order", "ORDER", "Text: the order of day, month and year in dates", {"dmy", "mdy", "ymd"}},
        {"time-column", "COLUMN", "The column or array that holds time: its name, its index from 0, or none"},
        {"time-unit", "UNIT", "The unit of that time", {"s", "ms", "us", "ns", "ps", "min", "h", "d"}},
        {"resample", "", "Take each sample as made at its stamp, and interpolate onto an even grid"},
        {"keep-rows", "", "Take the rows as stored and as evenly spaced, and ignore start times"},
    };
    return table;
}

namespace io {
namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& value, const std::string& wanted) {
    throw Error(ErrorKind::Usage, fmt::format("--{} must be {}, not \"{}\".", name, wanted, value));
}

void checkKnown(const std::string& name, const std::string& value) {
    const auto table = openOptionsTable();
    const auto option = std::ranges::find(table, name, &OpenOption::name);
    if (option == table.end())
        throw Error(ErrorKind::Usage, fmt::format("There is no file option --{}.", name));
    if (option->valueName.empty() && value != "true" && value != "false")
        refuse(name, value, "true or false");
    if (!option->choices.empty() && std::ranges::count(option->choices, lowerCase(value)) == 0)
        refuse(name, value, fmt::format("one of {}", fmt::join(option->choices, ", ")));
}

double numberIn(const std::string& name, const std::string& value) {
    const auto number = parseNumber(value);
    if (!number)
        refuse(name, value, "a number such as 48000, 2.4e6 or 2.4M");
    return *number;
}

int64_t wholeNumberIn(const std::string& name, const std::string& value, int64_t least, int64_t most) {
    const auto number = parseNumber(value);
    if (!number || *number != std::floor(*number) || *number < double(least) || *number > double(most))
        refuse(name, value, fmt::format("a whole number from {} to {}", least, most));
    return int64_t(*number);
}

void parseOption(const std::string& name, const std::string& value, ReadOptions& parsed) {
    static const std::map<std::string, char> marks{{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},
                                                   {"space", ' '}, {"bar", '|'},       {"point", '.'}};
    constexpr int64_t largestOffset = 1'000'000'000'000'000;
    const std::string choice = lowerCase(value);
    if (name == "rate") {
        parsed.rateHz = numberIn(name, value);
        if (*parsed.rateHz <= 0)
            refuse(name, value, "above zero");
    } else if (name == "gain") {
        parsed.gain = numberIn(name, value);
        if (parsed.gain == 0)
            refuse(name, value, "a number other than zero");
    } else if (name == "center")
        parsed.centerHz = numberIn(name, value);
    else if (name == "unit")
        parsed.unit = value;
    else if ((name == "iq" || name == "no-iq") && value == "true") {
        if (parsed.iq)
            throw Error(ErrorKind::Usage, "Give either --iq or --no-iq, not both.");
        parsed.iq = name == "iq";
    } else if (name == "format")
        parsed.rawFormat = choice;
    else if (name == "big-endian")
        parsed.bigEndian = value == "true";
    else if (name == "offset")
        parsed.offsetBytes = wholeNumberIn(name, value, 0, largestOffset);
    else if (name == "channels")
        parsed.rawChannels = int(wholeNumberIn(name, value, 1, limits::channels));
    else if (name == "encoding")
        parsed.encoding = value;
    else if (name == "separator")
        parsed.separator = marks.at(choice);
    else if (name == "decimal")
        parsed.decimalMark = marks.at(choice);
    else if (name == "skip-rows")
        parsed.skipRows = wholeNumberIn(name, value, 0, largestOffset);
    else if (name == "empty-rows")
        parsed.emptyRows = choice;
    else if (name == "tables")
        parsed.joinTables = choice == "join";
    else if (name == "date-order")
        parsed.dateOrder = choice;
    else if (name == "time-column")
        parsed.timeColumn = value;
    else if (name == "time-unit")
        parsed.timeUnit = choice;
    else if (name == "resample")
        parsed.resample = value == "true";
    else if (name == "keep-rows")
        parsed.keepRows = value == "true";
}

} // namespace

ReadOptions parseOptions(const OpenOptions& options) {
    ReadOptions parsed;
    for (const auto& [name, value] : options) {
        checkKnown(name, value);
        parseOption(name, value, parsed);
    }
    if (parsed.resample && parsed.keepRows)
        throw Error(ErrorKind::Usage, "Give either --resample or --keep-rows, not both.");
    return parsed;
}

} // namespace io
} // namespace sidelobe
