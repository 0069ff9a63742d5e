#include "core/io/text/makers.h"

#include "core/base/text.h"
#include "core/io/support/sources.h"
#include "core/signal/slices.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sidelobe::io {
namespace {

std::optional<double> numberIn(std::string_view text) {
    const auto number = parseCell(text, '.');
    return number ? number : parseCell(text, ',');
}

/// Empty if the line is.
std::string_view lineAbove(const Shape& shape, int64_t number) {
    const auto row =
        std::ranges::lower_bound(shape.above, number, {}, [](const Row& own) { return own.line.number; });
    if (row == shape.above.end() || row->line.number != number)
        return {};
    return trimmed(row->line.text.substr(0, row->line.text.find_last_not_of(",;") + 1));
}

/// The number in a line such as "2 channels".
std::optional<double> countBefore(std::string_view ending, std::string_view line) {
    return line.ends_with(ending) ? numberIn(trimmed(line.substr(0, line.size() - ending.size())))
                                  : std::nullopt;
}

/// BIOPAC's AcqKnowledge and Student Lab write the interval, the number of channels, a line each for every
/// channel's name and unit, a row of CH1, CH2, and a row with the number of samples in each.
std::optional<Header> readBiopac(Shape& shape) {
    const auto givesInterval = [&](const Row& row) {
        return row.line.text.find(" msec/sample") != std::string_view::npos;
    };
    const auto found = std::ranges::find_if(shape.above, givesInterval);
    if (found == shape.above.end())
        return std::nullopt;
    const int64_t line = found->line.number;
    const auto milliseconds = countBefore("msec/sample", lineAbove(shape, line));
    const auto count = countBefore("channels", lineAbove(shape, line + 1));
    const size_t width = size_t(std::ranges::count(shape.columns, CellKind::Number));
    const size_t times = count == double(width) ? 0 : 1;
    if (!(milliseconds > 0) || count != double(width - times))
        return std::nullopt;

    Header header{std::vector<Heading>(shape.columns.size()), line + 2};
    header.rateSetting = "msec/sample";
    for (size_t column = 0; column < width; ++column) {
        Heading& heading = header.columns[column];
        const int64_t nameLine = line + 2 + 2 * (int64_t(column) - int64_t(times));
        heading.rateHz = 1000 / *milliseconds;
        // Time has only six digits, and says nothing that the interval does not.
        heading.unused = column < times;
        if (!heading.unused)
            heading.label = {std::string(lineAbove(shape, nameLine)),
                             std::string(lineAbove(shape, nameLine + 1))};
    }
    const Row& first = shape.rows.front();
    const bool isCounts = lineAbove(shape, first.line.number - 1).find("CH") != std::string_view::npos &&
                          first.line.number == line + 3 + 2 * int64_t(width - times) &&
                          (times == 0 || first.cell(0).empty()) &&
                          first.line.text.find_first_not_of("0123456789,;\t ") == std::string_view::npos;
    if (isCounts && shape.rows.size() > 1)
        dropFirstRow(shape);
    return header;
}

/// GW Instek gives each channel two columns: its settings' names and values, and below them either time and
/// volts, or the converter's counts.
std::optional<Header> readInstek(const Shape& shape, Recording& recording) {
    if (shape.above.empty() || shape.above.back().cell(0) != "Waveform Data")
        return std::nullopt;
    const auto setting = [&](std::string_view name, size_t column) {
        constexpr size_t mostSettings = 64;
        for (const Row& row : std::span(shape.above).last(std::min(shape.above.size(), mostSettings)))
            if (row.cell(column) == name)
                return row.cell(column + 1);
        return std::string_view();
    };
    if (setting("Sampling Period", 0).empty() || lowerCase(setting("Horizontal Units", 0)) != "s")
        return std::nullopt;
    // The maker's own viewer has 25 counts a division at 8 bits for these.
    const std::string_view format = setting("Format", 0);
    const bool known = format.empty() || format.starts_with("1.") || format.starts_with("2.");

    Header header{std::vector<Heading>(shape.columns.size() + 1), shape.above.back().line.number};
    header.rateSetting = "Sampling Period";
    for (size_t column = 0; column < shape.columns.size(); column += 2) {
        const bool timed = column + 1 < shape.columns.size() && shape.columns[column + 1] == CellKind::Number;
        if (shape.columns[column] != CellKind::Number)
            continue;
        Heading& heading = header.columns[timed ? column + 1 : column];
        heading.label = {std::string(setting("Source", column)),
                         std::string(setting("Vertical Units", column))};
        if (const auto seconds = numberIn(setting("Sampling Period", column)); seconds > 0)
            heading.rateHz = 1 / *seconds;
        const auto division = numberIn(setting("Vertical Scale", column));
        if (timed) {
            header.columns[column] = {{"Time", "s"}, heading.rateHz};
        } else if (known && division > 0) {
            const double bits = numberIn(setting("Data Bit", column)).value_or(8);
            heading.gain = *division / (25 * std::exp2(bits - 8));
            recording.notes.emplace_back("The converter's counts were scaled by \"Vertical Scale\".");
        } else {
            heading.label.unit = "counts";
            heading.unscaled = true;
            recording.warnings.emplace_back(
                "The values are the converter's counts, and their scale is not known for this model. Save "
                "the trace as \"Detail CSV\", or give --gain and --unit.");
        }
    }
    return header;
}

/// Vicon Nexus writes the rate alone on a line, each marker's or device's name once, and then rows of names
/// and of units. Its two counters say nothing that the rate does not.
std::optional<Header> readVicon(Shape& shape) {
    const auto namesCounters = [](const Row& row) {
        return row.cell(0) == "Frame" && row.cell(1) == "Sub Frame";
    };
    const auto names = std::ranges::find_if(shape.above, namesCounters);
    if (names == shape.above.end() || names - shape.above.begin() < 2)
        return std::nullopt;
    const auto rateHz = numberIn((names - 2)->cell(0));
    if (!(rateHz > 0))
        return std::nullopt;
    Header header{std::vector<Heading>(std::max(shape.columns.size(), names->cells.size())),
                  names->line.number};
    header.rateSetting = (names - 2)->cell(0);
    for (size_t column = 0; column < header.columns.size(); ++column)
        header.columns[column] = {
            .label = {std::string(names->cell(column)),
                      std::string(names + 1 == shape.above.end() ? "" : names[1].cell(column))},
            .rateHz = rateHz,
            .unused = column < 2};
    addGroupNames(*(names - 1), header);
    // The rate looks like a row.
    shape.strayRows -= shape.strayRows > 0;
    return header;
}

} // namespace

std::optional<Header> readMakersHeader(Shape& shape, Recording& recording) {
    auto header = readBiopac(shape);
    header = header ? header : readInstek(shape, recording);
    header = header ? header : readVicon(shape);
    if (header)
        header->fromMaker = true;
    return header;
}

void joinAlternateRows(Input& input, const Shape& shape, Recording& recording) {
    constexpr std::string_view key = "IQ_centerFrequency";
    const auto givesCenter = [&](const Row& row) { return std::ranges::count(row.cells, key) > 0; };
    const auto center = std::ranges::find_if(shape.above, givesCenter);
    if (center == shape.above.end())
        return;
    if (recording.channels.size() != 1 || center->cell(0) != key)
        throw input.error(
            "has a Tektronix IQ trace beside others, and its rows take turns as I and Q. Save that "
            "trace alone, or as WFM.");
    Channel& channel = recording.channels[0];
    channel.source = pairsAsIq(joined(input, {&channel.source, 1}));
    channel.centerHz = numberIn(center->cell(1));
    if (channel.rateHz)
        *channel.rateHz /= 2;
    for (const SampleRange& rows : std::exchange(channel.overloads, {}))
        addRange(channel.overloads, {rows.first / 2, std::min((rows.end + 1) / 2, channel.sampleCount())});
    recording.notes.emplace_back("The rows take turns as I and Q, so the samples have half their rate.");
}

} // namespace sidelobe::io
