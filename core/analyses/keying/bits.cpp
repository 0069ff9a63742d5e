#include "core/analyses/keying/bit_pictures.h"
#include "core/analyses/keying/bit_remarks.h"
#include "core/analyses/keying/second_look.h"
#include "core/analyses/keying/wording.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

std::string decoded(const std::string& code, const std::string& symbols, char rest) {
    if (code == "plain" || symbols.empty())
        return symbols;
    if (code == "pulse-width")
        return decodePulseWidths(symbols, rest);
    return decodeManchester(symbols, code == "manchester" ? '1' : '0', rest);
}

/// The median over the symbols of the steady bursts.
double usualPeriodOf(std::span<const KeyedBurst> bursts) {
    const bool hasSteady = !std::ranges::all_of(bursts, &KeyedBurst::isUnsteady);
    std::vector<std::pair<double, size_t>> periods;
    size_t total = 0;
    for (const KeyedBurst& burst : bursts) {
        if (hasSteady && burst.isUnsteady())
            continue;
        periods.emplace_back(burst.sliced.period, burst.sliced.symbols.size());
        total += burst.sliced.symbols.size();
    }
    std::ranges::sort(periods);
    size_t at = 0;
    for (size_t below = periods[0].second; 2 * below < total;)
        below += periods[++at].second;
    return periods[at].first;
}

ResultTable burstsTable(const Measuring& measuring, const Training& training,
                        std::span<const KeyedBurst> bursts, std::span<const std::string> bits,
                        std::span<const Repeat> repeats) {
    const Demodulator& demodulator = *training.demodulator;
    const Tuning& tuning = demodulator.tuning();
    const std::string rateUnit = frequencyUnit(measuring.channel());
    ResultTable table{"bursts", "Bursts"};
    const auto addColumn = [&](Quantity quantity, const auto& valueOf) {
        for (size_t row = 0; row < bursts.size(); ++row)
            table.rows[row].values.push_back(double(valueOf(bursts[row], row)));
        table.columns.push_back(std::move(quantity));
    };
    const auto addTexts = [&](const char* key, const char* label, const auto& textOf) {
        for (size_t row = 0; row < bursts.size(); ++row)
            table.rows[row].texts[table.columns.size()] = textOf(row);
        addColumn({.key = key, .label = label, .isText = true},
                  [](const KeyedBurst&, size_t) { return NAN; });
    };
    const Interval selected{double(measuring.range().first) / measuring.rateHz(),
                            double(measuring.range().end) / measuring.rateHz()};
    for (const KeyedBurst& burst : bursts) {
        const Interval seconds{std::max(demodulator.secondsOf(burst.times.low), selected.low),
                               std::min(demodulator.secondsOf(burst.times.high), selected.high)};
        table.rows.push_back(
            {{seconds.low, seconds.high}, {std::to_string(table.rows.size() + 1), tuning.givenHz, seconds}});
    }
    table.columns = {instant(measuring, "start_s", "Start"), instant(measuring, "end_s", "End")};
    using Burst = const KeyedBurst&;
    const auto hertzOf = [](Burst burst, double angle) {
        return burst.training->demodulator->hertzOf(angle);
    };
    addColumn({"bit_count", "Length", "", 1}, [&](Burst, size_t row) { return bits[row].size(); });
    addTexts("hex", "Hex", [&](size_t row) { return hexOf(bits[row]); });
    addColumn({"message", "Message", "", 1}, [&](Burst, size_t row) { return repeats[row].message + 1; });
    addColumn({"differences", "Differences", "", 1},
              [&](Burst, size_t row) { return repeats[row].differences; });
    addColumn({"symbol_rate", "Symbol rate", rateUnit},
              [&](Burst burst, size_t) { return 1 / demodulator.secondsOf(burst.sliced.period); });
    addColumn({"timing_error_percent", "Timing error", "%", 0.1},
              [](Burst burst, size_t) { return 100 * burst.sliced.timingError; });
    addColumn(measuring.decibelLevel("level_db", "Level"), [&](Burst burst, size_t) {
        return decibelsOfAmplitude(measuring, *burst.training->demodulator, burst.amplitude,
                                   burst.training->slicing.gate.floor);
    });
    addColumn(carrierFrequency(measuring, "frequency", "Frequency"), [&](Burst burst, size_t) {
        return tuning.isTrace ? NAN : hertzOf(burst, burst.angles.center());
    });
    addColumn({"deviation_hz", "Deviation", rateUnit}, [&](Burst burst, size_t) {
        const double shiftHz = hertzOf(burst, burst.angles.high) - hertzOf(burst, burst.angles.low);
        return training.slicing.isFsk ? shiftHz / 2 : NAN;
    });
    addTexts("bits", "Bits", [&](size_t row) { return bits[row]; });
    addTexts("changes", "Changes",
             [&](size_t row) { return repeats[row].first == row ? std::string() : repeats[row].changes; });
    if (measuring.given.text("decode") != "plain")
        addTexts("symbols", "Symbols", [&](size_t row) { return bursts[row].sliced.symbols; });
    return table;
}

void run(Measuring& measuring) {
    const Given& given = measuring.given;
    const std::optional<double> symbolRate = given.positive("symbol-rate");
    const std::optional<double> gapSeconds = given.positive("gap");
    const std::optional<double> edgeSeconds = given.number("symbol-edge");
    if (symbolRate > measuring.rateHz())
        throw given.refusal("symbol-rate",
                            "at most the sample rate, " + measuring.frequencyText(measuring.rateHz()));
    const std::string modulation = given.text("modulation").value();
    if (modulation == "fsk" && given.text("signal") == "trace")
        throw given.refusal("modulation", "auto or ook for a trace");

    Tuning tuning = tune(measuring, {"bursts.level_db"}, modulation == "fsk", measuring.control.part(0, 0.4));
    const bool hasHarmonics =
        measuring.complex() && !tuning.givenHz &&
        std::ranges::count(measuring.result.doubts, DoubtKind::Clipped, &Doubt::kind) > 0 &&
        !tuning.band.avoidHarmonics();
    const double rateHz = tuning.channel.rateOrOne();
    const auto samplesOf = [&](std::optional<double> seconds) {
        return seconds ? std::optional(*seconds * rateHz) : std::nullopt;
    };
    const std::optional<double> period = symbolRate ? std::optional(rateHz / *symbolRate) : std::nullopt;
    const Training training =
        train(measuring, tuning,
              {modulation == "auto" ? std::nullopt : std::optional(modulation == "fsk"), period});
    const Demodulator& demodulator = *training.demodulator;
    const BurstRules rules{period.has_value(), samplesOf(gapSeconds), samplesOf(edgeSeconds)};
    KeyedBursts found;
    if (training.slicing.period > 0)
        found = findKeyedBursts(measuring, training, rules, measuring.control.part(0.4, 1));
    const std::list<Look> looks = lookAgain(measuring, training, rules, found);
    if (found.listed.empty())
        throw measuring.noAnswer(fmt::format("holds no burst that is keyed {}. If one is weak or has "
                                             "neighbours, give its band with --from and --to.",
                                             modulation == "auto"  ? "on and off or in frequency"
                                             : modulation == "fsk" ? "in frequency"
                                                                   : "on and off"));
    if (rules.rigidEdge)
        sliceRigidly(found, *rules.rigidEdge, period);
    if (!tuning.givenHz)
        demodulator.source().reportMissing(measuring, measuring.channel());

    const char rest = training.slicing.isFsk ? '\0' : demodulator.inverts() ? '1' : '0';
    std::vector<std::string> bits;
    for (KeyedBurst& burst : found.listed) {
        if (demodulator.inverts())
            for (char& symbol : burst.sliced.symbols)
                symbol = symbol == '1' ? '0' : '1';
        bits.push_back(decoded(given.text("decode").value(), burst.sliced.symbols, rest));
    }
    const std::vector<Repeat> repeats = lineUp(bits);

    Result& result = measuring.result;
    result.summary =
        fmt::format("{}, {}", training.slicing.isFsk ? "FSK" : "OOK", listeningText(measuring, demodulator));
    result.facts.set("modulation", training.slicing.isFsk ? "fsk" : "ook");
    measuring.add({"symbol_rate", "Symbol rate", frequencyUnit(measuring.channel())},
                  rateHz / usualPeriodOf(found.listed));
    measuring.add({"count", "Bursts", "", 1}, double(found.count));
    result.tables.push_back(burstsTable(measuring, training, found.listed, bits, repeats));
    result.plot = demodulatedPane(measuring, found.listed);
    if (bits.size() > 1)
        result.panesBelow = {repeatsPane(bits, repeats)};
    remarkOnBursts(measuring, found, bits);
    const KeyedBurst& lead = found.listed.front();
    checkCarrier(measuring, tuning,
                 (lead.training->demodulator->hertzOf(lead.angles.center()) - measuring.centerHz()) *
                     demodulator.secondsOf(lead.sliced.period));
    // They beat with the carrier, which passes for a shift of its frequency.
    for (Doubt& doubt : result.doubts)
        if (hasHarmonics && training.slicing.isFsk && doubt.kind == DoubtKind::Clipped)
            doubt.keys.clear();
    if (training.seemsOther)
        measuring.doubt(DoubtKind::Band,
                        "The signal does not look like FSK. Check the band and the modulation.");
}

} // namespace

Analysis bitsAnalysis() {
    const ParameterList keying{
        {.name = "modulation",
         .valueName = "NAME",
         .help = "Whether the signal is keyed on and off, or in frequency",
         .choices = {"auto", "ook", "fsk"},
         .label = "Modulation",
         .initial = "auto"},
        {.name = "decode",
         .valueName = "CODE",
         .help = "How symbols become bits; in manchester 01 is 1, and in manchester-thomas 10 is",
         .choices = {"plain", "manchester", "manchester-thomas", "pulse-width"},
         .label = "Decode",
         .initial = "plain"},
        {.name = "symbol-rate",
         .valueName = "HZ",
         .help = "The rate from which the clock starts (default: found for each burst)",
         .label = "Symbol rate"},
        {.name = "symbol-edge",
         .valueName = "S",
         .help = "The time of an edge between symbols; the nearest burst is then sliced on that rigid grid",
         .label = "Symbol edge"},
        {.name = "gap",
         .valueName = "S",
         .help = "The pause that ends a burst (default: 9 to 20 symbols for OOK, and 1.5 for FSK)",
         .label = "Pause"}};
    return {.name = "bits",
            .title = "Bits",
            .summary = "The bits of OOK and FSK bursts, with their symbol rate and their repeats",
            .example = "remote.cu8 --rate 1M --decode pulse-width",
            .parameters = keying + tuningParameters(),
            .settings = {},
            .run = run};
}

} // namespace sidelobe
