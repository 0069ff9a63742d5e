#include "core/analyses/analysis.h"

#include "core/analyses/doubt.h"
#include "core/spectra/selection.h"
#include "core/spectra/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {

Parameter channelInput() {
    return {.name = "channel",
            .valueName = "LIST",
            .help = "Indices from 0, names, ranges such as 0-15, patterns such as Acc*, or all",
            .label = "Channel"};
}

Parameter allowParameter() {
    return {.name = "allow",
            .valueName = "DOUBT,...",
            .help = fmt::format("Give a verdict in spite of these doubts: {}", fmt::join(doubtNames(), ", ")),
            .label = "Judge despite"};
}

Given Analysis::read(const Parameters& values) const {
    Given given(values, inputs + parameters, "The analysis " + name);
    settingsFrom(given);
    selectionFrom(given);
    if (const std::optional<std::string> doubts = given.text("allow"))
        parseDoubts(*doubts);
    return given;
}

const Analysis* findAnalysis(std::string_view name) {
    const auto found = std::ranges::find(analysisTable(), name, &Analysis::name);
    return found == analysisTable().end() ? nullptr : &*found;
}

const Analysis& analysisNamed(std::string_view name) {
    if (const Analysis* const found = findAnalysis(name))
        return *found;
    std::vector<std::string> names;
    for (const Analysis& analysis : analysisTable())
        names.push_back(analysis.name);
    throw Error(ErrorKind::Usage,
                fmt::format("There is no analysis \"{}\". There are {}.", name, fmt::join(names, ", ")));
}

void checkRequest(const Request& request) {
    analysisNamed(request.name).read(request.parameters);
    for (const Limit& limit : request.limits) {
        if (!limit.min && !limit.max)
            throw Error(ErrorKind::Usage,
                        fmt::format("The limit on \"{}\" has neither min nor max.", limit.key));
        if (limit.min && limit.max && *limit.min > *limit.max)
            throw Error(ErrorKind::Usage,
                        fmt::format("The limit on \"{}\" has its min above its max.", limit.key));
    }
}

} // namespace sidelobe
