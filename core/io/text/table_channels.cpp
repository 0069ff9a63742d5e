#include "core/io/text/table_channels.h"

#include "core/io/time/clock.h"
#include "core/io/time/own_time.h"
#include "core/signal/slices.h"

#include <QStringDecoder>

#include <algorithm>

namespace sidelobe::io {
namespace {

void reportOddities(const Input& input, const Plan& plan, const Oddities& oddities, Recording& recording) {
    if (const Oddity& doubtful = oddities.doubtfulCells; doubtful.count > 0)
        throw doubtfulMark(input, doubtful.text, fmt::format("on line {}", doubtful.line));
    const auto report = [&](const Oddity& oddity, std::string_view what) {
        if (oddity.count > 0)
            recording.warnings.push_back(fmt::format("{} {}. The first is on line {}: \"{}\".", oddity.count,
                                                     what, oddity.line, oddity.text));
    };
    report(oddities.textLines, "line(s) of text among the rows were left out");
    report(oddities.textCells, "cell(s) could not be read, and count as missing");
    report(oddities.longRows, "row(s) have more cells than the table, and the extra ones were left out");
    report(oddities.shortRows, plan.separator == ' '
                                   ? "row(s) have too few cells, so all their values count "
                                     "as missing"
                                   : "row(s) have too few cells, and the rest count as missing");
    report(oddities.otherUnits, "value(s) are in another unit than the rest, and were kept as they are");
    // With time, its steps show whether anything is amiss. LabVIEW sets its segments apart.
    if (plan.labview || std::ranges::any_of(plan.columns, &Column::isTime))
        return;
    report(oddities.repeatedHeaders, "line(s) repeat the header, and the rows around them were joined");
    if (oddities.emptyLines.count > 0)
        recording.warnings.push_back(fmt::format(
            "{} empty row(s) were skipped, the first on line {}. If they stand for missing samples, "
            "give --empty-rows missing.",
            oddities.emptyLines.count, oddities.emptyLines.line));
}

void checkDecoding(const Header& header, Recording& recording) {
    const auto isSpoilt = [](const Heading& heading) {
        QStringDecoder decoder(QStringConverter::Utf8);
        const std::string text = heading.label.name + " " + heading.label.unit + " ";
        return QString(decoder(QByteArrayView(text))).contains(QChar::ReplacementCharacter);
    };
    if (std::ranges::any_of(header.columns, isSpoilt))
        recording.warnings.emplace_back(
            "A name or unit has bytes that do not decode. Give the file's encoding "
            "with --encoding, such as latin1.");
}

TimeColumn timeColumnOf(const Header& header, const Column& column, size_t index,
                        const ConvertedTable& table) {
    TimeColumn time{.name = columnName(header, index),
                    .timing = table.bySlot[column.slot].axis.timing(),
                    .newestFirst = column.secondsPerUnit < 0,
                    .resolutionSeconds = column.resolutionSeconds,
                    .statedRateShare = header.description.empty() ? 0 : 1e-4};
    if (column.role == Role::Time)
        time.origin = startAtCount(column.origin, std::abs(column.secondsPerUnit));
    else if (column.wrapSeconds == 0)
        time.origin = dateAt(86400 * column.origin);
    return time;
}

} // namespace

void addChannels(Input& input, const Header& header, const Plan& plan, const ConvertedTable& table,
                 const std::function<SampleSource(size_t slot)>& stampsIn, Recording& recording) {
    reportOddities(input, plan, table.oddities, recording);
    checkDecoding(header, recording);

    // A channel goes by the nearest time column on its left, or else by the first one.
    const size_t none = plan.columns.size();
    const auto timeCount = std::ranges::count_if(plan.columns, &Column::isTime);
    size_t time = size_t(std::ranges::find_if(plan.columns, &Column::isTime) - plan.columns.begin());
    const auto differ = [](const Heading& one, const Heading& other) { return one.rateHz != other.rateHz; };
    const bool ownRates = std::ranges::adjacent_find(header.columns, differ) != header.columns.end();
    std::map<size_t, std::vector<Channel*>> channelsByTime;
    recording.channels.reserve(plan.columns.size());
    std::map<const Channel*, int64_t> missingCounts;
    std::optional<size_t> skipping;
    for (size_t index = 0; index < plan.columns.size(); ++index) {
        const Column& column = plan.columns[index];
        time = column.isTime() ? index : time;
        const ConvertedColumn& converted = table.bySlot[column.slot];
        if (skipping ? converted.skips && !table.bySlot[plan.columns[*skipping].slot].skips
                     : converted.skips || converted.wraps)
            skipping = index;
        if (column.role != Role::Value)
            continue;
        if (converted.filledRows == 0 && header.description.empty()) {
            recording.notes.push_back(fmt::format("There are no values in {}.", columnName(header, index)));
            continue;
        }
        const Heading& heading = header.columns[index];
        Channel& channel = recording.channels.emplace_back(
            Channel{heading.label.name, heading.label.unit, converted.source, heading.rateHz});
        channel.source.gain = heading.gain;
        channel.overloads = converted.overloads;
        channel.unscaled = heading.unscaled;
        if (heading.startSeconds)
            channel.start = startAt(*heading.startSeconds);
        // Channels with a time or a rate of their own have their own lengths too.
        if (timeCount > 1)
            channel =
                sliced(channel, {0, std::max(converted.filledRows,
                                             table.bySlot[plan.columns[time].slot].axis.stampedCount())});
        else if (ownRates)
            channel = sliced(channel, {0, converted.filledRows});
        missingCounts[&channel] = converted.missingCount - (table.rowCount - channel.sampleCount());
        channelsByTime[time].push_back(&channel);
    }
    const auto warningsBefore = std::ssize(recording.warnings);

    for (auto& [index, channels] : channelsByTime) {
        if (index != none) {
            const Column& column = plan.columns[index];
            TimeColumn stamps = timeColumnOf(header, column, index, table);
            stamps.seconds = [&] { return stampsIn(column.slot); };
            std::erase_if(channels, [&](Channel* channel) {
                int64_t& missingCount = missingCounts[channel];
                if (!header.description.empty() ||
                    !applyOwnTime(input, stamps, missingCount, *channel, recording))
                    return false;
                missingCount = 0;
                return true;
            });
            if (!channels.empty())
                applyTime(input, stamps, channels, recording);
        } else if (skipping && !input.options.keepRows) {
            applyCounts(input, columnName(header, *skipping), stampsIn(plan.columns[*skipping].slot),
                        channels, recording);
        }
    }
    int64_t missingCount = 0;
    for (const auto& [channel, count] : missingCounts)
        missingCount += count;
    if (missingCount > 0)
        recording.warnings.insert(
            recording.warnings.begin() + warningsBefore,
            fmt::format("{} cell(s) have no value, and are kept as missing samples.", missingCount));
    if (timeCount == 0 && !header.rateSetting.empty())
        recording.notes.push_back(
            fmt::format("The file's rate is from its setting \"{}\".", header.rateSetting));
    if (timeCount == 0 && header.doubtfulRate && !input.options.rateHz)
        recording.warnings.push_back(fmt::format(
            "The mark in the setting \"{}\" is either a decimal one or groups thousands. The rate was taken "
            "as {:.9g} Hz; --rate gives another.",
            header.rateSetting, header.columns[0].rateHz.value_or(0)));
}

} // namespace sidelobe::io
