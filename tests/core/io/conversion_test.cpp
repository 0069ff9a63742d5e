#include "core/io/support/input.h"
#include "tests/core/io/support/checks.h"

#include <QTest>
#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <random>

#ifndef _WIN32
#include <csignal>
#include <sys/resource.h>
#endif

using namespace sidelobe;
using namespace sidelobe::testing;

class ConversionTest : public QObject {
    Q_OBJECT
    Scratch scratch;
    int count = 0;

    Path newFile(const std::string& text) { return scratch.write(std::to_string(++count) + ".csv", text); }

    /// A tone of 5 Hz, sampled at the given times, which are written with that many decimals.
    Path tone(int rows, int decimals, const std::function<double(int)>& secondsOf) {
        std::string text = "Time (s),x\n";
        for (int row = 0; row < rows; ++row) {
            const double seconds = secondsOf(row);
            text += fmt::format("{:.{}f},{}\n", seconds, decimals, std::sin(10 * std::numbers::pi * seconds));
        }
        return newFile(text);
    }

    std::vector<Path> cacheFiles() const {
        const std::filesystem::directory_iterator folder(scratch.path(std::to_string(cacheNumber)) /
                                                         "converted");
        return {begin(folder), end(folder)};
    }
    int cacheNumber = 0;

private slots:
    void init() {
        qputenv("SIDELOBE_CACHE_DIR", toUtf8(scratch.path(std::to_string(++cacheNumber))).c_str());
        qunsetenv("SIDELOBE_CACHE_BYTES");
    }

    void namesTheOptionThatSettlesAnAmbiguity() {
        const std::tuple<const char*, const char*, const char*, const char*> cases[] = {
            {"12,5\n7,25\n", "decimal", "comma", "Channel 0: 12.5 7.25"},
            {"12,5\n7,25\n", "decimal", "point", "Channel 0: 12 7; Channel 1: 5 25"},
            {"a\tb\n1,234\t5\n987\t6\n", "decimal", "point", "a: 1234 987; b: 5 6"},
            {"a;b\n1.234;5\n987;6\n", "decimal", "comma", "a: 1234 987; b: 5 6"},
            {"day,a\n01/02/2024,1\n02/02/2024,5\n", "date-order", "dmy", "a 1.157407e-05 Hz: 1 5"}};
        for (const auto& [text, option, value, summary] : cases) {
            const Path path = newFile(text);
            VERIFY_CONTAINS(refusalOf(path), QString("needs ") + option);
            QCOMPARE(summaryOf(openRecording(path, {{option, value}})), summary);
        }
        VERIFY_CONTAINS(refusalOf(newFile("t,a\n0,1,1,5\n0,2,2,5\n")), "both separators and decimal marks");
    }

    void followsTheTextOptions() {
        const std::tuple<const char*, OpenOptions, const char*> cases[] = {
            {"T (\xb0"
             "C)\n1\n",
             {{"encoding", "latin1"}},
             "T [°C]: 1"},
            {"P (\x89)\n1\n", {{"encoding", "windows-1252"}}, "P [‰]: 1"},
            {"T (\xf8)\n1\n", {{"encoding", "CP850"}}, "T [°]: 1"},
            {"U (\xb2)\n1\n", {{"encoding", "iso-8859-5"}}, "U [В]: 1"},
            {"\x89\xb9\n1\n", {{"encoding", "Shift_JIS"}}, "音: 1"},
            {"9\n9\n1\n2\n", {{"skip-rows", "2"}}, "Channel 0: 1 2"},
            {"1\n\n2\n", {{"empty-rows", "missing"}}, "Channel 0: 1 nan 2"},
            {"t,a\n0,1\n2,5\n4,3\n", {{"time-column", "none"}}, "t: 0 2 4; a: 1 5 3"},
            {"a,b\n1,5\n4,2\n\na,b\n3,3\n", {{"tables", "join"}}, "a: 1 4 3; b: 5 2 3"},
            {"Time,a\n0:59,1\n1:00,5\n", {{"time-unit", "s"}}, "a 1 Hz: 1 5"},
            {"a,b\n1,0\n5,2\n3,4\n", {{"time-column", "B"}, {"time-unit", "ms"}}, "a 500 Hz: 1 5 3"}};
        for (const auto& [text, options, summary] : cases)
            QCOMPARE(summaryOf(openRecording(newFile(text), options)), summary);
    }

    void overloadsAreKeptApartFromOtherMissingCells() {
        const Path path = newFile("t (s),Overload\n0,OVLD\n1,2\n2,9.9E+37\n3,-9.9E+37\n4,9.91E+37\n5,n/a\n"
                                  "6,1\n7,3\n8,4\n9,+Over Range\n");
        for (int opening = 0; opening < 2; ++opening) {
            const Recording recording = openRecording(path);
            QCOMPARE(summaryOf(recording), "Overload 1 Hz: nan 2 nan nan nan nan 1 3 4 nan");
            QVERIFY(recording.channels[0].overloads == (std::vector<SampleRange>{{0, 1}, {2, 4}, {9, 10}}));
        }
    }

    void roundedStampsDoNoHarm() {
        for (const double rateHz : {44100.0, 2560.0, 700.0, 512.0, 300.0}) {
            const Recording recording = openRecording(tone(5000, 3, [&](int row) { return row / rateHz; }));
            QCOMPARE(warningsOf(recording), "");
            QVERIFY2(std::abs(*recording.channels[0].rateHz / rateHz - 1) < 2e-4,
                     qPrintable(summaryOf(recording)));
        }
    }

    void aFewCoarseStampsGiveTheExactRate() {
        const Recording recording =
            openRecording(tone(400, 0, [](int row) { return std::floor((row + 30) / 100.0); }));
        QCOMPARE(warningsOf(recording), "");
        QCOMPARE(*recording.channels[0].rateHz, 100.0);
    }

    void gapsAreReportedAndLeftOutOfTheRate() {
        std::mt19937 random(1);
        int dropped = 0;
        const auto withDrops = [&](int row) {
            return (row + (dropped += row > 0 && random() % 20 == 0)) / 1000.0;
        };
        const Recording dropping = openRecording(tone(5000, 3, withDrops));
        QCOMPARE(*dropping.channels[0].rateHz, 1000.0);
        VERIFY_CONTAINS(warningsOf(dropping), QString("has %1 gap(s)").arg(dropped));

        const Recording paused =
            openRecording(tone(5000, 3, [](int row) { return row / 700.0 + (row >= 1400 ? 60 : 0); }));
        QVERIFY(std::abs(*paused.channels[0].rateHz - 700) < 0.2);
        VERIFY_CONTAINS(warningsOf(paused), "1 gap(s), where 60 s are missing");
    }

    void regularDropsAreNotMistakenForRounding() {
        const auto withoutEachTenth = [](int row) { return std::floor(row * 10 / 9.0) / 1000; };
        const Path coarse = tone(2700, 3, withoutEachTenth);
        VERIFY_CONTAINS(warningsOf(openRecording(coarse)),
                        "or 1000 Hz with 299 gap(s) of one sample. For that, give --rate 1000 --resample");
        const Recording even = openRecording(coarse, {{"rate", "1000"}, {"resample", "true"}});
        QVERIFY(std::abs(numbersOf(even.channels[0], 29, 1)[0] - std::sin(0.29 * std::numbers::pi)) < 1e-6);

        // Finer digits, or a stated rate, leave no doubt.
        const std::string stamps = io::bytesAt(InputFile(coarse), 0, INT64_MAX);
        for (const Path& path : {tone(2700, 6, withoutEachTenth), newFile("Sample rate: 1 kHz\n" + stamps)}) {
            QCOMPARE(*openRecording(path).channels[0].rateHz, 1000.0);
            VERIFY_CONTAINS(warningsOf(openRecording(path)), "has 299 gap(s), where 299 ms are missing");
        }
        const Recording stated = openRecording(newFile("Sample rate: 900 Hz\n" + stamps));
        QCOMPARE(warningsOf(stated), "");
        QCOMPARE(*stated.channels[0].rateHz, 900.0);
    }

    void numbersAreRoundedAsTheLibraryRoundsThem() {
        std::mt19937_64 random(1);
        std::string text = "a\n";
        std::vector<double> expected;
        for (int row = 0; row < 20'000; ++row) {
            const double value = std::ldexp(double(int64_t(random())), int(random() % 140) - 140);
            const int decimals = int(random() % 19);
            const std::string cell = row % 2 == 0 ? fmt::format("{:.{}f}", value, decimals)
                                                  : fmt::format("{:+.{}E}", value, decimals);
            expected.push_back(QByteArray::fromStdString(cell).toDouble());
            text += cell + "\n";
        }
        QVERIFY(numbersOf(openRecording(newFile(text)).channels[0], 0, 20'000) == expected);
    }

    void aTableEndsWhereverThePiecesDo() {
        // The first piece of 1 MiB ends before, within and after the lines between the tables.
        for (const int rows : {65'534, 65'535, 65'536, 65'537}) {
            std::string text = "t (ms),a\n";
            for (int row = 0; row < rows; ++row)
                text += fmt::format("{:06},{:08}\n", row, row % 7);
            text += "\nThe second run\nt (ms),b\n";
            for (int row = 0; row < 100; ++row)
                text += fmt::format("{},{}\n", 2 * row, row % 5);
            const Recording recording = openRecording(newFile(text));
            QCOMPARE(recording.channels.size(), 2U);
            QCOMPARE(recording.channels[0].sampleCount(), rows);
            QCOMPARE(recording.channels[1].sampleCount(), 100);
            QCOMPARE(*recording.channels[1].rateHz, 500.0);
            VERIFY_CONTAINS(warningsOf(recording), QString("from line %1 on").arg(rows + 2));
        }
    }

    void resamplingRemovesJitter() {
        std::mt19937 random(1);
        const auto jittery = [&](int row) {
            return (row + (row > 0 ? double(random() % 600) / 1000 - 0.3 : 0)) / 200;
        };
        const Path path = tone(2000, 9, jittery);
        const Recording even = openRecording(path, {{"resample", "true"}});
        QCOMPARE(warningsOf(even), "");
        const std::vector<double> values = numbersOf(even.channels[0], 0, 1990);
        for (size_t index = 8; index < values.size(); ++index) {
            const double seconds = double(index) / *even.channels[0].rateHz;
            QVERIFY(std::abs(values[index] - std::sin(10 * std::numbers::pi * seconds)) < 1e-5);
        }
    }

    void onlyShortGapsAreFilled() {
        const Path path = newFile("t (s),a\n0,0\n1,1\n2,2\n4,4\n5,5\n6,6\n26,26\n27,27\n");
        const Channel channel = openRecording(path).channels[0];
        QCOMPARE(valuesOf(channel, 0, 8), "0 1 2 3 4 5 6 nan");
        QCOMPARE(valuesOf(channel, 25), "nan 26 27");
    }

    void overloadsFollowTheirRowsToTheirTimes() {
        const Path path = newFile("t (s),a\n108,1\n107,OL\n106,OL\n105,2\n5,1\n4,OL\n3,2\n1,3\n0,5\n");
        QVERIFY(openRecording(path).channels[0].overloads == (std::vector<SampleRange>{{4, 5}, {106, 108}}));
    }

    void gapsPastTheLimitAreShortened() {
        const Recording recording = openRecording(newFile("t (s),a\n0,1\n1,2\n2,3\n2e10,4\n20000000001,5\n"));
        QCOMPARE(recording.channels[0].sampleCount(), 5 + (1 << 16));
        VERIFY_CONTAINS(warningsOf(recording), "times after them are not the file's");
    }

    void piecesJoinWhereverTheLinesEnd() {
        constexpr int rows = 150'000;
        for (const char* lineEnd : {"\n", "\r", "\r\n", "\r\r\n"}) {
            std::string text = fmt::format("time_ns,x{}", lineEnd);
            for (int64_t row = 0; row < rows; ++row)
                text += fmt::format("{},{}{}", 1'700'000'000'000'000'000 + 10 * row,
                                    row == rows - 5 ? "bad" : std::to_string(row), lineEnd);
            const Path path = newFile(text);
            const Recording recording = openRecording(path);
            QCOMPARE(*recording.channels[0].rateHz, 1e8);
            VERIFY_CONTAINS(warningsOf(recording), "line 149997:");
            const std::vector<double> values = numbersOf(recording.channels[0], 0, rows + 1);
            QCOMPARE(std::ssize(values), rows);
            for (int row = 0; row < rows - 5; ++row)
                QVERIFY(values[size_t(row)] == row);
            QVERIFY(previewRecording(path).channels[0].sampleCount() < rows / 10);
        }
    }

    void convertsOnceUntilTheFileChanges() {
        int reports = 0;
        const Control counting{{}, [&](double) { ++reports; }};
        const Path path = newFile("a\n1\n2\n");
        const Recording first = openRecording(path, {}, counting);
        QCOMPARE(reports, 1);
        Recording again = openRecording(path, {}, counting);
        again.channels[0].source.file = first.channels[0].source.file;
        QVERIFY(again.channels == first.channels);
        QCOMPARE(summaryOf(openRecording(path, {{"gain", "2"}}, counting)), "a: 2 4");
        QCOMPARE(reports, 1);
        scratch.write(toUtf8(path.filename()), "a\n1\n3\n");
        QCOMPARE(summaryOf(openRecording(path)), "a: 1 3");
    }

    void anEntryThatIsNotWholeIsMadeAgain() {
        const Path path = newFile("a\n1\n2\n");
        const Path entry = openRecording(path).channels[0].source.path;
        for (const int64_t bytes : {int64_t(0), int64_t(16), InputFile(entry).size() - 1}) {
            std::filesystem::resize_file(entry, uintmax_t(bytes));
            QCOMPARE(summaryOf(openRecording(path)), "a: 1 2");
        }
    }

    void aCancelledConversionLeavesNothing() {
        std::stop_source stop;
        const Path path = tone(100'000, 6, [](int row) { return row / 1e3; });
        const Control control{stop.get_token(), [&](double) {
                                  // A process that was killed now would leave no entry either.
                                  QVERIFY(cacheFiles().at(0).extension() == ".part");
                                  stop.request_stop();
                              }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, openRecording(path, {}, control));
        QVERIFY(cacheFiles().empty());
    }

    void aFullDiskLeavesNothing() {
#ifdef _WIN32
        QSKIP("Windows has no limit on the size of a process's files.");
#else
        const Path path = tone(1000, 6, [](int row) { return row / 1e3; });
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{4096, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        const QString refusal = refusalOf(path);
        setrlimit(RLIMIT_FSIZE, &usual);
        VERIFY_CONTAINS(refusal, "SIDELOBE_CACHE_DIR");
        QVERIFY(cacheFiles().empty());
        QCOMPARE(openRecording(path).channels[0].sampleCount(), 1000);
#endif
    }

    void theCapRemovesTheLeastRecentlyUsed() {
        qputenv("SIDELOBE_CACHE_BYTES", "20k");
        const auto convert = [&](int hoursAgo) {
            Path entry =
                openRecording(tone(1000, 6, [](int row) { return row / 1e3; })).channels[0].source.path;
            std::filesystem::last_write_time(entry, std::filesystem::last_write_time(entry) -
                                                        std::chrono::hours(hoursAgo));
            return entry;
        };
        const Path recent = convert(2);
        const Path old = convert(9);
        const Path newest = convert(0);
        QVERIFY(exists(recent) && !exists(old) && exists(newest));
    }
};

QTEST_GUILESS_MAIN(ConversionTest)
#include "conversion_test.moc"
