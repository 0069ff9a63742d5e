#pragma once

#include "core/base/interval.h"
#include "core/spectra/crowd/guide.h"
#include "core/spectra/crowd/usual.h"

#include <algorithm>
#include <functional>
#include <memory>

namespace sidelobe::crowd {

struct Deviation {
    Interval bandHz{NAN, NAN};
    double frequencyHz = NAN; ///< where it is greatest
    double db = NAN;          ///< from the mean; negative below it
    bool isGain = false;      ///< whether it is that of the spectrum as a whole
};

struct Comparison {
    /// Where the spectrum leaves the usual band, the greatest first.
    std::vector<Deviation> findings;
    /// The first of those or, if there is none, where it comes nearest to leaving.
    Deviation greatest;
    double speed = 1;      ///< as far as it was allowed for
    double ownSpeed = NAN; ///< however far it is off, if its lines tell
    double gainDb = 0;
};

/// The usual levels at the speed of one spectrum, for each bin.
struct UsualBand {
    std::vector<double> lowDb;
    std::vector<double> meanDb;
    std::vector<double> highDb;
};

/// Holds spectra to a crowd's. It may be used from several threads at once.
class Comparer {
public:
    /// Among `candidates` good spectra, a false finding is to be rare.
    Comparer(Usual usual, size_t candidates);
    Comparer(const Comparer&) = delete;
    Comparer& operator=(const Comparer&) = delete;

    const Usual& usual() const { return usual_; }
    Comparison compare(const Specimen& specimen) const;
    UsualBand bandFor(const Comparison& comparison, double averages) const;
    /// Of the band in which the floor is read there.
    double floorWidthHz(double frequencyHz) const;
    /// How far a peak of noise may lie above the mean.
    double noiseMarginDb(double averages) const;

private:
    class Trial;

    Usual usual_;
    Layout layout_;
    Guide guide_;
    double deviate_;
    double spreads_;
};

/// Whether so many of a crowd stand out that it has no usual spectrum.
inline bool isMotley(size_t odd, size_t count) {
    return 2 * odd > count && count - odd < std::max<size_t>(2, count / 4);
}

/// For holding each of `count` spectra to all of them. Null if they are too few, too long or silent.
std::unique_ptr<const Comparer> comparerOf(const FrequencyAxis& axis, const Window& window, size_t count,
                                           const std::function<Specimen(size_t)>& specimenAt,
                                           const Control& control = {});

/// The places of the items that are alike, for each kind of them, the commonest first.
template <class Alike>
std::vector<std::vector<size_t>> groupsOf(size_t count, const Alike& alike) {
    std::vector<std::vector<size_t>> groups;
    for (size_t place = 0; place < count; ++place) {
        const auto fits = [&](const std::vector<size_t>& group) { return alike(group.front(), place); };
        const auto found = std::ranges::find_if(groups, fits);
        (found == groups.end() ? groups.emplace_back() : *found).push_back(place);
    }
    std::ranges::stable_sort(groups, std::greater(), &std::vector<size_t>::size);
    return groups;
}

/// Whether spectra on these axes compare bin by bin. A rate that was read from a column of times is a little
/// off.
bool areAlike(const FrequencyAxis& one, const FrequencyAxis& other);

} // namespace sidelobe::crowd
