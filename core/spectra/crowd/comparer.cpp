#include "core/spectra/crowd/comparer.h"

#include "core/spectra/crowd/margins.h"
#include "core/spectra/crowd/wanderers.h"

#include <algorithm>

namespace sidelobe::crowd {
namespace {

/// A line that has lost this much is no longer in its place.
constexpr float goneDb = 3;
/// The highest of three bins, and the median of a band, are as steady as so many times the averages.
constexpr double widenedAverages = 1.5;
constexpr double floorAverages = 4;

double powerOf(double db) {
    return std::pow(10.0, db / 10);
}

/// Joins those on one side that touch.
std::vector<Deviation> joined(std::vector<Deviation> parts) {
    std::ranges::stable_sort(parts, {},
                             [](const Deviation& part) { return std::pair(part.db < 0, part.bandHz.low); });
    std::vector<Deviation> findings;
    for (const Deviation& part : parts) {
        if (findings.empty() || (findings.back().db < 0) != (part.db < 0) ||
            part.bandHz.low > findings.back().bandHz.high) {
            findings.push_back(part);
            continue;
        }
        Deviation& last = findings.back();
        const Interval both{last.bandHz.low, std::max(last.bandHz.high, part.bandHz.high)};
        if (std::abs(part.db) > std::abs(last.db))
            last = part;
        last.bandHz = both;
    }
    return findings;
}

} // namespace

/// The comparison of one spectrum.
class Comparer::Trial {
public:
    Trial(const Comparer& comparer, const Specimen& specimen)
        : comparer_(comparer), usual_(comparer.usual_), layout_(comparer.layout_), guide_(comparer.guide_),
          specimen_(specimen), profile_(layout_, specimen, usual_.leastDb), speeds_(guide_.speedOf(profile_)),
          speed_(speeds_.allowed), gainDb_(guide_.gainDbOf(profile_, speed_)), above_(marginOf(1, 1)),
          below_(marginOf(-1, widenedAverages)) {}

    Comparison run() && {
        tryPeaks();
        tryLines();
        tryWanderers();
        tryFloor();
        Comparison comparison{joined(std::move(parts_)), nearest_, speed_, speeds_.own, gainDb_};
        tryGain(comparison.findings);
        std::ranges::stable_sort(comparison.findings, std::greater(),
                                 [](const Deviation& finding) { return std::abs(finding.db); });
        if (!comparison.findings.empty())
            comparison.greatest = comparison.findings.front();
        return comparison;
    }

private:
    Margin marginOf(double side, double steadier) const {
        return {comparer_.spreads_, side * comparer_.deviate_, steadier * profile_.averages,
                steadier * usual_.averages, usual_.members};
    }

    // A gain excuses what lies on its own side, and never accuses what lies on the other.
    double highest(double meanDb, double spreadDb) const {
        return meanDb + std::max(gainDb_, 0.F) + above_.at(spreadDb);
    }
    double lowest(double meanDb, double spreadDb) const {
        return meanDb + std::min(gainDb_, 0.F) - below_.at(spreadDb);
    }

    Deviation deviationAt(double place, double halfWidth, double db) const {
        const FrequencyAxis& axis = layout_.axis;
        return {{axis.at(std::max(place - halfWidth, 0.0)),
                 axis.at(std::min(place + halfWidth, double(axis.bins - 1)))},
                axis.at(place),
                db};
    }

    /// Between the bins, by a parabola.
    double placeOf(int64_t peak) const {
        const std::vector<float>& db = profile_.db;
        if (peak < 1 || peak + 1 >= std::ssize(db) || std::isnan(db[peak - 1] + db[peak + 1]))
            return double(peak);
        return double(peak) +
               0.5 * (db[peak - 1] - db[peak + 1]) / (db[peak - 1] - 2.0 * db[peak] + db[peak + 1]);
    }

    static std::span<const Line> linesNear(std::span<const Line> lines, int64_t bin, int64_t reach) {
        return {std::ranges::lower_bound(lines, bin - reach, {}, &Line::bin),
                std::ranges::upper_bound(lines, bin + reach, {}, &Line::bin)};
    }

    bool hasOtherPeak(double place, int64_t peak, float leastDb) const {
        return std::any_of(std::ranges::lower_bound(profile_.peaks, std::llround(place) - 1),
                           std::ranges::upper_bound(profile_.peaks, std::llround(place) + 1),
                           [&](int64_t other) { return other != peak && profile_.db[other] > leastDb; });
    }

    /// Whether a peak that is too high for its bin of the mean is something that the crowd has, all the same.
    bool isKnown(int64_t peak, int64_t bin, double limitDb) const {
        const float level = profile_.db[peak];
        if (level <= highest(usual_.stillDb[peak], usual_.spreadDb[bin]) ||
            level <= usual_.strayDb[bin] + std::max(gainDb_, 0.F))
            return true;
        const auto hasMovedHere = [&](const Line& line) {
            return level <= highest(line.db, usual_.spreadDb[line.bin]) &&
                   !hasOtherPeak(layout_.scaled(line.place, speed_), peak, std::min(line.db, level) - goneDb);
        };
        return std::ranges::any_of(linesNear(guide_.lines(), bin, layout_.reachAt(bin)), hasMovedHere) ||
               powerOf(level) <= powerOf(limitDb) + layout_.leakageAt(profile_.lines, peak, layout_.lobe);
    }

    /// What is new, or has grown.
    void tryPeaks() {
        const double slowing = 1 / speed_;
        for (const int64_t peak : profile_.peaks) {
            const int64_t bin = layout_.scaledBin(double(peak), slowing);
            // At the end of the axis may lie the flank of a line that the speed has moved beyond it.
            if (bin < 0 || peak + layout_.lobe + 1 >= layout_.axis.bins)
                continue;
            const double level = profile_.db[peak];
            const double limitDb = highest(usual_.meanDb[bin], usual_.spreadDb[bin]);
            const auto deviation = [&] {
                return deviationAt(placeOf(peak), double(layout_.lobe), level - usual_.meanDb[bin]);
            };
            if (level > limitDb && !isKnown(peak, bin, limitDb))
                parts_.push_back(deviation());
            else if (isNearest(level - limitDb))
                nearest_ = deviation();
        }
    }

    /// What is missing, or has shrunk.
    void tryLines() {
        for (const Line& line : guide_.lines()) {
            const bool mayBeStill = usual_.stillDb[line.bin] > line.db - 1;
            const float level = std::max(guide_.levelOf(profile_, speed_, line),
                                         mayBeStill ? guide_.levelOf(profile_, 1, line) : -HUGE_VALF);
            const double limitDb = lowest(line.db, usual_.spreadDb[line.bin]);
            const double place = layout_.scaled(line.place, speed_);
            const auto isItMoved = [&](const Line& own) {
                const int64_t bin = layout_.scaledBin(own.place, 1 / speed_);
                return own.db >= limitDb && (bin < 0 || !(own.db < usual_.meanDb[bin] + goneDb) ||
                                             !std::isnan(usual_.strayDb[bin]));
            };
            const Deviation deviation = deviationAt(place, double(layout_.lobe), level - line.db);
            if (level < limitDb &&
                std::ranges::none_of(
                    linesNear(profile_.lines, std::llround(place), layout_.reachAt(line.bin)), isItMoved) &&
                powerOf(line.db) > 2 * layout_.leakageAt(guide_.lines(), line.bin, layout_.lobe))
                parts_.push_back(deviation);
            else if (isNearest(limitDb - level))
                nearest_ = deviation;
        }
    }

    void tryWanderers() {
        for (const Wanderer& line : usual_.wanderers) {
            if (std::isnan(specimen_.db[line.bin]))
                continue;
            // It may have wandered to DC, which the profile leaves out.
            const float level = std::max(topNear(layout_, specimen_.db, line.bin).db, usual_.leastDb);
            if (level < lowest(line.db, line.spreadDb))
                parts_.push_back(
                    deviationAt(double(line.bin), double(layout_.reachAt(line.bin)), level - line.db));
            else if (const Top top = topNear(layout_, profile_.db, line.bin);
                     top.db > highest(line.db, line.spreadDb))
                parts_.push_back(deviationAt(double(top.bin), double(layout_.lobe), top.db - line.db));
        }
    }

    /// Humps and dips. An edge may move with the speed, so a band may be like either of its neighbours.
    void tryFloor() {
        const Margin above = marginOf(1, floorAverages);
        const Margin below = marginOf(-1, floorAverages);
        for (int64_t band = 0; band < layout_.bands(); ++band) {
            const double level = profile_.floorDb[band];
            if (std::isnan(level - usual_.floorDb[band]))
                continue;
            double high = -HUGE_VAL;
            double low = band > 0 && band + 1 < layout_.bands() ? HUGE_VAL : -HUGE_VAL;
            for (int64_t near = std::max<int64_t>(band - 1, 0); near < std::min(band + 2, layout_.bands());
                 ++near) {
                high = std::max(high, usual_.floorDb[near] + above.at(usual_.floorSpreadDb[near]));
                low = std::min(low, guide_.hasFloor(near)
                                        ? usual_.floorDb[near] - below.at(usual_.floorSpreadDb[near])
                                        : -HUGE_VAL);
            }
            high += std::max(gainDb_, 0.F);
            low += std::min(gainDb_, 0.F);
            const double halfWidth = double(layout_.edges[band + 1] - layout_.edges[band]) / 2;
            if (level < low ||
                (level > high &&
                 powerOf(level) > powerOf(high) + 2 * layout_.leakageIn(profile_.lines, band) &&
                 !hasStrays(band)))
                parts_.push_back(deviationAt(double(layout_.edges[band]) + halfWidth - 0.5, halfWidth + 0.5,
                                             level - usual_.floorDb[band]));
        }
    }

    bool hasStrays(int64_t band) const {
        return profile_.floorDb[band] <= usual_.strayDb[(layout_.edges[band] + layout_.edges[band + 1]) / 2];
    }

    void tryGain(std::vector<Deviation>& findings) const {
        const double steadier = std::max(floorAverages, double(layout_.axis.bins) / 16);
        if (std::abs(gainDb_) <= marginOf(gainDb_ > 0 ? 1 : -1, steadier).at(usual_.gainSpreadDb))
            return;
        const auto known = [](float level) { return std::isnan(level) ? -HUGE_VALF : level; };
        const auto top = std::ranges::max_element(usual_.meanDb, {}, known) - usual_.meanDb.begin();
        Deviation& whole =
            findings.emplace_back(deviationAt(double(top), double(layout_.axis.bins), gainDb_));
        whole.isGain = true;
    }

    /// Of all that stay within the band.
    bool isNearest(double beyondDb) {
        if (std::isnan(beyondDb) || beyondDb > 0 || beyondDb <= nearestDb_)
            return false;
        nearestDb_ = beyondDb;
        return true;
    }

    const Comparer& comparer_;
    const Usual& usual_;
    const Layout& layout_;
    const Guide& guide_;
    const Specimen& specimen_;
    const Profile profile_;
    const Guide::Speed speeds_;
    const double speed_;
    const float gainDb_;
    const Margin above_;
    const Margin below_;
    std::vector<Deviation> parts_;
    Deviation nearest_;
    double nearestDb_ = -HUGE_VAL;
};

Comparer::Comparer(Usual usual, size_t candidates)
    : usual_(std::move(usual)), layout_(usual_.axis, usual_.window), guide_(guideOf(layout_, usual_)),
      deviate_(deviateFor(double(candidates) * double(usual_.axis.bins))),
      spreads_(spreadsFor(deviate_, usual_.members)) {}

Comparison Comparer::compare(const Specimen& specimen) const {
    return Trial(*this, specimen).run();
}

double Comparer::floorWidthHz(double frequencyHz) const {
    const auto end =
        std::upper_bound(layout_.edges.begin() + 1, layout_.edges.end() - 1, usual_.axis.binAt(frequencyHz));
    return double(end[0] - end[-1]) * usual_.axis.stepHz;
}

double Comparer::noiseMarginDb(double averages) const {
    return Margin(spreads_, deviate_, averages, usual_.averages, usual_.members).at(leastSpreadDb);
}

UsualBand Comparer::bandFor(const Comparison& comparison, double averages) const {
    const Margin margin(spreads_, deviate_, averages, usual_.averages, usual_.members);
    UsualBand band;
    for (int64_t own = 0; own < usual_.axis.bins; ++own) {
        const int64_t bin = layout_.scaledBin(double(own), 1 / comparison.speed);
        const double mean = bin < 0 ? NAN : usual_.meanDb[bin];
        // The flanks of a line spread widely, but only peaks are tried, and none lies there.
        double spread = bin < 0 ? NAN : usual_.spreadDb[bin];
        for (int64_t near = std::max<int64_t>(bin - layout_.lobe - 1, 0);
             near <= bin + layout_.lobe + 1 && near < usual_.axis.bins; ++near)
            spread = std::min<double>(spread, usual_.spreadDb[near]);
        band.meanDb.push_back(mean);
        band.lowDb.push_back(mean - margin.at(spread));
        band.highDb.push_back(std::max<double>(mean, usual_.stillDb[own]) + margin.at(spread));
    }
    return band;
}

std::unique_ptr<const Comparer> comparerOf(const FrequencyAxis& axis, const Window& window, size_t count,
                                           const std::function<Specimen(size_t)>& specimenAt,
                                           const Control& control) {
    if (count < leastCrowd || axis.bins > mostBins)
        return nullptr;
    std::vector<Specimen> sample;
    for (const size_t place : sampleOf(count, axis.bins))
        sample.push_back(specimenAt(place));
    std::optional<Usual> usual = usualOf(axis, window, sample, control);
    return usual ? std::make_unique<const Comparer>(std::move(*usual), count) : nullptr;
}

bool areAlike(const FrequencyAxis& one, const FrequencyAxis& other) {
    return one.bins == other.bins && one.centerBin == other.centerBin &&
           std::abs(one.stepHz / other.stepHz - 1) < 5e-4 &&
           std::abs(one.centerHz - other.centerHz) < one.stepHz / 2;
}

} // namespace sidelobe::crowd
