#include "core/io/mdf/groups.h"
#include "core/io/readers.h"
#include "core/io/support/names.h"
#include "core/io/support/scalars.h"
#include "core/io/time/clock.h"
#include "core/io/time/timed_channels.h"
#include "core/signal/block_reader.h"

namespace sidelobe::io {
namespace {

using namespace mdf;

std::optional<StartTime> startOf(Blocks& blocks, const Block& header) {
    constexpr uint64_t billion = 1'000'000'000;
    const auto nanoseconds = blocks.field<uint64_t>(header, 0);
    return nanoseconds == 0 ? StartTime()
                            : dateAt(int64_t(nanoseconds / billion), 1e-9 * double(nanoseconds % billion));
}

const Field* timeIn(const Group& group) {
    const auto time = std::ranges::find_if(group.fields, &Field::isTime);
    return time == group.fields.end() ? nullptr : &*time;
}

bool hasSignals(const Group& group) {
    return std::ranges::count(group.fields, false, &Field::isTime) > 0;
}

/// A name that occurs twice gets its group's.
void nameApart(const std::vector<Group*>& groups) {
    std::map<std::string, int> channelCounts;
    std::map<std::string, int> groupCounts;
    for (const Group* group : groups) {
        ++groupCounts[group->name];
        for (const Field& field : group->fields)
            channelCounts[field.channel.name] += !field.isTime;
    }
    for (size_t index = 0; index < groups.size(); ++index) {
        Group& group = *groups[index];
        if (group.name.empty() || groupCounts[group.name] > 1)
            group.name = fmt::format("Group {}", index);
        for (Field& field : group.fields)
            if (channelCounts[field.channel.name] > 1)
                field.channel.name = group.name + "/" + field.channel.name;
    }
}

/// Throws NeedsOptions if the stamps keep to no rate.
void addGroup(Input& input, Group& group, const Field* time, const std::optional<StartTime>& origin,
              Recording& recording) {
    std::vector<Channel*> channels;
    std::ranges::stable_partition(group.fields, [](const Field& field) { return !field.isAxis; });
    for (Field& field : group.fields) {
        if (field.isTime)
            continue;
        if (!field.conversion->known)
            markUnscaled(field.channel, "has a conversion that cannot be applied", recording);
        channels.push_back(&field.channel);
    }
    if (time && time->conversion->known && time->channel.sampleCount() >= group.recordCount) {
        SampleSource seconds = time->channel.source;
        seconds.gain *= secondsPerUnit(time->channel.unit).value_or(1);
        applyTime(input,
                  {'"' + group.name + '"', measureTiming(input, seconds), [&] { return seconds; }, origin},
                  channels, recording);
    } else {
        recording.warnings.push_back(
            fmt::format("The channels of \"{}\" do not run over time, so they have no rate.", group.name));
    }
    for (Channel* channel : channels)
        recording.channels.push_back(std::move(*channel));
}

/// What was recorded once, such as a parameter, is no signal.
void addSingleValues(const Group& group, Recording& recording) {
    for (const Field& field : group.fields) {
        double value = 0;
        BlockReader(field.channel.source).readValues(0, {&value, 1});
        if (!field.isTime && field.conversion->known)
            addScalar(recording, field.channel.name, value, field.channel.unit);
    }
}

void addGroups(Input& input, const std::vector<Group*>& groups, const std::optional<StartTime>& origin,
               Recording& recording) {
    std::map<int64_t, std::optional<Field>> times;
    for (const Group* group : groups)
        if (const Field* time = timeIn(*group))
            times[group->place] = *time;
    std::exception_ptr refusal;
    std::vector<std::string> unsteady;
    for (Group* group : groups) {
        const std::optional<Field>& time = times[group->timedLike != 0 ? group->timedLike : group->place];
        try {
            if (group->recordCount == 1)
                addSingleValues(*group, recording);
            else if (group->recordCount > 1 && hasSignals(*group))
                addGroup(input, *group, time ? &*time : nullptr, origin, recording);
        } catch (const NeedsOptions&) {
            refusal = std::current_exception();
            unsteady.push_back(group->name);
        }
    }
    if (refusal && recording.channels.empty())
        std::rethrow_exception(refusal);
    if (refusal)
        recording.warnings.insert(
            recording.warnings.begin(),
            fmt::format("Left out, as their times keep to no steady rate: {}. --keep-rows reads them.",
                        listed(unsteady)));
}

} // namespace

bool isMdf(const Input& input) {
    return input.head.size() >= 64 &&
           (input.head.starts_with("MDF     ") || input.head.starts_with("UnFinMF "));
}

Recording readMdf(Input& input) {
    const int version = numberAt<uint16_t>(&input.head[28]);
    if (version / 100 != 4)
        throw input.error("is a file of MDF {}, and Sidelobe reads MDF 4. Convert it with asammdf: "
                          "asammdf.MDF(FILE).convert('4.10').save('out.mf4').",
                          version / 100);
    Recording recording{.format = fmt::format("ASAM MDF 4.{:02}", version % 100)};
    Blocks blocks(input);
    const Block header = blocks.at(64);
    Contents contents = readContents(blocks, header);

    std::vector<Group*> groups;
    for (DataGroup& dataGroup : contents.dataGroups)
        for (Group& group : dataGroup.groups)
            groups.push_back(&group);
    constexpr const char* decode = "Decode them with a DBC file, as asammdf's extract_bus_logging does.";
    if (!contents.busFrames.empty() &&
        std::ranges::none_of(groups, [](const Group* group) { return hasSignals(*group); }))
        throw input.error("is an MDF file of raw bus frames ({}), which are no signals. {}",
                          contents.busFrames[0], decode);
    if (!contents.busFrames.empty())
        recording.warnings.push_back(
            fmt::format("Raw bus frames were left out: {}. {}", listed(contents.busFrames), decode));
    if (!contents.unreadable.empty())
        recording.warnings.push_back(fmt::format("Left out, as invalid or in a form that cannot be read: {}.",
                                                 listed(contents.unreadable)));
    if (!contents.texts.empty())
        recording.notes.push_back(
            fmt::format("Texts and bytes are no channels: {}.", listed(contents.texts)));
    if (blocks.isUnfinished())
        recording.warnings.emplace_back("The file was not closed. What it holds was read.");

    const bool sharesTime =
        std::ranges::any_of(groups, [](const Group* group) { return group->timedLike != 0; });
    for (DataGroup& dataGroup : contents.dataGroups)
        if (sharesTime || std::ranges::any_of(dataGroup.groups, hasSignals))
            readRecords(blocks, dataGroup, recording);
    nameApart(groups);
    addScalar(recording, "program", std::string_view(input.head).substr(16, 8));
    addScalar(recording, "comment", blocks.textAt(header.link(5)));
    addGroups(input, groups, startOf(blocks, header), recording);
    return recording;
}

} // namespace sidelobe::io
