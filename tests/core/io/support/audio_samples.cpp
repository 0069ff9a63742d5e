#include "tests/core/io/support/samples.h"

#include <QFile>
#include <QTemporaryDir>
#include <sndfile.h>

#include <tuple>

namespace sidelobe::testing {
namespace {

std::string writtenBySndfile(int format) {
    const QTemporaryDir folder;
    QFile file(folder.filePath("sound"));
    SF_INFO info{.samplerate = 8000, .channels = 2, .format = format};
    SNDFILE* sound = sf_open(QFile::encodeName(file.fileName()).constData(), SFM_WRITE, &info);
    const int samples[] = {1 << 30, -(1 << 29), 1 << 28, 0};
    sf_writef_int(sound, samples, 2);
    sf_close(sound);
    return file.open(QFile::ReadOnly) ? file.readAll().toStdString() : "";
}

/// One channel at 8 kHz, with whatever sizes.
std::string wavWith(uint32_t secondBytes, uint16_t blockBytes, uint16_t bits, const std::string& data) {
    std::string file = wavHeader(1, 1, bits, uint32_t(data.size())) + data;
    return file.replace(28, 6, Bytes().words({secondBytes}).put({blockBytes}).text);
}

void addWritersHabits(std::vector<Sample>& samples) {
    const std::string fine = "Channel 0 8000 Hz: 0.500000119 -0.25";
    const std::string mono = "Channel 0 8000 Hz: 0.5 -0.25";
    const auto kiwi = [](uint32_t nanoseconds) {
        return Bytes().add("kiwi").words({10}).upTo(10).words({1000, nanoseconds}).text;
    };
    const std::string first = wavHeader(1, 2, 16, 4, kiwi(0)) + Bytes().put<int16_t>({16384, -8192}).text;
    const std::string second = Bytes().add("data").words({4}).put<int16_t>({4096, 0}).text;
    samples.insert(
        samples.end(),
        {{"20240101T120000Z_77500_rx_iq.wav", first + kiwi(125'000) + second,
          "IQ 8000 Hz at 77500: 0.5 -0.25 0.125 0"},
         {"20240101T120000Z_77500_lost_iq.wav", first + kiwi(250'000) + second,
          "IQ 8000 Hz at 77500: 0.5 -0.25 nan nan 0.125 0", "1 gap(s)"},
         {"alsa.wav", wavWith(32000, 4, 24, Bytes().put({(1 << 22) + 1, -(1 << 21)}).text), fine},
         {"alsa or quiet.wav", wavWith(32000, 4, 24, Bytes().put({1 << 22, -(1 << 21)}).text), mono,
          "may be off"},
         {"neither end.wav", wavWith(32000, 4, 24, Bytes().put({(1 << 30) + 1, -(1 << 29)}).text), mono,
          "may be off"},
         {"bytes for each second.wav", wavWith(24000, 4, 24, Bytes().put({1 << 30, -(1 << 29)}).text), mono},
         {"alsa without sign.wav", wavWith(32000, 4, 24, Bytes().words({(1 << 22) + 1, 0xe00000}).text),
          fine},
         {"24 bits at the top.wav", wavWith(32000, 4, 24, Bytes().put({1 << 30, -(1 << 29)}).text), mono},
         {"block size.wav", wavWith(16000, 4, 16, Bytes().put<int16_t>({16384, -8192}).text), mono,
          "block size"}});
}

void addRadioNames(std::vector<Sample>& samples) {
    const std::tuple<const char*, const char*, const char*> names[] = {
        {"HackRF-20240101_120000-433_92MHz-2_4MSps-2MHz.cs8", "2400000 Hz at 433920000", ""},
        {"USRP-20240101_120000-1_09GHz-10MSps-10MHz.cs8", "1e+07 Hz at 1090000000", ""},
        {"remote_433_92MHz_250k.cs8", "250000 Hz at 433920000", "read as 433.92mhz"},
        {"433_92M_250k.cs8", "250000 Hz at 433920000", "read as 433.92m"},
        {"take_12_433MHz_250k.cs8", "250000 Hz at 433000000", "read as 433mhz"},
        {"scan_2024_01_15_433MHz_250k.cs8", "250000 Hz at 433000000", ""},
        {"rtlsdr_868.625M_2M4.cs8", "2400000 Hz at 868625000", ""},
        {"2M4_433M92.cs8", "2400000 Hz at 433920000", ""},
        {"fm_2M4.cs8", "2400000 Hz", ""},
        {"2024-01-01_12-00-00_1024000SPS_137100000Hz.s8", "1024000 Hz at 137100000", ""},
        {"name-f1.626000e+09-s2.000000e+06-t20240101120000.cs8", "2000000 Hz at 1626000000", ""}};
    for (const auto& [name, facts, warning] : names)
        samples.push_back({name, "\x40\xe0", std::string("Channel 0 ") + facts + ": 0.5 -0.25", warning});
}

} // namespace

std::string wavHeader(uint16_t tag, uint16_t channels, uint16_t bits, uint32_t dataBytes,
                      const std::string& chunks, bool bigEndian) {
    const auto frameBytes = uint16_t(channels * bits / 8);
    Bytes file{bigEndian, bigEndian ? "RIFX" : "RIFF"};
    file.words({uint32_t(dataBytes + 36 + chunks.size())}).add("WAVEfmt ").words({16}).put({tag, channels});
    file.words({8000, 8000U * frameBytes}).put({frameBytes, bits});
    return file.add(chunks).add("data").words({dataBytes}).text;
}

std::vector<Sample> audioSamples() {
    const std::string stereo = "Channel 0 8000 Hz: 0.5 0.125; Channel 1 8000 Hz: -0.25 0";
    const std::string mono = "Channel 0 8000 Hz: 0.5 -0.25";
    const std::string two = Bytes().put<int16_t>({16384, -8192}).text;
    const std::string auxiliary = Bytes().add("auxi").words({36}).upTo(40).words({7'100'000}).text;
    std::vector<Sample> samples{
        {"plain.wav", wavHeader(1, 1, 16, 4) + two, mono},
        {"unsigned.wav", wavHeader(1, 1, 8, 2) + "\xc0\x60", mono},
        {"rifx.wav", wavHeader(3, 1, 64, 16, "", true) + Bytes{true}.put({0.5, -0.25}).text, mono},
        {"odd chunk.wav", wavHeader(1, 1, 16, 4, Bytes().add("note").words({1}).upTo(10).text) + two, mono},
        {"unpadded.wav", wavHeader(1, 1, 16, 4, Bytes().add("note").words({1}).upTo(9).text) + two, mono},
        {"chunk after.wav", wavHeader(1, 1, 16, 4) + two + Bytes().add("LIST").words({4, 0}).text, mono},
        {"size 0.wav", wavHeader(1, 1, 16, 0) + two + two + two, mono + " 0.5 -0.25 0.5 -0.25",
         "without closing"},

        {"size too large.wav", wavHeader(1, 1, 16, 400) + two + "x", mono, "cut short"},
        {"mu-law, size 0.wav", wavHeader(7, 1, 8, 0) + std::string(10, '\xff'),
         "Channel 0 8000 Hz: 0 0 0 0 0 0 0 0 0 0", "without closing"},
        {"radio.wav", wavHeader(1, 2, 16, 4, auxiliary) + two, "IQ 8000 Hz at 7100000: 0.5 -0.25"},
        {"SDRSharp_20240101_120000Z_101100000Hz_IQ.wav", wavHeader(1, 2, 16, 4) + two,
         "IQ 8000 Hz at 101100000: 0.5 -0.25"},
        {"tone_1000Hz.wav", wavHeader(1, 2, 16, 4) + two, "Channel 0 8000 Hz: 0.5; Channel 1 8000 Hz: -0.25"},
        {"g001_433.92M_250k.cu8", std::string("\xff\0", 2), "Channel 0 250000 Hz at 433920000: 1 -1"},
        {"gqrx_20240101_120000_145000000_1800000_fc.raw", Bytes().put({0.5F, 2.0F}).text,
         "Channel 0 1800000 Hz at 145000000: 0.5 2"},
        {"gqrx_20240101_120000_145000000_1800000_fc (1).raw", Bytes().put({0.5F, 2.0F}).text,
         "Channel 0 1800000 Hz at 145000000: 0.5 2"},
        {"g001_433920k_250k.cu8", std::string("\xff\0", 2), "Channel 0 250000 Hz at 433920000: 1 -1"},
        {"Größe 测试.cs16", two + "x", "Channel 0: 0.5 -0.25", "not a whole sample"},
    };
    addWritersHabits(samples);
    addRadioNames(samples);
    const std::pair<const char*, int> formats[] = {{"extensible.wav", SF_FORMAT_WAVEX | SF_FORMAT_PCM_24},
                                                   {"rf64.wav", SF_FORMAT_RF64 | SF_FORMAT_PCM_32},
                                                   {"wave64.wav", SF_FORMAT_W64 | SF_FORMAT_PCM_16},
                                                   {"8.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_S8},
                                                   {"24.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
                                                   {"8.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_S8},
                                                   {"24.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_24}};
    for (const auto& [name, format] : formats)
        samples.push_back({name, writtenBySndfile(format), stereo});
    return samples;
}

std::vector<Sample> allSamples() {
    std::vector<Sample> all;
    for (const auto& some :
         {audioSamples(), arraySamples(), dimensionSamples(), instrumentSamples(), textSamples(),
          awkwardTextSamples(), loggerSamples(), mdfSamples(), traceSamples(), workbookSamples()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

} // namespace sidelobe::testing
