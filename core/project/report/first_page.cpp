#include "core/analyses/limits.h"
#include "core/io/time/clock.h"
#include "core/present/result_text.h"
#include "core/project/batch/report_parts.h"
#include "core/project/report/pane_plots.h"
#include "core/project/report/sections.h"
#include "core/spectra/labels.h"

#include <QDate>
#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// More of either would push the place to sign off the first sheet, so they follow it.
constexpr size_t mostVerdictsAhead = 12;
constexpr size_t mostNoteLinesAhead = 16;
constexpr size_t lettersInLine = 120;

using Rows = std::vector<std::vector<Cell>>;

struct Judged {
    const Result* result = nullptr;
    const Verdict* verdict = nullptr;
};

/// The worst first.
std::vector<Judged> verdictsIn(const ReportMatter& matter) {
    std::vector<Judged> all;
    for (const ChannelAnalysis& channel : matter.channels)
        for (const std::optional<Result>& result : channel.measurements)
            for (size_t place = 0; result && place < result->verdicts.size(); ++place)
                all.push_back({&*result, &result->verdicts[place]});
    std::ranges::stable_sort(all, std::greater(),
                             [](const Judged& each) { return each.verdict->judgement(); });
    return all;
}

std::vector<Cell> rowOf(const Judged& judged) {
    const Verdict& verdict = *judged.verdict;
    const auto text = [](double value, const std::string& unit, int digits) {
        return !std::isfinite(value)
                   ? "–"
                   : fmt::format("{:.{}g}{}{}", value, digits, unit.empty() ? "" : " ", unit);
    };
    const std::vector<LimitKey> keys = limitKeys(*judged.result);
    const auto named = std::ranges::find(keys, verdict.key, &LimitKey::key);
    const std::string bounds =
        !verdict.max   ? "at least " + text(*verdict.min, verdict.unit, 12)
        : !verdict.min ? "at most " + text(*verdict.max, verdict.unit, 12)
                       : text(*verdict.min, "", 12) + " to " + text(*verdict.max, verdict.unit, 12);
    // A value just beyond a bound must not be rounded to it.
    const int digits = std::abs(verdict.margin) > 1e-4 * std::abs(verdict.value) ? 5 : 12;
    std::string word = judgementText(verdict.judgement());
    for (const Doubt& doubt : verdict.doubts)
        if (const std::string kind = " (" + nameOf(doubt.kind) + ")"; word.find(kind) == std::string::npos)
            word += kind;
    return {{judged.result->title},
            {judged.result->channelName},
            {named == keys.end() ? verdict.key : named->label},
            {text(verdict.value, verdict.unit, digits)},
            {bounds},
            {text(verdict.doubts.empty() ? verdict.margin : NAN,
                  verdict.unit.starts_with("dB") ? "dB" : verdict.unit, 4)},
            {word, verdict.passed() ? Tone::Good : Tone::Bad}};
}

DocumentTable verdictTable(std::span<const Judged> verdicts) {
    Rows rows(verdicts.size());
    std::ranges::transform(verdicts, rows.begin(), rowOf);
    DocumentTable table =
        tableOf({"Measurement", "Channel", "Quantity", "Value", "Limit", "Margin", "Verdict"}, rows);
    table.mostPrintedRows = rows.size();
    return table;
}

/// Empty if the report covers all of the file's own.
std::string channelShareText(const ReportMatter& matter) {
    const auto own = size_t(std::ranges::count_if(matter.channels, [&](const ChannelAnalysis& channel) {
        return channel.index < matter.channelsInFile;
    }));
    return own < matter.channelsInFile ? fmt::format("{} of its {} channels", own, matter.channelsInFile)
                                       : "";
}

/// Empty if the report covers the whole time.
std::string timeShareText(const ReportMatter& matter) {
    for (const ChannelAnalysis& analysis : matter.channels)
        if (const Origin& origin = analysis.origin;
            analysis.spectrum && origin.range.count() < origin.channel.sampleCount())
            return spanText(origin);
    return "";
}

/// A pass holds only for what was looked at.
std::string scopeText(const ReportMatter& matter) {
    const std::string channels = channelShareText(matter);
    const std::string time = timeShareText(matter);
    if (channels.empty() && time.empty())
        return "";
    return fmt::format(" Of the recording, this covers only {}{}{}.", channels,
                       channels.empty() || time.empty() ? "" : ", from ", time);
}

Cell bannerOf(const ReportMatter& matter, std::span<const Judged> verdicts) {
    const auto countOf = [&](Judgement wanted) {
        return std::ranges::count(verdicts, wanted,
                                  [](const Judged& each) { return each.verdict->judgement(); });
    };
    const auto share = [&](Judgement wanted) {
        return verdicts.size() == 1 ? "the limit"
                                    : fmt::format("{} of {} limits", countOf(wanted), verdicts.size());
    };
    if (countOf(Judgement::Fail) > 0)
        return {"FAIL: " + share(Judgement::Fail) + " failed." +
                    (matter.status() == Status::Error ? " Not everything could be measured." : ""),
                Tone::Bad};
    if (matter.status() == Status::Error)
        return {"NO VERDICT: not everything could be measured.", Tone::Bad};
    if (countOf(Judgement::Inconclusive) > 0)
        return {"INCONCLUSIVE: the recording cannot decide " + share(Judgement::Inconclusive) + '.',
                Tone::Bad};
    if (matter.status() != Status::Ok)
        return {"NO VERDICT: the cross-check failed.", Tone::Bad};
    if (verdicts.empty())
        return {"No limit was set, so this recording was not tested."};
    return {(verdicts.size() == 1 ? "PASS: the limit is met."
                                  : fmt::format("PASS: all {} limits are met.", verdicts.size())) +
                scopeText(matter),
            Tone::Good};
}

DocumentSection factsOf(const ReportMatter& matter, const ReportChoices& choices) {
    Rows rows{{{"Recording", Tone::Faint}, {matter.file}}};
    for (const std::string& share : {channelShareText(matter), timeShareText(matter)})
        rows.front().back().text += share.empty() ? "" : ", " + share;
    if (const std::optional<StartTime>& start = matter.channels.front().origin.channel.start;
        start && start->dated)
        rows.push_back({{"Recorded", Tone::Faint}, {io::dateTimeText(*start)}});
    if (!choices.author.empty())
        rows.push_back({{"Author", Tone::Faint}, {choices.author}});
    rows.push_back({{"Date", Tone::Faint}, {QDate::currentDate().toString(Qt::ISODate).toStdString()}});
    return {.tables = {tableOf({}, rows)}};
}

DocumentSection notesOf(const std::string& notes) {
    DocumentSection section{"Notes"};
    for (const QString& line : QString::fromStdString(notes).split('\n'))
        if (!line.trimmed().isEmpty())
            section.paragraphs.push_back({line.toStdString()});
    return section;
}

DocumentSection problemsOf(const ReportMatter& matter) {
    DocumentSection section{"Errors and warnings"};
    for (const ChannelAnalysis& channel : matter.channels)
        for (const std::string& error : channel.errors)
            section.paragraphs.push_back({channel.origin.channel.name + ": " + error, Tone::Bad});
    for (const std::string& warning : matter.report().warnings)
        section.paragraphs.push_back({warning, Tone::Notable});
    return section;
}

DocumentSection channelsOf(const ReportMatter& matter) {
    Rows rows;
    for (const ChannelAnalysis& analysis : matter.channels) {
        const Channel& channel = analysis.origin.channel;
        rows.push_back(
            {{channel.name},
             {channel.rateHz ? quantityText(*channel.rateHz, "Hz", 9) : "none"},
             {spanText(analysis.origin)},
             {std::isnan(analysis.rms) ? "–" : fmt::format("{:.6g} {}", analysis.rms, channel.unit)},
             {analysis.spectrum ? strongestToneText(*analysis.spectrum) : "–"},
             statusCell(analysis.status(), analysis.tested())});
    }
    return {.heading = "Channels",
            .tables = {tableOf({"Channel", "Sample rate", "Time", "RMS", "Strongest tone", "Status"}, rows)}};
}

} // namespace

std::vector<DocumentSection> firstPage(const ReportMatter& matter, const ReportChoices& choices,
                                       const std::string& notes) {
    const std::vector<Judged> verdicts = verdictsIn(matter);
    const size_t ahead = std::min(verdicts.size(), mostVerdictsAhead);
    std::vector<DocumentSection> sections{factsOf(matter, choices),
                                          {.paragraphs = {bannerOf(matter, verdicts)},
                                           .tables = {verdictTable(std::span(verdicts).first(ahead))},
                                           .large = true}};
    const auto addUnlessEmpty = [&](DocumentSection section) {
        if (!section.paragraphs.empty())
            sections.push_back(std::move(section));
    };
    const DocumentSection noted = notesOf(notes);
    const bool notesFit = noted.paragraphs.size() + notes.size() / lettersInLine <= mostNoteLinesAhead;
    if (notesFit)
        addUnlessEmpty(noted);
    if (choices.signature)
        sections.push_back({.toFillIn = {"Approved by", "Date", "Signature"}});
    if (!notesFit)
        addUnlessEmpty(noted);
    if (ahead < verdicts.size())
        sections.push_back(
            {.heading = "Further verdicts", .tables = {verdictTable(std::span(verdicts).subspan(ahead))}});
    addUnlessEmpty(problemsOf(matter));
    sections.push_back(channelsOf(matter));

    return sections;
}

} // namespace sidelobe
