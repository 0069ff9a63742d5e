// EDF, COMTRADE, netCDF-3 and Midas BLUE.

#include "tests/core/io/support/samples.h"

#include <fmt/core.h>

#include <array>

namespace sidelobe::testing {
namespace {

using namespace std::string_literals;

struct EdfSignal {
    const char* label;
    const char* unit;
    std::array<int, 4> ranges; ///< physical, then digital
    int count;
};

std::string edfHeader(const std::string& version, const std::string& kind, int records,
                      const std::vector<EdfSignal>& list) {
    std::string header = fmt::format("{:8}{:160}05.03.2410.00.00{:<8}{:44}{:<8}0.5     {:<4}", version, "X",
                                     256 * (list.size() + 1), kind, records, list.size());
    const auto add = [&](size_t width, const auto& field) {
        for (const EdfSignal& signal : list) {
            const std::string text = fmt::format("{}", field(signal));
            header += text + std::string(width - text.size(), ' ');
        }
    };
    const auto nothing = [](const EdfSignal&) { return ""; };
    add(16, [](const EdfSignal& signal) { return signal.label; });
    add(80, nothing);
    add(8, [](const EdfSignal& signal) { return signal.unit; });
    for (size_t end = 0; end < 4; ++end)
        add(8, [&](const EdfSignal& signal) { return signal.ranges[end]; });
    add(80, nothing);
    add(8, [](const EdfSignal& signal) { return signal.count; });
    add(32, nothing);
    return header;
}

void addEdf(std::vector<Sample>& samples) {
    const EdfSignal fast{"Fp1", "\xb5V", {0, 100, -100, 100}, 2};
    const EdfSignal slow{"T", "degC", {10, -10, -10, 10}, 1};
    const std::string records = Bytes().put<int16_t>({0, 20, 3, -100, 100, -4}).text;
    const std::string both = "Fp1 [\u00b5V] 4 Hz: 50 60 0 100; T [degC] 2 Hz: -3 4";
    const auto withOnset = [](const std::string& lists) {
        return Bytes().put<int16_t>({3}).add(lists).upTo(22).text;
    };
    samples.insert(samples.end(),
                   {{"two rates.edf", edfHeader("0", "", 2, {fast, slow}) + records, both},
                    {"not closed.edf", edfHeader("0", "", -1, {fast, slow}) + records + "x", both},
                    {"cut.edf", edfHeader("0", "", 9, {fast, slow}) + records, both, "cut short"},
                    {"no range.edf", edfHeader("0", "", 1, {{"a", "V", {0, 1, 5, 5}, 1}}) + "\7\0"s,
                     "a [V] 2 Hz: 7", "may be off"},
                    {"paused.edf",
                     edfHeader("0", "EDF+D", 2, {slow, {"EDF Annotations", "", {0, 1, 0, 1}, 10}}) +
                         withOnset("+0\24\24\0+1.5\24go\24"s) + withOnset("+1.5\24\24"),
                     "T [degC] 2 Hz: -3 nan nan -3", "1 gap(s)"},
                    {"24 bits.bdf",
                     edfHeader("\377BIOSEMI", "24BIT", 1, {{"A1", "uV", {-1, 1, -2097152, 2097152}, 2}}) +
                         "\0\0\x10\0\0\xf8"s,
                     "A1 [uV] 4 Hz: 0.5 -0.25"}});
}

std::string comtradeFile(const std::string& rates, const std::string& type, const std::string& data) {
    return "--- file type: CFG "
           "---\r\nNorth,7,2013\r\n2,1A,1D\r\n1,Ia,A,,A,0.5,1,0,-32767,32767,1,1,P\r\n1,Trip,,,0\r\n50\r\n" +
           rates + "\r\n05/03/2024,10:00:00.000000\r\n05/03/2024,10:00:00.001000\r\n" + type +
           "\r\n2\r\n+1,+1\r\n0,0\r\n--- file type: DAT " + type + " ---\r\n" + data;
}

template <class Number>
std::string comtradeRecords(Number missing) {
    Bytes records;
    for (const Number value : {Number(2), missing, Number(-6)})
        records.words({1, 0}).put({value}).put({uint16_t(value == 2 ? 0 : 1)});
    return records.text;
}

void addComtrade(std::vector<Sample>& samples) {
    const std::string rate = "1\r\n1000,3";
    const std::string summary = "Ia [A] 1000 Hz: 2 nan -2; Trip 1000 Hz: 0 1 1";
    const std::string rows = "1,0,2,0\r\n2,500,,1\r\n3,1000,-6,1\r\n";
    samples.insert(
        samples.end(),
        {{"ascii.cff", comtradeFile(rate, "ASCII", rows), summary},
         {"stamps.cff", comtradeFile("0\r\n0,3", "ASCII", rows), summary},
         {"no rates.cff", comtradeFile("0\r\n50,3", "ASCII", rows), summary},
         {"lost row.cff",
          comtradeFile("1\r\n1000,5", "ASCII", "1,,2,1\r\n2,,2,1\r\n3,,2,1\r\n5,,2,1\r\n6,,2,1\r\n"),
          "Ia [A] 1000 Hz: 2 2 2 2 2 2; Trip 1000 Hz: 1 1 1 1 1 1", "skips 1 number"},
         {"cut.cff", comtradeFile("1\r\n1000,9", "ASCII", rows + "4,15"), summary, "cut short"},
         {"two rates.cff", comtradeFile("2\r\n1000,2\r\n500,3", "ASCII", "1,,2,1\r\n2,,2,1\r\n3,,2,1\r\n"),
          "Ia [A] 1000 Hz: 2 2 2 2; Trip 1000 Hz: 1 1 1 1", "rate changes"},
         {"16 bits.cff", comtradeFile(rate, "BINARY", comtradeRecords<int16_t>(INT16_MIN)), summary},
         {"32 bits.cff", comtradeFile(rate, "BINARY32", comtradeRecords<int32_t>(INT32_MIN)), summary},
         {"floats.cff", comtradeFile(rate, "FLOAT32", comtradeRecords(-0x1.fffffep127F)), summary}});
}

/// Time, and bytes that are unsigned, scaled and once missing, in three records.
std::string netcdfFile(char version, uint32_t recordCount) {
    Bytes file{true, "CDF"s + version};
    const auto count = [&](uint32_t value) {
        return version == 5 ? file.put<uint64_t>({value}) : file.words({value});
    };
    const auto text = [&](const std::string& letters) {
        count(uint32_t(letters.size()));
        file.add(letters).upTo((file.text.size() + 3) / 4 * 4);
    };
    const auto list = [&](uint32_t tag, uint32_t length) {
        file.words({tag});
        count(length);
    };
    const auto attribute = [&](const std::string& name, uint32_t type, const std::string& value) {
        text(name);
        list(type, uint32_t(type == 5 ? 1 : value.size()));
        file.add(value).upTo((file.text.size() + 3) / 4 * 4);
    };
    const auto variable = [&](const std::string& name, uint32_t attributeCount) {
        text(name);
        count(1);
        count(0);
        list(12, attributeCount);
    };
    const auto place = [&](uint32_t type, uint32_t offset) {
        list(type, 4);
        return version == 1 ? file.words({offset}) : file.put<uint64_t>({offset});
    };
    count(recordCount);
    list(10, 1);
    text("time");
    count(0);
    list(0, 0);
    list(11, 2);
    variable("time", 1);
    attribute("units", 2, "minutes since 2024-03-05");
    place(4, 512);
    variable("p", 4);
    attribute("units", 2, "Pa");
    attribute("_Unsigned", 2, "true");
    attribute("_FillValue", 1, "\xff");
    attribute("scale_factor", 5, Bytes{true}.put({0.5F}).text);
    place(1, 516);
    return file.upTo(512).words({0, 200U << 24, 1, 255U << 24, 2, 3U << 24}).text;
}

std::string blueFile(bool bigEndian, uint32_t kind, const std::string& letters, const std::string& data) {
    const std::string order = bigEndian ? "IEEE" : "EEEI";
    Bytes file{bigEndian, "BLUE" + order + order};
    file.upTo(24).words({2, 24}).put({512.0, double(data.size())}).words({kind}).add(letters);
    file.upTo(256)
        .put({0.0, 0.001})
        .words({kind == 1000 ? 1U : 3U, 2})
        .put({0.0, 0.5})
        .words({1})
        .upTo(512)
        .add(data);
    return file.upTo(1024)
        .words({24})
        .put<uint16_t>({16})
        .add("\7D")
        .put({1e8})
        .add("RF_FREQ")
        .upTo(1048)
        .text;
}

} // namespace

std::vector<Sample> loggerSamples() {
    const std::string pressure = "p [Pa] 0.01666667 Hz: 100 nan 1.5";
    std::vector<Sample> samples{
        {"classic.nc", netcdfFile(1, 3), pressure},
        {"long offsets.nc", netcdfFile(2, UINT32_MAX), pressure},
        {"long counts.nc", netcdfFile(5, 9), pressure, "cut short"},
        {"iq.blue", blueFile(true, 1000, "CI", Bytes{true}.put<int16_t>({1, -2, 3, 4}).text),
         "Channel 0 1000 Hz at 100000000: 1 -2 3 4"},
        {"frames.blue", blueFile(false, 2000, "SF", Bytes().put({1.0F, 2.0F, 3.0F, 4.0F}).text),
         "Channel 0 2 Hz: 1 3; Channel 1 2 Hz: 2 4"}};
    addEdf(samples);
    addComtrade(samples);
    return samples;
}

} // namespace sidelobe::testing
