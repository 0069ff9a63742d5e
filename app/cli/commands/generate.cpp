#include "app/cli/commands.h"
#include "app/cli/session.h"
#include "core/base/text.h"
#include "core/dsp/generator.h"
#include "core/io/export/output_path.h"
#include "core/io/export/signal_file.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace sidelobe::cli {
namespace {

constexpr int64_t maxSamples = int64_t(1) << 48;

/// What each kind of signal is made from.
struct Request {
    const Given& arguments;
    GeneratedSignal signal; ///< silent, with its rate and seed
    double seconds = 0;

    std::vector<double> frequencies(const std::string& name, double initialHz) const {
        const std::vector<double> given = arguments.numbers(name);
        const double highestHz = signal.rateHz / 2;
        const double lowestHz = signal.complex ? -highestHz : 0;
        for (const double frequencyHz : given)
            if (frequencyHz < lowestHz || frequencyHz > highestHz)
                throw arguments.refusal(name,
                                        fmt::format("from {} to {} Hz at this rate", lowestHz, highestHz));
        return given.empty() ? std::vector{initialHz} : given;
    }

    std::vector<GeneratedTone> tones(double initialHz) const {
        const std::vector<double> frequenciesHz = frequencies("frequency", initialHz);
        std::vector<double> amplitudes = arguments.numbers("amplitude");
        if (amplitudes.size() > 1 && amplitudes.size() != frequenciesHz.size())
            throw arguments.refusal("amplitude", "one number, or one for each frequency");
        amplitudes.resize(frequenciesHz.size(), amplitudes.empty() ? 0.5 / double(frequenciesHz.size())
                                                                   : double(amplitudes.front()));
        std::vector<GeneratedTone> tones;
        tones.reserve(amplitudes.size());
        for (size_t index = 0; index < amplitudes.size(); ++index)
            tones.push_back({frequenciesHz[index], amplitudes[index]});
        return tones;
    }
};

void makeTone(Request& request) {
    request.signal.tones = request.tones(request.signal.rateHz / 48);
}

void makeNoise(Request& request) {
    request.signal.noiseRms = request.arguments.positive("amplitude").value_or(0.1);
}

void makeChirp(Request& request) {
    const double endHz = request.frequencies("to", 0.45 * request.signal.rateHz).back();
    request.signal.tones = request.tones(request.signal.complex ? -0.45 * request.signal.rateHz : 0);
    for (GeneratedTone& tone : request.signal.tones)
        tone.glideHzPerSecond = (endHz - tone.frequencyHz) / request.seconds;
}

void makeBurst(Request& request) {
    const double startSeconds = request.arguments.number("at").value_or(request.seconds / 2);
    const double seconds = request.arguments.positive("length").value_or(request.seconds / 100);
    if (startSeconds < 0 || startSeconds >= request.seconds)
        throw request.arguments.refusal("at", fmt::format("a time from 0 to under {} s", request.seconds));
    request.signal.tones = request.tones(request.signal.rateHz / 8);
    for (GeneratedTone& tone : request.signal.tones) {
        tone.startSeconds = startSeconds;
        tone.endSeconds = startSeconds + std::max(seconds, 1 / request.signal.rateHz);
    }
}

void makeRamp(Request& request) {
    const double amplitude = request.arguments.number("amplitude").value_or(0.5);
    request.signal.offset = -amplitude;
    request.signal.slopePerSecond = 2 * amplitude / request.seconds;
}

/// A knock at each turn of a fault, which makes the housing ring, over the hum of the shaft.
void makeBearing(Request& request) {
    constexpr int sidebands = 12;
    constexpr double faultsPerTurn = 5.4152;
    GeneratedSignal& signal = request.signal;
    const double faultHz = request.frequencies("frequency", signal.rateHz / 296).back();
    const double ringHz = request.frequencies("resonance", signal.rateHz / 12).back();
    const double amplitude = request.arguments.number("amplitude").value_or(0.5);
    signal.tones = {{faultHz / faultsPerTurn, amplitude / 5}};
    // Lines at the fault's spacing, under a Gaussian whose sum is 1, add up to short pulses of the resonance.
    for (int line = -sidebands; line <= sidebands; ++line)
        if (const double frequencyHz = ringHz + line * faultHz;
            frequencyHz > 0 && frequencyHz < signal.rateHz / 2)
            signal.tones.push_back(
                {frequencyHz, amplitude * std::exp(-line * line / 32.0) / std::sqrt(32 * std::numbers::pi)});
}

void makeDemo(Request& request) {
    request.signal =
        demoSignal(request.signal.rateHz, request.seconds, request.signal.complex, request.signal.seed);
}

struct Kind {
    std::string name;
    void (*make)(Request&);
    std::vector<std::string> options; ///< of those that only some kinds take
    double seconds = 1;
};

const std::vector<Kind> kinds{{"tone", makeTone, {"frequency", "amplitude", "noise"}},
                              {"noise", makeNoise, {"amplitude"}},
                              {"chirp", makeChirp, {"frequency", "to", "amplitude", "noise"}},
                              {"burst", makeBurst, {"frequency", "amplitude", "at", "length", "noise"}},
                              {"ramp", makeRamp, {"amplitude", "noise"}},
                              {"bearing", makeBearing, {"frequency", "resonance", "amplitude", "noise"}},
                              {"demo", makeDemo, {"noise"}, 60}};

std::string kindNames() {
    std::string names;
    for (const Kind& kind : kinds)
        names += (names.empty() ? "" : ", ") + kind.name;
    return names;
}

const Kind& kindFrom(const Session& session) {
    const Given& arguments = session.arguments();
    const std::string name = lowerCase(session.operand());
    const auto kind = std::ranges::find_if(
        kinds, [&](const Kind& entry) { return name == entry.name || name == entry.name + "s"; });
    if (kind == kinds.end())
        throw Error(ErrorKind::Usage, fmt::format("KIND must be one of {}, not \"{}\".", kindNames(), name));
    for (const Kind& other : kinds)
        for (const std::string& option : other.options)
            if (arguments.has(option) && std::ranges::count(kind->options, option) == 0)
                throw Error(ErrorKind::Usage,
                            fmt::format("--{} does not apply to {}, which takes --{}.", option, kind->name,
                                        fmt::join(kind->options, ", --")));
    return *kind;
}

int64_t sampleCountFrom(const Given& arguments, const Kind& kind, double rateHz) {
    if (arguments.has("samples") && arguments.has("duration"))
        throw Error(ErrorKind::Usage, "Give either --samples or --duration, not both.");
    if (const std::optional<int64_t> samples = arguments.whole("samples", 1, maxSamples))
        return *samples;
    const double samples = std::round(arguments.positive("duration").value_or(kind.seconds) * rateHz);
    if (samples < 1 || samples > double(maxSamples))
        throw Error(ErrorKind::Usage,
                    fmt::format("That rate and duration give {} samples. From 1 to {} are possible.", samples,
                                maxSamples));
    return int64_t(samples);
}

NumberType typeFrom(const Given& arguments, const Path& output) {
    const std::vector types{NumberType::F32, NumberType::F64, NumberType::I16, NumberType::I24,
                            NumberType::I32};
    if (arguments.has("type") && extensionOf(output) != "wav" && !extensionOf(output).starts_with("sigmf"))
        throw Error(ErrorKind::Usage,
                    "--type applies to WAV and SigMF only. Other formats have a type of their own.");
    return types[arguments.choice("type", {"f32", "f64", "i16", "i24", "i32"}).value_or(0)];
}

void run(Session& session) {
    const Given& arguments = session.arguments();
    const Kind& kind = kindFrom(session);
    const Path output = session.requiredOutput(signalExtensions());
    const double rateHz = arguments.positive("rate").value_or(48000);
    const int64_t samples = sampleCountFrom(arguments, kind, rateHz);
    const bool rawIq = rawTypeOf(output) && extensionOf(output).starts_with('c');
    const bool complex = arguments.has("iq") || arguments.has("center") || rawIq;

    Request request{arguments,
                    {.rateHz = rateHz,
                     .complex = complex,
                     .seed = uint64_t(arguments.whole("seed", 0, int64_t(1) << 53).value_or(0))},
                    double(samples) / rateHz};
    kind.make(request);
    if (const std::optional<double> noiseRms = arguments.number("noise"))
        request.signal.noiseRms = std::abs(*noiseRms);

    const SignalHeader header{.channels = {{kind.name, "", complex}},
                              .sampleCount = samples,
                              .rateHz = rateHz,
                              .centerHz = arguments.number("center"),
                              .type = typeFrom(arguments, output),
                              .description = "A generated " + kind.name + " signal"};
    const auto supply = [&](int64_t first, std::span<double> out) {
        generateSamples(request.signal, first, out);
    };
    for (const std::string& warning : writeSignal(output, header, supply, session.control()))
        session.warn(warning);
    session.recordOwnWork();
    session.finish(
        Json::object(
            {{"kind", kind.name}, {"complex", complex}, {"frames", samples}, {"sample_rate", rateHz}}),
        fmt::format("{}: {} {} samples at {}, {}\n", kind.name, samples, complex ? "IQ" : "real",
                    quantityText(rateHz, "Hz", 9), quantityText(request.seconds, "s", 6)));
}

} // namespace

Command generateCommand() {
    const ParameterList own{
        {"rate", "HZ", "Sample rate (default 48k)"},
        {"duration", "S", "Length in seconds (default 1, and 60 for demo)"},
        {"samples", "N", "Length in samples"},
        {"iq", "", "Complex samples, as .cf32 and the like imply"},
        {"center", "HZ", "The centre frequency to record; implies --iq"},
        {"type", "TYPE", "Numbers in WAV and SigMF: f32|f64|i16|i24|i32 (default f32)"},
        {.name = "frequency",
         .valueName = "HZ,...",
         .help = "Of each tone or a bearing's knocks, or where a chirp starts; from the centre for IQ",
         .group = "Signal",
         .repeats = true},
        {.name = "amplitude",
         .valueName = "A,...",
         .help = "Peak value of each tone or of the ramp (default 0.5 in all), or RMS of noise (0.1)",
         .group = "Signal",
         .repeats = true},
        {.name = "resonance",
         .valueName = "HZ",
         .help = "Where a bearing rings (default: a twelfth of the rate)",
         .group = "Signal"},
        {.name = "to", .valueName = "HZ", .help = "Where a chirp ends", .group = "Signal"},
        {.name = "at",
         .valueName = "S",
         .help = "When a burst starts (default: half-way)",
         .group = "Signal"},
        {.name = "length",
         .valueName = "S",
         .help = "How long a burst lasts (default: a hundredth of the duration)",
         .group = "Signal"},
        {.name = "noise", .valueName = "RMS", .help = "Add Gaussian noise", .group = "Signal"},
        {.name = "seed",
         .valueName = "N",
         .help = "The same seed gives the same noise (default 0)",
         .group = "Signal"}};
    return {.name = "generate",
            .summary = "Write a test signal of any length",
            .example =
                "generate tone --frequency 997,3k --amplitude 0.5,1m --noise 10u --duration 5 -o tones.wav",
            .operand = "KIND",
            .operandHelp = kindNames(),
            .options = outputOptions(fmt::format("Write .{}", fmt::join(signalExtensions(), ", ."))) + own,
            .run = run};
}

} // namespace sidelobe::cli
