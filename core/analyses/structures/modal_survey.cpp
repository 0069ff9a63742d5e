// The poles are sought in frames without an exponential window, whose noise is then alike in all bins. The
// transfer function comes from a second reading, in which the poles serve to clean the frames.

#include "core/analyses/structures/modal_survey.h"

#include "core/analyses/structures/lag.h"
#include "core/dsp/modal/pole_search.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sidelobe {
namespace {

using modal::Complex;
using modal::Pole;

constexpr double turn = 2 * std::numbers::pi;
/// In bins, the half width of a pole that falls to a hundredth within the frame.
constexpr double restingWidth = 4.6 / turn;
/// A narrower one may be hum that wanders.
constexpr double toneWidth = 0.3;
constexpr double mostDamping = 0.35;

bool decays(const Pole& pole) {
    return pole.place.imag() > std::max(4 * pole.error, 0.005);
}

/// In bins.
double slowestWidth(std::span<const Pole> poles) {
    double width = HUGE_VAL;
    for (const Pole& pole : poles)
        if (decays(pole))
            width = std::min(width, pole.place.imag());
    return width;
}

Cleaning cleaningFor(std::span<const Pole> poles, int64_t frame) {
    const double perSample = turn / double(frame);
    Cleaning cleaning{.windowPerSample = std::max(restingWidth - slowestWidth(poles), 0.0) * perSample};
    for (const Pole& pole : poles)
        cleaning.rates.push_back(Complex(-std::max(pole.place.imag(), 0.0), pole.place.real()) * perSample);
    return cleaning;
}

/// Rejects the takes that would be nearly all continuation.
void rejectShortTakes(std::span<Sensor> sensors, int64_t frame, double slowest) {
    const double least = double(frame) * std::min(1.0 / 8, restingWidth / slowest);
    for (Sensor& sensor : sensors)
        for (Take& take : sensor.takes)
            if (take.flaw == Flaw::None && double(take.samples) < least)
                take.flaw = Flaw::CutOff;
}

/// The residue that the pole would have if the frame did not cut off its decay.
Complex wholeResidue(const Pole& pole, size_t response) {
    return pole.residues[response] / (1.0 - std::exp(Complex(0, turn) * pole.place));
}

/// Puts a pole's whole decay in place of the one that the window sped up and the frame cut off.
Pole withoutWindow(const Pole& windowed, Complex place, std::span<modal::Response> responses) {
    Pole pole = windowed;
    pole.place = place;
    for (size_t response = 0; response < responses.size(); ++response) {
        pole.residues[response] = wholeResidue(windowed, response);
        std::vector<Complex>& values = responses[response].values;
        for (size_t bin = 0; bin < values.size(); ++bin)
            values[bin] += pole.at(response, double(bin)) - windowed.at(response, double(bin));
    }
    return pole;
}

/// Whether the hits set off a narrow pole: it is left when what rang before them is taken out, and alike in
/// each.
bool followsHits(const Pole& asRecorded, const Pole& cleaned, const Averages& averages, size_t hitCount) {
    constexpr double leastCoherence = 0.8;
    const double pileUp =
        std::min(double(hitCount), -1 / std::expm1(-turn * std::max(asRecorded.place.imag(), 1e-6)));
    for (size_t response = 0; response < asRecorded.shows.size(); ++response) {
        const std::vector<double>& coherence = averages.coherences[response];
        const size_t bin = std::min(size_t(std::lround(cleaned.place.real())), coherence.size() - 1);
        if (asRecorded.shows[response] && !(coherence[bin] < leastCoherence) &&
            (1 + pileUp) * std::abs(wholeResidue(cleaned, response)) >
                std::abs(wholeResidue(asRecorded, response)))
            return true;
    }
    return false;
}

/// Fills in the lags too.
std::vector<Pole> polesAsRecorded(Measuring& force, Averages averages, std::vector<double>& lags,
                                  const Control& control) {
    for (modal::Response& response : averages.responses)
        addLag(response.values, -lags.emplace_back(lagOf(force, response)));
    return modal::findPoles(averages.responses, control);
}

/// Takes the window out of the survey's averages, and fills in its modes, its tones and its fit.
void fitCleaned(ModalSurvey& survey, std::span<const Pole> recorded, size_t hitCount,
                const Control& control) {
    // The window costs a narrow pole some precision. A wide one gains, as the leakage of those is gone.
    constexpr double wideWidth = 2;
    const Complex widening(0, survey.windowPerSample * double(survey.frame) / turn);
    const std::span<modal::Response> responses = survey.averages.responses;
    for (size_t response = 0; response < responses.size(); ++response)
        addLag(responses[response].values, -survey.lags[response], widening.imag());
    std::vector<Pole> windowed(recorded.begin(), recorded.end());
    for (Pole& pole : windowed)
        pole.place += widening;
    windowed = modal::refitPoles(responses, std::move(windowed), wideWidth + widening.imag(), control);
    std::ranges::sort(windowed, {}, [&](const Pole& pole) { return std::abs(pole.place - widening); });

    std::vector<Pole> drawn;
    for (const Pole& cleaned : windowed) {
        control.throwIfStopped();
        const Complex place = cleaned.place - widening;
        const Pole& first = *std::ranges::min_element(
            recorded, {}, [&](const Pole& pole) { return std::abs(pole.place - place); });
        const bool isTone =
            place.imag() < toneWidth && !followsHits(first, cleaned, survey.averages, hitCount);
        if (isTone || (place.imag() < toneWidth && !decays(first))) {
            (isTone ? survey.toneBins : survey.lastingBins).push_back(place.real());
            continue;
        }
        Pole& pole = drawn.emplace_back(withoutWindow(cleaned, place, responses));
        // The window makes neighbouring bins alike, which hides a part of the error.
        pole.error = first.error;
        if (decays(pole) && pole.dampingRatio() < mostDamping &&
            std::abs(place) < double(responses[0].values.size() - 1))
            survey.modes.push_back(pole);
    }
    survey.fitted = modal::synthesise(responses, drawn);
    for (size_t response = 0; response < responses.size(); ++response) {
        addLag(responses[response].values, survey.lags[response]);
        addLag(survey.fitted[response], survey.lags[response]);
    }
}

} // namespace

ModalSurvey modalSurveyOf(Measuring& force, std::span<const HammerHit> hits, std::span<Sensor> sensors,
                          const Control& control) {
    constexpr int64_t leastBins = 4;
    ModalSurvey survey{.frame = inspect(hits, sensors, control.part(0, 0.1))};
    if (survey.frame == 0)
        return survey;
    const int64_t bins = std::max(excitedBins(force, hits, survey.frame), leastBins);
    const std::vector<Pole> poles = polesAsRecorded(
        force, averageHits(force, hits, sensors, survey.frame, bins, {}, control.part(0.1, 0.3)), survey.lags,
        control.part(0.3, 0.7));
    survey.isCrowded = poles.size() == modal::mostPoles;

    rejectShortTakes(sensors, survey.frame, slowestWidth(poles));
    const Cleaning cleaning = cleaningFor(poles, survey.frame);
    survey.windowPerSample = cleaning.windowPerSample;
    survey.averages = averageHits(force, hits, sensors, survey.frame, bins, cleaning, control.part(0.7, 1));
    fitCleaned(survey, poles, hits.size(), {control.stop});
    return survey;
}

} // namespace sidelobe
