#include "core/view/tile.h"

#include <QTest>

#include <algorithm>
#include <cmath>

using namespace sidelobe;

class LevelsTest : public QObject {
    Q_OBJECT

private slots:
    void levelsAreAsExactAsAFloat() {
        std::vector<double> powers;
        for (int step = -30000; step <= 30000; ++step)
            powers.push_back(std::pow(10.0, std::abs(step) < 1000 ? step * 1e-3 : step * 1.001e-2));
        std::vector<float> levels(powers.size());
        const float highest = storeLevels(powers, levels.data());
        QCOMPARE(highest, std::ranges::max(levels));
        for (size_t at = 0; at < powers.size(); ++at) {
            const double exact = 10 * std::log10(powers[at]);
            QVERIFY(std::abs(levels[at] - exact) <= 6e-7 + 6e-8 * std::abs(exact));
            QVERIFY(levels[at] == levelOfPower(powers[at]));
        }
    }

    void silenceAndMissingPowersHaveLevelsOfTheirOwn() {
        QVERIFY(levelOfPower(1) == 0);
        QVERIFY(levelOfPower(NAN) == noLevel);
        QVERIFY(levelOfPower(0) < silenceDb && std::isfinite(levelOfPower(0)));
        QVERIFY(levelOfPower(HUGE_VAL) > 3000 && std::isfinite(levelOfPower(HUGE_VAL)));
    }
};

QTEST_GUILESS_MAIN(LevelsTest)
#include "levels_test.moc"
