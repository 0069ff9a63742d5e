#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "core/base/text.h"
#include "core/calculator/calculator.h"
#include "core/compute/recipe.h"
#include "core/compute/sample_stream.h"
#include "core/io/export/output_path.h"
#include "core/io/export/signal_file.h"
#include "core/signal/slices.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace sidelobe::cli {
namespace {

std::pair<std::string, std::string> nameAndRest(const std::string& word, const NamedChannels& names,
                                                const char* form) {
    const size_t equals = word.find('=');
    if (equals == std::string::npos || equals + 1 == word.size())
        throw Error(ErrorKind::Usage, fmt::format("\"{}\" must have the form {}.", word, form));
    std::string name(trimmed(word.substr(0, equals)));
    if (!isChannelName(name))
        throw Error(ErrorKind::Usage, fmt::format("\"{}\" cannot name a channel. Use letters, digits and _, "
                                                  "with no digit first, and not t, n, pi or j.",
                                                  name));
    if (names.contains(name))
        throw Error(ErrorKind::Usage, fmt::format("The name \"{}\" is given twice.", name));
    return {std::move(name), word.substr(equals + 1)};
}

/// The colon after the file's name. Paths and the names of channels may hold colons of their own.
size_t channelColon(const std::string& text) {
    std::error_code ignored;
    const auto isFile = [&](size_t end) {
        return std::filesystem::is_regular_file(pathFromUtf8(text.substr(0, end)), ignored);
    };
    if (isFile(text.size()))
        return std::string::npos;
    size_t colon = text.find(':');
    while (colon != std::string::npos && !isFile(colon))
        colon = text.find(':', colon + 1);
    return colon;
}

/// The selected samples. Their time counts from the first of the `earlier` channels that shares the clock.
Channel selectionOf(Session& session, const Channel& channel, std::span<const Channel> earlier) {
    const auto lead = std::ranges::find_if(
        earlier, [&](const Channel& other) { return startsAfter(channel, other).has_value(); });
    const double late = lead == earlier.end() ? 0 : startsAfter(channel, *lead).value_or(0);
    if (late == 0)
        return sliced(channel, selectedRange(session, channel));
    const auto own = [&](const char* name) {
        const std::optional<double> seconds = session.arguments().number(name);
        return seconds ? std::optional(std::max(*seconds - late, 0.0)) : std::nullopt;
    };
    return sliced(channel, rangeBetween(channel, own("start"), own("end")));
}

Channel boundChannel(Session& session, const std::string& text) {
    const size_t colon = channelColon(text);
    const Recording recording = openInput(session, text.substr(0, colon));
    const std::vector<size_t> indices = colon == std::string::npos
                                            ? selectedChannels(session, recording)
                                            : channelsFor(session, recording, text.substr(colon + 1), false);
    if (indices.size() > 1)
        throw session.arguments().refusal("channel", "one channel for this command");
    return recording.channels[indices.front()];
}

/// What `t` and `n` run over when there is no file.
Channel timeBase(const Given& arguments, double seconds) {
    const std::optional<double> rateHz = arguments.positive("rate");
    const double count = std::round(seconds * rateHz.value_or(1));
    if (count < 1 || count > 0x1p52)
        throw arguments.refusal("duration", "from 1 to 2^52 samples long");
    return {.source = recipeSource({MapStep{{{Op::Index}}}}, false, int64_t(count)), .rateHz = rateHz};
}

Calculated evaluate(Session& session, const std::string& expression, const NamedChannels& names) {
    const Precision precision = settingsFrom(session.arguments()).precision;
    Calculated result = calculate(session.backend(), expression, names, precision, session.control());
    session.record(result.report);
    return result;
}

NamedChannels namesOf(Session& session) {
    NamedChannels names;
    std::vector<Channel> whole;
    for (const std::string& word : session.operands()) {
        const auto [name, file] = nameAndRest(word, names, "NAME=FILE or NAME=FILE:CHANNEL");
        whole.push_back(boundChannel(session, file));
        names[name] = selectionOf(session, whole.back(), whole);
    }
    if (const std::optional<double> seconds = session.arguments().positive("duration")) {
        if (!names.empty())
            throw Error(ErrorKind::Usage,
                        "--duration is for an expression without files. Use --end to cut those.");
        names[""] = timeBase(session.arguments(), *seconds);
    }
    for (const std::string& word : session.arguments().texts("define")) {
        const auto [name, expression] = nameAndRest(word, names, "NAME=EXPRESSION");
        try {
            if (!checkExpression(expression, names))
                throw Error(ErrorKind::Usage,
                            fmt::format("--define {} gives a number, not a channel.", name));
            names[name] = evaluate(session, expression, names).channel.value_or(Channel{});
        } catch (const ExpressionError& error) {
            throw Error(ErrorKind::Usage, fmt::format("--define {}: {}", name, error.what()));
        }
    }
    return names;
}

void finishWithNumber(Session& session, const Calculated& result, Json json) {
    const std::complex<double> value = result.value;
    if (!std::isfinite(std::abs(value)))
        session.warn("The result is not a finite number.");
    json.update(
        Json::object({{"value", value.real()}, {"value_q", result.complex ? Json(value.imag()) : Json()}}));
    session.finish(json, result.complex ? fmt::format("{}{:+}j\n", value.real(), value.imag())
                                        : fmt::format("{}\n", value.real()));
}

void writeChannel(Session& session, const Path& path, const Channel& channel, Precision precision) {
    const SignalHeader header{.channels = {columnOf(channel)},
                              .sampleCount = channel.sampleCount(),
                              .rateHz = channel.rateHz,
                              .centerHz = channel.centerHz,
                              .type = precision == Precision::Single ? NumberType::F32 : NumberType::F64,
                              .description = channel.name};
    constexpr double leastFloatPeak = 1e-30;
    int64_t nonFinite = 0;
    double peak = 0;
    SampleStream stream(session.backend(), channel.source, precision, channel.sampleCount(),
                        session.control().stop);
    const auto supply = [&](int64_t first, std::span<double> out) {
        stream.read(first, out);
        const int parts = channel.source.parts();
        if (!std::isfinite(std::reduce(out.begin(), out.end())))
            for (size_t at = 0; at < out.size(); at += parts)
                nonFinite += std::isfinite(out[at]) && std::isfinite(out[at + parts - 1]) ? 0 : 1;
        for (size_t at = 0; at < out.size() && peak < leastFloatPeak; ++at)
            peak = std::max(peak, std::abs(out[at]));
    };
    const std::vector<std::string> warnings = writeSignal(path, header, supply, session.control());
    session.record(stream.report());
    for (const std::string& warning : warnings)
        session.warn(warning);
    const bool holdsDoubles = extensionOf(path) == "npy" || extensionOf(path) == "csv" ||
                              rawTypeOf(path).value_or(header.type) == NumberType::F64;
    if (!holdsDoubles && peak > 0 && peak < leastFloatPeak)
        session.warn("The values are too small for a file of 32-bit floats. Use .npy or --precision double.");
    if (nonFinite > 0)
        session.warn(fmt::format("{} of {} samples are NaN or infinite.", nonFinite, channel.sampleCount()));
}

void run(Session& session) {
    const std::string& expression = session.operand();
    const NamedChannels names = namesOf(session);
    const std::optional<Path> output = session.output(signalExtensions());
    if (!checkExpression(expression, names) && output)
        throw Error(ErrorKind::Usage, "The result is one number, which is printed. Leave out -o.");
    const Calculated result = evaluate(session, expression, names);
    Json json = Json::object({{"expression", expression}, {"complex", result.complex}});
    if (!result.channel) {
        if (result.report.backend.empty() && session.arguments().texts("define").empty())
            session.recordOwnWork();
        finishWithNumber(session, result, json);
        return;
    }

    const Channel& channel = *result.channel;
    std::string text =
        fmt::format("{} {} samples{}{}.\n", channel.sampleCount(), result.complex ? "complex" : "real",
                    channel.rateHz ? " at " + quantityText(*channel.rateHz, "Hz", 9) : "",
                    channel.unit.empty() ? "" : ", in " + channel.unit);
    json.update(Json::object({{"frames", channel.sampleCount()},
                              {"sample_rate", channel.rateHz},
                              {"center_frequency", channel.centerHz},
                              {"unit", Json::textOrNull(channel.unit)}}));
    if (output) {
        writeChannel(session, *output, channel, settingsFrom(session.arguments()).precision);
    } else {
        const double rms = evaluate(session, "rms(result)", {{"result", channel}}).value.real();
        json.set("rms", rms);
        text += fmt::format("Their RMS is {:.6g}. Add -o FILE to keep them.\n", rms);
    }
    session.finish(json, text);
}

} // namespace

Command evalCommand() {
    const ParameterList own{{.name = "define",
                             .valueName = "NAME=EXPRESSION",
                             .help = "A derived channel, for the expression and later definitions",
                             .repeats = true},
                            {"duration", "S", "With no file: the length that t and n run over, at --rate"}};
    return {.name = "eval",
            .summary = "Calculate with channels: arithmetic, reductions, filters and demodulation",
            .example = "eval \"rms(bandpass(a - b, 20, 2k))\" a=take.wav:0 b=take.wav:1",
            .operand = "CHANNELS",
            .operandHelp = "After the expression, each of its channels as NAME=FILE or NAME=FILE:CHANNEL",
            .operandKind = Operands::AfterExpression,
            .options =
                outputOptions(fmt::format("Write a signal to .{}", fmt::join(signalExtensions(), ", ."))) +
                own + recordingOptions() +
                inGroup("Compute", settingParameters({"precision"}, AnalysisSettings())) + computeOptions(),
            .run = run};
}

} // namespace sidelobe::cli
