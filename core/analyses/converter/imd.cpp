#include "core/analyses/converter/lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace sidelobe {
namespace {

/// first * f1 + second * f2, where f1 is the lower tone.
struct Product {
    const char* name;
    int first;
    int second;

    int order() const { return std::abs(first) + std::abs(second); }
};

constexpr std::array<Product, 8> products{{{"f2-f1", -1, 1},
                                           {"f1+f2", 1, 1},
                                           {"2f1-f2", 2, -1},
                                           {"2f2-f1", -1, 2},
                                           {"2f1+f2", 2, 1},
                                           {"2f2+f1", 1, 2},
                                           {"3f1-2f2", 3, -2},
                                           {"3f2-2f1", -2, 3}}};
/// These are no intermodulation, but may land on it.
constexpr std::array<Product, 4> harmonics{{{"2f1", 2, 0}, {"2f2", 0, 2}, {"3f1", 3, 0}, {"3f2", 0, 3}}};

/// The lower first.
std::optional<std::array<double, 2>> findTwoTones(const Measuring& measuring, const Spectrum& spectrum) {
    std::vector<Peak> tones = tonesOf(spectrum);
    std::vector<double> foundHz;
    for (const char* name : {"f1", "f2"}) {
        const std::optional<double> nearHz = measuring.given.number(name);
        const std::optional<Peak> tone = nearHz ? toneNear(spectrum, tones, *nearHz) : std::nullopt;
        if (nearHz && !tone)
            return std::nullopt;
        if (!tone)
            continue;
        foundHz.push_back(tone->frequencyHz);
        std::erase_if(tones, [&](const Peak& peak) { return peak.bin == tone->bin; });
    }
    for (size_t index = 0; foundHz.size() < 2; ++index) {
        constexpr double weakestSecondTone = 0.02;
        if (index == tones.size() || tones[index].amplitude < weakestSecondTone * tones.front().amplitude)
            return std::nullopt;
        foundHz.push_back(tones[index].frequencyHz);
    }
    std::ranges::sort(foundHz);
    const FrequencyAxis& axis = spectrum.resolution.axis;
    const double nearestHz = std::min({foundHz[1] - foundHz[0], std::abs(foundHz[0] - axis.centerHz),
                                       std::abs(foundHz[1] - axis.centerHz)});
    if (nearestHz < 2.2 * lobeBins(spectrum.resolution.window) * axis.stepHz)
        return std::nullopt;
    return std::array{foundHz[0], foundHz[1]};
}

std::array<double, 2> takeTwoTones(Measuring& measuring) {
    TakenSpectrum pass = takeSpectrum(measuring, toneSettings(firstToneSize(measuring.range())));
    const int64_t largest = std::min(measuring.range().count(), maxChosenSize);
    if (!findTwoTones(measuring, pass.spectrum) && leavesSize(measuring.given) &&
        pass.spectrum.resolution.size < largest)
        pass = takeSpectrum(measuring, toneSettings(largest));
    const auto tonesHz = findTwoTones(measuring, pass.spectrum);
    if (!tonesHz)
        throw measuring.noAnswer(
            "does not hold two tones, or the selection is too short to tell them apart. If "
            "one is far weaker, name them with --f1 and --f2.");
    checkSteady(measuring, pass.levelSpread);
    keep(measuring, std::move(pass));
    return *tonesHz;
}

double strongestOfOrder(std::span<const Line> lines, int order) {
    double strongest = NAN;
    for (size_t index = 0; index < products.size(); ++index)
        if (products[index].order() == order)
            strongest = std::fmax(strongest, lines[index].ownPower());
    return strongest;
}

void listProducts(Measuring& measuring, std::span<const Line> lines, double tonePower, double lobeHz) {
    ResultTable table{.key = "products",
                      .title = "Products",
                      .columns = {{"order", "Order", "", 1},
                                  measuring.frequency("frequency", "Frequency"),
                                  measuring.level("amplitude", "Amplitude", Scale::Amplitude),
                                  {"relative_db", "Relative", "dBc", 0.01},
                                  {"in_noise", "In noise", "", 1}},
                      .named = true};
    std::vector<std::string> coinciding;
    for (size_t index = 0; index < lines.size(); ++index) {
        const Line& line = lines[index];
        const bool isProduct = index < products.size();
        const Product& product = isProduct ? products[index] : harmonics[index - products.size()];
        if (!line.isMeasured())
            coinciding.emplace_back(product.name);
        if (isProduct)
            table.rows.push_back(
                {{double(product.order()), line.frequencyHz,
                  amplitudeOf(line.ownPower(), measuring.complex()), powerDb(line.ownPower() / tonePower),
                  line.state == Line::State::InNoise ? 1.0 : 0.0},
                 {product.name, Interval{line.frequencyHz - lobeHz, line.frequencyHz + lobeHz}}});
    }
    measuring.result.tables.push_back(table);
    if (!coinciding.empty())
        measuring.warn(fmt::format("{} cannot be told from another product, a tone or DC. Choose tones in no "
                                   "simple ratio to each other or to the sample rate.",
                                   fmt::join(coinciding, ", ")));
}

void run(Measuring& measuring) {
    measuring.requireUnshifted();
    const std::array<double, 2> tonesHz = takeTwoTones(measuring);
    LineReader reader(measuring.result.spectrum->spectrum);
    const std::array tones{reader.takeTone(tonesHz[0]), reader.takeTone(tonesHz[1])};
    std::vector<double> frequenciesHz;
    const double centerHz = measuring.centerHz();
    const auto land = [&](const Product& product) {
        const double offsetHz =
            product.first * (tonesHz[0] - centerHz) + product.second * (tonesHz[1] - centerHz);
        frequenciesHz.push_back(centerHz + aliasOf(offsetHz, measuring.rateHz(), measuring.complex()));
    };
    std::ranges::for_each(products, land);
    std::ranges::for_each(harmonics, land);
    const std::vector<Line> lines = reader.takeProducts(frequenciesHz);
    const std::span<const Line> counted(lines.data(), products.size());

    const double lower = tones[0].ownPower();
    const double upper = tones[1].ownPower();
    const double stronger = std::max(lower, upper);
    listProducts(measuring, lines, stronger, reader.lobeHz());
    measuring.add(ratioInDb("imd_db", "IMD"), powerDb(powerOfAll(counted) / (lower + upper)));
    measuring.add({"imd2_db", "Second order", "dBc", 0.01}, powerDb(strongestOfOrder(lines, 2) / stronger));
    measuring.add({"imd3_db", "Third order", "dBc", 0.01}, powerDb(strongestOfOrder(lines, 3) / stronger));
    // 2f1-f2 grows as the square of the first tone times the second, and 2f2-f1 the other way round.
    const double intercept = std::fmin(lower * std::sqrt(upper / lines[2].ownPower()),
                                       upper * std::sqrt(lower / lines[3].ownPower()));
    measuring.add(measuring.decibelLevel("oip3_db", "Third-order intercept"),
                  measuring.decibelsOf(intercept));
    for (size_t index = 0; index < tones.size(); ++index) {
        const std::string name = fmt::format("f{}", index + 1);
        measuring.add(measuring.frequency(name + "_hz", name), tonesHz[index]);
        measuring.add(measuring.level(name + "_amplitude", "Amplitude of " + name, Scale::Amplitude),
                      amplitudeOf(tones[index].ownPower(), measuring.complex()));
        measuring.result.marks.push_back(
            {name, Interval{tonesHz[index] - reader.lobeHz(), tonesHz[index] + reader.lobeHz()}});
    }
    if (std::ranges::count(counted, Line::State::InNoise, &Line::state) > 0)
        measuring.note("A product that is in the noise is given as an upper bound.");
    if (reader.leakedPower(tones[0]) + reader.leakedPower(tones[1]) > powerOfAll(counted))
        measuring.warn(
            "The window's leakage is stronger than the products. Leave the window to the measurement.");
}

} // namespace

Analysis imdAnalysis() {
    return {.name = "imd",
            .title = "Intermodulation",
            .summary = "The intermodulation products of two tones, and the third-order intercept",
            .example = "amplifier.wav --max imd3_db=-80",
            .parameters = {{.name = "f1",
                            .valueName = "HZ",
                            .help = "About where one tone is (default: the strongest)",
                            .label = "First tone"},
                           {.name = "f2",
                            .valueName = "HZ",
                            .help = "About where the other is (default: the next strongest)",
                            .label = "Second tone"}},
            .run = run};
}

} // namespace sidelobe
