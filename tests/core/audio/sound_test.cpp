// What is heard, held to the closed form of the tone that it should be.

#include "core/audio/sound.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <complex>
#include <numbers>

using namespace sidelobe;

namespace {

constexpr double outputHz = 44100;
constexpr double turn = 2 * std::numbers::pi;

template <class Signal>
Channel channelOf(testing::Scratch& scratch, double rateHz, double seconds, Signal signal) {
    constexpr bool complex = !std::is_same_v<decltype(signal(0.0)), double>;
    std::vector<double> numbers;
    for (int64_t index = 0; index < std::llround(rateHz * seconds); ++index) {
        const std::complex<double> value = signal(double(index) / rateHz);
        numbers.push_back(value.real());
        if (complex)
            numbers.push_back(value.imag());
    }
    return scratch.channel(numbers, complex, rateHz);
}

std::vector<float> soundOf(const Channel& channel, Listening listening, Interval bandHz = {}) {
    std::vector<float> sound;
    renderSound(planSound(channel, wholeOf(channel), listening, bandHz), outputHz,
                [&](std::span<const float> block) { sound.insert(sound.end(), block.begin(), block.end()); });
    return sound;
}

struct Tone {
    double amplitude = 0;
    double restDb = 0; ///< the power of all else, relative to the tone's
};

/// Of the tenth of a second that follows the middle, in which a multiple of 10 Hz has whole periods.
Tone toneIn(const std::vector<float>& sound, double frequencyHz) {
    const std::span<const float> part = std::span(sound).subspan(sound.size() / 2, size_t(outputHz / 10));
    std::complex<double> sum;
    double power = 0;
    for (size_t index = 0; index < part.size(); ++index) {
        sum += double(part[index]) * std::polar(1.0, turn * frequencyHz * double(index) / outputHz);
        power += double(part[index]) * part[index] / double(part.size());
    }
    const double amplitude = 2 * std::abs(sum) / double(part.size());
    return {amplitude, 10 * std::log10(std::abs(2 * power / (amplitude * amplitude) - 1))};
}

} // namespace

class SoundTest : public QObject {
    Q_OBJECT

private slots:
    void audioKeepsItsPitchLevelAndLength_data() {
        QTest::addColumn<double>("rateHz");
        for (const double rateHz : {8000.0, 44100.0, 48000.0, 192000.0, 3.2e6})
            QTest::addRow("%g Hz", rateHz) << rateHz;
    }

    void audioKeepsItsPitchLevelAndLength() {
        QFETCH(double, rateHz);
        testing::Scratch scratch;
        // The second tone is above hearing, and must not fold down.
        Channel channel = channelOf(scratch, rateHz, 0.3, [=](double seconds) {
            return 0.25 * std::sin(turn * 1000 * seconds) +
                   (rateHz > 100e3 ? 0.5 * std::sin(turn * (rateHz / 2 - 3000) * seconds) : 0);
        });
        channel.fullScale = 1;
        const std::vector<float> sound = soundOf(channel, Listening::Direct);
        QCOMPARE_LE(std::abs(double(sound.size()) - 0.3 * outputHz), 2.0);
        QCOMPARE_LT(std::abs(toneIn(sound, 1000).amplitude - 0.25), 1e-3);
        QCOMPARE_LT(toneIn(sound, 1000).restDb, -60.0);
    }

    void aSlowFaintSignalWithAnOffsetIsSpedUpAndLevelled() {
        testing::Scratch scratch;
        const Channel channel = channelOf(scratch, 100, 480, [](double seconds) {
            return seconds == 1 ? double(NAN) : 1e-19 * (5 + std::sin(turn * 2.5 * seconds));
        });
        QCOMPARE(planSound(channel, wholeOf(channel), Listening::Direct, {}).speed(), 480.0);
        const Tone tone = toneIn(soundOf(channel, Listening::Direct), 1200);
        QCOMPARE_LT(std::abs(tone.amplitude - 0.5), 0.02);
        QCOMPARE_LT(tone.restDb, -60.0);
    }

    void aBandOfIqIsHeardAsSidebandAmOrFm() {
        testing::Scratch scratch;
        Channel channel = channelOf(scratch, 1e6, 0.3, [](double seconds) {
            const double audio = std::sin(turn * 700 * seconds);
            return std::polar(1.0, turn * -300.5e3 * seconds) +
                   std::polar(1 + 0.5 * audio, turn * -100e3 * seconds) +
                   std::polar(1.0, turn * 200e3 * seconds + 20 * audio);
        });
        channel.centerHz = 100e6;
        const std::initializer_list<std::tuple<Listening, Interval, double>> cases{
            {Listening::Direct, {99.698e6, 99.702e6}, 1500},
            {Listening::Am, {99.895e6, 99.905e6}, 700},
            {Listening::Fm, {100.15e6, 100.25e6}, 700}};
        for (const auto& [listening, bandHz, heardHz] : cases) {
            const Tone tone = toneIn(soundOf(channel, listening, bandHz), heardHz);
            QVERIFY2(tone.amplitude > 0.1 && tone.amplitude <= 0.5,
                     qPrintable(QString::number(tone.amplitude)));
            QCOMPARE_LT(tone.restDb, -40.0);
        }
    }
};

QTEST_APPLESS_MAIN(SoundTest)
#include "sound_test.moc"
