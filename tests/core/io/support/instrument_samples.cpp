#include "tests/core/io/support/samples.h"

#include <fmt/core.h>

namespace sidelobe::testing {
namespace {

constexpr uint32_t newList = 0b1110;
constexpr uint32_t moreMetadata = 0b1010;
constexpr uint32_t dataOnly = 0b1000;
constexpr uint32_t interleaved = 1 << 5;

struct TdmsWriter {
    bool bigEndian = false;

    Bytes bytes() const { return {bigEndian}; }
    std::string text(const std::string& letters) const { return bytes().size(letters).add(letters).text; }
    std::string number(const std::string& name, double value) const {
        return bytes().add(text(name)).words({10}).put({value}).text;
    }
    std::string word(const std::string& name, const std::string& value) const {
        return bytes().add(text(name)).words({0x20}).add(text(value)).text;
    }
    std::string index(uint32_t type, uint64_t count) const {
        return bytes().words({20, type, 1}).put({count}).text;
    }

    std::string channel(const std::string& name, const std::string& rawIndex,
                        const std::vector<std::string>& properties = {}) const {
        Bytes object =
            bytes().add(text("/'g'/'" + name + "'")).add(rawIndex).words({uint32_t(properties.size())});
        for (const std::string& property : properties)
            object.add(property);
        return object.text;
    }

    std::string segment(uint32_t contents, const std::vector<std::string>& objects,
                        const std::string& data) const {
        Bytes metadata = bytes();
        if (!objects.empty())
            metadata.words({uint32_t(objects.size())});
        for (const std::string& object : objects)
            metadata.add(object);
        const uint64_t size = metadata.text.size();
        return Bytes().add("TDSm").words({contents | (bigEndian ? 64U : 0)}).text +
               bytes()
                   .words({4713})
                   .put<uint64_t>({size + data.size(), size})
                   .add(metadata.text)
                   .add(data)
                   .text;
    }
    std::string shorts(std::initializer_list<int16_t> values) const { return bytes().put(values).text; }
};

void addTdms(std::vector<Sample>& samples) {
    const TdmsWriter w;
    const TdmsWriter big{true};
    const std::vector<std::string> pair{
        w.channel("a", w.index(2, 2), {w.number("wf_increment", 0.01), w.word("unit_string", "V")}),
        w.channel("b''s", w.index(2, 2))};
    const std::string first = w.segment(newList, pair, w.shorts({1, 2, -1, -2, 3, 4, -3, -4}));
    const std::string withoutB =
        w.segment(moreMetadata, {w.channel("b''s", w.bytes().words({~0U}).text)}, w.shorts({7, 8}));
    const std::string mixed = big.segment(dataOnly | interleaved, {}, big.shorts({5, -5, 6, -6}));
    samples.push_back(
        {"segments.tdms", first + mixed + withoutB, "a [V] 100 Hz: 1 2 3 4 5 6 7 8; b's: -1 -2 -3 -4 -5 -6"});
    samples.push_back(
        {"cut.tdms", first.substr(0, first.size() - 5), "a [V] 100 Hz: 1 2 3; b's: -1 -2", "cut short"});

    const std::string slower = w.channel("a", w.index(2, 1), {w.number("wf_increment", 0.5)});
    samples.push_back({"two rates.tdms", first + w.segment(newList, {slower}, w.shorts({5})),
                       "a [V] 100 Hz: 1 2 3 4 5; b's: -1 -2 -3 -4", "changes within the file"});

    const auto scaledBy = [&](double slope) {
        return w.segment(newList,
                         {w.channel("a", w.index(2, 2),
                                    {w.word("NI_Scale[0]_Scale_Type", "Linear"),
                                     w.number("NI_Scale[0]_Linear_Slope", slope),
                                     w.number("NI_Scale[0]_Linear_Y_Intercept", 0)})},
                         w.shorts({1, 2}));
    };
    const auto inUnit = [&](const std::string& unit) {
        return w.segment(newList, {w.channel("a", w.index(2, 1), {w.word("unit_string", unit)})},
                         w.shorts({1}));
    };
    samples.push_back({"new scale.tdms", scaledBy(1) + scaledBy(10) + scaledBy(10), "a: 1 2 10 20 10 20"});
    samples.push_back({"new unit.tdms", inUnit("V") + inUnit("mV"), "a [mV]: 1 1", "may be off"});

    const auto daqmx = [&](uint32_t byteOffset) {
        return w.bytes()
            .words({0x1269, ~0U, 1})
            .put<uint64_t>({2})
            .words({1, 3, 0, byteOffset, 0, 0, 1, 4})
            .text;
    };
    const std::vector<std::string> linear{
        w.word("NI_Scale[1]_Scale_Type", "Linear"), w.number("NI_Scale[1]_Linear_Slope", 0.5),
        w.number("NI_Scale[1]_Linear_Y_Intercept", 1), w.number("NI_Scale[1]_Linear_Input_Source", 0)};
    std::vector<std::string> cubic{w.word("NI_Scale[1]_Scale_Type", "Polynomial")};
    for (const int power : {0, 1, 2, 3})
        cubic.push_back(w.number(fmt::format("NI_Scale[1]_Polynomial_Coefficients[{}]", power), 1));
    samples.push_back({"daqmx.tdms",
                       w.segment(newList, {w.channel("a", daqmx(0), linear), w.channel("b", daqmx(2), cubic)},
                                 w.shorts({2, 2, -4, 3})),
                       "a: 2 -1; b: 15 40"});
    samples.push_back(
        {"untyped thermocouple.tdms",
         w.segment(newList,
                   {w.channel("a", w.index(2, 2), {w.word("NI_Scale[0]_Scale_Type", "Thermocouple")})},
                   w.shorts({1, 2})),
         "a [unscaled]: 1 2", "cannot be applied"});
    const std::vector<std::string> difference{w.word("NI_Scale[0]_Scale_Type", "Linear"),
                                              w.number("NI_Scale[0]_Linear_Slope", 10),
                                              w.number("NI_Scale[0]_Linear_Y_Intercept", 0),
                                              w.word("NI_Scale[1]_Scale_Type", "Subtract"),
                                              w.number("NI_Scale[1]_Subtract_Left_Operand_Input_Source", ~0U),
                                              w.number("NI_Scale[1]_Subtract_Right_Operand_Input_Source", 0)};
    samples.push_back({"subtract.tdms",
                       w.segment(newList, {w.channel("a", w.index(2, 2), difference)}, w.shorts({1, 2})),
                       "a: 9 18", "may be off"});
    const std::string stamps =
        big.bytes().put<uint64_t>({3'800'000'000, 0, 3'800'000'000, uint64_t(1) << 62}).text;
    samples.push_back(
        {"stamps.tdms",
         big.segment(newList, {big.channel("when", big.index(0x44, 2)), big.channel("a", big.index(2, 2))},
                     stamps + big.shorts({1, 2})),
         "a 4 Hz: 1 2"});
}

std::string keysightWaveform(const std::string& label, uint16_t kind, uint16_t pointBytes,
                             const std::string& data, bool longSizes) {
    Bytes waveform;
    waveform.words({140, 1, 1}).upTo(32).put({0.001, 0.0}).words({2, 1}).upTo(112).add(label).upTo(140);
    waveform.words({longSizes ? 16U : 12U}).put({kind, pointBytes}).size(data);
    return waveform.upTo(longSizes ? 156 : 152).add(data).text;
}

std::string lecroyFile(bool bigEndian) {
    Bytes file{bigEndian, "WAVEDESC"};
    file.upTo(16).add("LECROY_2_3").upTo(32).put<uint16_t>({1, !bigEndian}).words({346, 4, 0, 0, 0, 0, 4});
    file.upTo(156).put({0.5F, 1.0F}).upTo(176).put({0.25F}).upTo(196).add("V").upTo(244).add("S");
    return "#9000000354" + file.upTo(344).put<uint16_t>({2}).add("note").put<int16_t>({4, -2}).text;
}

/// Four points at 4 Hz, of which these are valid, and perhaps a pair of peaks for each two.
std::string lecroyPoints(uint32_t first, uint32_t last, const std::string& pairs) {
    Bytes file{false, "WAVEDESC"};
    file.upTo(16).add("LECROY_2_3").upTo(32).put<uint16_t>({0, 1}).words({346, 0, 0, 0, 0, 0, 4}).size(pairs);
    file.upTo(124)
        .words({first, last})
        .upTo(152)
        .put<int16_t>({2, 0})
        .put({1.0F, 0.0F})
        .upTo(176)
        .put({0.25F});
    return file.upTo(316)
        .put<uint16_t>({uint16_t(pairs.empty() ? 0 : 9)})
        .upTo(346)
        .add("\1\2\3\4" + pairs)
        .text;
}

std::string uffDataset(const std::string& kind, const std::string& form, const std::string& data,
                       const std::string& unit = "Pa", int dataType = 21) {
    return fmt::format(
        "    -1\n    58{}\nMic\nNONE\nNONE\nNONE\nNONE\n    1\n{}\n{:<47}s\n{:<47}{}\nNONE\nNONE\n{}    -1\n",
        kind, form, "        17", fmt::format("{:>10}", dataType), unit, data);
}

void addOscilloscopes(std::vector<Sample>& samples) {
    const std::string floats = Bytes().put({0.5F, -2.0F}).text;
    const std::string isf =
        ":WFMP:BYT_N 1;ENC BIN;BN_F RP;WFI \"Ch1, DC; 2V\";XUN \"s\";XIN 1.0E-3;YUN \"V\";"
        "YMU 0.5;YOF 128;YZE 1;";
    samples.insert(samples.end(),
                   {{"keysight.bin",
                     Bytes().add("AG10").words({0, 2}).text + keysightWaveform("1", 1, 4, floats, false) +
                         keysightWaveform("POD", 6, 1, "\x05\x80", false),
                     "1 [V] 1000 Hz: 0.5 -2; POD 1000 Hz: 5 128"},
                    {"rigol.bin",
                     Bytes().add("RG03").words({0, 0, 2}).text + keysightWaveform("CH1", 1, 4, floats, true),
                     "CH1 [V] 1000 Hz: 0.5 -2", "cut short"},
                    {"little.trc", lecroyFile(false), "C3 [V] 4 Hz: 1 -2"},
                    {"big.trc", lecroyFile(true), "C3 [V] 4 Hz: 1 -2"},
                    {"stopped early.trc", lecroyPoints(1, 2, ""), "C1 4 Hz: 2 3"},
                    {"peaks.trc", lecroyPoints(0, 3, "\5\xfe\7\xfd"),
                     "C1 4 Hz: 1 2 3 4; C1 min 2 Hz: -2 -3; C1 max 2 Hz: 5 7"},
                    {"short.isf", isf + ":CURV #12\x82\x7c", "Ch1 [V] 1000 Hz: 2 -1"},
                    {"ascii.isf", isf + "ENC ASC;:CURVE 130,124\n", "Ch1 [V] 1000 Hz: 2 -1"},
                    {"peaks.isf", isf + "PT_F ENV;:CURV #14\x7c\x82\x7e\x84",
                     "Ch1 min [V] 500 Hz: -1 0; Ch1 max [V] 500 Hz: 2 3"},
                    {"two.isf", isf + ":CURV #11\x82\n" + isf + ":CURV #19\x7c",
                     "Ch1 [V] 1000 Hz: 2; Ch1 [V] 1000 Hz: -1", "cut short"}});
}

} // namespace

std::string thermocoupleTdms(std::initializer_list<int16_t> stored) {
    const TdmsWriter w;
    const std::string twoScalers = w.bytes()
                                       .words({0x1269, ~0U, 1})
                                       .put<uint64_t>({2})
                                       .words({2, 3, 0, 0, 0, 0, 3, 0, 2, 0, 1, 1, 4})
                                       .text;
    std::vector<std::string> scales{w.word("NI_Scale[3]_Scale_Type", "Add"),
                                    w.number("NI_Scale[3]_Add_Left_Operand_Input_Source", 0),
                                    w.number("NI_Scale[3]_Add_Right_Operand_Input_Source", 2)};
    for (const int id : {2, 4}) {
        const std::string prefix = fmt::format("NI_Scale[{}]_", id);
        scales.insert(scales.end(), {w.word(prefix + "Scale_Type", "Thermocouple"),
                                     w.number(prefix + "Thermocouple_Thermocouple_Type", 10073),
                                     w.number(prefix + "Thermocouple_Scaling_Direction", id == 2 ? 1 : 0),
                                     w.number(prefix + "Thermocouple_Input_Source", id - 1)});
    }
    return w.segment(newList, {w.channel("a", twoScalers, scales)}, w.shorts(stored));
}

std::vector<Sample> instrumentSamples() {
    std::vector<Sample> samples{
        {"text.uff",
         "    -1\n   164\nunits\n    -1\n" +
             uffDataset("", "2 3 1 0 1.0E-02 0", "  1.00000E+00-2.50000D+00\n 3.0E0 0.0\n"),
         "Mic [Pa] 100 Hz: 1 -2.5 3"},
        {"touching.uff",
         uffDataset("", "2 4 1 0 1 0", "1.0000000E+002.5000000E+00  1.50000-100  2.00000+100\n"),
         "Mic [Pa] 1 Hz: 1 2.5 1.5e-100 2e+100"},
        {"latin1.uff", uffDataset("", "2 1 1 0 1 0", "2\n", "m/s\xb2"), "Mic [m/s\u00b2] 1 Hz: 2"},
        {"millimetres.uff",
         "    -1\n   164\n5\n1.0D+03 1.0D+03 1.0D+00\n0\n    -1\n" +
             uffDataset("", "2 1 1 0 1 0", "2\n", "NONE", 11) +
             uffDataset("", "2 1 1 0 1 0", "2\n", "NONE", 15),
         "Mic, node  direction [mm/s] 1 Hz: 2; Mic, node  direction [Pa] 1 Hz: 2000"},
        {"uneven.uff", uffDataset("", "5 2 0 0 0 0", " 0.0 1.0 2.0 0.5 3.0 4.0\n"), "Mic [Pa] 2 Hz: 1 2 3 4"},
        {"binary.uff", uffDataset("b 2 2 11 16", "4 2 1 0 0.5 0", Bytes{true}.put({1.5, -2.0}).text),
         "Mic [Pa] 2 Hz: 1.5 -2"}};
    addTdms(samples);
    addOscilloscopes(samples);
    return samples;
}

} // namespace sidelobe::testing
