#include "tests/core/io/support/samples.h"

#include <fmt/core.h>

namespace sidelobe::testing {
namespace {

/// Style 1 is a date, 2 a duration, 3 a number whose format only looks like a date's, and 4 a percentage.
std::string workbookOf(const std::vector<std::string>& sheets, const std::string& settings = "") {
    Members members;
    std::string listed;
    std::string targets;
    for (size_t index = 0; index < sheets.size(); ++index) {
        listed += fmt::format(R"(<sheet name="S{0}" r:id="r{0}"/>)", index);
        targets += fmt::format(R"(<Relationship Id="r{0}" Target="/xl/s{0}.xml"/>)", index);
        members.emplace(members.begin(), fmt::format("xl/s{}.xml", index),
                        "<worksheet><sheetData>" + sheets[index] + "</sheetData></worksheet>");
    }
    members.insert(
        members.end(),
        {{"xl/workbook.xml",
          "<workbook xmlns:r='r'><sheets>" + listed + "</sheets>" + settings + "</workbook>"},
         {"xl/_rels/workbook.xml.rels", "<Relationships>" + targets + "</Relationships>"},
         {"xl/sharedStrings.xml",
          "<sst><si><t>t (s)</t></si><si><r><t>U </t></r><r><t>(V)</t></r><rPh><t>x</t></rPh></si>"
          "<si><t>2,5</t></si></sst>"},
         {"xl/styles.xml",
          "<styleSheet><numFmt numFmtId='164' formatCode='[h]:mm'/><numFmt numFmtId='165' "
          "formatCode='[Red]0.0\\ \"days\"'/><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf "
          "numFmtId='0'/><xf numFmtId='22'/><xf numFmtId='164'/><xf "
          "numFmtId='165'/><xf numFmtId='10'/></cellXfs></styleSheet>"}});
    return archiveOf(members, "compression=store");
}

std::string number(const std::string& value, int style = 0) {
    return fmt::format("<c s='{}'><v>{}</v></c>", style, value);
}

std::string shared(int index) {
    return fmt::format("<c t='s'><v>{}</v></c>", index);
}

std::string text(const std::string& letters) {
    return "<c t='inlineStr'><is><t>" + letters + "</t></is></c>";
}

std::string row(const std::string& cells) {
    return "<row>" + cells + "</row>";
}

std::string table(const std::vector<std::string>& times, int style) {
    return row(shared(0) + shared(1)) + row(number(times[0], style) + number("1.234", 3)) +
           row(number(times[1], style) + shared(2)) + row(number(times[2], style) + text(" -3 "));
}

} // namespace

std::vector<Sample> workbookSamples() {
    const std::string values = ": 1.234 2.5 -3";
    const std::string plain = table({"0", "0.5", "1"}, 0);
    const std::string zero = row(number("1.5") + "<c><f>B4*2</f><v>0</v></c>");
    const std::string sparse = "<row r='3'><c r='B3' t='inlineStr'><is><t>a</t></is></c>" + text("b") +
                               "</row><row r='4'><c r='B4'><f>1+1</f><v>2</v></c><c t='b'><v>1</v></c></row>"
                               "<row r='5'><c r='B5'><v>1</v></c></row><row><c/><c t='e'><v>#REF!</v></c>" +
                               number("7") + "</row>";
    return {{"numbers as text.xlsx", workbookOf({plain}), "U [V] 2 Hz" + values},
            {"dates.xlsx", workbookOf({table({"45355.9999884259", "45356", "45356.0000115741"}, 1)}),
             "U [V] 1 Hz" + values},
            {"date and time.xlsx",
             workbookOf({row(text("Date") + text("Time") + text("a")) +
                         row(number("45355", 1) + number("0.5", 2) + number("1")) +
                         row(number("45355", 1) + number("0.75", 2) + number("5")) +
                         row(number("45356", 1) + number("0", 2) + number("3"))}),
             "a 4.62963e-05 Hz: 1 5 3"},
            {"durations.xlsx", workbookOf({table({"0.5", "1", "1.5"}, 2)}), "U [V] 2.314815e-05 Hz" + values},
            {"sparse.xlsx", workbookOf({sparse}), "a: 2 1 nan; b: 1 nan 7", "2 cell(s) have no value"},
            {"sheets.xlsx",
             workbookOf({row(text("Notes") + text("none")), plain, "",
                         row(text("I")) + row(number("4")) + row(number("2"))}),
             "S1/U [V] 2 Hz" + values + "; S3/I: 4 2"},
            {"percent.xlsx",
             workbookOf({row(text("a")) + row(number("0.07", 4)) + row(number("-0.01234", 4))}),
             "a [%]: 7 -1.234"},
            {"both marks.xlsx",
             workbookOf({plain + row(number("1.5") + text("2,991")) + row(number("2") + number("0.5"))}),
             "U [V] 2 Hz" + values + " 2.991 0.5"},
            {"computed zero.xlsx", workbookOf({plain + zero}), "U [V] 2 Hz" + values + " 0"},
            {"uncomputed zero.xlsx", workbookOf({plain + zero}, "<calcPr fullCalcOnLoad='1'/>"),
             "U [V] 2 Hz" + values + " nan", "1 formula(s)"},
            {"formulas.xlsx", workbookOf({plain + row(number("1.5") + "<c><f>B4*2</f></c>")}),
             "U [V] 2 Hz" + values + " nan", "1 formula(s)"}};
}

} // namespace sidelobe::testing
