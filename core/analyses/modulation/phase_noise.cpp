#include "core/analyses/modulation/carrier_trace.h"
#include "core/analyses/modulation/sidebands.h"
#include "core/base/round_step.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

constexpr int rowsPerDecade = 10;

double offsetOf(int row) {
    return std::pow(10.0, double(row) / rowsPerDecade);
}

int rowFrom(double offsetHz) {
    return int(std::ceil(rowsPerDecade * std::log10(offsetHz) - 1e-6));
}

int rowUpTo(double offsetHz) {
    return int(std::floor(rowsPerDecade * std::log10(offsetHz) + 1e-6));
}

struct Spectra {
    Sidebands phase;
    Sidebands amplitude;
    Interval knownHz;
    double steadyHz = 0;
};

/// The lowest row that scatters by only about 1 dB.
double steadyFrom(const CarrierTrace& trace) {
    return offsetOf(rowFrom(8 * trace.offsetsHz.low));
}

std::vector<std::string> phaseKeys() {
    return {"rms_phase_rad", "jitter_s",           "random_phase_rad", "random_jitter_s",
            "spurs",         "phase_noise.dbc_hz", "spots.dbc_hz"};
}

std::vector<std::string> amplitudeKeys() {
    return {"am_spurs", "phase_noise.am_dbc_hz", "spots.am_dbc_hz"};
}

/// Those that are given, or else those that are known well, cut to those that are known at all.
Interval offsetsFor(Measuring& measuring, const CarrierTrace& trace) {
    const std::optional<double> fromHz = measuring.given.positive("from");
    const std::optional<double> toHz = measuring.given.positive("to");
    const Interval knownHz{std::max(trace.offsetsHz.low, trace.stages.front().band.low),
                           trace.offsetsHz.high};
    Interval wantedHz{fromHz.value_or(steadyFrom(trace)),
                      toHz.value_or(trace.cleanHz > 0 ? offsetOf(rowUpTo(trace.cleanHz)) : 0)};
    // An end that is not given gives way to the other.
    if (wantedHz.high < 1.2 * wantedHz.low)
        wantedHz = {fromHz.value_or(knownHz.low), toHz.value_or(knownHz.high)};
    const Interval cutHz{std::max(wantedHz.low, knownHz.low), std::min(wantedHz.high, knownHz.high)};
    const std::string reach = fmt::format(
        "offsets from {} to {}, the lowest by the length of the selection, and the highest by {}",
        measuring.frequencyText(trace.offsetsHz.low), measuring.frequencyText(std::max(knownHz.high, 0.0)),
        trace.isNarrowed ? "noise or another signal" : "the band about the carrier");
    if (!(cutHz.high > 1.01 * cutHz.low))
        throw measuring.noAnswer(fmt::format("allows only {}. Give --from and --to within those.", reach));
    if (cutHz.low > 1.001 * wantedHz.low || cutHz.high < 0.999 * wantedHz.high)
        measuring.doubt(DoubtKind::Band, fmt::format("The recording allows only {}.", reach));
    else if (trace.isNarrowed && !toHz)
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("Noise or another signal limits the offsets to {}. A limit on what lies "
                        "within them needs --to.",
                        measuring.frequencyText(knownHz.high)),
            {"rms_phase_rad", "jitter_s", "random_phase_rad", "random_jitter_s", "spurs", "am_spurs"});
    return cutHz;
}

void addDensities(Measuring& measuring, const Spectra& spectra, Interval offsetsHz) {
    const std::vector<Quantity> columns{{"offset_hz", "Offset", frequencyUnit(measuring.channel())},
                                        {"dbc_hz", "Phase noise", "dBc/Hz", 0.1},
                                        {"am_dbc_hz", "Amplitude noise", "dBc/Hz", 0.1},
                                        {"scatter_db", "Scatter", "dB", 0.01}};
    ResultTable all{"phase_noise", "Phase noise", columns};
    ResultTable spots{"spots", "At decades", columns};
    std::vector<std::string> unsure;
    for (int row = rowFrom(offsetsHz.low); row <= rowUpTo(offsetsHz.high); ++row) {
        // As far to either side on the logarithmic axis, which makes it exact for a slope of 20 dB a decade.
        const double offsetHz = offsetOf(row);
        const double ratio = std::min(
            {std::sqrt(offsetOf(1)), spectra.knownHz.high / offsetHz, offsetHz / spectra.knownHz.low});
        const Interval bandHz{std::max(offsetHz / std::max(ratio, 1.05), spectra.knownHz.low),
                              std::min(offsetHz * std::max(ratio, 1.05), spectra.knownHz.high)};
        const Sidebands::Noise phase = spectra.phase.noiseIn(bandHz);
        const double scatterDb = powerDb(1 + phase.scatter);
        all.rows.push_back({{offsetHz, powerDb(phase.power / bandHz.size()),
                             powerDb(spectra.amplitude.noiseIn(bandHz).power / bandHz.size()), scatterDb}});
        const bool isSpot = row % rowsPerDecade == 0;
        if (isSpot)
            spots.rows.push_back(all.rows.back());
        if (offsetHz < 0.999 * spectra.steadyHz) {
            unsure.push_back(fmt::format("phase_noise.{}", all.rows.size() - 1));
            if (isSpot)
                unsure.push_back(fmt::format("spots.{}", spots.rows.size() - 1));
        }
    }
    if (!unsure.empty())
        measuring.doubt(
            DoubtKind::Averages,
            fmt::format(
                "Below {}, the selection is too short for densities that scatter by less than about 1 dB.",
                measuring.frequencyText(spectra.steadyHz)),
            unsure);
    measuring.result.mainKey = all.key;
    measuring.result.tables = {std::move(spots), std::move(all)};
}

ResultTable spursTable(const Measuring& measuring, const std::string& key, const std::string& title,
                       std::span<const Spur> spurs, double carrierHz) {
    ResultTable table{
        key,
        title,
        {{"offset_hz", "Offset", frequencyUnit(measuring.channel())}, {"dbc", "Level", "dBc", 0.1}}};
    for (const auto& [offsetHz, power] : spurs)
        table.rows.push_back({{offsetHz, powerDb(power)},
                              {.frequenciesHz = Interval{carrierHz + offsetHz, carrierHz + offsetHz}}});
    return table;
}

void addReadings(Measuring& measuring, const CarrierTrace& trace, const Spectra& spectra,
                 Interval offsetsHz) {
    const std::string hertz = frequencyUnit(measuring.channel());
    const std::string seconds = timeUnit(measuring.channel());
    const double carrierHz = measuring.centerHz() + trace.offsetHz;
    const Sidebands::Noise noise = spectra.phase.noiseIn(offsetsHz);
    const std::vector<Spur> spurs = spectra.phase.spursIn(offsetsHz);
    double power = noise.power;
    for (const Spur& spur : spurs)
        power += spur.power;
    // A carrier that was brought down to 0 Hz has no period.
    const double secondsPerRadian =
        std::abs(carrierHz) > offsetsHz.low ? 1 / (2 * std::numbers::pi * std::abs(carrierHz)) : NAN;

    measuring.add({"carrier_hz", "Carrier", hertz, powerOfTenBelow(0.01 / trace.seconds.size())}, carrierHz);
    measuring.add({"rms_phase_rad", "RMS phase", "rad"}, std::sqrt(2 * power));
    measuring.add({"jitter_s", "Jitter", seconds}, std::sqrt(2 * power) * secondsPerRadian);
    measuring.add({"random_phase_rad", "RMS phase without spurs", "rad"}, std::sqrt(2 * noise.power));
    measuring.add({"random_jitter_s", "Jitter without spurs", seconds},
                  std::sqrt(2 * noise.power) * secondsPerRadian);
    measuring.add({"low_hz", "Offsets from", hertz}, offsetsHz.low);
    measuring.add({"high_hz", "Offsets to", hertz}, offsetsHz.high);
    measuring.add({"drift_hz_per_s", "Drift", hertz + "/" + seconds}, trace.driftHzPerSecond);
    measuring.add(measuring.level("amplitude", "Amplitude", Scale::Amplitude), trace.amplitude);
    measuring.result.tables.push_back(spursTable(measuring, "spurs", "Spurs", spurs, carrierHz));
    measuring.result.tables.push_back(spursTable(measuring, "am_spurs", "Spurs of the amplitude",
                                                 spectra.amplitude.spursIn(offsetsHz), carrierHz));

    if (constexpr double mostScatter = 0.25; noise.scatter > mostScatter) {
        std::vector<std::string> keys{"random_phase_rad", "random_jitter_s"};
        if (noise.scatter * noise.power > mostScatter * power)
            keys.insert(keys.end(), {"rms_phase_rad", "jitter_s"});
        measuring.doubt(
            DoubtKind::Averages,
            fmt::format(
                "The jitter of the noise scatters by {:.0f} %. Raise --from, or take a longer selection.",
                50 * noise.scatter),
            keys);
    }
    if (measuring.complex() && !measuring.channel().centerHz)
        measuring.doubt(
            DoubtKind::Unit,
            "The channel has no centre frequency, so the jitter is that of a carrier at its offset. "
            "Give the centre with --center.",
            {"jitter_s", "random_jitter_s"});
}

void draw(Measuring& measuring, const CarrierTrace& trace) {
    Result& result = measuring.result;
    const std::string hertz = frequencyUnit(measuring.channel());
    PlotTrace phase{"Phase"};
    PlotTrace amplitude{.name = "Amplitude", .colour = 2};
    const auto rowsOf = [&](const std::string& key) -> const std::vector<ResultRow>& {
        return std::ranges::find(result.tables, key, &ResultTable::key)->rows;
    };
    for (const ResultRow& row : rowsOf("phase_noise")) {
        phase.x.push_back(row.values[0]);
        phase.y.push_back(row.values[1]);
        amplitude.y.push_back(row.values[2]);
    }
    amplitude.x = phase.x;
    PlotTrace spurs{.name = "Spurs (dBc)", .colour = 1, .crosses = true};
    for (const ResultRow& row : rowsOf("spurs")) {
        spurs.x.push_back(row.values[0]);
        spurs.y.push_back(row.values[1]);
    }
    // The amplitude of a synthetic carrier has no noise but rounding, which would flatten the picture.
    if (!phase.y.empty())
        std::ranges::replace_if(
            amplitude.y, [least = std::ranges::min(phase.y) - 40](double level) { return level < least; },
            NAN);
    PlotPane noise{.x = {"Offset", hertz, true},
                   .y = {"Single sideband", "dBc/Hz"},
                   .traces = {amplitude, phase},
                   .title = "Phase noise"};
    if (!spurs.x.empty())
        noise.traces.push_back(spurs);
    for (const ResultRow& row : rowsOf("spots"))
        noise.markers.push_back({row.values[0], row.values[1], fmt::format("{:.1f}", row.values[1])});
    const PlotPane drift{.x = {"Time", timeUnit(measuring.channel())},
                         .y = {"From the mean carrier", hertz},
                         .traces = {trace.frequency},
                         .title = "Drift"};
    result.panes = [noise, drift] { return std::vector{noise, drift}; };
}

void addRemarks(Measuring& measuring, const CarrierGuess& guess, const CarrierTrace& trace) {
    if (guess.stretch != measuring.range())
        measuring.note("Only the longest stretch without a gap is measured.");
    if (guess.dc != 0.0)
        measuring.note(fmt::format("The DC offset of {:.1f} dBc is taken out.",
                                   powerDb(std::norm(guess.dc / trace.amplitude))));
    if (trace.stretch != guess.stretch)
        measuring.doubt(DoubtKind::Missing,
                        "The carrier is lost at an end of the selection, and that is left out.");
    for (const size_t signal : {0, 1})
        if (std::ranges::any_of(trace.stages,
                                [&](const SpectrumStage& stage) { return stage.peaksAtEnd[signal]; }))
            measuring.doubt(DoubtKind::Missing,
                            fmt::format("The {} is disturbed at an end of the selection, which the spectrum "
                                        "hardly counts. Leave that end out, or take more beyond it.",
                                        signal == 0 ? "phase" : "amplitude"),
                            signal == 0 ? phaseKeys() : amplitudeKeys());
}

void run(Measuring& measuring) {
    const Interval wantedHz{measuring.given.positive("from").value_or(0),
                            measuring.given.positive("to").value_or(HUGE_VAL)};
    if (wantedHz.size() <= 0)
        throw measuring.given.refusal("to", "above " + measuring.frequencyText(wantedHz.low));
    const CarrierGuess guess = guessCarrier(measuring);
    const CarrierTrace trace = traceCarrier(measuring, guess, wantedHz);
    const Interval offsetsHz = offsetsFor(measuring, trace);
    const Spectra spectra{
        {trace.stages, &SpectrumStage::real},
        {trace.stages, &SpectrumStage::imaginary},
        {trace.stages.front().band.low, std::min(trace.stages.back().band.high, trace.offsetsHz.high)},
        steadyFrom(trace)};
    addDensities(measuring, spectra, offsetsHz);
    addReadings(measuring, trace, spectra, offsetsHz);
    draw(measuring, trace);
    Origin measured = measuring.result.origin;
    measured.range = trace.stretch;
    measuring.result.summary =
        fmt::format("{}, offsets {}", spanText(measured), measuring.bandText(offsetsHz));
    addRemarks(measuring, guess, trace);
}

} // namespace

Analysis phaseNoiseAnalysis() {
    return {
        .name = "phase-noise",
        .title = "Phase noise",
        .summary = "A carrier's phase and amplitude noise in dBc/Hz, its spurs, and its jitter",
        .example = "oscillator.sigmf-meta --from 100 --to 100k --max jitter_s=2p",
        .parameters = {{.name = "carrier",
                        .valueName = "HZ",
                        .help = "About where the carrier is (default: the strongest)",
                        .label = "Carrier",
                        .suggestion = Parameter::Suggestion::Middle},
                       {.name = "from",
                        .valueName = "HZ",
                        .help =
                            "The lowest offset from the carrier (default: by the length of the selection)",
                        .label = "Offsets from"},
                       {.name = "to",
                        .valueName = "HZ",
                        .help = "The highest offset (default: by the band about the carrier)",
                        .label = "Offsets to"}},
        .settings = {},
        .run = run};
}

} // namespace sidelobe
