#include "core/project/batch/odd_spectra.h"

#include "core/analyses/deviation/findings.h"
#include "core/base/parallel.h"
#include "core/base/platform/system.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

namespace sidelobe {
namespace {

using Rows = std::vector<uint32_t>;

/// A channel is compared across the files or, if there is only one file, with its other channels. One whose
/// name no other file has, as when names hold a serial number, goes by its place.
std::vector<Rows> crowdsOf(const Summary& summary) {
    std::map<std::pair<size_t, std::string>, Rows> kinds;
    for (uint32_t row = 0; row < summary.rows.size(); ++row) {
        const SummaryRow& own = summary.rows[row];
        const ChannelKind& kind = summary.kinds[own.kind];
        const size_t key = kind.rows.size() > 1 ? own.kind : summary.kinds.size() + own.channel;
        if (own.axis.bins > 0)
            kinds[{summary.files.size() > 1 ? key : 0, kind.levelUnit}].push_back(row);
    }
    std::vector<Rows> crowds;
    for (const auto& kind : kinds) {
        const Rows& rows = kind.second;
        const auto alike = [&](size_t one, size_t other) {
            return crowd::areAlike(summary.rows[rows[one]].axis, summary.rows[rows[other]].axis);
        };
        for (const std::vector<size_t>& group : crowd::groupsOf(rows.size(), alike))
            std::ranges::transform(group, std::back_inserter(crowds.emplace_back()),
                                   [&](size_t at) { return rows[at]; });
    }
    return crowds;
}

/// Without levels if the stored spectrum is lost or damaged.
crowd::Specimen specimenOf(const Summary& summary, const ResultStore& store, const SummaryRow& row) {
    std::vector<double> levels;
    try {
        levels = store.levels(summary.files[row.file].resultName, int(row.channel));
    } catch (const Error&) {
        levels.clear();
    }
    if (std::ssize(levels) != row.axis.bins)
        return {};
    return crowd::specimenOf(levels, summary.scale, row.averages);
}

void compareCrowd(Summary& summary, const ResultStore& store, const Rows& rows, int threads,
                  const Control& control) {
    if (rows.size() >= crowd::leastCrowd && summary.rows[rows.front()].axis.bins > crowd::mostBins)
        summary.remarks.push_back(
            fmt::format("Spectra of more than {} bins are not compared.", crowd::mostBins));
    const auto specimenAt = [&](size_t at) { return specimenOf(summary, store, summary.rows[rows[at]]); };
    const auto comparer = crowd::comparerOf(summary.rows[rows.front()].axis, summary.window, rows.size(),
                                            specimenAt, {control.stop});
    if (!comparer)
        return;
    std::atomic<size_t> next = 0;
    runOnThreads(std::clamp(int(rows.size() / 64), 1, threads), [&](int thread) {
        for (size_t at = next++; at < rows.size(); at = next++) {
            thread == 0 ? control.advance(double(at) / double(rows.size())) : control.throwIfStopped();
            const crowd::Specimen specimen = specimenAt(at);
            if (specimen.db.empty())
                continue;
            const crowd::Comparison comparison = comparer->compare(specimen);
            SummaryRow& row = summary.rows[rows[at]];
            row.values.at(Summary::deviationColumn) = std::abs(comparison.greatest.db);
            row.values.at(Summary::deviationColumn + 1) = comparison.greatest.frequencyHz;
            row.findings.assign(comparison.findings.begin(),
                                comparison.findings.begin() +
                                    std::min<ptrdiff_t>(std::ssize(comparison.findings), mostKeptFindings));
        }
    });
    const auto odd = size_t(
        std::ranges::count_if(rows, [&](uint32_t row) { return !summary.rows[row].findings.empty(); }));
    if (!crowd::isMotley(odd, rows.size()))
        return;
    for (const uint32_t row : rows)
        summary.rows[row].findings = std::vector<crowd::Deviation>();
    summary.remarks.push_back(fmt::format(
        "{} of {} spectra{} differ from the others, so there is no usual one, and none is marked.", odd,
        rows.size(),
        summary.files.size() > 1 ? " of \"" + summary.kinds[summary.rows[rows.front()].kind].name + '"'
                                 : ""));
}

} // namespace

void compareSpectra(Summary& summary, const ResultStore& store, int threads, const Control& control) {
    const auto share = [&](size_t rows) { return double(rows) / double(summary.rows.size()); };
    size_t done = 0;
    for (const Rows& rows : crowdsOf(summary)) {
        compareCrowd(summary, store, rows, threads > 0 ? threads : coreCount(),
                     control.part(share(done), share(done + rows.size())));
        done += rows.size();
    }
    if (summary.files.size() < crowd::leastCrowd)
        return;
    const auto isLeftOut = [](const SummaryRow& row) {
        return row.axis.bins > 0 && row.axis.bins <= crowd::mostBins && !row.isCompared();
    };
    const auto leftOut = std::ranges::count_if(summary.rows, isLeftOut);
    if (leftOut > 0)
        summary.remarks.push_back(
            fmt::format("{} not compared, for want of two others with the same channel name, unit, sample "
                        "rate and frame size.",
                        leftOut == 1 ? "1 spectrum was" : fmt::format("{} spectra were", leftOut)));
    if (std::ranges::any_of(summary.rows, &SummaryRow::isCompared))
        for (SummaryRow& row : summary.rows)
            if (isLeftOut(row))
                row.message += std::string(row.message.empty() ? "" : " ") +
                               "Its spectrum was not compared with the others.";
}

} // namespace sidelobe
