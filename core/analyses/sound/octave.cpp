#include "core/analyses/sound/weighting.h"
#include "core/analyses/spectral/spectra.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

struct Band {
    double centerHz = 0;
    Interval edgesHz;
};

/// The bands of IEC 61260-1, base 10, from the one that holds the low end of the span to the one that holds
/// its high end. An even fraction has an edge at 1 kHz, and an odd one a centre.
std::vector<Band> bandsOver(Interval spanHz, int fraction) {
    const double shift = fraction % 2 == 0 ? 0.5 : 0;
    const auto frequencyOf = [&](double index) {
        return 1000 * std::pow(10, 0.3 * (index + shift) / fraction);
    };
    const auto indexOf = [&](double frequencyHz) {
        return std::log10(frequencyHz / 1000) * fraction / 0.3 - shift;
    };
    // A span that ends on an edge takes no band beyond it.
    constexpr double slack = 1e-9;
    std::vector<Band> bands;
    for (int64_t index = std::llround(indexOf(spanHz.low) + slack);
         index <= std::llround(indexOf(spanHz.high) - slack); ++index)
        bands.push_back({frequencyOf(double(index)),
                         {frequencyOf(double(index) - 0.5), frequencyOf(double(index) + 0.5)}});
    return bands;
}

void drawSteps(Measuring& measuring, const ResultTable& table) {
    const Decibels& decibels = *table.columns[1].decibels;
    PlotTrace steps{"Bands"};
    for (const ResultRow& row : table.rows) {
        steps.x.insert(steps.x.end(), {row.mark.frequenciesHz->low, row.mark.frequenciesHz->high});
        steps.y.insert(steps.y.end(), 2, decibels.of(row.values[1]));
    }
    measuring.result.plot = {{"Frequency", "Hz", true}, {table.columns[1].label, decibels.unit}, {steps}};
}

void run(Measuring& measuring) {
    measuring.requireRealWithRate();
    const Given& given = measuring.given;
    const int fraction = int(given.whole("fraction", 1, 48).value());
    const std::string weighting = given.text("weighting").value();
    given.positive("from");
    const double nyquistHz = measuring.rateHz() / 2;
    std::vector<Band> bands =
        bandsOver(measuring.band(Interval{std::min(20.0, nyquistHz / 50), nyquistHz}), fraction);
    const size_t tooHigh =
        std::erase_if(bands, [&](const Band& band) { return band.edgesHz.high > nyquistHz; });
    if (bands.empty())
        throw measuring.noAnswer("holds no whole band in that span.");
    if (tooHigh > 0 && given.has("to"))
        measuring.doubt(DoubtKind::Band,
                        fmt::format("The bands above {} reach past half the rate, and are left out.",
                                    measuring.frequencyText(bands.back().centerHz)));

    const Bins bins = weighted(takePowers(measuring, bands.front().edgesHz.size()), weighting);
    const double leastWidthHz = 2 * lobeBins(bins.resolution.window) * bins.resolution.axis.stepHz;
    const size_t tooNarrow =
        std::erase_if(bands, [&](const Band& band) { return band.edgesHz.size() < leastWidthHz; });
    if (bands.empty())
        throw measuring.noAnswer("is too short for any of these bands.");
    if (tooNarrow > 0)
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("The selection or the frame is too short for the bands below {}, which are "
                        "left out.",
                        measuring.frequencyText(bands.front().centerHz)));

    const std::string label = weighting == "Z" ? "Level" : weighting + "-weighted level";
    ResultTable table{"bands",
                      "Bands",
                      {{"center_hz", "Centre", "Hz"},
                       measuring.level("rms", label),
                       {"low_hz", "From", "Hz"},
                       {"high_hz", "To", "Hz"}}};
    for (const auto& [centerHz, edgesHz] : bands)
        table.rows.push_back(
            {{centerHz, std::sqrt(bins.power(edgesHz)), edgesHz.low, edgesHz.high}, {"", edgesHz}});
    measuring.add(measuring.level("rms", label + " of all bands"),
                  std::sqrt(bins.power({bands.front().edgesHz.low, bands.back().edgesHz.high})));
    drawSteps(measuring, table);
    measuring.result.tables.push_back(table);
}

} // namespace

Analysis octaveAnalysis() {
    const ParameterList own{{.name = "fraction",
                             .valueName = "N",
                             .help = "Bands in an octave",
                             .label = "Per octave",
                             .initial = "3"},
                            {.name = "weighting",
                             .valueName = "NAME",
                             .help = "The frequency weighting",
                             .choices = {"Z", "A", "C"},
                             .label = "Weighting",
                             .initial = "Z"}};
    return {.name = "octave",
            .title = "Octave bands",
            .summary = "Levels in octave or fractional-octave bands (IEC 61260, base 10)",
            .example = "street.wav --fraction 3 --weighting A --sensitivity 0.05/Pa --db-reference dBSPL",
            .parameters = own + bandParameters("the bands", "20 Hz to half the rate"),
            .run = run};
}

} // namespace sidelobe
