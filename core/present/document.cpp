#include "core/present/document.h"

#include "core/base/platform/file.h"
#include "core/io/export/output_path.h"
#include "core/present/drawing/layout.h"
#include "core/present/renderer.h"
#include "core/present/svg.h"

#include <fmt/core.h>

#include <array>

namespace sidelobe {
namespace {

constexpr const char* policy =
    R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">)";

/// What Qt's rich text understands too.
constexpr const char* sharedStyle = R"(
h2 { margin-top: 28px } h3 { margin-top: 18px; margin-bottom: 4px }
table { border-collapse: collapse; margin-top: 8px; margin-bottom: 12px }
th, td { padding: 2px 10px 2px 0; text-align: left; border-bottom: 1px solid #dde1e6; vertical-align: top }
.good { color: #14733f } .bad { color: #c62f2f; font-weight: 600 } .notable { color: #a85600; font-weight: 600 }
)";

constexpr const char* screenStyle = R"(
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 1000px;
       margin: 24px auto; padding: 0 16px }
h1, p, td { overflow-wrap: break-word } td { font-variant-numeric: tabular-nums } td:not(:last-child) { min-width: 5em }
.wide { overflow-x: auto } .wide td { white-space: nowrap } summary { cursor: pointer; padding: 2px 0 }
svg { display: block; width: 100%; break-inside: avoid }
)";

/// A browser lays out only the groups that are open, so thousands of rows cost little.
constexpr size_t groupRows = 250;
constexpr size_t mostPrintedRows = 500;
constexpr size_t mostPrintedColumns = 9;

std::string element(const char* tag, const Cell& cell) {
    static constexpr std::array classes{"", " class=good", " class=bad", " class=notable"};
    return fmt::format("<{0}{1}>{2}</{0}>", tag, classes.at(size_t(cell.tone)), escaped(cell.text));
}

class Page {
public:
    /// A page for printing has its plots in files beside it.
    Page(const Path& path, bool forPrint, const Control& control)
        : file_(path), forPrint_(forPrint), control_(control) {}

    void write(const Document& document) {
        file_.write(fmt::format("<!DOCTYPE html>\n<html lang=en><head><meta charset=\"utf-8\">{}"
                                "<meta name=viewport content=\"width=device-width\"><title>{}</title>"
                                "<style>{}{}</style></head><body>\n{}\n",
                                policy, escaped(document.title), sharedStyle, forPrint_ ? "" : screenStyle,
                                element("h1", {document.title})));
        for (const Section& section : document.sections) {
            if (!section.heading.empty())
                file_.write(element(section.level == 2 ? "h2" : "h3", {section.heading}) + '\n');
            for (const Cell& paragraph : section.paragraphs)
                file_.write(element("p", paragraph) + '\n');
            for (const auto& plot : section.plots)
                writePlot(plot());
            for (const DocumentTable& table : section.tables)
                writeTable(table);
        }
        file_.write("</body></html>\n");
        file_.commit();
    }

private:
    void writePlot(PlotPane pane) {
        control_.throwIfStopped();
        if (!forPrint_) {
            const std::string description = pane.y.label + " against " + pane.x.label;
            file_.write(svgOf(drawing::layOut({.panes = {std::move(pane)}}, {1000, 272}), description));
            return;
        }
        const std::string name = fmt::format("plot{}", plots_++);
        writePlotFile(plotFileOf(file_.path(), name), {.panes = {std::move(pane)}});
        file_.write(fmt::format("<p><img src=\"{}\"></p>\n", name));
    }

    std::string rowsOf(const DocumentTable& table, size_t first, size_t end) const {
        control_.throwIfStopped();
        // Paper cannot scroll, so a wide table keeps its first columns and its last.
        const auto isShown = [&](size_t column, size_t count) {
            return !forPrint_ || column + 1 < mostPrintedColumns || column + 1 == count;
        };
        std::string html = table.scrolls ? "<div class=wide><table>" : "<div><table>";
        if (!table.header.empty()) {
            html += "<thead><tr>";
            for (size_t column = 0; column < table.header.size(); ++column)
                if (isShown(column, table.header.size()))
                    html += fmt::format("<th align=left>{}</th>", escaped(table.header[column]));
            html += "</tr></thead>\n";
        }
        for (size_t row = first; row < end; ++row) {
            const std::vector<Cell> cells = table.row(row);
            html += "<tr>";
            for (size_t column = 0; column < cells.size(); ++column)
                if (isShown(column, cells.size()))
                    html += element("td", cells[column]);
            html += "</tr>\n";
        }
        return html + "</table></div>\n";
    }

    void writeTable(const DocumentTable& table) {
        const size_t shown = std::min(table.rowCount, forPrint_ ? mostPrintedRows : groupRows);
        if (shown > 0)
            file_.write(rowsOf(table, 0, shown));
        if (forPrint_) {
            if (shown < table.rowCount || table.header.size() > mostPrintedColumns)
                file_.write(fmt::format("<p>This shows {} of {} rows, and at most {} columns. The report in "
                                        "HTML has them all.</p>\n",
                                        shown, table.rowCount, mostPrintedColumns));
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

void saveDocument(const Path& path, const Document& document, const Control& control) {
    requireExtension(path, {"html", "pdf"});
    if (extensionOf(path) == "html") {
        Page(path, false, control).write(document);
        return;
    }
    const auto describe = [&](const Path& folder) {
        Page(folder / "report.html", true, control).write(document);
        return folder / "report.html";
    };
    saveRendered(path, describe, control);
}

} // namespace sidelobe
