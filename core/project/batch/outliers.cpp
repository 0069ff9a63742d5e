#include "core/project/batch/outliers.h"

#include "core/base/median.h"
#include "core/project/batch/odd_spectra.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace sidelobe {
namespace {

/// A channel that is not there has no row, so neither a limit nor a comparison misses it.
void remarkOnLackingChannels(Summary& summary) {
    std::vector<double> counts(summary.files.size());
    for (const SummaryRow& row : summary.rows)
        counts[row.file] += row.values.empty() ? 0 : 1;
    std::vector<double> sorted = counts;
    const double usual = sorted.empty() ? 0 : medianOf(sorted);
    const auto lacks = [&](double count) { return count > 0 && count < usual; };
    const auto first = std::ranges::find_if(counts, lacks);
    if (first == counts.end() || 2 * std::ranges::count(counts, usual) <= std::ssize(counts))
        return;
    const auto others = std::ranges::count_if(counts, lacks) - 1;
    summary.remarks.push_back(fmt::format(
        "{}{} only some of the {} channels that most files have.", summary.files[first - counts.begin()].name,
        others == 0 ? " has" : fmt::format(" and {} more have", others), usual));
}

} // namespace

void findOutliers(Summary& summary, const ResultStore& store, int threads, const Control& control) {
    remarkOnLackingChannels(summary);
    compareSpectra(summary, store, threads, control);
    for (const ChannelKind& kind : summary.kinds)
        for (size_t column = 0; column < summary.columns.size(); ++column)
            for (const uint32_t row :
                 summary.isDeviation(column) ? std::vector<uint32_t>() : outliersOf(summary, kind, column))
                if (!summary.rows[row].outlierColumn)
                    summary.rows[row].outlierColumn = uint32_t(column);
    std::set<uint32_t> files;
    for (SummaryRow& row : summary.rows) {
        row.outlier = row.outlierColumn || !row.findings.empty();
        if (row.outlier)
            files.insert(row.file);
    }
    summary.outlierFiles = std::ssize(files);
}

std::vector<uint32_t> outliersOf(const Summary& summary, const ChannelKind& kind, size_t column) {
    if (summary.isDeviation(column)) {
        std::vector<uint32_t> rows = kind.rows;
        std::erase_if(rows, [&](uint32_t row) { return summary.rows[row].findings.empty(); });
        return oddestOf(summary, rows);
    }
    std::vector<double> values;
    for (const uint32_t row : kind.rows)
        if (const double value = summary.rows[row].value(column); std::isfinite(value))
            values.push_back(value);
    // A margin only repeats its reading. A comparison has judged its own numbers, and its count tells how.
    const SummaryColumn& named = summary.columns[column];
    const bool isJudged = (named.key.starts_with("deviation") || named.key.starts_with("outliers")) &&
                          !named.key.ends_with(".count");
    if (values.size() < 5 || named.isMargin() || isJudged)
        return {};
    const double median = medianOf(values);
    for (double& value : values)
        value = std::abs(value - median);
    // The median deviation is 0.6745 sigma of a normal spread, and outliers do not widen it. That of few
    // files may be low by chance.
    const double sigmas = 5 * std::sqrt(1 + 30 / double(values.size()));
    const double least = kind.units[column].starts_with("dB") ? 0.1 : std::abs(median) / 100;
    const double threshold = std::max(sigmas * medianOf(values) / 0.6745, least);
    const auto distance = [&](uint32_t row) { return std::abs(summary.rows[row].value(column) - median); };
    // If another tone has taken the lead, the spectra tell whether that is unusual. They excuse a move of a
    // few bins, which is then the same tone's.
    const auto isOtherTone = [&](uint32_t row) {
        return named.key == "peak_hz" && summary.rows[row].isCompared() &&
               distance(row) >
                   crowd::Layout::mostSpeedChange * std::abs(median) + 3 * summary.rows[row].axis.stepHz;
    };
    std::vector<uint32_t> outliers;
    std::ranges::copy_if(kind.rows, std::back_inserter(outliers),
                         [&](uint32_t row) { return distance(row) > threshold && !isOtherTone(row); });
    std::ranges::stable_sort(outliers, std::greater(), distance);
    return outliers;
}

std::vector<uint32_t> oddestOf(const Summary& summary, std::vector<uint32_t> rows) {
    std::erase_if(rows, [&](uint32_t row) { return !summary.rows[row].outlier; });
    std::ranges::stable_sort(rows, std::greater(),
                             [&](uint32_t row) { return summary.rows[row].oddnessDb(); });
    return rows;
}

} // namespace sidelobe
