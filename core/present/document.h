#pragma once

#include "core/present/plot_file.h"

#include <functional>

namespace sidelobe {

enum class Tone { Plain, Good, Bad, Notable };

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
    bool scrolls = false; ///< sideways, in place of wrapping its cells
};

DocumentTable tableOf(std::vector<std::string> header, std::vector<std::vector<Cell>> rows);

struct Section {
    std::string heading;
    int level = 2;
    std::vector<Cell> paragraphs;
    /// Each is made as it is written, so that many take no more memory than one.
    std::vector<std::function<PlotPane()>> plots;
    std::vector<DocumentTable> tables;
};

/// A report, apart from its format.
struct Document {
    std::string title;
    std::vector<Section> sections;
};

/// Writes one self-contained .html page with no script, or a .pdf by running `sidelobe --render`.
void saveDocument(const Path& path, const Document& document, const Control& control = {});

/// The plot file of an image that a page for the PDF's renderer names.
Path plotFileOf(const Path& page, const std::string& imageName);

} // namespace sidelobe
