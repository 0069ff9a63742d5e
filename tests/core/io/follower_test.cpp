#include "core/io/follower.h"
#include "tests/core/io/support/checks.h"
#include "tests/core/io/support/samples.h"

#include <QTest>
#include <fmt/core.h>

#include <fstream>
#include <random>

using namespace sidelobe;
using namespace sidelobe::testing;

namespace {

void append(const Path& path, std::string_view bytes) {
    std::ofstream(path, std::ios::binary | std::ios::app) << bytes;
}

std::string rows(int first, int end, int gain = 1) {
    std::string text = first == 0 ? "Time (s),a,b\r\n" : "";
    for (int row = first; row < end; ++row)
        text += fmt::format("{:.3f},{},{}\r\n", row / 1000.0, gain * (row % 97), -(row % 89));
    return text;
}

} // namespace

class FollowerTest : public QObject {
    Q_OBJECT
    Scratch scratch;

private slots:
    void initTestCase() {
        qputenv("SIDELOBE_CACHE_DIR", QByteArray::fromStdString(toUtf8(scratch.path("cache"))));
    }

    void aFileThatComesInPiecesEndsAsItOpens() {
        std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
        int count = 0;
        for (const Sample& sample : allSamples()) {
            const Scratch own;
            const Path path = own.path(sample.name);
            const Path extension = path.extension();
            const bool isText = extension == ".csv" || extension == ".txt" || extension == ".lvm";
            if (!isText && extension != ".tdms" && extension != ".wav")
                continue;
            ++count;
            Follower follower(path, {});
            for (size_t written = 0; written < sample.bytes.size();) {
                const size_t bytes = 1 + random() % (2 + sample.bytes.size() / 6);
                append(path,
                       std::string_view(sample.bytes).substr(std::exchange(written, written + bytes), bytes));
                try {
                    follower.poll();
                } catch (const Error&) {
                    continue;
                }
            }
            if (!isText || sample.bytes.ends_with('\n')) {
                QCOMPARE(sample.name.c_str() + summaryOf(*follower.poll()),
                         QString::fromStdString(sample.name + sample.summary));
                QCOMPARE(warningsOf(*follower.poll()), warningsOf(openRecording(path, {})));
            }
            QCOMPARE(summaryOf(*follower.finish()), QString::fromStdString(sample.summary));
        }
        QVERIFY(count > 50);
    }

    void onlyTheNewRowsOfATextAreParsed() {
        const Path path = scratch.write("log.csv", rows(0, 20'000));
        Follower follower(path, {});
        const Channel earlier = follower.poll()->channels.at(1);
        // A digit that is changed unseen shows whether its row is read again.
        std::fstream(path, std::ios::binary | std::ios::in | std::ios::out)
                .seekp(std::ssize(rows(0, 15'001)) - 3)
            << '0';
        append(path, rows(20'000, 20'100) + "20.100,1");
        const std::shared_ptr<const Recording> later = follower.poll();
        QCOMPARE(later->channels.at(1).source.file, earlier.source.file);
        QCOMPARE(later->channels.at(1).source.extents.size(), 1);
        QCOMPARE(later->channels.at(1).rateHz, 1000);
        QCOMPARE(later->channels.at(1).sampleCount(), 20'100);
        QCOMPARE(valuesOf(later->channels.at(1), 15'000, 1), "-48");
        QCOMPARE(valuesOf(later->channels.at(0), 19'999, 2), "17 18");
        append(path, "2,5");
        const std::shared_ptr<const Recording> last = follower.finish();
        QCOMPARE(valuesOf(last->channels.at(1), 15'000, 1), "-40");
        QCOMPARE(valuesOf(last->channels.at(0), 20'100, 1), "12");
    }

    void aTextThatStartsAgainIsParsedAgain() {
        const Path path = scratch.write("again.csv", rows(0, 200));
        Follower follower(path, {});
        const Channel earlier = follower.poll()->channels.at(0);
        std::ofstream(path, std::ios::binary) << rows(0, 400, 2);
        const Channel later = follower.poll()->channels.at(0);
        QVERIFY(later.source.file != earlier.source.file);
        QCOMPARE(valuesOf(later, 1, 2), "2 4");
        QCOMPARE(valuesOf(earlier, 1, 2), "1 2");
    }

    void samplesThatChangeInPlaceAreReadAgain() {
        const Path path = scratch.write("ahead.i8", std::string(5000, '\0'));
        const auto overwrite = [&] {
            const auto before = std::filesystem::last_write_time(path);
            std::fstream(path, std::ios::binary | std::ios::in | std::ios::out) << '@';
            std::filesystem::last_write_time(path, before + std::chrono::seconds(1));
        };
        Follower follower(path, {});
        follower.poll();
        const Channel empty = follower.poll()->channels.at(0);
        overwrite();
        const Channel filled = follower.poll()->channels.at(0);
        QVERIFY(filled.source.file != empty.source.file);
        QCOMPARE(valuesOf(filled, 0, 2), "0.5 0");
        append(path, "more");
        QCOMPARE(follower.poll()->channels.at(0).source.file, filled.source.file);
        QVERIFY(follower.finish()->channels.at(0).source.file != filled.source.file);
    }

    void aGapAmongNewRowsIsPlaced() {
        const Path path = scratch.write("gap.csv", rows(0, 10'000));
        Follower follower(path, {});
        for (int first = 10'500; first < 10'800; first += 100) {
            follower.poll();
            append(path, rows(first, first + 100));
        }
        const Channel channel = follower.poll()->channels.at(0);
        QCOMPARE(channel.sampleCount(), 10'800);
        QCOMPARE(valuesOf(channel, 10'499, 2), "nan 24");
    }

    void theSegmentsOfATdmsFileStayInPlace() {
        const std::vector<Sample> samples = instrumentSamples();
        const std::string& bytes = std::ranges::find(samples, "segments.tdms", &Sample::name)->bytes;
        const size_t last = bytes.rfind("TDSm");
        const Path path = scratch.write("log.tdms", bytes.substr(0, bytes.find("TDSm", 1)));
        Follower follower(path, {});
        const Channel earlier = follower.poll()->channels.at(0);
        append(path, bytes.substr(last));
        const Channel later = follower.poll()->channels.at(0);
        QCOMPARE(valuesOf(later), "1 2 3 4 7 8");
        QCOMPARE(later.source.file, earlier.source.file);
    }
};

QTEST_GUILESS_MAIN(FollowerTest)
#include "follower_test.moc"
