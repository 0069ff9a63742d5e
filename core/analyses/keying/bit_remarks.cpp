#include "core/analyses/keying/bit_remarks.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// OOK may be cut in a pause, if it has a longer one than lies between it and an end.
bool mayBeCut(const KeyedBurst& burst) {
    const Training& training = *burst.training;
    const SampleRange range = training.demodulator->tuning().range;
    const double room = std::min(burst.times.low - double(range.first), double(range.end) - burst.times.high);
    const std::string& symbols = burst.sliced.symbols;
    const double pause = std::max(room / burst.sliced.period, 0.0) + 1;
    return burst.isCut ||
           (!training.slicing.isFsk && pause < 20 &&
            symbols.find(std::string(size_t(pause), training.demodulator->inverts() ? '1' : '0')) !=
                std::string::npos);
}

} // namespace

void remarkOnBursts(Measuring& measuring, const KeyedBursts& found, std::span<const std::string> bits) {
    const auto counted = [](int64_t count) {
        return fmt::format("{} burst{}", count, count == 1 ? "" : "s");
    };
    if (!found.isWhole)
        measuring.doubt(
            DoubtKind::Missing,
            fmt::format("The list stops at {} bursts or about {} million symbols, and the count goes on. "
                        "Select less to see the rest.",
                        KeyedBursts::mostBursts, KeyedBursts::mostSymbols / 1000000),
            {"bursts", "symbol_rate"});
    if (const auto unsteady = std::ranges::count_if(found.listed, &KeyedBurst::isUnsteady); unsteady > 0)
        measuring.doubt(DoubtKind::Band,
                        fmt::format("The changes of {} keep time poorly, so bits may be wrong. Check the "
                                    "band, the modulation and the symbol rate.",
                                    counted(unsteady)));
    if (const auto blurred = std::ranges::count_if(
            found.listed, [](const KeyedBurst& burst) { return burst.levelError > 0.3; });
        blurred > 0)
        measuring.doubt(DoubtKind::Band,
                        fmt::format("The symbols of {} do not keep to two levels, so bits may be wrong. The "
                                    "signal may have more levels, or drift, or be too weak.",
                                    counted(blurred)));
    if (const auto dipping = std::ranges::count_if(found.listed, &KeyedBurst::onlyDips); dipping > 0)
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("The carrier of {} only dips, as that of PSK does, and never rests. Measure "
                        "PSK with evm, or give a wider band.",
                        counted(dipping)));
    if (!measuring.given.has("symbol-rate") &&
        std::ranges::any_of(found.listed, [](const KeyedBurst& burst) { return burst.sliced.hasUnsureRun; }))
        measuring.doubt(DoubtKind::Band,
                        "A run of like symbols is too long to count with a clock that so few changes have "
                        "timed. Give --symbol-rate.",
                        {"bursts"});
    if (found.weak > 0)
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("Too weak to read, and left out: {}. Give the band or the time of such a one.",
                        counted(found.weak)),
            {"count"});
    if (found.unkeyed > 0)
        measuring.note(fmt::format("Left out for being one pulse or one tone: {}.", counted(found.unkeyed)));
    if (const auto cut = std::ranges::count_if(found.listed, mayBeCut); cut > 0)
        measuring.note(fmt::format(
            "An end of the selection or a gap is at or near {}, which may lack bits there.", counted(cut)));
    if (std::ranges::any_of(bits, [](const std::string& own) { return own.find('x') != std::string::npos; }))
        measuring.warn("Some symbols break the code that --decode names. Their bits are x.");
}

} // namespace sidelobe
