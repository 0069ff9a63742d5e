#include "core/io/options.h"

#include "core/base/given.h"
#include "core/io/support/limits.h"

#include <fmt/format.h>

namespace sidelobe {

const ParameterList& meaningOptions() {
    static const ParameterList table{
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
    };
    return table;
}

const ParameterList& openOptionsTable() {
    static const ParameterList layout{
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
    static const ParameterList table = meaningOptions() + layout;
    return table;
}

namespace io {
ReadOptions parseOptions(const OpenOptions& options) {
    static const std::map<std::string, char> marks{{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},
                                                   {"space", ' '}, {"bar", '|'},       {"point", '.'}};
    constexpr int64_t largestOffset = 1'000'000'000'000'000;
    const Given given(options, openOptionsTable(), "A file");
    if (given.number("gain") == 0)
        throw given.refusal("gain", "a number other than zero");
    for (const auto& [one, other] : {std::pair{"iq", "no-iq"}, std::pair{"resample", "keep-rows"}})
        if (given.has(one) && given.has(other))
            throw Error(ErrorKind::Usage, fmt::format("Give either --{} or --{}, not both.", one, other));

    const auto text = [&](const char* name) { return given.text(name).value_or(""); };
    const auto mark = [&](const char* name) {
        return given.has(name) ? std::optional(marks.at(text(name))) : std::nullopt;
    };
    return {.rateHz = given.positive("rate"),
            .centerHz = given.number("center"),
            .gain = given.number("gain").value_or(1),
            .unit = given.text("unit"),
            .iq = given.has("iq") || given.has("no-iq") ? std::optional(given.has("iq")) : std::nullopt,
            .rawFormat = text("format"),
            .bigEndian = given.has("big-endian"),
            .offsetBytes = given.whole("offset", 0, largestOffset).value_or(0),
            .rawChannels = int(given.whole("channels", 1, limits::channels).value_or(1)),
            .encoding = text("encoding"),
            .separator = mark("separator"),
            .decimalMark = mark("decimal"),
            .skipRows = given.whole("skip-rows", 0, largestOffset).value_or(0),
            .emptyRows = text("empty-rows"),
            .joinTables = given.text("tables") == "join",
            .timeColumn = text("time-column"),
            .timeUnit = text("time-unit"),
            .dateOrder = text("date-order"),
            .resample = given.has("resample"),
            .keepRows = given.has("keep-rows")};
}

} // namespace io
} // namespace sidelobe
