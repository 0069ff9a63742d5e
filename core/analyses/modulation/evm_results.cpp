#include "core/analyses/modulation/evm_results.h"

#include "core/analyses/modulation/symbol_pictures.h"
#include "core/base/round_step.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <numbers>

namespace sidelobe {
namespace {

double percentOf(double power) {
    return 100 * std::sqrt(power);
}

void addImbalance(Measuring& measuring, const SymbolLog& log) {
    // BPSK has no Q, and an eighth of a turn of 8-PSK exchanges gain and quadrature.
    const receiver::Complex image =
        log.constellation.symmetry() == 4 ? std::sqrt(log.squaredImages / log.whole.symbols) : NAN;
    const receiver::Complex axes = (1.0 + image) / (1.0 - image);
    measuring.add(ratioInDb("iq_gain_db", "IQ gain imbalance"), std::abs(powerDb(std::norm(axes))));
    measuring.add({"iq_quadrature_deg", "Quadrature error", "°", 0.01},
                  std::abs(std::arg(axes)) * 180 / std::numbers::pi);
    measuring.add({"iq_image_db", "IQ image", "dBc", 0.1},
                  log.constellation.size() > 2 ? powerDb(log.imagePower()) : NAN);
    measuring.add({"iq_offset_db", "IQ offset", "dBc", 0.1}, powerDb(log.offsetPower()));
}

Table symbolTable(const SymbolLog& log, const Origin& origin) {
    Table table{.properties = {{"file", toUtf8(origin.file.filename())}, {"channel", origin.channel.name}},
                .axisHeader = fmt::format("time ({})", timeUnit(origin.channel)),
                .headers = {"i", "q", "ideal i", "ideal q", "point"}};
    table.values.reserve(log.symbols.size() * table.headers.size());
    for (const SymbolLog::Kept& symbol : log.symbols) {
        const receiver::Complex ideal = log.constellation.points()[symbol.point];
        table.axis.push_back(symbol.seconds);
        table.values.insert(table.values.end(), {symbol.value.real(), symbol.value.imag(), ideal.real(),
                                                 ideal.imag(), double(symbol.point)});
    }
    if (log.whole.symbols > double(log.symbols.size()))
        table.properties.emplace_back(
            "symbols", fmt::format("the first {} of {:.0f}", log.symbols.size(), log.whole.symbols));
    return table;
}

} // namespace

void addEvmResults(Measuring& measuring, const std::shared_ptr<const SymbolLog>& log) {
    const SymbolSums& whole = log->whole;
    const std::string hertz = frequencyUnit(measuring.channel());
    const std::string seconds = timeUnit(measuring.channel());
    const double rateHz = whole.steps / whole.seconds;
    const double stepHz = powerOfTenBelow(0.05 / whole.seconds);
    const double nominalHz = measuring.given.number("carrier").value_or(measuring.centerHz());
    const auto errorHz = [&](const SymbolSums& sums) {
        return sums.carrierTurns / sums.seconds - (nominalHz - measuring.centerHz());
    };
    const Quantity evm{"evm_rms_percent", "EVM", "%", powerOfTenBelow(percentOf(whole.meanError()) / 100)};
    const Quantity mer = ratioInDb("mer_db", "MER");
    const Quantity frequencyError{"frequency_error_hz", "Frequency error", hertz, stepHz};
    const Quantity count{"symbols", "Symbols", "", 1};
    measuring.add(evm, percentOf(whole.meanError()));
    measuring.add(mer, -powerDb(whole.meanError()));
    measuring.add(frequencyError, errorHz(whole));
    measuring.add({"symbol_rate", "Symbol rate", hertz, stepHz}, rateHz);
    measuring.add({"carrier_hz", "Carrier", hertz, stepHz}, nominalHz + errorHz(whole));
    measuring.add(count, whole.symbols);
    measuring.add({"evm_peak_percent", "Peak EVM", "%", evm.step}, percentOf(log->peakError));
    measuring.add({"evm_radial_percent", "EVM in magnitude", "%", evm.step},
                  percentOf(log->radialError / whole.symbols));
    measuring.add({"evm_tangential_percent", "EVM in phase", "%", evm.step},
                  percentOf((whole.error - log->radialError) / whole.symbols));
    addImbalance(measuring, *log);
    measuring.add({"wrong_percent", "Wrong symbols, expected", "%", 0.001}, 100 * log->wrong / whole.symbols);
    measuring.add({"burst_count", "Bursts", "", 1}, double(log->burstCount));

    const double stepSeconds = powerOfTenBelow(1 / rateHz);
    ResultTable bursts{"bursts",
                       "Bursts",
                       {{"start_s", "Start", seconds, stepSeconds},
                        {"end_s", "End", seconds, stepSeconds},
                        count,
                        evm,
                        mer,
                        frequencyError}};
    const double halfHz = rateHz * (1 + *measuring.given.number("rolloff")) / 2;
    for (const auto& [span, sums] : log->bursts) {
        const double carrierHz = nominalHz + errorHz(sums);
        bursts.rows.push_back(
            {{span.low, span.high, sums.symbols, percentOf(sums.meanError()), -powerDb(sums.meanError()),
              errorHz(sums)},
             {.frequenciesHz = Interval{carrierHz - halfHz, carrierHz + halfHz}, .seconds = span}});
    }
    if (log->burstCount > log->bursts.size())
        measuring.doubt(
            DoubtKind::Missing,
            fmt::format("Only the first {} bursts are listed. The readings are of all.", log->bursts.size()),
            {"bursts"});
    if (whole.symbols > double(log->symbols.size()))
        measuring.note(fmt::format("The readings are of all symbols, and a file gets the first {}.",
                                   log->symbols.size()));

    Result& result = measuring.result;
    result.tables.push_back(std::move(bursts));
    result.arrays.push_back(
        {"symbols", [log, origin = result.origin](bool) { return symbolTable(*log, origin); }});
    result.panes = [log, seconds] { return symbolPanes(*log, seconds); };
}

} // namespace sidelobe
