#include "core/io/export/csv.h"

#include "core/base/json.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace sidelobe {
namespace {

bool startsFormula(char letter) {
    return std::string_view("=+-@").find(letter) != std::string_view::npos;
}

bool isNumber(std::string_view text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    return std::from_chars(end - text.size(), end, value).ptr == end && std::isfinite(value);
}

/// One line of text, with an apostrophe wherever a spreadsheet could see a formula begin. Depending on its
/// locale, it starts a cell after a comma or after a semicolon.
std::string inert(const std::string& text) {
    std::string safe;
    bool cellStart = true;
    for (const char letter : validUtf8(text)) {
        const bool control = static_cast<unsigned char>(letter) < ' ';
        if (cellStart && startsFormula(letter))
            safe += '\'';
        safe += control ? ' ' : letter;
        if (!control && letter != ' ' && letter != '"')
            cellStart = letter == ',' || letter == ';';
    }
    return safe;
}

} // namespace

CsvWriter::CsvWriter(const Path& path, const Properties& properties) : file_(path) {
    for (const auto& [name, value] : properties) {
        std::string line = inert(std::string("# ").append(name).append(": ").append(value));
        // A lone quote would swallow the lines after it.
        std::ranges::replace(line, '"', '\'');
        pending_ += line + '\n';
    }
}

void CsvWriter::text(const std::string& cell) {
    separate();
    const std::string safe = isNumber(cell) ? cell : inert(cell);
    if (safe.find_first_of(",;\"#") == std::string::npos) {
        pending_ += safe;
        return;
    }
    pending_ += '"';
    for (const char letter : safe)
        pending_.append(letter == '"' ? 2 : 1, letter);
    pending_ += '"';
}

void CsvWriter::number(double cell) {
    separate();
    std::array<char, 32> digits{};
    // Some NaNs would print as -nan.
    const double value = std::isnan(cell) ? std::abs(cell) : cell;
    pending_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

void CsvWriter::endRow() {
    constexpr size_t flushBytes = 1 << 20;
    pending_ += '\n';
    inRow_ = false;
    if (pending_.size() >= flushBytes) {
        file_.write(pending_);
        pending_.clear();
    }
}

void CsvWriter::commit() {
    file_.write(pending_);
    file_.commit();
}

void CsvWriter::separate() {
    if (inRow_)
        pending_ += ',';
    inRow_ = true;
}

} // namespace sidelobe
