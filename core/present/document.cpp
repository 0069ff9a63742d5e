#include "core/present/document.h"

#include "core/base/platform/file.h"
#include "core/io/export/output_path.h"
#include "core/present/drawing/layout.h"
#include "core/present/png.h"
#include "core/present/renderer.h"
#include "core/present/svg.h"

#include <fmt/core.h>

#include <QByteArray>
#include <algorithm>
#include <array>
#include <cmath>

namespace sidelobe {
namespace {

constexpr const char* policy =
    R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">)";

/// What Qt's rich text understands too.
constexpr const char* sharedStyle = R"(
table { border-collapse: collapse; margin-top: 4px; margin-bottom: 6px }
th, td { padding: 1px 10px 1px 0; text-align: left; border-bottom: 1px solid #dde1e6; vertical-align: top }
.good { color: #14733f } .bad { color: #c62f2f; font-weight: 600 } .notable { color: #a85600; font-weight: 600 }
.faint { color: #626c79 } td.bare { border-bottom: none; padding: 0 } td.line { border-bottom: 1px solid #1c2128 }
td.code { font-family: "DejaVu Sans Mono", Consolas, monospace }
)";

constexpr const char* printStyle = R"(
h1 { margin: 0 } h2 { margin-top: 12px; margin-bottom: 2px } h3, h4 { margin-top: 7px; margin-bottom: 1px }
p { margin-top: 2px; margin-bottom: 2px } .large p { font-size: 11pt; font-weight: 600; margin-top: 5px }
.small td { font-size: 6.5pt }
)";

constexpr const char* screenStyle = R"(
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 1000px;
       margin: 24px auto; padding: 0 16px }
h2 { margin-top: 28px } h3, h4 { margin-top: 18px; margin-bottom: 4px } h2, h3, h4 { break-after: avoid }
p { margin: 4px 0 } .large p { font-size: 20px; font-weight: 600; margin: 12px 0 } .small td { font-size: 12px }
h1, p, td { overflow-wrap: anywhere } td { font-variant-numeric: tabular-nums } td:not(:last-child, .bare) { min-width: 5em }
.wide { overflow-x: auto } .wide td { white-space: nowrap } summary { cursor: pointer; padding: 2px 0 }
svg { display: block; width: 100%; break-inside: avoid }
)";

/// A browser lays out only the groups that are open, so thousands of rows cost little.
constexpr size_t groupRows = 250;

constexpr size_t mostPrintedColumns = 9;
constexpr size_t mostPrintedDigits = 2048;

std::string element(const char* tag, const Cell& cell) {
    static constexpr std::array classes{"", " class=good", " class=bad", " class=notable", " class=faint"};
    return fmt::format("<{0}{1}>{2}</{0}>", tag, classes.at(size_t(cell.tone)), escaped(cell.text));
}

bool isCode(const DocumentTable& table, size_t column) {
    return std::ranges::count(table.codeColumns, column) > 0;
}

std::string headerCell(const std::string& text, bool leadsCode) {
    // Qt breaks a word sooner than it widens its column.
    const bool isWord = text.size() <= 12 && text.find(' ') == std::string::npos;
    return fmt::format("<th align=left{}{}>{}</th>", leadsCode ? " width=\"14%\"" : "",
                       isWord ? " style=\"white-space: nowrap\"" : "", escaped(text));
}

std::string codeCell(const std::string& text, bool forPrint) {
    if (!forPrint || text.size() <= mostPrintedDigits)
        return fmt::format("<td class=code>{}</td>", escaped(text));
    return fmt::format("<td class=code>{}<br><span class=faint>These are the first {} of {}.</span></td>",
                       escaped(text.substr(0, mostPrintedDigits)), mostPrintedDigits, text.size());
}

/// The columns of each part of a table. Paper cannot scroll, so there a wide table goes on below itself.
std::vector<std::vector<size_t>> partsOf(const DocumentTable& table, size_t columns, bool forPrint) {
    std::vector<std::vector<size_t>> parts{{}};
    for (size_t column = 0; column < columns; ++column) {
        if (isCode(table, column))
            continue;
        if (forPrint && parts.back().size() == mostPrintedColumns) {
            if (table.scrolls)
                parts.back().pop_back();
            else
                parts.push_back({0});
        }
        parts.back().push_back(column);
    }
    for (const size_t column : table.codeColumns)
        parts.push_back({0, column});
    return parts;
}

bool fitSideBySide(const DocumentTable& left, const DocumentTable& right) {
    constexpr size_t mostRows = 12;
    const auto isSmall = [](const DocumentTable& table) {
        const size_t rows = std::min(table.rowCount, table.mostPrintedRows);
        return !table.title.empty() && table.codeColumns.empty() && rows > 0 && rows <= mostRows;
    };
    return isSmall(left) && isSmall(right) && left.header.size() + right.header.size() < mostPrintedColumns;
}

std::string linesToFillIn(const std::vector<std::string>& names) {
    std::string lines;
    std::string labels;
    for (const std::string& name : names) {
        lines +=
            fmt::format("<td class=line width=\"{}%\"><br><br><br></td><td class=bare width=\"3%\"></td>",
                        100 / names.size() - 3);
        labels +=
            fmt::format("<td class=bare><span class=faint>{}</span></td><td class=bare></td>", escaped(name));
    }
    return fmt::format("<table width=\"100%\"><tr>{}</tr><tr>{}</tr></table>\n", lines, labels);
}

class Page {
public:
    /// A page for printing has its pictures in files beside it.
    Page(const Path& path, bool forPrint, const Control& control)
        : file_(path), forPrint_(forPrint), control_(control) {}

    void write(const Document& document) {
        const std::string& title = forPrint_ && !document.subject.empty() ? document.subject : document.title;
        file_.write(fmt::format("<!DOCTYPE html>\n<html lang=en><head><meta charset=\"utf-8\">{}"
                                "<meta name=viewport content=\"width=device-width\"><title>{}</title>"
                                "<style>{}{}</style></head><body>\n",
                                policy, escaped(title), sharedStyle, forPrint_ ? printStyle : screenStyle));
        writeHead(document);
        for (const DocumentSection& section : document.sections)
            writeSection(section);
        file_.write("</body></html>\n");
        file_.commit();
    }

private:
    void writeHead(const Document& document) {
        const std::string title = element("h1", {document.title});
        if (!document.logo) {
            file_.write(title + '\n');
            return;
        }
        const auto [width, height] = pngSize(*document.logo);
        const double scale = std::min(180 / double(width), 50 / double(height));
        std::string source = logoName;
        if (forPrint_) {
            OutputFile logo(file_.path().parent_path() / logoName);
            logo.write(*document.logo);
            logo.commitUnflushed();
        } else {
            source =
                "data:image/png;base64," + QByteArray::fromStdString(*document.logo).toBase64().toStdString();
        }
        file_.write(fmt::format("<table width=\"100%\"><tr><td class=bare>{}</td><td class=bare align=right "
                                "width=190 style=\"text-align: right\"><img src=\"{}\" width={:.0f} "
                                "height={:.0f} alt=Logo></td></tr></table>\n",
                                title, source, std::ceil(scale * double(width)),
                                std::ceil(scale * double(height))));
    }

    void writeSection(const DocumentSection& section) {
        file_.write(section.large ? "<div class=large>" : section.smallPrint ? "<div class=small>" : "<div>");
        if (!section.heading.empty())
            file_.write(element(section.level == 2 ? "h2" : "h3", {section.heading}) + '\n');
        for (const Cell& paragraph : section.paragraphs)
            file_.write(element("p", paragraph) + '\n');
        for (const PlotRow& row : section.plots)
            writePlots(row);
        if (!section.caption.empty())
            file_.write(element("p", {section.caption, Tone::Faint}));
        for (auto table = section.tables.begin(); table != section.tables.end(); ++table) {
            const bool pairs =
                forPrint_ && table + 1 != section.tables.end() && fitSideBySide(table[0], table[1]);
            if (pairs)
                file_.write("<table><tr><td class=bare>");
            writeTable(*table);
            if (pairs) {
                file_.write("</td><td class=bare width=20></td><td class=bare>");
                writeTable(*++table);
                file_.write("</td></tr></table>\n");
            }
        }
        file_.write((section.toFillIn.empty() ? "" : linesToFillIn(section.toFillIn)) + "</div>\n");
    }

    void writePlots(const PlotRow& row) {
        control_.throwIfStopped();
        Figure figure;
        std::string description;
        for (const auto& plot : row.plots) {
            const PlotPane& pane = figure.panes.emplace_back(plot());
            description += (description.empty() ? "" : "; ") + pane.y.label + " against " + pane.x.label;
        }
        if (!forPrint_) {
            file_.write(svgOf(drawing::layOut(figure, {1000, std::round(272 * row.height)}), description));
            return;
        }
        const std::string name = fmt::format("plot{}", plots_++);
        writePlotFile(plotFileOf(file_.path(), name), figure);
        file_.write(fmt::format("<p><img src=\"{}\" height={:.0f}></p>\n", name, 200 * row.height));
    }

    std::string rowsOf(const DocumentTable& table, size_t first, size_t end) const {
        control_.throwIfStopped();
        std::string html;
        for (const std::vector<size_t>& columns : partsOf(table, table.row(first).size(), forPrint_)) {
            const bool ofCode = isCode(table, columns.back());
            html += table.scrolls ? "<div class=wide><table>"
                    : ofCode      ? "<div><table width=\"100%\">"
                                  : "<div><table>";
            if (!table.header.empty()) {
                html += "<thead><tr>";
                for (const size_t column : columns)
                    html += headerCell(table.header.at(column), ofCode && column == 0);
                html += "</tr></thead>\n";
            }
            for (size_t row = first; row < end; ++row) {
                std::vector<Cell> cells = table.row(row);
                cells.resize(columns.back() + 1);
                html += "<tr>";
                for (const size_t column : columns)
                    html += isCode(table, column) ? codeCell(cells[column].text, forPrint_)
                                                  : element("td", cells[column]);
                html += "</tr>\n";
            }
            html += "</table></div>\n";
        }
        return html;
    }

    void writeTable(const DocumentTable& table) {
        const size_t shown = std::min(table.rowCount, forPrint_ ? table.mostPrintedRows : groupRows);
        if (shown == 0)
            return;
        if (!table.title.empty())
            file_.write(element("h4", {table.title}));
        file_.write(rowsOf(table, 0, shown));
        if (forPrint_) {
            if (shown < table.rowCount)
                file_.write(
                    element("p", {fmt::format("These are the first {} of {} rows.", shown, table.rowCount),
                                  Tone::Faint}));
            if (table.scrolls && table.header.size() > mostPrintedColumns)
                file_.write(element("p", {"The report in HTML has more columns.", Tone::Faint}));
            return;
        }
        for (size_t first = shown; first < table.rowCount; first += groupRows) {
            const size_t end = std::min(table.rowCount, first + groupRows);
            file_.write(fmt::format("<details><summary>Rows {} to {}, from {}</summary>{}</details>\n",
                                    first + 1, end, escaped(table.row(first).front().text),
                                    rowsOf(table, first, end)));
        }
    }

    OutputFile file_;
    const bool forPrint_;
    const Control& control_;
    int plots_ = 0;
};

} // namespace

DocumentTable tableOf(std::vector<std::string> header, std::vector<std::vector<Cell>> rows) {
    const size_t count = rows.size();
    return {std::move(header), count, [rows = std::move(rows)](size_t row) { return rows[row]; }};
}

Path plotFileOf(const Path& page, const std::string& imageName) {
    return page.parent_path() / pathFromUtf8(imageName + ".json").filename();
}

Path writeForPrint(const Path& folder, const Document& document, const Control& control) {
    Page(folder / "report.html", true, control).write(document);
    return folder / "report.html";
}

void saveDocument(const Path& path, const Document& document, const Control& control) {
    requireExtension(path, {"html", "pdf"});
    if (extensionOf(path) == "html")
        Page(path, false, control).write(document);
    else
        saveRendered(
            path, [&](const Path& folder) { return writeForPrint(folder, document, control); }, control);
}

} // namespace sidelobe
