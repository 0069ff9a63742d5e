#include "core/base/json.h"

#include <QTest>

#include <algorithm>

using namespace sidelobe;

namespace {

/// With single quotes for double ones, since moc cannot read raw strings.
Json parsed(std::string text) {
    std::ranges::replace(text, '\'', '"');
    return Json::parse(text);
}

std::string refusalOf(const std::string& text) {
    try {
        parsed(text);
    } catch (const JsonError& error) {
        return error.what();
    }
    return {};
}

} // namespace

class JsonTest : public QObject {
    Q_OBJECT

private slots:
    void aChangeReachesNoCopyOrPart() {
        Json whole = parsed("{'list': [1, {'a': 2}], 'b': 3}");
        const Json copy = whole;
        Json list = whole["list"];
        const Json inner = list.item(1);
        list.push(list);
        whole.set("b", inner);
        QCOMPARE(whole.take("list").dumpLine(), "[1,{\"a\":2}]");
        QCOMPARE(whole.dumpLine(), "{\"b\":{\"a\":2}}");
        QCOMPARE(list.dumpLine(), "[1,{\"a\":2},[1,{\"a\":2}]]");
        QCOMPARE(copy.dumpLine(), "{\"list\":[1,{\"a\":2}],\"b\":3}");
        whole.update(parsed("{'c': 1, 'b': null}"));
        QCOMPARE(whole.dumpLine(), "{\"b\":null,\"c\":1}");
        QCOMPARE(inner["a"].integer(), 2);
        QCOMPARE(parsed("[['gone']]").item(0).item(0).text(), "gone");
    }

    void oddFilesRead() {
        const Json json =
            parsed("\xef\xbb\xbf{'z': 1, 'big': 9007199254740993, 'huge': 18446744073709551615, "
                   "'whole': 4.096e3, 'z': 2, 'pair': '\\ud83d\\ude00'}");
        QCOMPARE(json["big"].integerOr(0), 9007199254740993);
        QCOMPARE(json["huge"].integerOr(-1), -1);
        QCOMPARE(json["huge"].dumpLine(), "18446744073709551615");
        QCOMPARE(json["whole"].integerOr(0), 4096);
        QCOMPARE(Json(0.5).integerOr(7), 7);
        QCOMPARE(json.members().front().first, "z");
        QCOMPARE(json["z"].integer(), 2);

        QCOMPARE(json["pair"].text(), "\U0001f600");
        QVERIFY(json["z"]["a"].item(3).isNull() && json["pair"].itemsOrNone().empty());
    }

    void whatIsNotUtf8IsReplaced() { QCOMPARE(Json("\xfc!").dumpLine(), "\"\ufffd!\""); }

    void damageIsPlaced() {
        QCOMPARE(refusalOf("{'a': 1,\n 'b': tru }"), "invalid literal at line 2, column 10");
        QCOMPARE(refusalOf("[1e999]"), "number overflow at line 1, column 6");
        QVERIFY(refusalOf("'C:\\data'").ends_with("at line 1, column 5"));
        QVERIFY(refusalOf("{'a': [").starts_with("unexpected end of input"));
        QVERIFY(refusalOf("'\\").starts_with("invalid string"));
        QCOMPARE(refusalOf(std::string(1024, '[') + std::string(1024, ']')), "");
        QCOMPARE(refusalOf(std::string(100'000, '[') + std::string(100'000, ']')),
                 "it is nested more than 1024 levels deep");
    }

    /// With a copy at each step, or a search for each key, this would outlast the test's time limit.
    void largeValuesAreCheap() {
        constexpr int count = 300'000;
        std::string text = "{";
        for (int index = 0; index < count; ++index)
            text += "'key" + std::to_string(index) + "': [" + std::to_string(index) + "],";
        Json copy = Json::object();
        copy.update(parsed(text + "'last': null}"));
        Json list = Json::array();
        for (const auto& [key, value] : copy.members())
            list.push(value);
        const Json root = Json::object({{"list", list}});
        for (int index = 0; index < count; ++index)
            QCOMPARE(root["list"].item(index).item(0).integer(), index);
    }
};

QTEST_GUILESS_MAIN(JsonTest)
#include "json_test.moc"
