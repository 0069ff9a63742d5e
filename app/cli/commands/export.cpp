#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "core/io/export/selection_export.h"
#include "core/io/export/signal_file.h"

#include <fmt/format.h>

namespace sidelobe::cli {
namespace {

void run(Session& session) {
    const Recording recording = openInput(session);
    const Path output = session.requiredOutput(signalExtensions());
    std::vector<Channel> channels;
    std::vector<std::string> names;
    for (const size_t index : selectedChannels(session, recording)) {
        channels.push_back(recording.channels[index]);
        names.push_back(channels.back().name);
    }
    const SampleRange range = selectedRange(session, channels.front());
    for (const Channel& channel : channels)
        if (selectedRange(session, channel) != range)
            throw Error(
                ErrorKind::Usage,
                fmt::format("Channels \"{}\" and \"{}\" differ in rate or length, so they cannot share a "
                            "file. Export them one at a time.",
                            names.front(), channel.name));

    for (const std::string& warning :
         exportSelection(output, recording, channels, range.first, range.count(), session.control()))
        session.warn(warning);
    session.recordOwnWork();
    const bool partly = channels.size() < recording.channels.size() && !session.arguments().has("channel");
    session.finish(Json::object({{"file", toUtf8(recording.path)},
                                 {"channels", names},
                                 {"first_sample", range.first},
                                 {"frames", range.count()}}),
                   fmt::format("{} samples of {}, from sample {} on.{}\n", range.count(),
                               fmt::join(names, ", "), range.first,
                               partly ? " --channel all takes the other channels too." : ""));
}

} // namespace

Command exportCommand() {
    return {.name = "export",
            .summary = "Copy channels and a time range into another format, with their values unchanged",
            .example = "export night.wav --channel all --start 3600 --end 3610 -o event.sigmf-meta",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = outputOptions(fmt::format("Write .{}", fmt::join(signalExtensions(), ", ."))) +
                       recordingOptions(),
            .run = run};
}

} // namespace sidelobe::cli
