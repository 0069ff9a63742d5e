#include "core/present/svg.h"

#include "core/base/json.h"
#include "core/present/drawing/palette.h"

#include <QByteArray>
#include <fmt/core.h>

namespace sidelobe {
namespace {

using namespace drawing;

std::string colourText(Ink ink) {
    return fmt::format("#{:06x}", Palette().colourOf(ink));
}

std::string placeOf(const Box& box) {
    return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", box.left, box.top,
                       box.width(), box.height());
}

/// A BMP file with a palette. Its rows run upwards, and are padded to four bytes.
QByteArray bitmapOf(const Raster& raster) {
    const int rowBytes = (raster.columns + 3) / 4 * 4;
    constexpr int headerBytes = 14 + 40 + 4 * 256;
    constexpr int onePlaneOfEightBits = 8 << 16 | 1;
    QByteArray bytes = "BM";
    const auto addWord = [&](uint32_t word) {
        for (const int shift : {0, 8, 16, 24})
            bytes += char(word >> shift);
    };
    for (const int word : {headerBytes + rowBytes * raster.rows, 0, headerBytes, 40, raster.columns,
                           raster.rows, onePlaneOfEightBits, 0, 0, 0, 0, 0, 0})
        addWord(word);
    for (const uint32_t colour : Palette().rasterColours())
        addWord(colour & 0xffffff);
    for (ptrdiff_t row = raster.rows - 1; row >= 0; --row)
        bytes.append(reinterpret_cast<const char*>(&raster.cells[row * raster.columns]), raster.columns)
            .append(rowBytes - raster.columns, '\0');
    return bytes;
}

std::string elementOf(const Lines& lines) {
    std::string path;
    for (const std::vector<Point>& run : lines.runs)
        for (const Point& point : run)
            path += fmt::format("{}{:.1f} {:.1f}", &point == run.data() ? 'M' : 'L', point.x, point.y);
    if (path.empty())
        return {};
    return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}"{}{}/>)", path,
                       colourText(lines.ink), lines.width, lines.dashed ? R"( stroke-dasharray="5 3")" : "",
                       lines.crisp ? R"( shape-rendering="crispEdges")" : "");
}

std::string elementOf(const Dots& dots) {
    std::string circles;
    for (const auto [x, y] : dots.centres)
        circles += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", x, y, dots.radius);
    if (circles.empty())
        return {};
    return fmt::format(R"(<g {}="{}">{}</g>)", dots.hollow ? R"(fill="none" stroke)" : "fill",
                       colourText(dots.ink), circles);
}

std::string elementOf(const Fill& fill) {
    return fmt::format(R"(<rect {} fill="{}" opacity="{}"/>)", placeOf(fill.box), colourText(fill.ink),
                       fill.opacity);
}

std::string elementOf(const Area& area) {
    std::string points;
    for (const auto [x, y] : area.corners)
        points += fmt::format("{:.1f},{:.1f} ", x, y);
    return fmt::format(R"(<polygon points="{}" fill="{}" opacity="{}"/>)", points, colourText(area.ink),
                       area.opacity);
}

std::string elementOf(const Label& label) {
    static constexpr std::array anchors{"start", "middle", "end"};
    const auto [x, y] = label.at;
    return fmt::format(
        R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}" font-size="{}"{}{}>{}</text>)", x, y,
        anchors.at(size_t(label.anchor)), colourText(label.ink), label.font.size,
        label.font.bold ? R"( font-weight="600")" : "",
        label.upwards ? fmt::format(" transform=\"rotate(-90 {:.1f} {:.1f})\"", x, y) : "",
        escaped(label.text));
}

std::string elementOf(const Raster& raster) {
    return fmt::format(R"(<image {} preserveAspectRatio="none" style="image-rendering:pixelated" )"
                       R"(href="data:image/bmp;base64,{}"/>)",
                       placeOf(raster.box), bitmapOf(raster).toBase64().toStdString());
}

} // namespace

std::string escaped(const std::string& text) {
    std::string safe;
    for (const char letter : validUtf8(text)) {
        switch (letter) {
        case '<': safe += "&lt;"; break;
        case '>': safe += "&gt;"; break;
        case '&': safe += "&amp;"; break;
        case '"': safe += "&quot;"; break;
        default: safe += uint8_t(letter) < ' ' ? ' ' : letter;
        }
    }
    return safe;
}

std::string svgOf(const Drawing& drawing, const std::string& description) {
    std::string svg =
        fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}" stroke-linejoin="round">)",
                    drawing.width, drawing.height, escaped(description));
    for (const Shape& shape : drawing.shapes)
        svg += std::visit([](const auto& part) { return elementOf(part); }, shape);
    return svg + "</svg>\n";
}

} // namespace sidelobe
