// Real files, against what independent readers made of them.

#include "core/base/json.h"
#include "tests/core/io/support/checks.h"

#include <QFile>
#include <QTest>

#include <algorithm>
#include <cmath>

using namespace sidelobe;
using namespace sidelobe::testing;

namespace {

double rmsOf(const Channel& channel) {
    double sum = 0;
    double count = 0;
    for (const double value : numbersOf(channel, 0, channel.sampleCount())) {
        sum += std::isfinite(value) ? value * value : 0;
        count += std::isfinite(value);
    }
    return std::sqrt(sum / count * channel.source.parts());
}

/// A list may name only some channels. Those without names are the first, in order.
const Channel& channelFor(const Recording& recording, const std::string& name, size_t index) {
    const auto named = std::ranges::find(recording.channels, name, &Channel::name);
    return named != recording.channels.end() ? *named : recording.channels.at(index);
}

} // namespace

class RecordingsTest : public QObject {
    Q_OBJECT
    Scratch scratch;
    Path folder;

private slots:
    void initTestCase() {
        qputenv("SIDELOBE_CACHE_DIR", toUtf8(scratch.path("cache")).c_str());
        if (!sharedRecordings())
            QSKIP("There is no ../shared/recordings.");
        folder = *sharedRecordings();
    }

    void readsAsItsListSays_data() {
        QTest::addColumn<QByteArray>("json");
        for (const char* list : {"manifest.json", "more.json"}) {
            QFile file(QString::fromStdString(toUtf8(folder / list)));
            QVERIFY(file.open(QFile::ReadOnly));
            const std::vector<Json> entries = Json::parse(file.readAll().toStdString()).items();
            QVERIFY(!entries.empty());
            for (const Json& entry : entries)
                QTest::newRow(entry["path"].text().c_str()) << QByteArray::fromStdString(entry.dump());
        }
    }

    void readsAsItsListSays() {
        QFETCH(QByteArray, json);
        const Json entry = Json::parse(json.toStdString());
        const Path path = folder / pathFromUtf8(entry["path"].text());
        OpenOptions options;
        for (size_t at = 0; at + 1 < entry["args"].size(); at += 2)
            options[entry["args"].item(at).text().substr(2)] = entry["args"].item(at + 1).text();
        if (entry.contains("refused_as")) {
            VERIFY_CONTAINS(refusalOf(path), ("is a " + entry["refused_as"].text()).c_str());
            return;
        }
        QCOMPARE(refusalOf(path, options), "");
        options["keep-rows"] = "true";
        const Recording recording = openRecording(path, options);
        size_t index = 0;
        for (const Json& wanted : entry["channels"].items()) {
            const std::string name = wanted["name"].textOr();
            const Channel& channel = channelFor(recording, name, index++);
            const double rms = wanted["rms"].numberOr(0);
            const double rateHz = wanted["sample_rate"].numberOr(0);
            QCOMPARE(channel.sampleCount(), wanted["frames"].integer());
            QCOMPARE(channel.source.complex, wanted["complex"].booleanOr(false));
            QVERIFY(std::abs(rmsOf(channel) - rms) <= 1e-6 * rms);
            QVERIFY(std::abs(numbersOf(channel, 0, 1)[0] - wanted["first"].numberOr(0)) <= 1e-6 * rms);
            QVERIFY(options.contains("rate") ||
                    std::abs(channel.rateHz.value_or(0) - rateHz) <= 1e-4 * rateHz);
            QCOMPARE(channel.centerHz.value_or(0), wanted["center_frequency"].numberOr(0));
            QCOMPARE(channel.unit, wanted["unit"].textOr());
            QVERIFY2(channel.name.ends_with(wanted["name"].textOr()), channel.name.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(RecordingsTest)
#include "recordings_test.moc"
