#include "core/io/text/own_table.h"

#include "core/io/description.h"
#include "core/io/export/signal_table.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

SignalHeader signalOf(const Json& description) {
    const double rateHz = description["sample_rate"].numberOr(0);
    return {.channels = columnsOf(description), .rateHz = rateHz > 0 ? std::optional(rateHz) : std::nullopt};
}

} // namespace

std::optional<Header> readOwnHeader(const Shape& shape, Recording& recording) {
    std::vector<std::string_view> lines(shape.above.size());
    std::ranges::transform(shape.above, lines.begin(), [](const Row& row) { return row.line.text; });
    const std::string description = descriptionIn(lines);
    if (description.empty())
        return std::nullopt;
    const SignalHeader signal = signalOf(objectFrom(description));
    std::vector<std::string> headings = headingsOf(signal.channels);
    headings.insert(headings.begin(), signal.rateHz ? "time (s)" : "sample");
    const Row& names = shape.above.back();
    if (signal.channels.empty() || shape.columns.size() > headings.size() ||
        !std::ranges::equal(names.cells, headings, {}, keyOf, keyOf)) {
        recording.warnings.emplace_back(
            "The columns are not those that the # sidelobe lines describe, so those "
            "lines were ignored.");
        return std::nullopt;
    }
    Header header{.namesLine = names.line.number, .nameCount = headings.size(), .description = description};
    for (const std::string& heading : headings)
        header.columns.push_back({splitLabel(heading), signal.rateHz});
    return header;
}

void applyOwnDescription(Input& input, const Header& header, Recording& recording) {
    const Json description = objectFrom(header.description);
    const SignalHeader signal = signalOf(description);
    // Rows may have been deleted from the top since.
    double firstSample = 0;
    if (!recording.channels.empty() && signal.channels.at(0).start)
        if (const std::optional<StartTime>& start = recording.channels[0].start)
            firstSample = std::round(TimeScale(signal).sampleAt(start->total()));
    applyDescription(input, description, recording, int64_t(std::clamp(firstSample, -1e15, 1e15)));
}

} // namespace sidelobe::io
