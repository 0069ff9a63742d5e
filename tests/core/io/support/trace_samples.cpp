// Tektronix WFM, Rigol WFM, Siglent BIN and sigrok.

#include "tests/core/io/support/samples.h"

namespace sidelobe::testing {
namespace {

using namespace std::string_literals;

/// Each frame has the points 2, -4, 6 and 8 at 4 Hz, between two that are only for the screen.
std::string tektronixFile(char version, bool bigEndian, uint32_t storage, uint32_t frameCount, bool iq) {
    const size_t vertical = version == '1' ? 166 : 168;
    const size_t horizontal = version == '1' ? 478 : version == '2' ? 480 : 488;
    const size_t update = version == '1' ? 766 : version == '2' ? 768 : 784;
    Bytes file{bigEndian, (bigEndian ? "\xf0\xf0:WFM#00" : "\x0f\x0f:WFM#00") + std::string(1, version)};
    file.upTo(15)
        .add("\2")
        .words({1000})
        .upTo(40)
        .add("Ch")
        .upTo(72)
        .words({frameCount - 1})
        .upTo(122)
        .words({2});
    file.upTo(vertical).put({0.5, 1.0}).words({0}).add("V").upTo(vertical + 72).words({0, storage});
    file.upTo(horizontal).put({0.25, -1.0}).words({0}).add("s").upTo(update + 20).words({100});
    file.upTo(update + 34).words({0, 2, 10, 12, 12}).upTo(update + 66).put({0.5}).words({101}).upTo(1000);
    for (uint32_t frame = 0; frame < frameCount; ++frame)
        file.put<int16_t>({99, 2, -4, 6, 8, 99});
    file.words({0, 0});
    return iq ? file.add("tekmeta!").words({1, 18}).add("IQ_centerFrequency\3").put({1e6}).text : file.text;
}

std::string rigol1000e(uint32_t rollStop) {
    Bytes file{false, "\xa5\xa5"};
    file.upTo(20)
        .words({rollStop, 0, 5})
        .upTo(68)
        .put({10.0F})
        .add("\0\1\0\0"s)
        .words({250'000})
        .put<int16_t>({5});
    return file.upTo(100).put({1e3F}).upTo(276).add("\x6e\x82\x78\x78\x78").text;
}

std::string rigol2000(bool woven) {
    Bytes file{false, "\xa5\xa5\x38\0DS2A1"s};
    file.upTo(65).put<uint8_t>({woven}).upTo(68).words({300, 310}).upTo(96).put({1e3F});
    file.upTo(148).add("\x08").upTo(156).put({2.5F, 1.0F}).add("\1").upTo(244).words({5, 1, 4});
    return file.upTo(300).add("x\x89\x93").upTo(310).add("x\x7f\x75\x7f\x7f").text;
}

/// The second channel alone is on, with 500 mV a division, an offset of 1 V and a probe of 10.
std::string siglentFile(const std::vector<uint32_t>& start, size_t amountBytes, bool wide) {
    Bytes file;
    const auto amount = [&](double value, uint32_t prefix) {
        file.put({value}).words({prefix}).upTo(file.text.size() + amountBytes - 12);
    };
    for (const uint32_t word : start)
        file.words({word});
    file.words({0, 1, 0, 0});
    for (int index = 0; index < 8; ++index)
        amount(index < 4 ? 500 : 1000, 7);
    file.upTo(file.text.size() + 68);
    amount(1, 7);
    amount(0, 8);
    file.words({2});
    amount(2, 9);
    file.words({0});
    amount(2, 9);
    file.put({1.0, 10.0, 1.0, 1.0});
    if (!wide)
        return file.upTo(0x800).add("\xb2\x67").text;
    file.words({1, 0, 10, 0, 7680});
    return file.upTo(start.size() == 2 ? 0x1000 : 0x800).put<uint16_t>({32768 + 2 * 7680, 32768 - 7680}).text;
}

} // namespace

std::vector<Sample> traceSamples() {
    const std::string trace = "Ch [V] 4 Hz: 2 -1 4 5";
    const std::string siglent = "CH2 [V] 2000 Hz: 0 -15";
    const std::string metadata = "[device 1]\ncapturefile=logic-1\nsamplerate=1.5 "
                                 "kHz\nprobe1=D0\nprobe10=D9\nanalog17=A\nunitsize=2\n";
    const Members session{{"version", "2"},
                          {"metadata", metadata},
                          {"analog-1-17-2", Bytes().put({-2.0F}).text},
                          {"analog-1-17-1", Bytes().put({0.5F}).text},
                          {"logic-1-1", "\1\0\xfe"s},
                          {"logic-1-2", "\2"}};
    const std::string channels = "A 1500 Hz: 0.5 -2; D0 1500 Hz: 1 0; D9 1500 Hz: 0 1";
    return {{"first.wfm", tektronixFile('1', true, 0, 1, false), trace},
            {"second.wfm", tektronixFile('2', false, 0, 1, false), trace},
            {"frames.wfm", tektronixFile('3', false, 0, 2, false), trace + " nan nan 2 -1 4 5",
             "2 triggered segments"},
            {"envelope.wfm", tektronixFile('3', false, 1, 1, false),
             "Ch min [V] 2 Hz: 2 4; Ch max [V] 2 Hz: -1 5"},
            {"iq.wfm", tektronixFile('3', false, 1, 1, true), "Ch [V] 2 Hz at 1000000: 2 -1 4 5"},
            {"DS1000E.wfm", rigol1000e(0), "CH2 [V] 1000 Hz: 1 -1 0 0 0"},
            {"DS1000E rolling.wfm", rigol1000e(1), "CH2 [V] 1000 Hz: 1 -1"},
            {"DS2000.wfm", rigol2000(false), "CH2 [A] 1000 Hz: -1 -2 -1 -1"},
            {"DS2000 woven.wfm", rigol2000(true), "CH2 [A] 1000 Hz: 0 -1 1 -2"},
            {"siglent 1.bin", siglentFile({}, 16, false), siglent},
            {"siglent 2.bin", siglentFile({1}, 40, false), siglent, "may be off"},
            {"siglent 3.bin", siglentFile({2}, 40, true), siglent, "may be off"},
            {"siglent 4.bin", siglentFile({4, 0x1000}, 40, true), siglent},
            {"lone chunk.sr",
             archiveOf({{"metadata", "total analog=2\nanalog1=A\nanalog2=B\n"},
                        {"analog-1-1", Bytes().put({0.5F}).text}},
                       "compression=store"),
             "A: 0.5", "no samples of \"B\""},
            {"stored.sr", archiveOf(session, "compression=store"), channels},
            {"deflated.sr", archiveOf(session, "compression=deflate"), channels}};
}

} // namespace sidelobe::testing
