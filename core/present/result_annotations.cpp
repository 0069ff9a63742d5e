#include "core/present/result_annotations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// Null if there is none.
const ResultTable* stretchesOf(const Result& result) {
    const auto found = std::ranges::find_if(result.tables, [](const ResultTable& table) {
        return !table.rows.empty() && table.rows.front().mark.seconds;
    });
    return found == result.tables.end() ? nullptr : &*found;
}

} // namespace

bool listsStretches(const Result& result) {
    return stretchesOf(result) != nullptr;
}

std::vector<Annotation> annotationsOf(const Result& result) {
    std::vector<Annotation> annotations;
    const ResultTable* table = stretchesOf(result);
    const Channel& channel = result.origin.channel;
    const auto sampleAt = [&](double seconds) {
        // An edge between two samples belongs to the later one.
        return std::clamp<int64_t>(std::llround(seconds * channel.rateOrOne() + 0.4), 0,
                                   channel.sampleCount());
    };
    for (size_t index = 0; table != nullptr && index < table->rows.size(); ++index) {
        const ResultRow& row = table->rows[index];
        if (!row.mark.seconds)
            continue;
        const int64_t first = sampleAt(row.mark.seconds->low);
        Annotation annotation{.firstSample = first,
                              .sampleCount = std::max<int64_t>(1, sampleAt(row.mark.seconds->high) - first),
                              .label = fmt::format("{} {}", table->title, index + 1)};
        if (const std::optional<Interval>& bandHz = row.mark.frequenciesHz) {
            annotation.lowHz = bandHz->low;
            annotation.highHz = bandHz->high;
        }
        for (const auto& [column, text] : row.texts)
            if (!text.empty())
                annotation.comment += fmt::format("{}{}: {}", annotation.comment.empty() ? "" : "; ",
                                                  table->columns.at(column).label, text);
        annotations.push_back(std::move(annotation));
    }
    return annotations;
}

} // namespace sidelobe
