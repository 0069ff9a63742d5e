#include "core/present/drawing/lettering.h"

#include <algorithm>

namespace sidelobe::drawing {
namespace {

bool continuesLetter(char byte) {
    return (byte & 0xc0) == 0x80;
}

/// In units of the font's size. All of a letter's width goes to its first byte.
double shareOf(char byte) {
    const auto isAmong = [byte](std::string_view letters) { return letters.find(byte) != letters.npos; };
    if (continuesLetter(byte))
        return 0;
    // From U+3000 on lie the square letters of East Asia, and from U+2000 on the signs.
    if (uint8_t(byte) >= 0xe2)
        return uint8_t(byte) == 0xe2 ? 0.75 : 1.05;
    if (isAmong(" .,:;'!|ijlI"))
        return 0.32;
    if (isAmong("()[]/-frt"))
        return 0.41;
    if (isAmong("mwMW%@"))
        return 0.97;
    if (byte >= 'a' && byte <= 'z')
        return 0.62;
    return byte >= '0' && byte <= '9' ? 0.64 : 0.73;
}

double unitOf(Font font) {
    return font.size * (font.bold ? 1.06 : 1);
}

} // namespace

double widthOf(std::string_view text, Font font) {
    double shares = 0;
    for (const char byte : text)
        shares += shareOf(byte);
    return shares * unitOf(font);
}

std::string elided(std::string_view text, double width, Font font) {
    if (widthOf(text, font) <= width)
        return std::string(text);
    const double half = (width / unitOf(font) - 1) / 2;
    size_t head = 0;
    size_t tail = text.size();
    for (double shares = 0; head < tail && (shares += shareOf(text[head])) <= half;)
        ++head;
    for (double shares = 0; tail > head && (shares += shareOf(text[tail - 1])) <= half;)
        --tail;
    while (tail < text.size() && continuesLetter(text[tail]))
        ++tail;
    return std::string(text.substr(0, head)).append("…").append(text.substr(tail));
}

std::vector<std::string> wrapped(std::string_view text, double width, size_t mostLines, Font font) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        size_t end = text.size();
        if (lines.size() + 1 < mostLines) {
            const auto breakFrom = [&](size_t at) {
                return std::min(text.find_first_of(" \n", at), text.size());
            };
            end = breakFrom(0);
            while (end < text.size() && text[end] == ' ' &&
                   widthOf(text.substr(0, breakFrom(end + 1)), font) <= width)
                end = breakFrom(end + 1);
        }
        std::ranges::replace(lines.emplace_back(elided(text.substr(0, end), width, font)), '\n', ' ');
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

Box boxOf(const Label& label) {
    const double width = widthOf(label.text, label.font);
    const double before = width * int(label.anchor) / 2;
    const double ascent = 0.85 * label.font.size;
    const double descent = 0.25 * label.font.size;
    const auto [x, y] = label.at;
    if (label.upwards)
        return {x - ascent, y + before - width, x + descent, y + before};
    return {x - before, y - ascent, x - before + width, y + descent};
}

} // namespace sidelobe::drawing
