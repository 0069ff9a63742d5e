#include "core/analyses/converter/tone_parts.h"
#include "core/analyses/rounding.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// A complex signal has harmonics on both sides of its centre.
std::vector<int> ordersUpTo(int highest, bool complex) {
    std::vector<int> orders;
    for (int order = 2; order <= highest; ++order) {
        orders.push_back(order);
        if (complex)
            orders.push_back(-order);
    }
    return orders;
}

Mark markOf(const std::string& label, const Line& line, double lobeHz) {
    return {label, Interval{line.frequencyHz - lobeHz, line.frequencyHz + lobeHz}};
}

/// Lists the harmonics that land in the band, and returns them.
std::vector<Line> listHarmonics(Measuring& measuring, const ToneParts& parts, std::span<const int> orders,
                                Interval bandHz) {
    ResultTable table{"harmonics",
                      "Harmonics",
                      {{"order", "Order", "", 1},
                       measuring.frequency("frequency", "Frequency"),
                       measuring.level("amplitude", "Amplitude", Scale::Amplitude),
                       {"relative_db", "Relative", "dBc", 0.01},
                       {"in_noise", "In noise", "", 1}}};
    std::vector<Line> counted;
    std::vector<int> merged;
    std::vector<int> hidden;
    for (size_t index = 0; index < orders.size(); ++index) {
        const Line& line = parts.harmonics[index];
        if (!bandHz.contains(line.frequencyHz) && bandHz != measuring.wholeBand())
            continue;
        counted.push_back(line);
        if (!line.isMeasured())
            (line.state == Line::State::Merged ? merged : hidden).push_back(orders[index]);
        const std::string label = line.state == Line::State::Clear ? fmt::format("H{}", orders[index]) : "";
        table.rows.push_back(
            {{double(orders[index]), line.frequencyHz, amplitudeOf(line.ownPower(), measuring.complex()),
              powerDb(line.ownPower() / parts.fundamental.ownPower()),
              line.state == Line::State::InNoise ? 1.0 : 0.0},
             markOf(label, line, parts.lobeHz)});
    }
    measuring.result.tables.push_back(table);
    if (!hidden.empty())
        measuring.warn(
            fmt::format("Harmonics of order {} fold onto the fundamental or DC, and are not counted. "
                        "Use a tone that is no simple fraction of the sample rate.",
                        fmt::join(hidden, ", ")));
    if (!merged.empty())
        measuring.warn(
            fmt::format("Harmonics of order {} fold onto lower ones, and are counted once, with those.",
                        fmt::join(merged, ", ")));
    return counted;
}

void addRemarks(Measuring& measuring, const ToneParts& parts, std::span<const Line> harmonics,
                const Line& worst) {
    const double signal = parts.fundamental.ownPower();
    if (parts.spur.state == Line::State::Clear && parts.spur.power > 0.1 * signal)
        measuring.warn(fmt::format("There is another strong tone, at {}, which is counted as noise. For two "
                                   "tones, measure imd.",
                                   measuring.frequencyText(parts.spur.frequencyHz)));
    else if (parts.noisePower > signal)
        measuring.warn("The tone is weaker than the rest of the signal, so this may be no test tone.");
    if (parts.noisePower < 1e-12 * signal)
        meetRounding(measuring);
    if (constexpr int64_t leastSamples = 1000; measuring.range().count() < leastSamples)
        measuring.warn(fmt::format(
            "The selection is short: with {} samples, the noise is uncertain by {:.1f} dB.",
            measuring.range().count(), powerDb(1 + 2 * std::sqrt(2 / double(measuring.range().count())))));
    if (std::ranges::count(harmonics, Line::State::Clear, &Line::state) == 0 &&
        std::ranges::any_of(harmonics, &Line::isMeasured))
        measuring.note("No harmonic stands out from the noise, so THD is an upper bound.");
    if (worst.state == Line::State::InNoise)
        measuring.note("No spur stands out from the noise, so SFDR is a lower bound.");
    measuring.note(
        fmt::format("A spur within {} of DC or of the tone may be missed, or counted only in part.",
                    measuring.frequencyText(parts.lobeHz)));
}

/// The mean square of a tone at full scale, or NaN if that is not known.
double fullScalePower(const Measuring& measuring) {
    const Channel& channel = measuring.channel();
    const std::optional<double> given = measuring.given.positive("full-scale");
    if (!given && channel.reference && channel.reference->name == "dBFS")
        return std::pow(channel.reference->rms, 2);
    return std::pow(given.value_or(channel.fullScale.value_or(NAN)), 2) / (measuring.complex() ? 1 : 2);
}

void run(Measuring& measuring) {
    measuring.requireUnshifted();
    const double fullPower = fullScalePower(measuring);
    const std::vector<int> orders =
        ordersUpTo(int(measuring.given.whole("harmonics", 2, 50).value()), measuring.complex());
    const Interval bandHz = measuring.band();
    const ToneParts parts = splitTone(measuring, orders, bandHz, measuring.given.number("fundamental"));
    const std::vector<Line> harmonics = listHarmonics(measuring, parts, orders, bandHz);

    const double signal = parts.fundamental.ownPower();
    const double distortion = powerOfAll(harmonics);
    double rest = parts.noisePower;
    Line worst = parts.spur;
    for (const Line& line : harmonics) {
        rest += line.power - line.noisePower;
        if (line.state == Line::State::Clear && !(line.ownPower() < worst.ownPower()))
            worst = line;
    }
    const double sinadDb = powerDb(signal / std::max(rest, parts.noisePower));
    // A clean tone is placed far more finely than a bin.
    Quantity fundamental = measuring.frequency("fundamental_hz", "Fundamental");
    fundamental.step /= 10;
    measuring.add(fundamental, parts.fundamental.frequencyHz);
    measuring.add(ratioInDb("thd_db", "THD"), powerDb(distortion / signal));
    measuring.add(ratioInDb("thd_n_db", "THD+N"), -sinadDb);
    measuring.add(ratioInDb("snr_db", "SNR"), powerDb(signal / parts.noisePower));
    measuring.add(ratioInDb("sinad_db", "SINAD"), sinadDb);
    measuring.add(ratioInDb("sfdr_db", "SFDR"), powerDb(signal / worst.ownPower()));
    const double enob = (sinadDb - powerDb(1.5)) / powerDb(4);
    measuring.add({"enob", "ENOB", "bits", 0.01}, enob);
    // Not even a square wave has such a fundamental, so those floats are on another scale.
    const bool isPastFullScale = signal > 2 * fullPower;
    measuring.add({"enob_full_scale", "ENOB at full scale", "bits", 0.01},
                  isPastFullScale ? NAN : enob + powerDb(fullPower / signal) / powerDb(4));
    measuring.add(measuring.level("amplitude", "Amplitude", Scale::Amplitude),
                  amplitudeOf(signal, measuring.complex()));
    if (measuring.given.has("full-scale"))
        measuring.add({"amplitude_dbfs", "Against full scale", "dBFS", 0.01}, powerDb(signal / fullPower));
    else
        measuring.addFullScale("amplitude_dbfs", signal);
    measuring.add({"thd_percent", "THD in percent", "%"}, 100 * std::sqrt(distortion / signal));
    measuring.add(measuring.level("noise_rms", "Noise"), std::sqrt(parts.noisePower));
    measuring.add(measuring.frequency("spur_hz", "Worst spur"), worst.frequencyHz);

    measuring.result.marks.push_back(markOf("Fundamental", parts.fundamental, parts.lobeHz));
    if (worst.state == Line::State::Clear && worst.frequencyHz == parts.spur.frequencyHz)
        measuring.result.marks.push_back(markOf("Spur", worst, 0));
    addRemarks(measuring, parts, harmonics, worst);
}

} // namespace

Analysis distortionAnalysis() {
    const ParameterList own{
        {.name = "fundamental",
         .valueName = "HZ",
         .help = "About where the tone is (default: the strongest)",
         .label = "Fundamental"},
        {.name = "harmonics",
         .valueName = "N",
         .help = "The highest order that counts as distortion",
         .label = "Harmonics",
         .initial = "10"},
        {.name = "full-scale",
         .valueName = "PEAK",
         .help = "Half of the converter's range, in the channel's unit (default: the format's)",
         .label = "Full scale (peak)"}};
    return {.name = "distortion",
            .title = "Distortion",
            .summary = "THD, THD+N, SNR, SINAD, SFDR, ENOB and the harmonics of one tone",
            .example = "adc.csv --rate 1M --min enob=11.5",
            .parameters = own + bandParameters("the noise and the harmonics that count", "all"),
            .run = run};
}

} // namespace sidelobe
