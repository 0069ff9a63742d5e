#include "core/dsp/prediction/ring_out.h"

#include "core/dsp/prediction/small_fft.h"
#include "core/dsp/window.h"

#include <array>
#include <bit>
#include <numeric>

namespace sidelobe {
namespace {

constexpr int64_t mostOrder = 128;
constexpr int64_t fittedSamples = 4096;
/// A predictor that starts inside a sharp transient amplifies it, so it may start this much earlier.
constexpr std::array<int64_t, 3> skips{8, 64, 512};

/// From 1 to 0, with a slope that is nearly Gaussian.
std::vector<double> fadeOver(int64_t length) {
    const auto shape = [](double part) { return std::erfc(7 * (part - 0.5)); };
    std::vector<double> gains(length);
    for (int64_t at = 0; at < length; ++at)
        gains[at] = (shape(double(at) / double(length)) - shape(1)) / (shape(0) - shape(1));
    return gains;
}

const std::array<std::vector<double>, 3>& fades() {
    static const std::array table{fadeOver(16384), fadeOver(2048), fadeOver(256)};
    return table;
}

template <class Value>
struct Candidate {
    Predictor<Value> predictor;
    std::vector<Value> samples; ///< before the fade
    std::span<const double> fade;
    std::vector<double> powers; ///< of the past and the faded samples together, by coarse band
};

/// Whether the predictor is no more surprised by the last samples than by any others.
template <class Value>
bool endsCalmly(std::span<const Value> past, const Predictor<Value>& predictor) {
    const int64_t count = std::min(skips.back() + predictor.order(), std::ssize(past) - predictor.order());
    for (int64_t index = std::ssize(past) - count; index < std::ssize(past); ++index)
        if (std::norm(predictor.errorAt(past, index)) > 20 * predictor.errorPower)
            return false;
    return true;
}

/// Whether the samples change so little that they make less than a cycle in 140.
template <class Value>
bool isSlow(std::span<const Value> samples) {
    double changes = 0;
    for (size_t at = 1; at < samples.size(); ++at)
        changes += std::norm(samples[at] - samples[at - 1]);
    return changes < 2e-3 * energyOf(samples);
}

/// Gathers the ways to go on, and picks the one that spreads least.
template <class Value>
class Contest {
public:
    Contest(std::span<const Value> past, bool calm)
        : past_(past), calm_(calm), window_(makeWindow({WindowKind::Hann}, 2 * std::ssize(past))),
          fft_(int64_t(std::bit_ceil(2 * past.size()))) {
        for (double& weight : window_)
            weight *= weight * weight;
        enter({}, {}, {});
    }

    void enter(const Predictor<Value>& predictor, std::span<const Value> samples,
               std::span<const double> fade) {
        const std::span<Value> joined = fft_.samples();
        std::fill(std::ranges::copy(past_, joined.begin()).out, joined.end(), 0);
        const size_t count = std::min({samples.size(), fade.size(), past_.size()});
        for (size_t at = 0; at < count; ++at)
            joined[past_.size() + at] = samples[at] * fade[at];
        if (!isPlausible(joined.subspan(past_.size(), count)))
            return;
        std::ranges::transform(window_, joined, joined.begin(), std::multiplies());
        fft_.forward();
        constexpr size_t bandBins = 8;
        std::vector<double> powers(std::max<size_t>(fft_.bins().size() / bandBins, 1), 1e-200);
        for (size_t bin = 0; bin < fft_.bins().size(); ++bin)
            powers[std::min(bin / bandBins, powers.size() - 1)] += std::norm(fft_.bins()[bin]);
        candidates_.push_back({predictor, {samples.begin(), samples.end()}, fade, std::move(powers)});
    }

    /// The plain cut is the truth about a transient that has ended, so it wins unless it is clearly worse.
    const Candidate<Value>& winner() const {
        const Candidate<Value>& cut = candidates_.front();
        std::vector<double> lowest = cut.powers;
        for (const Candidate<Value>& candidate : candidates_)
            for (size_t band = 0; band < lowest.size(); ++band)
                lowest[band] = std::min(lowest[band], candidate.powers[band]);
        const auto excessOf = [&](const Candidate<Value>& candidate) {
            return std::transform_reduce(candidate.powers.begin(), candidate.powers.end(), lowest.begin(),
                                         0.0, std::plus(), std::divides());
        };
        const Candidate<Value>& best = *std::ranges::min_element(candidates_, {}, excessOf);
        if (calm_ && excessOf(cut) > 1.25 * excessOf(best))
            return best;
        // The two ends of a burst add up to four times what one of them spreads.
        for (size_t band = 0; band < lowest.size(); ++band)
            if (cut.powers[band] > 5 * std::max({best.powers[band > 0 ? band - 1 : 0], best.powers[band],
                                                 best.powers[std::min(band + 1, lowest.size() - 1)]}))
                return best;
        return cut;
    }

private:
    /// What has only just begun must not go on for long, and what has died away must not come back.
    bool isPlausible(std::span<const Value> ringOut) const {
        const std::span<const Value> last = past_.last(std::min<size_t>(past_.size(), calm_ ? 32 : 6));
        const double lastPower = energyOf(last) / double(last.size());
        const bool returns =
            std::ranges::any_of(ringOut, [&](Value sample) { return std::norm(sample) > 100 * lastPower; });
        if (returns)
            return energyOf(ringOut) <= 0.01 * energyOf(past_);
        // An offset that has moved may stay where it is.
        return energyOf(ringOut) <= 2 * energyOf(past_) || isSlow(ringOut);
    }

    std::span<const Value> past_;
    bool calm_;
    std::vector<double> window_;
    SmallFft<Value> fft_;
    std::vector<Candidate<Value>> candidates_;
};

} // namespace

template <class Value>
std::vector<Value> ringOutOf(std::span<const Value> past, int64_t reach) {
    const std::span<const Value> fitted = past.last(std::min<size_t>(past.size(), fittedSamples));
    const int64_t order = std::min(mostOrder, std::ssize(fitted) / 3);
    const int64_t count = std::min(std::max(reach, std::ssize(past)), std::ssize(fades().front()));
    const auto predictor = Predictor<Value>::fit(fitted, order);
    const bool calm = endsCalmly(fitted, predictor);
    Contest<Value> contest(past, calm);
    const std::vector<Value> predicted = predictor.after(fitted, count);
    for (const std::vector<double>& fade : fades())
        contest.enter(predictor, predicted, fade);
    for (const int64_t skip : skips) {
        if (calm || skip > std::ssize(fitted) / 4)
            break;
        const std::span<const Value> earlier = fitted.first(fitted.size() - skip);
        const auto unspoilt = Predictor<Value>::fit(earlier, order);
        const std::vector<Value> later = unspoilt.after(earlier, skip + count);
        contest.enter(unspoilt, std::span(later).last(count), fades().front());
    }

    const Candidate<Value>& best = contest.winner();
    const int64_t bySide = std::min(reach, std::ssize(best.fade));
    std::vector<Value> both = best.predictor.before(best.samples, bySide);
    both.insert(both.end(), best.samples.begin(), best.samples.begin() + bySide);
    for (int64_t at = 0; at < bySide; ++at) {
        both[bySide + at] *= best.fade[at];
        both[bySide - 1 - at] *= best.fade[at];
    }
    return both;
}

template std::vector<double> ringOutOf(std::span<const double>, int64_t);
template std::vector<Complex> ringOutOf(std::span<const Complex>, int64_t);

} // namespace sidelobe
