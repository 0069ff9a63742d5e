#include "core/project/examples.h"

#include "core/dsp/generator.h"
#include "core/io/export/signal_file.h"
#include "core/project/arranging.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

constexpr double turn = 2 * std::numbers::pi;

struct Making {
    SignalHeader header;
    GeneratedSignal signal;
    std::function<double(double)> more; ///< is added to a real signal, by the time in seconds
    void (*arrange)(Workspace&) = nullptr;
};

SignalHeader headerOf(SignalColumn column, double rateHz, double seconds) {
    return {.channels = {std::move(column)}, .sampleCount = int64_t(rateHz * seconds), .rateHz = rateHz};
}

/// Nine balls of 7.94 mm on a circle of 39 mm pass a fault in the outer race 3.584 times a turn.
Making bearing() {
    const auto knocks = [](double seconds) {
        const double since = std::fmod(seconds, 1 / (3.5838 * 30));
        return 0.8 * std::exp(-900 * since) * std::sin(turn * 4200 * since);
    };
    const auto arrange = [](Workspace& workspace) {
        showMeasurement(workspace, {"envelope",
                                    {{"from", "3k"},
                                     {"to", "5.5k"},
                                     {"rpm", "1800"},
                                     {"balls", "9"},
                                     {"ball-diameter", "7.94"},
                                     {"pitch-diameter", "39"}}});
    };
    return {headerOf({"Housing", "g"}, 25600, 8),
            {.rateHz = 25600, .tones = {{30, 0.5}, {60, 0.15}, {690, 0.2}}, .noiseRms = 0.15},
            knocks,
            arrange};
}

/// From 600 to 6000 rpm, with orders that pass a resonance at 420 Hz.
Making runUp() {
    const auto orders = [](double seconds) {
        double sum = 0;
        for (const auto& [order, amplitude] : {std::pair{1, 0.3}, {2, 0.1}, {6, 0.05}, {12, 0.02}}) {
            const double ratio = order * (10 + 3 * seconds) / 420;
            sum += amplitude / std::hypot(1 - ratio * ratio, 0.06 * ratio) *
                   std::sin(turn * order * (10 + 1.5 * seconds) * seconds);
        }
        return sum;
    };
    const auto arrange = [](Workspace& workspace) {
        workspace.settings.analysis.size = 1024;
        workspace.settings.analysis.overlap = 0.9;
        workspace.settings.analysis.average = Pool::Max;
        workspace.markersHz = {420};
    };
    return {headerOf({"Gearbox", "g"}, 3200, 30), {.rateHz = 3200, .noiseRms = 0.004}, orders, arrange};
}

Making converter() {
    SignalHeader header = headerOf({.name = "ADC", .fullScale = 1}, 96000, 4);
    header.type = NumberType::I16;
    return {header,
            {.rateHz = 96000,
             .tones = {{997, 0.89}, {1994, 4e-5}, {2991, 1.2e-4}, {4985, 2e-5}},
             .noiseRms = 2e-5},
            {},
            [](Workspace& workspace) {
                showMeasurement(workspace, {"distortion", {}, {{"thd_db", {}, -70}}});
            }};
}

Making radioBursts() {
    Making making{headerOf({.name = "IQ", .complex = true, .fullScale = 1}, 1e6, 1),
                  {.rateHz = 1e6, .complex = true, .tones = {{-310e3, 0.02}}, .noiseRms = 0.01},
                  {},
                  [](Workspace& workspace) { showMeasurement(workspace, {"events"}); }};
    making.header.centerHz = 433.92e6;
    for (int hop = 0; hop < 8; ++hop)
        making.signal.tones.push_back(
            {-200e3 + 80e3 * (hop * 3 % 8), 0.2, 1e6, 0.06 + 0.115 * hop, 0.09 + 0.115 * hop, 0.003});
    return making;
}

const std::array<Example, 4> list{
    {{"bearing.wav", "A worn bearing", "The envelope spectrum names the fault"},
     {"run-up.wav", "A run-up", "Orders pass through a resonance"},
     {"converter.wav", "A 16-bit converter", "Distortion and noise, held to a limit"},
     {"bursts.sigmf-meta", "Radio bursts", "A hopping transmitter at 434 MHz"}}};
/// In the same order.
constexpr std::array makings{bearing, runUp, converter, radioBursts};

} // namespace

std::span<const Example> examples() {
    return list;
}

Workspace makeExample(const Example& example, const Path& folder, const Control& control) {
    const Making making = makings.at(std::ranges::find(list, example.name, &Example::name) - list.begin())();
    const Path path = absolutePath(folder / example.name);
    // A failure here is told by the writer.
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    const auto supply = [&](int64_t first, std::span<double> out) {
        generateSamples(making.signal, first, out);
        for (size_t at = 0; making.more && at < out.size(); ++at)
            out[at] += making.more(double(first + int64_t(at)) / making.signal.rateHz);
    };
    writeSignal(path, making.header, supply, control);

    Workspace workspace;
    workspace.active = {workspace.addFile(path, {})};
    making.arrange(workspace);
    return workspace;
}

} // namespace sidelobe
