#include "core/io/workbook/book.h"

#include "core/base/text.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"

namespace sidelobe::io::workbook {
namespace {

/// The formats that have a number and no code.
Shown shownByNumber(double id) {
    if (id == 9 || id == 10)
        return Shown::Percent;
    if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47) || id == 32 || id == 33)
        return Shown::Clock;
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? Shown::Date
                                                                                      : Shown::Number;
}

/// Letters in quotes or after a backslash are only shown. In brackets, they are a colour, a locale or hours.
Shown shownByCode(const std::string& written) {
    const std::string code = lowerCase(written);
    std::string letters;
    for (size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
        const size_t end = code[at] == '"' || code[at] == '['
                               ? std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size())
                               : at;
        if (code[at] == '\\' || code[at] == '_' || code[at] == '*')
            ++at;
        else if (end == at)
            letters += code[at];
        else if (code[at] == '[' && code.find_first_not_of("hms", at + 1) == end)
            letters += 'h';
        at = std::max(at, end);
    }
    if (letters.find('%') != std::string::npos)
        return Shown::Percent;
    if (letters.find_first_of("dy") != std::string::npos)
        return Shown::Date;
    return letters.find_first_of("hs") != std::string::npos ? Shown::Clock : Shown::Number;
}

class BookReader {
public:
    explicit BookReader(Input& input) : input_(input) {}

    Book read() {
        streamArchive(input_, [&](const std::string& name, const MoreBytes& more) {
            const std::string part = lowerCase(name);
            const auto with = [&](void (BookReader::*look)(const QXmlStreamReader&)) {
                forEachToken(input_, name, more, [&](const QXmlStreamReader& xml) { (this->*look)(xml); });
            };
            if (part == "xl/workbook.xml" || part == "xl/_rels/workbook.xml.rels")
                with(&BookReader::lookForSheets);
            else if (part == "xl/styles.xml")
                with(&BookReader::lookForStyles);
            else if (part == "xl/sharedstrings.xml")
                with(&BookReader::lookForTexts);
        });
        for (Sheet& sheet : book_.sheets) {
            const std::string target = lowerCase(targets_[sheet.part]);
            sheet.part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
        }
        return std::move(book_);
    }

private:
    std::string attribute(const QXmlStreamReader& xml, QStringView name) {
        if (++objectCount_ > limits::objects)
            throw input_.error("has more sheets and styles than the limit of {}.", limits::objects);
        return attributeOf(xml, name).substr(0, 256);
    }

    void lookForSheets(const QXmlStreamReader& xml) {
        if (!xml.isStartElement())
            return;
        if (xml.name() == u"sheet") {
            book_.sheets.push_back({attribute(xml, u"name"), attribute(xml, u"id")});
        } else if (xml.name() == u"Relationship") {
            const std::string id = attribute(xml, u"Id");
            targets_[id] = attribute(xml, u"Target");
        } else if (xml.name() == u"workbookPr") {
            book_.from1904 = isOneOf(attribute(xml, u"date1904"), "1 true");
        } else if (xml.name() == u"calcPr") {
            book_.awaitsComputing = isOneOf(attribute(xml, u"fullCalcOnLoad"), "1 true");
        }
    }

    void lookForStyles(const QXmlStreamReader& xml) {
        if (xml.name() == u"cellXfs")
            inCellStyles_ = xml.isStartElement();
        if (xml.isStartElement() && xml.name() == u"numFmt") {
            const std::string id = attribute(xml, u"numFmtId");
            formats_.try_emplace(id, shownByCode(attribute(xml, u"formatCode")));
        } else if (xml.isStartElement() && xml.name() == u"xf" && inCellStyles_) {
            const std::string id = attribute(xml, u"numFmtId");
            book_.styles.push_back(formats_.contains(id) ? formats_[id]
                                                         : shownByNumber(parseNumber(id).value_or(0)));
        }
    }

    void lookForTexts(const QXmlStreamReader& xml) {
        cell_.look(xml);
        if (!xml.isEndElement() || xml.name() != u"si")
            return;
        if (book_.texts.size() + cell_.text.size() + 4 * book_.textEnds.size() > limits::sharedTextBytes)
            throw input_.error("has more text in its cells than the limit of {} MiB. Save its sheets as CSV.",
                               limits::sharedTextBytes >> 20);
        book_.texts += cell_.text;
        book_.textEnds.push_back(uint32_t(book_.texts.size()));
        cell_ = {};
    }

    Input& input_;
    Book book_;
    std::map<std::string, std::string> targets_;
    std::map<std::string, Shown> formats_;
    bool inCellStyles_ = false;
    CellText cell_;
    int64_t objectCount_ = 0;
};

} // namespace

std::string_view Book::sharedText(size_t index) const {
    if (index >= textEnds.size())
        return {};
    const size_t first = index == 0 ? 0 : textEnds[index - 1];
    return std::string_view(texts).substr(first, textEnds[index] - first);
}

Book readBook(Input& input) {
    return BookReader(input).read();
}

} // namespace sidelobe::io::workbook
