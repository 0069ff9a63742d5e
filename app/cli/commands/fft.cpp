#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "core/base/platform/file.h"
#include "core/io/export/npy.h"
#include "core/spectra/block_fft.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe::cli {
namespace {

void run(Session& session) {
    const Given& arguments = session.arguments();
    const AnalysisSettings settings = settingsFrom(arguments);
    const Recording recording = openInput(session);
    const Path output = session.requiredOutput({"npy"});
    const Channel& channel = selectedChannel(session, recording);
    const SampleRange range = selectedRange(session, channel);
    if (range.count() == 0)
        throw fileError(recording.path, fmt::format("channel \"{}\" has no samples.", channel.name));

    const BlockFft fft{arguments.has("size") ? std::min(settings.size, range.count()) : range.count(),
                       arguments.has("inverse"), settings.precision};
    if (arguments.has("size") && fft.size < settings.size)
        session.warn(
            fmt::format("Only {} samples are selected, so they are one block of that length.", fft.size));
    const int64_t blocks = range.count() / fft.size;
    OutputFile file(output);
    file.write(npyHeader({blocks, fft.size}, true));
    const BlockSink sink = [&](std::span<const std::complex<double>> values) {
        file.write(std::as_bytes(values));
    };
    session.record(transformBlocks(session.backend(), channel, range, fft, sink, session.control()));
    file.commit();

    session.finish(Json::object({{"file", toUtf8(recording.path)},
                                 {"channel", channel.name},
                                 {"size", fft.size},
                                 {"blocks", blocks},
                                 {"inverse", fft.inverse},
                                 {"precision", nameOf(fft.precision)}}),
                   fmt::format("{} {} FFT{} of {} samples, in {} precision\n", blocks,
                               fft.inverse ? "inverse" : "forward", blocks == 1 ? "" : "s", fft.size,
                               nameOf(fft.precision)));
}

} // namespace

Command fftCommand() {
    const ParameterList own{{"size", "N", "Samples in each block (default: the whole selection)"},
                            {"inverse", "", "The inverse transform, divided by the size"}};
    return {.name = "fft",
            .summary = "Plain FFTs of consecutive blocks, scaled as numpy.fft",
            .example = "fft capture.cf32 --size 1024 -o blocks.npy",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = outputOptions("Write .npy: complex128, of shape (blocks, size)") + own +
                       inGroup("Compute", settingParameters({"precision"}, AnalysisSettings())) +
                       computeOptions() + recordingOptions(),
            .run = run};
}

} // namespace sidelobe::cli
