#include "core/io/arrays/signals.h"

#include "core/base/text.h"
#include "core/io/arrays/time_vectors.h"
#include "core/io/support/names.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"

#include <algorithm>
#include <set>

namespace sidelobe::io {
namespace {

constexpr std::string_view unitKeys = "unit units unitstring yunit yunits verticalunits niunitdescription";
constexpr std::string_view startKeys = "xorg xorigin xstart xzero t0 tstart starttime startingtime";

/// Keysight's oscilloscopes store integers with a scale beside them. Other names for one follow no standard,
/// so nothing says whether it multiplies or divides.
void applyScale(const SettingsIndex& settings, Signal& signal, Recording& recording) {
    SampleSource& source = signal.channel.source;
    const Setting* slope = settings.find(signal.scope, "yinc scalefactor");
    const Setting* intercept = settings.find(signal.scope, "yorg addoffset");
    if (isFloat(source.encoding.type) || source.gain != 1)
        return;
    if (slope && slope->number.value_or(0) != 0 &&
        (keyOf(slope->name) == "yinc" || slope->scope == signal.scope))
        return setLinearScale(source, *slope->number, intercept ? intercept->number.value_or(0) : 0);
    const Setting* other =
        settings.find(signal.scope, "scale scaling scalingfactor conversionfactor calibrationfactor");
    if (other && other->scope == signal.scope && other->number.value_or(1) != 1)
        markUnscaled(signal.channel, fmt::format("has an attribute \"{}\" that was not applied", other->name),
                     recording);
}

void applySettings(const SettingsIndex& settings, Signal& signal, std::set<std::string>& notes) {
    Channel& channel = signal.channel;
    if (const auto rate = settings.rate(signal.scope)) {
        const Setting* axis = settings.find(signal.scope, timeUnitKeys);
        if (axis && lowerCase(axis->text) == "hz") {
            notes.insert("Some channels run over frequency, not time, so they have no rate.");
        } else {
            channel.rateHz =
                rate->hz / (axis && rate->bareInterval ? secondsPerUnit(axis->text).value_or(1) : 1);
            const Setting* start = settings.find(signal.scope, startKeys);
            if (start && start->number && !channel.start)
                channel.start = startAt(*start->number * (axis ? secondsPerUnit(axis->text).value_or(1) : 1));
            notes.insert(fmt::format("The file's rate is from \"{}\".", rate->setting->name));
        }
    }
    const Setting* center =
        settings.find(signal.scope, "centerfreq centerfrequency centrefreq centrefrequency "
                                    "centerfrequencyhz centerhz inputcenter fc");
    if (center && center->number && channel.source.complex) {
        channel.centerHz = center->number;
        notes.insert(fmt::format("The file's centre frequency is from \"{}\".", center->name));
    }
}

} // namespace

void addSignals(Input& input, std::vector<Signal> series, const std::vector<Setting>& settings,
                Recording& recording) {
    std::erase_if(series, [](const Signal& signal) { return signal.channel.sampleCount() == 0; });
    const SettingsIndex index(settings, series);
    std::vector<const Signal*> times;
    for (size_t at = 0; at < series.size(); ++at) {
        Signal& signal = series[at];
        const Setting* unit = index.find(signal.scope, unitKeys);
        applyScale(index, signal, recording);
        const bool isTime =
            isTimeOfOthers(input, signal, unit && unit->scope == signal.scope ? unit->text : "", at);
        if (isTime)
            times.push_back(&signal);
        if (unit && signal.channel.unit.empty() &&
            (!isTime || (unit->scope == signal.scope && !signal.column)))
            signal.channel.unit = unit->text;
    }
    const std::string& wanted = input.options.timeColumn;
    if (times.empty() && !wanted.empty() && lowerCase(wanted) != "none")
        throw input.needs("time-column",
                          fmt::format("has no real array \"{}\". Give --time-column a name, an "
                                      "index from 0, or none.",
                                      wanted));

    std::map<const Signal*, std::vector<Channel*>> channelsByTime;
    std::set<std::string> notes;
    for (Signal& signal : series) {
        applySettings(index, signal, notes);
        const Signal* time = std::ranges::binary_search(times, &signal) ? nullptr : timeFor(signal, times);
        if (!time)
            continue;
        channelsByTime[time].push_back(&signal.channel);
        // LabVIEW gives plain arrays an increment of 1.
        if (const auto rate = index.rate(signal.scope);
            rate && rate->hz == 1 && rate->setting->name == "wf_increment")
            signal.channel.rateHz.reset();
    }
    recording.notes.insert(recording.notes.end(), notes.begin(), notes.end());
    for (const auto& [time, channels] : channelsByTime)
        applyStamps(input, measureTime(input, index, *time, recording), channels, recording);
    if (times.empty() && wanted.empty() && !input.options.rateHz)
        warnOfSteadyRise(input, series, recording);
    addScalars(settings, series, recording);
    // A second vector of the same times is no channel either.
    std::vector<const Signal*> used;
    used.reserve(channelsByTime.size());
    for (const auto& [time, channels] : channelsByTime)
        used.push_back(time);
    std::set<const Signal*> spare;
    for (const Signal* time : times)
        if (!channelsByTime.contains(time) && !time->column && timeFor(*time, used))
            spare.insert(time);
    for (Signal& signal : series) {
        if (spare.contains(&signal))
            recording.notes.push_back(
                fmt::format("Time is also in \"{}\", which is not used.", signal.channel.name));
        else if (!channelsByTime.contains(&signal) && !signal.isTime)
            recording.channels.push_back(std::move(signal.channel));
    }
}

} // namespace sidelobe::io
