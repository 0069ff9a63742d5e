#include "tests/core/io/support/samples.h"

#include <QFile>
#include <QTemporaryDir>
#include <sndfile.h>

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
    for (const auto& some : {audioSamples(), arraySamples(), instrumentSamples(), textSamples()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

} // namespace sidelobe::testing
