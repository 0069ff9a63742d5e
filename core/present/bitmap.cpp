#include "core/present/bitmap.h"

#include <QByteArray>
#include <QDataStream>
#include <QIODevice>

#include <algorithm>
#include <array>
#include <cmath>

namespace sidelobe {
namespace {

/// From black through purple and orange to yellow, as 0xRRGGBB.
quint32 colourAt(int index) {
    static constexpr std::array stops{0x000004, 0x57106e, 0xbc3754, 0xf98e09, 0xfcffa4};
    quint32 colour = 0;
    for (const int shift : {0, 8, 16}) {
        const int from = stops.at(index / 64) >> shift & 0xff;
        const int to = stops.at(index / 64 + 1) >> shift & 0xff;
        colour |= quint32(from + (to - from) * (index % 64) / 64) << shift;
    }
    return colour;
}

/// From a little below the noise, which most cells are, to the peak.
Bitmap rangeOf(const PlotImage& image) {
    std::vector<double> finite;
    std::ranges::copy_if(image.values, std::back_inserter(finite),
                         [](double level) { return std::isfinite(level); });
    if (finite.empty())
        return {.highDb = 1};
    const auto tenth = finite.begin() + std::ssize(finite) / 10;
    std::ranges::nth_element(finite, tenth);
    const double highDb = std::ceil(std::ranges::max(finite));
    return {.lowDb = std::clamp(std::floor(*tenth - 5), highDb - 140, highDb - 20), .highDb = highDb};
}

} // namespace

Bitmap bitmapOf(const PlotImage& image) {
    Bitmap bitmap = rangeOf(image);
    // A BMP file with a palette. Its rows run upwards, and are padded to four bytes.
    const auto rowBytes = quint32((image.columns + 3) / 4 * 4);
    constexpr quint32 headerBytes = 14 + 40 + 4 * 256;
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out.setByteOrder(QDataStream::LittleEndian);
    out << quint8('B') << quint8('M') << quint32(headerBytes + rowBytes * image.rows) << quint32(0)
        << headerBytes;
    out << quint32(40) << qint32(image.columns) << qint32(image.rows) << quint16(1) << quint16(8);
    for (int unused = 0; unused < 6; ++unused)
        out << quint32(0);
    for (int index = 0; index < 256; ++index)
        out << colourAt(index);
    for (int64_t row = 0; row < image.rows; ++row) {
        for (int64_t column = 0; column < rowBytes; ++column) {
            const double level = column < image.columns ? image.values[column * image.rows + row] : NAN;
            const double share = (level - bitmap.lowDb) / (bitmap.highDb - bitmap.lowDb);
            out << quint8(share > 0 ? 255 * std::min(share, 1.0) : 0);
        }
    }
    bitmap.dataUrl = "data:image/bmp;base64," + bytes.toBase64().toStdString();
    return bitmap;
}

} // namespace sidelobe
