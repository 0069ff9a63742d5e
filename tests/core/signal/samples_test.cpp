#include "core/base/text.h"
#include "core/signal/block_reader.h"
#include "core/signal/slices.h"
#include "tests/support/scratch.h"

#include <QTest>

#include <cmath>

using namespace sidelobe;
using namespace std::string_view_literals;

namespace {

std::vector<double> valuesOf(const SampleSource& source, int64_t first, int64_t count) {
    std::vector<double> values(count * source.parts());
    BlockReader(source).readValues(first, values);
    return values;
}

} // namespace

class SamplesTest : public QObject {
    Q_OBJECT
    testing::Scratch scratch;

private slots:
    void readsBigEndian24Bit() {
        const Path file = scratch.write("a", "\x80\x00\x00\x7f\xff\xff\xff\xff\xfe"sv);
        const SampleSource source = interleavedSource(file, {NumberType::I24, true}, false, 0, 3);
        QCOMPARE(valuesOf(source, 0, 3), (std::vector<double>{-8388608, 8388607, -2}));
    }

    void appliesZeroAndGain() {
        SampleSource source =
            interleavedSource(scratch.write("b", "\x00\xff"sv), {NumberType::U8}, true, 0, 1);
        source.zero = 127.5;
        source.gain = 2;
        QCOMPARE(valuesOf(source, 0, 1), (std::vector<double>{-255, 255}));
    }

    void readsAcrossExtentsWithQBeforeI() {
        const Path file = scratch.write("c", "\1\2\3\4\5\6--\7\10\11"sv);
        const SampleSource source{.path = file,
                                  .extents = {{2, 2}, {0, 0}, {10, 1}},
                                  .encoding = {NumberType::I8},
                                  .complex = true,
                                  .strideBytes = 3,
                                  .quadratureBytes = -2};
        QCOMPARE(valuesOf(source, 1, 2), (std::vector<double>{6, 4, 9, 7}));
    }

    void aGapAmongIntegersReadsAsNan() {
        constexpr int64_t missing = int64_t(1) << 40;
        const SampleSource source{.path = scratch.write("e", "\0\1\0\2\xff\xfd"sv),
                                  .extents = {{0, 2}, {Extent::nowhere, missing}, {4, 1}},
                                  .encoding = {NumberType::F32, true},
                                  .strideBytes = 2,
                                  .widenedFrom = NumberType::I16};
        QCOMPARE(valuesOf(source, 0, 2), (std::vector<double>{1, 2}));
        const std::vector<double> last = valuesOf(sliced(source, {missing, missing + 3}), 1, 2);
        QVERIFY(std::isnan(last[0]) && last[1] == -3);
        QVERIFY(gapsOf(source) == (std::vector<SampleRange>{{2, missing + 2}}));
        QVERIFY(BlockReader(source).isGap({2, missing + 2}) && !BlockReader(source).isGap({2, missing + 3}));
    }

    void aShrunkenFileIsAnError() {
        const SampleSource source =
            interleavedSource(scratch.write("d", "1234"sv), {NumberType::U8}, false, 0, 9);
        QVERIFY_THROWS_EXCEPTION(Error, valuesOf(source, 0, 9));
    }

    void aSmallSignalOnALargeOffsetKeepsItsLevelInSingle() {
        QCOMPARE((Decoder<int16_t, float>(30000.001, 1)(30000)), -0.001F);
        QCOMPARE((Decoder<uint32_t, float>(2147483648.0, 1)(2147483649U)), 1.0F);
    }

    void parsesNumbersAsTyped() {
        QVERIFY(parseNumber("4.1M") == 4100000.0);
        QVERIFY(parseNumber(" +2.4e6") == 2400000.0);
        QVERIFY(parseNumber("200 µ") == 200e-6);
        for (const char* bad : {"", "M", "1,5", "nan", "inf", "1e999", "3x"})
            QVERIFY2(!parseNumber(bad), bad);
    }
};

QTEST_GUILESS_MAIN(SamplesTest)
#include "samples_test.moc"
