#include "core/base/platform/file.h"
#include "core/base/unit_factor.h"
#include "core/io/tdms/thermocouples.h"
#include "tests/core/io/support/checks.h"
#include "tests/core/io/support/samples.h"

#include <QTest>

#include <cmath>
#include <random>

using namespace sidelobe;
using namespace sidelobe::testing;

namespace {

/// With single quotes for double ones, since moc cannot read raw strings.
std::string json(std::string text) {
    std::ranges::replace(text, '\'', '"');
    return text;
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT
    Scratch scratch;
    std::vector<Sample> samples = allSamples();

    Path sigmf(const std::string& global, const std::string& rest, const std::string& data) {
        scratch.write("s.sigmf-data", data);
        return scratch.write("s.sigmf-meta", json("{'global': {" + global + "}" + rest + "}"));
    }

private slots:
    void initTestCase() { qputenv("SIDELOBE_CACHE_DIR", toUtf8(scratch.path("cache")).c_str()); }

    void readsEachSample_data() {
        QTest::addColumn<size_t>("index");
        for (size_t index = 0; index < samples.size(); ++index)
            QTest::newRow(samples[index].name.c_str()) << index;
    }

    void readsEachSample() {
        QFETCH(size_t, index);
        const Sample& sample = samples[index];
        const Path path = scratch.write(sample.name, sample.bytes);
        QCOMPARE(refusalOf(path), "");
        // Whatever needed converting now comes from the cache.
        const Recording recording = openRecording(path);
        QCOMPARE(summaryOf(recording), QString::fromStdString(sample.summary));
        if (sample.warning.empty())
            QCOMPARE(warningsOf(recording), "");
        VERIFY_CONTAINS(warningsOf(recording), sample.warning.c_str());
    }

    void damageGivesAMessageOrReadableSamples() {
        std::mt19937 random(1);
        for (const Sample& sample : samples) {
            for (int round = 0; round < 8; ++round) {
                std::string bytes = sample.bytes;
                // The HDF5 library is not ours to harden against changed bytes.
                if (round % 2 == 0 || sample.name.ends_with(".h5"))
                    bytes.resize(random() % bytes.size());
                else
                    bytes[random() % bytes.size()] = char(random());
                const Path path = scratch.write(std::to_string(round) + sample.name, bytes);
                if (const QString refusal = refusalOf(path); !refusal.isEmpty()) {
                    VERIFY_CONTAINS(refusal, sample.name.c_str());
                    continue;
                }
                for (const Channel& channel : openRecording(path).channels)
                    QVERIFY(!valuesOf(channel, channel.sampleCount() - 1).isEmpty());
            }
        }
    }

    void readsPlainLayoutsInPlace() {
        const QStringList plain{"wave64.wav", "wide.npy",  "stored.npz", "archive.sigmf",
                                "plain.h5",   "timed.mat", "cut.tdms",   "binary.uff",
                                "big.trc",    "short.isf", "rigol.bin"};
        for (const Sample& sample : samples) {
            const Path path = scratch.write(sample.name, sample.bytes);
            if (plain.contains(sample.name.c_str()))
                QVERIFY2(openRecording(path).channels[0].source.path == absolutePath(path),
                         sample.name.c_str());
        }
    }

    void readsAWavWhoseSizeWrapped() {
#ifdef _WIN32
        QSKIP("The file of 4 GiB would not be sparse.");
#endif
        const std::string header = wavHeader(1, 1, 16, 1000);
        const int64_t dataBytes = (int64_t(1) << 32) + 1000;
        const std::string end = Bytes().put<int16_t>({16384}).add("LIST").words({4, 0}).text;
        OutputFile file(scratch.path("long.wav"));
        file.write(header);
        file.writeAt(std::ssize(header) + dataBytes - 2, std::as_bytes(std::span(end)));
        file.commit();
        const Recording recording = openRecording(file.path());
        QCOMPARE(recording.channels[0].sampleCount(), dataBytes / 2);
        QCOMPARE(valuesOf(recording.channels[0], dataBytes / 2 - 2), "0 0.5");
        VERIFY_CONTAINS(warningsOf(recording), "4 GiB");
    }

    void readsWhatACutHdf5FileHolds() {
        constexpr int64_t length = 20'000;
        for (const Hdf5Layout layout : {Hdf5Layout::Plain, Hdf5Layout::Chunked, Hdf5Layout::Deflated}) {
            for (const bool matlab : {false, true}) {
                const std::string bytes = hdf5Ramp(length, layout, matlab);
                QCOMPARE(warningsOf(openRecording(scratch.write("whole.h5", bytes))), "");
                for (const size_t tenths : {5, 7, 9}) {
                    const Recording cut =
                        openRecording(scratch.write("cut.h5", bytes.substr(0, bytes.size() * tenths / 10)));
                    VERIFY_CONTAINS(warningsOf(cut), "of the 20000 samples");
                    const std::vector<double> values = numbersOf(cut.channels[0], 0, length);
                    QVERIFY(values.size() > (tenths - 2) * length / 10 && values.size() < length);
                    for (size_t index = 0; index < values.size(); ++index)
                        QVERIFY(values[index] == double(index + 1));
                }
            }
        }
    }

    void thermocouplesFollowTheStandardTables() {
        // DAQmx's code, degrees Celsius, and microvolts as the ITS-90 tables round them.
        const std::array<double, 3> points[] = {
            {10047, 1000, 4834},  {10055, 100, 6319},   {10055, -200, -8825}, {10072, 100, 5269},
            {10072, 1000, 57953}, {10073, 100, 4096},   {10073, -200, -5891}, {10073, 1000, 41276},
            {10077, 100, 2774},   {10082, 1000, 10506}, {10082, 1500, 17451}, {10085, 1000, 9587},
            {10085, 1500, 15582}, {10086, 100, 4279},   {10086, -200, -5603}};
        for (const auto& [code, celsius, microvolts] : points) {
            const auto forward = io::tdms::thermocouple(code, true);
            const auto inverse = io::tdms::thermocouple(code, false);
            QVERIFY(std::abs(forward(celsius) - microvolts) <= 0.5);
            QVERIFY(std::abs(inverse(forward(celsius + 0.1)) - celsius - 0.1) < 1e-3);
            QVERIFY(std::isnan(inverse(80'000)));
        }
    }

    void compensatesAThermocouplesColdJunction() {
        // Type K gives 4096 uV at 100 C and 1000 uV at 25 C.
        const Recording recording =
            openRecording(scratch.write("k.tdms", thermocoupleTdms({3096, 25, 0, 25})));
        QCOMPARE(warningsOf(recording), "");
        QCOMPARE(recording.channels.size(), 1U);
        const std::vector<double> celsius = numbersOf(recording.channels[0], 0, 2);
        QVERIFY(std::abs(celsius[0] - 100) < 0.02 && std::abs(celsius[1] - 25) < 1e-3);
    }

    void valuesWithoutTheirScaleAreMarkedUntilAUnitIsGiven() {
        for (const Sample& sample : samples) {
            const bool unscaled = sample.name == "Instek unknown.csv" ||
                                  sample.name == "untyped thermocouple.tdms" ||
                                  sample.warning == "may be off";
            const Path path = scratch.write(sample.name, sample.bytes);
            QVERIFY2(openRecording(path).channels[0].unscaled == unscaled, sample.name.c_str());
            QVERIFY(!unscaled || !openRecording(path, {{"unit", "V"}}).channels[0].unscaled);
        }
    }

    void readsEachSigmfType() {
        const std::pair<const char*, std::string> types[] = {
            {"cf64_be", Bytes{true}.put({0.5, -0.25}).text},
            {"rf32_le", Bytes().put({0.5F, -0.25F}).text},
            {"ci32_le", Bytes().put<int32_t>({1 << 30, -(1 << 29)}).text},
            {"ru32_be", Bytes{true}.words({0xc0000000, 0x60000000}).text},
            {"ci16_be", Bytes{true}.put<int16_t>({16384, -8192}).text},
            {"cu16_le", Bytes().put<uint16_t>({0xc000, 0x6000}).text},
            {"ci8", "\x40\xe0"},
            {"ru8", "\xc0\x60"}};
        for (const auto& [type, data] : types) {
            const Recording recording =
                openRecording(sigmf("'core:datatype': '" + std::string(type) + "'", "", data));
            QCOMPARE(summaryOf(recording), "Channel 0: 0.5 -0.25");
            QCOMPARE(recording.channels[0].source.complex, type[0] == 'c');
        }
    }

    void keepsSigmfCapturesAtTheirOwnFrequencies() {
        sigmf("'core:datatype': 'ci8', 'core:offset': 10, 'core:trailing_bytes': 2",
              ", 'captures': [{'core:sample_start': 10, 'core:frequency': 1e6, 'core:header_bytes': 3}, "
              "{'core:sample_start': 11, 'core:frequency': 2e6, 'core:header_bytes': 1}], "
              "'annotations': [{'core:sample_start': 11, 'core:label': 'burst'}]",
              "hhh\x40\x20h\xc0\xe0tt");
        const Recording recording = openRecording(scratch.path("s.sigmf-data"));
        QCOMPARE(summaryOf(recording), "Channel 0: 0.5 0.25 -0.5 -0.25; Channel 0 from sample 0 at 1000000: "
                                       "0.5 0.25; Channel 0 from sample 1 at 2000000: -0.5 -0.25");
        VERIFY_CONTAINS(warningsOf(recording), "centre frequency changes");
        QVERIFY(recording.annotations ==
                std::vector<Annotation>({{.firstSample = 1, .sampleCount = 1, .label = "burst"}}));
        QCOMPARE(recording.files.size(), 2U);
    }

    void aSigmfCapturesKeysStartAndEndWithIt() {
        const Recording late = openRecording(sigmf(
            "'core:datatype': 'ri8', 'core:metadata_only': true",
            ", 'captures': [{'core:sample_start': 1, 'core:header_bytes': 2}, {'core:sample_start': 3}], "
            "'annotations': [{'core:sample_start': 1}]",
            "\x40hh\x20\xc0\xe0"));
        QCOMPARE(summaryOf(late), "Channel 0: 0.5 0.25 -0.5 -0.25");
        QCOMPARE(late.annotations.at(0).sampleCount, 2);
        const Recording changing = openRecording(
            sigmf("'core:datatype': 'ci8', 'core:sample_rate': 2",
                  ", 'captures': [{'core:sample_start': 0, 'core:frequency': 9, 'sdrangel:sample_rate': 2}, "
                  "{'core:sample_start': 1, 'sdrangel:sample_rate': 4}]",
                  "\x40\x20\xc0\xe0"));
        QCOMPARE(summaryOf(changing),
                 "Channel 0: 0.5 0.25 -0.5 -0.25; Channel 0 from sample 0 2 Hz at 9: 0.5 0.25; "
                 "Channel 0 from sample 1 4 Hz: -0.5 -0.25");
    }

    void readsAPortaPacksTextBesideItsCapture() {
        scratch.write("BBD_0001.TXT", std::string("sample_rate=500000\r\ncenter_frequency=433920000\r\n"));
        const Recording recording =
            openRecording(scratch.write("BBD_0001.C16", Bytes().put<int16_t>({16384, -8192}).text));
        QCOMPARE(summaryOf(recording), "Channel 0 500000 Hz at 433920000: 0.5 -0.25");
        QCOMPARE(recording.files.size(), 2U);
    }

    void readsComtradeByEitherOfItsFiles() {
        const Path config =
            scratch.write("f.CFG", std::string("North,7\n1,1A,0D\n1,Ia,A,,A,2,0,0,-9,9\n60\n1\n10,2\n"
                                               "03/05/24,10:00:00.5\n03/05/24,10:00:00.6\nASCII\n"));
        for (const Path& path : {config, scratch.write("f.DAT", std::string("1,0,3\n2,0,-1\n\x1a"))}) {
            const Recording recording = openRecording(path);
            QCOMPARE(summaryOf(recording), "Ia [A] 10 Hz: 6 -2");
            QCOMPARE(recording.channels[0].start->total(), 1709632800.5);
            QCOMPARE(recording.files.size(), 2U);
        }
    }

    void knowsWhenEachKindStarts() {
        const std::map<std::string, double> starts{{"paused.edf", 1709632800}, {"ascii.cff", 1709629200},
                                                   {"classic.nc", 1709596800}, {"first.wfm", -1},
                                                   {"DS1000E.wfm", -0.0025},   {"stopped early.trc", 0.25}};
        size_t found = 0;
        for (const Sample& sample : samples) {
            if (!starts.contains(sample.name))
                continue;
            const Recording recording = openRecording(scratch.write(sample.name, sample.bytes));
            QVERIFY2(recording.channels[0].start.value().total() == starts.at(sample.name),
                     sample.name.c_str());
            ++found;
        }
        QCOMPARE(found, starts.size());
    }

    void theCaseOfAUnitsSymbolMatters() {
        QVERIFY(!unitFactor("pA", "Pa") && !unitFactor("mG", "m/s2") && !unitFactor("Mg", "g"));
        QVERIFY(unitFactor("mg", "g") == 1e-3 && unitFactor("MPa", "Pa") == 1e6 &&
                unitFactor("VOLTS", "V") == 1);
    }

    void appliesTheUsersOptions() {
        const Path raw = scratch.write("x.dat", "junk" + Bytes{true}.put<int16_t>({16384, -8192}).text);
        const Recording recording = openRecording(raw, {{"format", "i16"},
                                                        {"big-endian", "true"},
                                                        {"offset", "4"},
                                                        {"channels", "2"},
                                                        {"iq", "true"},
                                                        {"gain", "-4"},
                                                        {"unit", "V"},
                                                        {"rate", "2.4M"},
                                                        {"center", "1e8"}});
        QCOMPARE(summaryOf(recording), "Channel 0 + j Channel 1 [V] 2400000 Hz at 100000000: -2 1");
        QVERIFY(recording.channels[0].fullScale == 4.0 &&
                recording.channels[0].clipLevel == 4 * 32767.0 / 32768);
        QVERIFY(recording.channels[0].source.path == absolutePath(raw));
        QCOMPARE(summaryOf(openRecording(scratch.write("iq.csv", "I,Q\n1,2\n4,3\n"), {{"iq", "true"}})),
                 "I + j Q: 1 2 4 3");
        VERIFY_CONTAINS(refusalOf(raw, {{"rate", "0"}}), "--rate must be above zero");
        VERIFY_CONTAINS(refusalOf(raw, {{"format", "i12"}}), "one of cf64");
    }

    void refusesWithTheCause() {
        const std::tuple<const char*, std::string, const char*> cases[] = {
            {"empty.wav", "", "empty.wav: is empty"},
            {"noise.xyz", std::string(64, '\1'), "needs format"},
            {"quiet.bin", std::string(2000, '\x7f') + "~\x80\x81}", "is not in a format that Sidelobe knows"},
            {"silent.dat", std::string(2000, '\x80'), "is not in a format that Sidelobe knows"},
            {"header.wav", wavHeader(1, 1, 16, 0), "holds no samples"},
            {"alone.sigmf-meta", json("{'global': {'core:datatype': 'ci8'}}"), "alone.sigmf-data"},
            {"deep.sigmf-meta", std::string(100'000, '['), "not valid JSON"},
            {"deep.mat", nestedMatFile(40), "nest deeper"},
            {"deep.npy", npyFile(std::string(5000, '['), "(2,)", ""), "nests deeper"},
            {"wide.npy", npyFile("'|u1'", "(90000, 90000)", "x"), "the limit is 16384"},
            {"objects.npy", npyFile("'|O'", "(2,)", "pickle"), "pickled"},
            {"long.csv", std::string(3 << 20, '1'), "limit of 1 MiB"},
            {"prose.txt", std::string(2000, 'a') + " b\n7\n" + std::string(2000, 'c') + " d\n",
             "no table of numbers"},
            {"header of text.xyz", std::string(5000, '\n') + "1 2\n3 4\n" + std::string(9000, '\1'),
             "no table of numbers"},
            {"a.bin", Bytes().add("000001D ").upTo(20).put<uint16_t>({2020, 9}).upTo(512).text, "miniSEED"},
            {"settings.hdr", "1,2,3\n4,5,6\n50\n1\n5760,24768\n", "no table of numbers"},
            {"a.parquet", Bytes().add("PAR1").upTo(64).text, "Parquet"},
            {"a.dxd", Bytes().add("MULTI_STREAM_FILE_VER0200").upTo(64).text, "Dewesoft"},
            {"can.mf4", mdfOfBusFrames(), "raw bus frames (CAN_DataFrame)"},
            {"old.mdf", Bytes().add("MDF     3.30").upTo(28).put<uint16_t>({330}).upTo(99).text, "MDF 3"},
            {"z.wfm", Bytes().add("\x01\xff\xff\xff").upTo(400).text, "DS1000Z"},
            {"SDS00001.bin", Bytes().words({6}).upTo(4096).text, "Siglent"},
            {"alone.cfg", "a,b,1999\n1,1A,0D\n", "alone.dat"},
            {"entities.xlsx", archiveOf({{"xl/workbook.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a/>"}}, ""),
             "document type"},
            {"words.csv", "no,numbers\nat,all\n", "no rows of numbers"}};
        for (const auto& [name, bytes, cause] : cases)
            VERIFY_CONTAINS(refusalOf(scratch.write(name, bytes)), cause);
    }
};

QTEST_GUILESS_MAIN(FormatsTest)
#include "formats_test.moc"
