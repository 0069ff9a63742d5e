#include "core/analyses/modulation/evm_results.h"
#include "core/analyses/modulation/signal_search.h"
#include "core/analyses/sample_blocks.h"
#include "core/dsp/decimator.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

using receiver::Fault;

std::vector<std::string> modulationChoices() {
    std::vector<std::string> choices = receiver::Constellation::names();
    choices.emplace_back("auto");
    return choices;
}

bool findsModulation(const Given& given) {
    return given.text("modulation") == "auto";
}

/// For each modulation that is to be tried, from the lowest order up.
std::vector<receiver::Settings> settingsOf(const Given& given) {
    const double rolloff = given.number("rolloff").value();
    if (rolloff < 0.03 || rolloff > 1)
        throw given.refusal("rolloff", "from 0.03 to 1");
    const auto span = double(given.whole("tracking", 16, 8192).value());
    std::vector<receiver::Settings> all;
    for (size_t index = 0; index < receiver::Constellation::names().size(); ++index)
        if (findsModulation(given) || given.choice("modulation", modulationChoices()) == index)
            all.push_back({receiver::Constellation(index), rolloff, span, given.has("equalize")});
    return all;
}

/// With `mayGiveUp`, it is null once many symbols have shown another constellation.
std::shared_ptr<const SymbolLog> receive(Measuring& measuring, const receiver::Settings& settings,
                                         const SignalGuess& guess, bool mayGiveUp) {
    const double rateHz = measuring.rateHz();
    const double carrier = (guess.carrierHz - measuring.centerHz()) / rateHz;
    const double symbolRate = guess.symbolRateHz / rateHz;
    const double tolerance = measuring.given.has("symbol-rate") ? receiver::usualRateTolerance : 0.4;
    // The receiver can take a DC offset out of the signal's band only if that stays at 0 Hz.
    const double shift = std::abs(carrier) < 1.5 * symbolRate ? 0 : carrier;
    const double pass =
        std::abs(carrier - shift) + symbolRate * ((1 + settings.rolloff) * (1 + tolerance) / 2 + 0.4);
    // At a few samples to a symbol, the matched filter is quicker alone.
    const bool slows = pass < 0.04;
    const Downconverter atRest =
        slows ? Downconverter(shift, pass, 2 * pass, 100) : Downconverter(0, 0.5, 0.5, 0);
    const auto factor = double(atRest.factor());

    const SampleRange range = measuring.range();
    const auto log = std::make_shared<SymbolLog>(
        settings.constellation, Interval{double(range.first) / rateHz, double(range.end) / rateHz},
        guess.symbolRateHz);
    Placement placement{.rateHz = rateHz / factor, .centerHz = slows ? shift * rateHz : 0};
    receiver::Receiver receiver(
        {measuring.backend, measuring.control.stop, measuring.result.report}, settings,
        {(carrier - placement.centerHz / rateHz) * factor, symbolRate * factor}, tolerance,
        [&](const receiver::Reception& reception) { log->add(reception, placement); });
    Downconverter converter = atRest;
    for (SampleBlocks blocks(measuring); const auto block = blocks.next();) {
        if (block->opens) {
            converter = atRest;
            placement.startSeconds = double(block->range.first + converter.delay()) / rateHz;
        }
        receiver.push(converter.push(block->values, measuring.complex()));
        if (block->closes)
            receiver.finish();
        if (mayGiveUp && log->misfits > 16000 + 4 * log->whole.symbols)
            return nullptr;
    }
    return log;
}

std::string adviceOn(Fault fault, const Given& given) {
    switch (fault) {
    case Fault::None: return "It is silent.";
    case Fault::TooShort: return "It holds too few symbols in a row.";
    case Fault::NoClock:
        return given.has("symbol-rate") ? "There is no symbol clock within 2 % of that rate."
                                        : "No symbol clock was found. Give --symbol-rate.";
    case Fault::FewPoints:
        return "Its symbols use only some of the points, as those of a simpler modulation do.";
    case Fault::Levels: return "Its symbols have more levels than that modulation.";
    case Fault::Repeated: return "Its symbols repeat, as those of a tone or of a lower symbol rate do.";
    case Fault::Turning:
        return "Its constellation turns with each symbol. Measure π/4-QPSK as 8psk, and π/2-BPSK as qpsk.";
    default:
        return fmt::format(
            "Its symbols do not gather at the points. Check the modulation and the symbol rate{}.",
            given.has("equalize") ? "" : ", or try --equalize");
    }
}

std::string adviceOn(const SymbolLog& log, const Measuring& measuring) {
    const Unlocked unlocked = log.unlocked();
    const double share = log.whole.symbols / (log.whole.symbols + unlocked.symbols);
    // What is wrong with one modulation tells nothing of the others.
    const bool isVague = findsModulation(measuring.given) && unlocked.fault > Fault::NoClock &&
                         unlocked.fault != Fault::Repeated;
    std::string advice = adviceOn(isVague ? Fault::Scattered : unlocked.fault, measuring.given);
    if (share > 0.05 && !isVague)
        advice += fmt::format(" Only {:.0f} % of it locks, from {} on.", 100 * share,
                              quantityText(log.bursts.front().seconds.low, timeUnit(measuring.channel()), 6));
    return advice;
}

std::shared_ptr<const SymbolLog> lockedLog(Measuring& measuring, std::span<const receiver::Settings> tried) {
    const Given& given = measuring.given;
    const double seconds = double(measuring.range().count()) / measuring.rateHz();
    std::string advice;
    for (const SignalGuess& guess : guessSignals(measuring, tried.front().rolloff)) {
        for (const receiver::Settings& settings : tried) {
            if (guess.symbolRateHz * seconds < settings.leastSymbols()) {
                if (advice.empty() && given.has("symbol-rate"))
                    advice = adviceOn(Fault::TooShort, given);
                break;
            }
            auto log = receive(measuring, settings, guess, tried.size() > 1);
            if (!log) {
                advice = advice.empty() ? adviceOn(Fault::Scattered, given) : advice;
                continue;
            }
            if (log->whole.symbols > log->unlocked().symbols)
                return log;
            if (advice.empty())
                advice = adviceOn(*log, measuring);
            // Where there is no clock, no other constellation helps.
            if (log->whole.symbols + log->misfits == 0)
                break;
        }
    }
    throw measuring.noAnswer(fmt::format("gives no lock as {}. {}",
                                         findsModulation(given) ? "PSK or QAM" : *given.text("modulation"),
                                         advice.empty() ? adviceOn(Fault::NoClock, given) : advice));
}

void addRemarks(Measuring& measuring, const SymbolLog& log, double rolloff) {
    const SymbolSums& whole = log.whole;
    if (findsModulation(measuring.given) && measuring.seeksDoubts)
        measuring.doubt(
            DoubtKind::Unit,
            fmt::format("The signal was taken for {}, which need not be what it should be. A limit "
                        "needs the modulation to be given.",
                        log.constellation.name()));
    if (const double missed = log.unlocked().symbols + log.spoilt; missed > 0)
        measuring.doubt(
            DoubtKind::Missing,
            fmt::format("For about {:.0f} symbols there is a signal but no lock, and those are not counted.",
                        std::ceil(missed)));
    const double offsetHz = std::abs(whole.carrierTurns / whole.seconds);
    const double rateHz = whole.steps / whole.seconds;
    // The last tenth of a skirt holds next to nothing.
    const double halfHz = rateHz * (1 + 0.9 * rolloff) / 2;
    const bool isFolded = measuring.complex() ? halfHz > measuring.rateHz() / 2
                                              : offsetHz + halfHz > measuring.rateHz() / 2 ||
                                                    (offsetHz < halfHz && offsetHz > 0.01 * rateHz);
    if (isFolded)
        measuring.doubt(DoubtKind::Band, "The signal is wider than the band that the channel holds about its "
                                         "carrier, and what folds over counts as error.");
    if (log.wrong > 0.01 * whole.symbols)
        measuring.warn(
            fmt::format("About {:.1f} % of the decisions are wrong. EVM and MER allow for that, as if the "
                        "error were noise.",
                        100 * log.wrong / whole.symbols));
    if (constexpr double ample = 100; whole.symbols < ample)
        measuring.doubt(DoubtKind::Averages,
                        fmt::format("With only {:.0f} symbols, MER is uncertain by {:.1f} dB.", whole.symbols,
                                    powerDb(1 + 2 / std::sqrt(whole.symbols))));
    if (!measuring.complex() && !measuring.given.has("carrier"))
        measuring.note("Without --carrier, the frequency error counts from " +
                       measuring.frequencyText(measuring.centerHz()) + ".");
}

void run(Measuring& measuring) {
    const std::vector tried = settingsOf(measuring.given);
    const receiver::Settings& settings = tried.front();
    const std::shared_ptr log = lockedLog(measuring, tried);
    addEvmResults(measuring, log);
    addRemarks(measuring, *log, settings.rolloff);
    Result& result = measuring.result;
    const std::string modulation = log->constellation.name();
    result.summary = fmt::format("{}, {}, root raised cosine of roll-off {}{}", spanText(result.origin),
                                 modulation, settings.rolloff, settings.equalizes ? ", equalised" : "");
    result.facts = Json::object(
        {{"modulation", modulation}, {"rolloff", settings.rolloff}, {"equalized", settings.equalizes}});
}

} // namespace

Analysis evmAnalysis() {
    const ParameterList own{
        {.name = "modulation",
         .valueName = "NAME",
         .help = "The constellation, which a limit needs; auto is the lowest order that locks",
         .choices = modulationChoices(),
         .label = "Modulation",
         .initial = "auto"},
        {.name = "symbol-rate",
         .valueName = "HZ",
         .help = "The symbol rate, to 2 % (default: found from the signal)",
         .label = "Symbol rate"},
        {.name = "rolloff",
         .valueName = "R",
         .help = "The roll-off of the root-raised-cosine pulses",
         .label = "Roll-off",
         .initial = "0.35"},
        {.name = "carrier",
         .valueName = "HZ",
         .help = "The nominal carrier (default: the centre, or else the strongest signal)",
         .label = "Carrier"},
        {.name = "equalize", .help = "Take out echoes and the errors of filters", .label = "Equalise"},
        {.name = "tracking",
         .valueName = "SYMBOLS",
         .help = "Changes of phase that are slower than this are no error",
         .label = "Tracking",
         .initial = "256"}};
    return {.name = "evm",
            .title = "Constellation and EVM",
            .summary = "EVM, MER, frequency error, IQ imbalance, the eye and the symbols of PSK and QAM",
            .example = "link.sigmf-meta --modulation 16qam --symbol-rate 250k --min mer_db=30",
            .parameters = own + bandParameters("the band in which the signal is sought", "all"),
            .settings = {},
            .run = run};
}

} // namespace sidelobe
