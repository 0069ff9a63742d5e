#include "core/io/text/cells.h"
#include "core/io/time/clock.h"
#include "core/io/workbook/book.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace sidelobe::io::workbook {
namespace {

constexpr int64_t mostRows = 1 << 24;

/// A double of 15 digits has a date to about 10 µs, and spreadsheets count milliseconds.
std::string timeText(double days, Shown shown, bool from1904) {
    const double wholeDays = std::floor(days);
    const double exact = (days - wholeDays) * 86400e6;
    const double rounded = 1000 * std::round(exact / 1000);
    const int64_t microseconds =
        std::llround(std::abs(exact - rounded) < (days > 1000 ? 10 : 0.5) ? rounded : exact);
    const int64_t seconds = int64_t(wholeDays) * 86400 + microseconds / 1'000'000;
    const int64_t fraction = microseconds % 1'000'000;
    // A format that shows only the time of day may hide a date.
    if (days >= (shown == Shown::Clock ? 10'000 : 61)) {
        const std::string date =
            dateTimeText({.wholeSeconds = seconds - int64_t(from1904 ? 24'107 : 25'569) * 86400,
                          .seconds = 1e-6 * double(fraction)});
        // The next column may have the time of day.
        return microseconds == 0 ? date.substr(0, date.find('T')) : date;
    }
    return fmt::format("{} days {:02}:{:02}:{:02}.{:06}", seconds / 86400, seconds / 3600 % 24,
                       seconds / 60 % 60, seconds % 60, fraction);
}

std::string asCell(std::string_view text) {
    std::string cell;
    for (const char letter : text)
        cell.append(letter == '"' ? 2 : 1, static_cast<unsigned char>(letter) < ' ' ? ' ' : letter);
    return cell.size() == text.size() ? cell : '"' + cell + '"';
}

class SheetWriter {
public:
    SheetWriter(const Input& input, const Book& book, TextFile& text)
        : input_(input), book_(book), text_(text) {}

    void look(const QXmlStreamReader& xml) {
        cell_.look(xml);
        if (xml.isStartElement() && xml.name() == u"c")
            startCell(xml.attributes());
        else if (xml.isEndElement() && xml.name() == u"c")
            endCell();
        else if (xml.isStartElement() && xml.name() == u"f")
            hasFormula_ = true;
        else if (xml.isStartElement() && xml.name() == u"row")
            startRow(xml.attributes().value(QLatin1String("r")).toLongLong());
        else if (xml.isEndElement() && xml.name() == u"row")
            endRow();
    }

    SheetFindings finish() {
        text_.append(pending_);
        // A lone one near the top is a setting.
        constexpr int64_t topRows = 20;
        for (const auto& [column, commas] : commas_)
            if (!commas.settled && (commas.doubtfulCount > 1 || commas.firstRow > topRows))
                findings_.doubtfulText = commas.example;
        return findings_;
    }

private:
    /// What a column's texts say about their commas. Stored numbers say nothing about them.
    struct Commas {
        int64_t doubtfulCount = 0;
        int64_t firstRow = 0;
        std::string example;
        bool settled = false;
    };

    void weighComma(const std::string& text) {
        if (text.find(',') == std::string::npos)
            return;
        const bool withPoint = parseCell(text, '.').has_value();
        const bool withComma = parseCell(text, ',').has_value();
        Commas& commas = commas_[nextColumn_];
        commas.settled |= withPoint != withComma;
        if (withPoint && withComma && commas.doubtfulCount++ == 0) {
            commas.firstRow = rowCount_;
            commas.example = text;
        }
    }

    void startRow(int64_t number) {
        if (number > mostRows)
            throw input_.error("is damaged: a sheet has a row numbered {}.", number);
        if (number > rowCount_ + 1) {
            pending_.append(size_t(number - 1 - rowCount_), '\n');
            rowCount_ = number - 1;
        }
    }

    void endRow() {
        // Empty cells at a row's end are not stored.
        if (!rowIsEmpty_)
            pending_.append(findings_.width - 1 - tabs_, '\t');
        pending_ += '\n';
        ++rowCount_;
        tabs_ = nextColumn_ = 0;
        rowIsEmpty_ = true;
        if (pending_.size() < 1 << 20)
            return;
        text_.append(pending_);
        pending_.clear();
        input_.checkUnpackedSize(text_.end);
    }

    void startCell(const QXmlStreamAttributes& attributes) {
        size_t column = 0;
        for (const QChar letter : attributes.value(QLatin1String("r")).left(4))
            if (letter >= u'A' && letter <= u'Z')
                column = 26 * column + size_t(letter.unicode() - u'A' + 1);
        nextColumn_ = std::max(nextColumn_ + 1, column);
        input_.checkChannelCount(int64_t(nextColumn_));
        type_ = attributes.value(QLatin1String("t")).toString();
        style_ = attributes.value(QLatin1String("s")).toUInt();
        cell_ = {};
        hasFormula_ = false;
    }

    void endCell() {
        // A program that computes nothing saves no value, or 0.
        const bool uncomputed = hasFormula_ && type_ != u"str" &&
                                (cell_.text.empty() || (book_.awaitsComputing && cell_.text == "0"));
        findings_.uncomputed += uncomputed;
        const std::string content = uncomputed ? "#N/A" : contentOfCell();
        if (!isNumber() && !input_.options.decimalMark)
            weighComma(content);
        if (content.empty() || nextColumn_ == 0 || (!rowIsEmpty_ && nextColumn_ <= tabs_ + 1))
            return;
        pending_.append(nextColumn_ - 1 - tabs_, '\t').append(content);
        tabs_ = nextColumn_ - 1;
        findings_.width = std::max(findings_.width, nextColumn_);
        rowIsEmpty_ = false;
    }

    bool isNumber() const { return type_.isEmpty() || type_ == u"n"; }

    std::string contentOfCell() const {
        if (type_ == u"s") {
            const double index = parseCell(cell_.text, '.').value_or(-1);
            return index >= 0 && index < 1e9 ? asCell(book_.sharedText(size_t(index))) : "";
        }
        if (type_ == u"e")
            return "#N/A";
        if (!isNumber())
            return asCell(cell_.text);
        const Shown shown = style_ < book_.styles.size() ? book_.styles[style_] : Shown::Number;
        const auto value = shown == Shown::Number ? std::nullopt : parseCell(cell_.text, '.');
        if (value && shown == Shown::Percent)
            return numberText(fmt::format("{:.15g}", 100 * *value)) + '%';
        if (value && *value >= 0 && *value < 2.9e6)
            return timeText(*value, shown, book_.from1904);
        return numberText(asCell(cell_.text));
    }

    /// A stored number must read the same whichever mark the texts beside it have.
    std::string numberText(std::string number) const {
        // Beside texts with decimal commas, 1.234 would read as thousands.
        if (number.size() > 4 && number[number.size() - 4] == '.' &&
            number.find_first_of("eE") == std::string::npos && !number.starts_with("0."))
            number += "e0";
        std::ranges::replace(number, '.', input_.options.decimalMark.value_or('.'));
        return number;
    }

    const Input& input_;
    const Book& book_;
    TextFile& text_;
    SheetFindings findings_;
    std::string pending_;
    int64_t rowCount_ = 0;
    std::map<size_t, Commas> commas_;
    size_t tabs_ = 0;       ///< in the current row
    size_t nextColumn_ = 0; ///< counted from 0, which is the current one counted from 1
    bool rowIsEmpty_ = true;
    CellText cell_;
    QString type_;
    size_t style_ = 0;
    bool hasFormula_ = false;
};

} // namespace

SheetFindings writeAsText(const Input& input, const Book& book, const Sheet& sheet, const MoreBytes& more,
                          TextFile& text) {
    SheetWriter writer{input, book, text};
    forEachToken(input, sheet.part, more, [&](const QXmlStreamReader& xml) { writer.look(xml); });
    return writer.finish();
}

} // namespace sidelobe::io::workbook
