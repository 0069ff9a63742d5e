#pragma once

#include "core/present/plot_file.h"

#include <functional>
#include <memory>

namespace sidelobe {

enum class Tone { Plain, Good, Bad, Notable, Faint };

/// Plain text, whatever it holds.
struct Cell {
    std::string text;
    Tone tone = Tone::Plain;
};

/// Its rows are asked for as they are written.
struct DocumentTable {
    std::vector<std::string> header; ///< empty for a list of names and values
    size_t rowCount = 0;
    std::function<std::vector<Cell>(size_t)> row;
    /// Sideways, in place of wrapping its cells. On paper it then has only its first columns and its last.
    bool scrolls = false;
    std::string title;
    size_t mostPrintedRows = 500;
    /// Those of long strings of digits. Each follows the others at full width, in letters of one width.
    std::vector<size_t> codeColumns;
};

DocumentTable tableOf(std::vector<std::string> header, std::vector<std::vector<Cell>> rows);

/// Plots side by side. They are made as they are written, so that many take no more memory than a few.
struct PlotRow {
    explicit PlotRow(std::function<PlotPane()> plot) : plots{std::move(plot)} {}

    std::vector<std::function<PlotPane()>> plots;
    double height = 1; ///< against the usual one
};

struct DocumentSection {
    std::string heading;
    int level = 2;
    std::vector<Cell> paragraphs;
    std::vector<PlotRow> plots;
    std::vector<DocumentTable> tables;
    std::string caption;               ///< below the plots
    bool large = false;                ///< whether its paragraphs stand out, as a verdict should
    bool smallPrint = false;           ///< whether its tables are in small print
    std::vector<std::string> toFillIn; ///< what is written under each of a row of empty lines
};

/// A report, apart from its format.
struct Document {
    std::string title;
    std::vector<DocumentSection> sections;
    std::shared_ptr<const std::string> logo; ///< the bytes of a PNG file, or null
    std::string subject; ///< what each sheet of paper names at its foot, if that is not the title
};

/// Writes one self-contained .html page with no script, or a .pdf by running `sidelobe --render`.
void saveDocument(const Path& path, const Document& document, const Control& control = {});

/// Writes the page that the PDF's renderer reads into a folder, with its pictures, and returns its path.
Path writeForPrint(const Path& folder, const Document& document, const Control& control);

/// The image that stands for the logo in such a page, and the file beside it that holds it.
inline constexpr const char* logoName = "logo.png";

/// The plot file of any other image.
Path plotFileOf(const Path& page, const std::string& imageName);

} // namespace sidelobe
