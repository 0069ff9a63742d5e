#include "core/io/export/xlsx.h"

#include "core/base/json.h"
#include "core/base/platform/file.h"

#include <QString>
#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace sidelobe {
namespace {

constexpr size_t mostRows = 1 << 20;
constexpr size_t mostColumns = 1 << 14;
constexpr size_t longestText = 32'000;
constexpr std::string_view schemas = "http://schemas.openxmlformats.org";

class ZipWriter {
public:
    explicit ZipWriter(const Path& path) : file_(path) {
        archive_write_set_format_zip(zip_.get());
        // Excel takes a small archive with 64-bit sizes for a damaged one.
        archive_write_set_options(zip_.get(), "zip:!zip64");
        archive_write_set_bytes_in_last_block(zip_.get(), 1);
        check(archive_write_open(zip_.get(), this, nullptr, write, nullptr));
    }

    void start(const char* name) {
        flush();
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name);
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        check(archive_write_header(zip_.get(), entry.get()));
        add("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n");
    }

    template <class... Arguments>
    void add(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
        fmt::format_to(std::back_inserter(pending_), text, std::forward<Arguments>(arguments)...);
        if (pending_.size() >= 1 << 20)
            flush();
    }

    void commit() {
        flush();
        check(archive_write_close(zip_.get()));
        file_.commit();
    }

private:
    /// No exception may pass through the library.
    static la_ssize_t write(archive*, void* self, const void* bytes, size_t count) {
        ZipWriter& writer = *static_cast<ZipWriter*>(self);
        try {
            writer.file_.write({static_cast<const std::byte*>(bytes), count});
            return la_ssize_t(count);
        } catch (...) {
            writer.failure_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    void check(la_ssize_t status) const {
        if (failure_)
            std::rethrow_exception(failure_);
        if (status < ARCHIVE_WARN) {
            const char* cause = archive_error_string(zip_.get());
            throw fileError(file_.path(),
                            fmt::format("cannot be written: {}.", cause ? cause : "no reason given"));
        }
    }

    void flush() {
        if (!pending_.empty())
            check(archive_write_data(zip_.get(), pending_.data(), pending_.size()));
        pending_.clear();
    }

    OutputFile file_;
    std::exception_ptr failure_;
    std::string pending_;
    std::unique_ptr<archive, decltype(&archive_write_free)> zip_{archive_write_new(), archive_write_free};
};

class SheetWriter final : public RowWriter {
public:
    SheetWriter(ZipWriter& zip, const char* part, int columnWidth) : zip_(zip) {
        zip_.start(part);
        zip_.add(R"(<worksheet xmlns="{}/spreadsheetml/2006/main"><sheetFormatPr defaultColWidth="{}" )"
                 R"(defaultRowHeight="15"/><sheetData>)",
                 schemas, columnWidth);
    }

    void endRow() override {
        zip_.add("{}", std::exchange(inRow_, false) ? "</row>" : "");
        ++row_;
        column_ = 0;
    }

    void text(const std::string& cell) override {
        if (cell.empty()) {
            ++column_;
            return;
        }
        QString safe = QString::fromStdString(validUtf8(cell)).left(qsizetype(longestText));
        for (QChar& letter : safe)
            letter = letter < u' ' || letter.unicode() >= 0xfffe ? QChar(u' ') : letter;
        // A spreadsheet reads _x0041_ as an escaped letter.
        for (qsizetype at = 0; (at = safe.indexOf(u"_x", at)) >= 0; ++at)
            if (at + 6 < safe.size() && safe[at + 6] == u'_' && safe[at + 2].isDigit()) {
                safe.insert(at, u"_x005F");
                at += 6;
            }
        zip_.add(R"(<c r="{}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>)", nextCell(),
                 safe.toHtmlEscaped().toStdString());
    }

    /// A sheet has no number for infinity, and an empty cell for NaN.
    void number(double cell) override {
        if (std::isinf(cell))
            text(cell < 0 ? "-inf" : "inf");
        else if (std::isnan(cell))
            ++column_;
        else
            zip_.add(R"(<c r="{}"><v>{}</v></c>)", nextCell(), cell);
    }

    void count(int64_t cell) override { number(double(cell)); }

    void finish() { zip_.add("</sheetData></worksheet>"); }

private:
    /// Such as "B7". It opens the row if need be.
    std::string nextCell() {
        if (!std::exchange(inRow_, true))
            zip_.add(R"(<row r="{}">)", row_);
        std::string letters;
        for (size_t rest = ++column_; rest > 0; rest = (rest - 1) / 26)
            letters.insert(letters.begin(), char('A' + (rest - 1) % 26));
        return letters + std::to_string(row_);
    }

    ZipWriter& zip_;
    size_t row_ = 1;
    size_t column_ = 0;
    bool inRow_ = false;
};

void writeFrame(ZipWriter& zip) {
    constexpr std::string_view kind = "application/vnd.openxmlformats-";
    zip.start("[Content_Types].xml");
    zip.add(
        R"(<Types xmlns="{0}/package/2006/content-types">)"
        R"(<Default Extension="rels" ContentType="{1}package.relationships+xml"/>)"
        R"(<Default Extension="xml" ContentType="application/xml"/>)"
        R"(<Override PartName="/xl/workbook.xml" ContentType="{1}officedocument.spreadsheetml.sheet.main+xml"/>)",
        schemas, kind);
    for (const int sheet : {1, 2})
        zip.add(R"(<Override PartName="/xl/worksheets/sheet{}.xml" )"
                R"(ContentType="{}officedocument.spreadsheetml.worksheet+xml"/>)",
                sheet, kind);
    zip.add("</Types>");
    zip.start("_rels/.rels");
    zip.add(R"(<Relationships xmlns="{0}/package/2006/relationships"><Relationship Id="rId1" )"
            R"(Type="{0}/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/>)"
            "</Relationships>",
            schemas);
    zip.start("xl/workbook.xml");
    zip.add(
        R"(<workbook xmlns="{0}/spreadsheetml/2006/main" xmlns:r="{0}/officeDocument/2006/relationships">)"
        R"(<sheets><sheet name="Results" sheetId="1" r:id="rId1"/>)"
        R"(<sheet name="About" sheetId="2" r:id="rId2"/></sheets></workbook>)",
        schemas);
    zip.start("xl/_rels/workbook.xml.rels");
    zip.add(R"(<Relationships xmlns="{}/package/2006/relationships">)", schemas);
    for (const int sheet : {1, 2})
        zip.add(R"(<Relationship Id="rId{0}" Type="{1}/officeDocument/2006/relationships/worksheet" )"
                R"(Target="worksheets/sheet{0}.xml"/>)",
                sheet, schemas);
    zip.add("</Relationships>");
}

/// The properties "row 1", "row 2" and so on; empty unless each row has one.
std::vector<std::string> rowNamesOf(const Table& table) {
    std::vector<std::string> names;
    for (const auto& [name, value] : table.properties)
        if (name == fmt::format("row {}", names.size() + 1))
            names.push_back(value);
    return names.size() == table.axis.size() ? names : std::vector<std::string>();
}

} // namespace

void writeXlsx(const Path& path, size_t rows, size_t columns, const Properties& properties,
               const std::function<void(RowWriter&)>& fill) {
    if (std::max(rows, properties.size()) > mostRows || columns > mostColumns)
        throw Error(
            ErrorKind::Usage,
            fmt::format(
                "{}: the table has {} rows and {} columns, and a sheet holds {} and {}. Write .csv or .npy.",
                toUtf8(path), rows, columns, mostRows, mostColumns));
    ZipWriter zip(path);
    writeFrame(zip);
    SheetWriter results(zip, "xl/worksheets/sheet1.xml", 20);
    fill(results);
    results.finish();
    SheetWriter about(zip, "xl/worksheets/sheet2.xml", 30);
    for (const auto& [name, value] : properties) {
        about.text(name);
        about.text(value);
        about.endRow();
    }
    about.finish();
    zip.commit();
}

void writeXlsx(const Path& path, const Table& table, const Control& control) {
    const size_t width = table.headers.size();
    const std::vector<std::string> names = rowNamesOf(table);
    for (const TextColumn& column : table.texts)
        for (const std::string& cell : column.cells)
            if (cell.size() > longestText)
                throw Error(
                    ErrorKind::Usage,
                    fmt::format(
                        "{}: the column {} has a text of {} letters, and a cell holds {}. Write .csv.",
                        toUtf8(path), column.header, cell.size(), longestText));
    writeXlsx(path, table.axis.size() + 1, width + table.texts.size() + (names.empty() ? 1 : 2),
              table.properties, [&](RowWriter& sheet) {
                  sheet.text(table.axisHeader);
                  for (const std::string& header : table.headers)
                      sheet.text(header);
                  for (const TextColumn& column : table.texts)
                      sheet.text(column.header);
                  if (!names.empty())
                      sheet.text("name");
                  sheet.endRow();
                  for (size_t row = 0; row < table.axis.size(); ++row) {
                      control.throwIfStopped();
                      sheet.number(table.axis[row]);
                      for (const double value : std::span(table.values).subspan(row * width, width))
                          sheet.number(value);
                      for (const TextColumn& column : table.texts)
                          sheet.text(column.cells[row]);
                      if (!names.empty())
                          sheet.text(names[row]);
                      sheet.endRow();
                  }
              });
}

} // namespace sidelobe
