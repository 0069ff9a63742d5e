#include "app/cli/commands.h"
#include "app/cli/plan_options.h"
#include "core/base/platform/system.h"
#include "core/base/si.h"
#include "core/base/text.h"
#include "core/io/export/output_path.h"
#include "core/io/time/clock.h"
#include "core/live/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace sidelobe::cli {
namespace {

void list(Session& session) {
    const DeviceList found = listDevices();
    Json devices = Json::array();
    std::string text = found.devices.empty() ? "No device was found.\n" : "";
    for (const Device& device : found.devices) {
        devices.push(Json::object({{"source", device.source}, {"name", device.name}}));
        text += fmt::format("{:<44} {}\n", '"' + device.source + '"', device.name);
    }
    for (const std::string& note : found.notes)
        text += note + '\n';
    session.finish(Json::object({{"devices", devices}, {"notes", found.notes}}), text);
}

void stop(Session& session, const Path& output) {
    if (!isBeingRecorded(output))
        throw fileError(output, "is not being recorded.");
    askToStop(output);
    while (isBeingRecorded(output)) {
        session.control().throwIfStopped();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    const RecorderState state = recorderState(output).value_or(RecorderState());
    session.finish(
        Json::object({{"frames", state.frames}, {"dropped", state.dropped}}),
        fmt::format("Stopped after {} samples, of which {} were dropped.\n", state.frames, state.dropped));
}

RecordJob jobOf(Session& session, const Path& output) {
    const Given& arguments = session.arguments();
    requireExtension(output, recordingExtensions());
    RecordJob job{.seconds = arguments.positive("duration"),
                  .trigger = triggerSettingsFrom(arguments, planOf(session), output)};
    if (!job.trigger || arguments.has("keep"))
        job.output = output;
    if (lowerCase(arguments.text("keep").value_or("all")) != "all")
        job.keeping = {*arguments.positive("keep"), arguments.positive("keep-bytes").value_or(4e9)};
    else if (arguments.has("keep-bytes"))
        throw Error(ErrorKind::Usage, "--keep-bytes applies only with --keep SECONDS.");
    return job;
}

std::unique_ptr<Source> sourceOf(Session& session, const Path& output) {
    if (session.operands().size() != 1)
        throw Error(ErrorKind::Usage,
                    "Name one source: -, audio[:NAME] or soapy[:ARGS]. --list names the devices.");
    Parameters values = session.arguments().valuesOf(sourceParameters());
    if (const std::string raw = rawFormatOf(output); !raw.empty())
        values.try_emplace("format", raw);
    return openSource(session.operands().front(), Given(values));
}

void report(Session& session, const Recorded& recorded) {
    const double rateHz = recorded.format.rateHz;
    const RecorderState& state = recorded.state;
    for (const std::string& warning : recorded.warnings)
        session.warn(warning);
    Json events = Json::array();
    for (const TriggerEvent& event : recorded.events)
        events.push(Json::object({{"file", toUtf8(event.file)},
                                  {"trigger_s", double(event.hit.range.first) / rateHz},
                                  {"start_s", double(event.range.first) / rateHz},
                                  {"frames", event.range.count()},
                                  {"cause", event.hit.cause},
                                  {"reason", event.hit.reason}}));
    const std::string output = recorded.files.empty() ? "" : *session.arguments().text("o");
    session.finish(
        Json::object({{"frames", state.frames},
                      {"dropped", state.dropped},
                      {"sample_rate", rateHz},
                      {"center_frequency", recorded.format.centerHz},
                      {"channels", recorded.format.channels},
                      {"start", Json::textOrNull(recorded.start ? io::dateTimeText(*recorded.start) : "")},
                      {"kept_s", state.keptSeconds},
                      {"events", events},
                      {"output", Json::textOrNull(output)},
                      {"error", Json::textOrNull(state.message)}}),
        fmt::format("Recorded {} samples at {}, {}. {} were dropped.\n{}{}", state.frames,
                    quantityText(rateHz, "Hz", 9), quantityText(double(state.frames) / rateHz, "s", 6),
                    state.dropped,
                    state.keptSeconds
                        ? fmt::format("Only the last {} are kept.\n", quantityText(*state.keptSeconds, "s"))
                        : "",
                    output.empty() ? "" : "Wrote " + output + '\n'));
}

/// Whatever ends it, the state that other programs read says so.
Recorded recordInto(Session& session, const Path& output, std::optional<ProcessWatch>& owner) {
    StateBoard board(output);
    try {
        RecordJob job = jobOf(session, output);
        if (const std::optional<int64_t> id = session.arguments().whole("temporary", 1, INT32_MAX))
            job.owner = &owner.emplace(*id);
        checkFiles(job);
        std::unique_ptr<Source> source = sourceOf(session, output);
        job.announce = [&session, rateHz = source->format.rateHz](const TriggerEvent& event) {
            session.printEarly(fmt::format("{} at {:.3f} s: {}\n", toUtf8(event.file),
                                           double(event.hit.range.first) / rateHz, event.hit.reason));
        };
        if (standardErrorIsTerminal())
            printMessage("note", job.trigger ? "Waiting for the trigger. Ctrl+C ends it."
                                             : "Recording. Ctrl+C ends it.");
        Backend& cpu = session.engine().backend(BackendChoice::Cpu);
        return record(std::move(source), job, board, {cpu, cpu, session.threads()}, session.control().stop);
    } catch (const std::exception& error) {
        board.post({.ended = true, .message = error.what()});
        throw;
    }
}

void run(Session& session) {
    const Given& arguments = session.arguments();
    if ((arguments.has("list") || arguments.has("stop")) &&
        (!session.operands().empty() || arguments.has("o")))
        throw Error(ErrorKind::Usage, "--list and --stop take no source and no -o.");
    if (arguments.has("list"))
        return list(session);
    if (const std::optional<std::string> name = arguments.text("stop"))
        return stop(session, pathFromUtf8(*name));
    if (!arguments.has("o"))
        throw Error(ErrorKind::Usage,
                    "Name the source and the file to write, as in: record audio -o take.wav");

    std::optional<ProcessWatch> owner;
    const Recorded recorded = recordInto(session, pathFromUtf8(*arguments.text("o")), owner);
    // First, since standard output may have gone with the owner.
    if (owner)
        removeAfter(*owner, recorded.files, session.control().stop);
    report(session, recorded);
    if (recorded.failure)
        throw Error(recorded.failure->kind(),
                    recorded.state.message + (recorded.files.empty() && recorded.events.empty()
                                                  ? ""
                                                  : " What was recorded until then is kept."));
}

} // namespace

Command recordCommand() {
    const ParameterList own{
        {"duration", "S", "Seconds to record (default: until Ctrl+C or the end of the pipe)"},
        {"keep", "S", "Keep only the last seconds on the disk; with a trigger, also \"all\""},
        {"keep-bytes", "N", "And of those no more than so many bytes (default 4G)"},
        {"temporary", "PID", "End, and remove the output, when that process has gone"},
        {"list", "", "Name the devices"},
        {"stop", "FILE", "End the recorder that has this output, and wait for it"}};
    ParameterList trigger =
        triggerParameters() +
        ParameterList{{"limits", "FILE", "Keep only the events in which these limits are not passed"},
                      {"workspace", "FILE", "Likewise with its limits, calibration and derived channels"},
                      {"channel", "LIST", "The channels that the trigger watches (default all)"}};
    for (const Parameter& option : planOptions())
        if (option.name == "allow" || option.name == "threads" ||
            std::ranges::count(calibrationOptions, option.name) > 0)
            trigger.push_back(option);
    return {.name = "record",
            .summary = "Record a sound card, a radio or a pipe: all of it, or the events of a trigger",
            .example = "record audio --duration 60 -o take.wav",
            .operand = "SOURCE",
            .operandHelp = "- for standard input, audio[:NAME] or soapy[:ARGS]",
            .operandKind = Operands::Many,
            .options =
                outputOptions("Write .sigmf-meta, .wav, or a raw file such as .cf32; it must not exist") +
                own + sourceParameters() + inGroup("Trigger", trigger),
            .run = run};
}

} // namespace sidelobe::cli
