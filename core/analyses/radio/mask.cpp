#include "core/analyses/rounding.h"
#include "core/analyses/spectral/offsets.h"
#include "core/base/text.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

struct Corner {
    double frequencyHz = 0;
    double levelDb = 0;
};

/// An upper or a lower line. Two corners at one frequency make a step.
struct MaskLine {
    std::string name;
    double side = 1; ///< 1 for an upper line, -1 for a lower one
    std::vector<Corner> corners;
    bool logarithmic = false;

    /// The stricter level at a step, and NaN beyond the ends.
    double levelAt(double frequencyHz) const {
        double strictest = NAN;
        const auto first = std::ranges::lower_bound(corners, frequencyHz, {}, &Corner::frequencyHz);
        for (auto corner = first; corner != corners.end() && corner->frequencyHz == frequencyHz; ++corner)
            strictest = std::fmin(strictest, side * corner->levelDb);
        if (!std::isnan(strictest) || first == corners.begin() || first == corners.end())
            return side * strictest;
        const auto along = [&](double hz) { return logarithmic ? std::log(hz) : hz; };
        const Corner& before = first[-1];
        return std::lerp(before.levelDb, first->levelDb,
                         (along(frequencyHz) - along(before.frequencyHz)) /
                             (along(first->frequencyHz) - along(before.frequencyHz)));
    }
};

MaskLine parseLine(const Given& given, const std::string& name) {
    MaskLine line{name, name == "upper" ? 1.0 : -1.0, {}, given.text("slopes").value() == "log"};
    const std::string text = given.text(name).value_or("");
    for (size_t start = 0; start < text.size();) {
        const size_t end = std::min(text.find_first_of(",;", start), text.size());
        const std::string corner = text.substr(start, end - start);
        const size_t colon = corner.find(':');
        const std::optional<double> frequencyHz = parseNumber(corner.substr(0, colon));
        const std::optional<double> levelDb =
            colon == std::string::npos ? std::nullopt : parseNumber(corner.substr(colon + 1));
        if (!frequencyHz || !levelDb)
            throw given.refusal(name, "corners as HZ:DB with commas between them, such as 20:-60,1k:-80");
        line.corners.push_back({*frequencyHz, *levelDb});
        start = end + 1;
    }
    if (line.corners.size() < 2 || !std::ranges::is_sorted(line.corners, {}, &Corner::frequencyHz))
        throw given.refusal(name, "two corners or more, in rising order of frequency");
    if (line.logarithmic && line.corners.front().frequencyHz <= 0)
        throw given.refusal(name, "above 0 Hz, for logarithmic slopes");
    return line;
}

struct Worst {
    double marginDb = HUGE_VAL;
    double frequencyHz = NAN;
    double levelDb = NAN;
    int64_t failedBins = 0;
};

/// Holds each bin under the line to it, and each corner's nearest bin too, so that no narrow notch is missed.
void holdTo(const MaskLine& line, const Bins& bins, std::span<const double> levelsDb, Worst& worst,
            PlotTrace& drawn) {
    const auto hold = [&](int64_t bin, double limitDb) {
        const double marginDb = line.side * (limitDb - levelsDb[bin]);
        if (marginDb < worst.marginDb || std::isnan(worst.frequencyHz))
            worst = {marginDb, bins.frequencyAt(bin), levelsDb[bin], worst.failedBins};
        return marginDb < 0;
    };
    for (int64_t bin = 0; bin < bins.count(); ++bin) {
        const double limitDb = line.levelAt(bins.frequencyAt(bin));
        if (std::isnan(limitDb))
            continue;
        worst.failedBins += hold(bin, limitDb) ? 1 : 0;
        drawn.x.push_back(bins.frequencyAt(bin));
        drawn.y.push_back(limitDb);
    }
    for (const Corner& corner : line.corners)
        if (corner.frequencyHz >= bins.frequencyAt(0) &&
            corner.frequencyHz <= bins.frequencyAt(bins.count() - 1))
            hold(bins.binAt(corner.frequencyHz), corner.levelDb);
}

/// The level of the highest bin, once an offset is taken out.
double carrierDb(Measuring& measuring, const TakenSpectrum& pass) {
    const Resolution& resolution = pass.spectrum.resolution;
    const auto top = std::ranges::max_element(pass.spectrum.levels);
    const int64_t fromDc = std::abs(top - pass.spectrum.levels.begin() - resolution.axis.centerBin);
    const bool mayBeDc = *top > 0 && double(fromDc) < lobeBins(resolution.window);
    const double level = mayBeDc ? std::ranges::max(withoutDc(measuring, pass).spectrum.levels) : *top;
    return shownLevel(measuring.channel(), level, pass.spectrum.scale, true);
}

/// The width of the line's narrowest level part, or of all of it. A slope may be as steep as a step.
double narrowestPartOf(const MaskLine& line) {
    double widthHz = line.corners.back().frequencyHz - line.corners.front().frequencyHz;
    for (size_t at = 1; at < line.corners.size(); ++at) {
        const double ownHz = line.corners[at].frequencyHz - line.corners[at - 1].frequencyHz;
        if (ownHz > 0 && line.corners[at].levelDb == line.corners[at - 1].levelDb)
            widthHz = std::min(widthHz, ownHz);
    }
    return widthHz;
}

/// The size that resolves every part. A tone must fit under an upper one, and may fill a lower one.
double sizeFor(std::span<const MaskLine> lines, const Window& window, double rateHz) {
    double size = 0;
    for (const MaskLine& line : lines)
        size = std::max(size, (line.side > 0 ? 2 * lobeBins(window) : 0.5) * rateHz / narrowestPartOf(line));
    return size;
}

/// Whether DC lies outside the mask, but spreads into it.
bool dcIntrudes(const Measuring& measuring, std::span<const MaskLine> lines, const Resolution& resolution) {
    const double dcHz = measuring.centerHz() - measuring.given.number("carrier").value_or(0);
    double distanceHz = HUGE_VAL;
    for (const MaskLine& line : lines)
        distanceHz = std::min(distanceHz, std::max(line.corners.front().frequencyHz - dcHz,
                                                   dcHz - line.corners.back().frequencyHz));
    return distanceHz > 0 && distanceHz < (lobeBins(resolution.window) + 1) * resolution.axis.stepHz;
}

TakenSpectrum takeFittingSpectrum(Measuring& measuring, std::span<const MaskLine> lines) {
    const Given& given = measuring.given;
    // A flat top reads a tone at its full level wherever it lies between bins.
    AnalysisSettings settings{.window = {WindowKind::FlatTop}, .scale = Scale::Rms};
    if (isDensity(settingsFrom(given, settings).scale))
        settings = {};
    const double needed = sizeFor(lines, settingsFrom(given, settings).window, measuring.rateHz());
    settings.size = std::max(settings.size, sizeOfAtLeast(needed));
    TakenSpectrum pass = takeSpectrum(measuring, settings);
    const Resolution resolution = pass.spectrum.resolution;
    if (leavesSize(given) ? double(resolution.size) < needed
                          : resolution.rbwHz > 1.1 * given.number("rbw").value_or(HUGE_VAL))
        measuring.doubt(DoubtKind::Band,
                        fmt::format("The selection is too short for {}, and gives an RBW of only {}.",
                                    leavesSize(given) ? "the mask's narrowest part" : "that resolution",
                                    measuring.frequencyText(resolution.rbwHz)));
    return dcIntrudes(measuring, lines, resolution) && !given.has("detrend") ? withoutMean(measuring, pass)
                                                                             : pass;
}

void run(Measuring& measuring) {
    const Given& given = measuring.given;
    std::vector<MaskLine> lines;
    for (const char* name : {"upper", "lower"})
        if (given.has(name))
            lines.push_back(parseLine(given, name));
    if (lines.empty())
        throw Error(ErrorKind::Usage, "A mask needs --upper or --lower, such as --upper 20:-60,1k:-80.");
    TakenSpectrum pass = takeFittingSpectrum(measuring, lines);
    const double zeroDb = given.text("relative-to").value() == "peak" ? carrierDb(measuring, pass) : 0;
    const Spectrum& spectrum = keep(measuring, std::move(pass));
    const Bins bins(spectrum);
    std::vector<double> levelsDb;
    levelsDb.reserve(spectrum.levels.size());
    for (const double level : spectrum.levels)
        levelsDb.push_back(shownLevel(measuring.channel(), level, spectrum.scale, true));
    if (!std::isfinite(zeroDb))
        throw measuring.noAnswer("is silent, so it has no peak for the mask to refer to.");

    Result& result = measuring.result;
    Worst worst;
    for (MaskLine& line : lines) {
        for (Corner& corner : line.corners)
            corner = {corner.frequencyHz + given.number("carrier").value_or(0), corner.levelDb + zeroDb};
        const Interval spanHz =
            measuring.within({line.corners.front().frequencyHz, line.corners.back().frequencyHz});
        result.plot.traces.push_back({line.name + " mask", {}, {}, line.side > 0 ? 3 : 2, true});
        holdTo(line, bins, levelsDb, worst, result.plot.traces.back());
        if (line.logarithmic) {
            result.plot.x.logarithmic = true;
            result.plottedHz = {std::max(spanHz.low / 2, bins.frequencyAt(1)), measuring.wholeBand().high};
        }
    }
    if (std::isfinite(worst.frequencyHz) &&
        bins.powers[bins.binAt(worst.frequencyHz)] < roundingShare * bins.total())
        preferDouble(measuring);
    measuring.add(ratioInDb("margin_db", "Margin"), std::isnan(worst.frequencyHz) ? NAN : worst.marginDb);
    measuring.add(measuring.frequency("worst_hz", "Least at"), worst.frequencyHz);
    measuring.add({"worst_db", "Level there", levelUnit(measuring.channel(), spectrum.scale, true), 0.01},
                  worst.levelDb);
    measuring.add({"failed_bins", "Bins outside", "", 1}, double(worst.failedBins));
    if (std::isfinite(worst.frequencyHz))
        result.marks.push_back({fmt::format("Margin {:.2f} dB", worst.marginDb),
                                Interval{worst.frequencyHz, worst.frequencyHz}});
}

} // namespace

Analysis maskAnalysis() {
    Analysis mask{.name = "mask",
                  .title = "Mask",
                  .summary = "Whether the spectrum stays under one line and over another, and by what margin",
                  .example = "transmitter.sigmf-meta --carrier 433.92M --relative-to peak --rbw 1k "
                             "--upper=-1M:-60,-50k:-60,-20k:0,20k:0,50k:-60,1M:-60",
                  .parameters = {{.name = "upper",
                                  .valueName = "HZ:DB,...",
                                  .help = "The corners of the line to stay under",
                                  .label = "Upper line"},
                                 {.name = "lower",
                                  .valueName = "HZ:DB,...",
                                  .help = "The corners of the line to stay over",
                                  .label = "Lower line"},
                                 {.name = "relative-to",
                                  .valueName = "NAME",
                                  .help = "What the corners' 0 dB is",
                                  .choices = {"reference", "peak"},
                                  .label = "Levels from",
                                  .initial = "reference"},
                                 {.name = "carrier",
                                  .valueName = "HZ",
                                  .help = "What the corners' 0 Hz is (default 0)",
                                  .label = "Carrier"},
                                 {.name = "slopes",
                                  .valueName = "NAME",
                                  .help = "The frequency axis on which the lines are straight",
                                  .choices = {"linear", "log"},
                                  .label = "Slopes",
                                  .initial = "linear"}},
                  .limits = {{"margin_db", 0.0}},
                  .run = run};
    mask.settings.emplace_back("average");
    return mask;
}

} // namespace sidelobe
