#include "core/spectra/crowd/usual.h"

#include "core/spectra/crowd/guide.h"
#include "core/spectra/crowd/margins.h"
#include "core/spectra/crowd/wanderers.h"
#include "core/spectra/large_offset.h"

#include <algorithm>

namespace sidelobe::crowd {
namespace {

/// Single precision holds no more than this below the strongest bin.
constexpr float rangeDb = 125;
constexpr double straySpreads = 3.5;

struct Member {
    Profile profile;
    std::vector<float> wide;
    double speed = 1;
    float gainDb = 0;
};

/// The level from which the range counts. An offset is not compared, and hides only what its rounding does.
float topOf(const Layout& layout, const Specimen& specimen) {
    struct Part {
        float topDb = -HUGE_VALF;
        double power = 0;
    };
    Part offset;
    Part rest;
    for (int64_t bin = 0; bin < std::ssize(specimen.db); ++bin) {
        Part& part = std::abs(bin - layout.axis.centerBin) < layout.lobe ? offset : rest;
        if (const float level = specimen.db[bin]; !std::isnan(level))
            part = {std::max(part.topDb, level), part.power + std::pow(10.0, level / 10.0)};
    }
    const bool isDouble = rest.power < largeOffsetShare * offset.power;
    return std::max(rest.topDb, offset.topDb - (isDouble ? 150.F : 20.F));
}

class Learner {
public:
    Learner(const Layout& layout, Usual& usual, std::vector<Member> members, const Control& control)
        : layout_(layout), usual_(usual), members_(std::move(members)), control_(control),
          noiseSpreadDb_(noiseSpreadDb(usual.averages)) {}

    void learn() {
        // The most typical member gives a first speed and gain to all, and their mean then a better one.
        takeStill();
        const Profile& seed = std::ranges::min_element(members_, {}, [&](const Member& member) {
                                  return distanceFromStill(member);
                              })->profile;
        follow(Guide(layout_, seed.lines, seed.floorDb, usual_.leastDb));
        follow(guideOf(layout_, usual_));
        takeStill();
        const Guide guide = guideOf(layout_, usual_);
        const std::vector<float> pooledDb = pooledSpreads();
        takeStrays(guide, pooledDb);
        raiseSpreads(guide, pooledDb);
        std::vector<float> gains;
        std::vector<Levels> levels;
        for (const Member& member : members_) {
            gains.push_back(member.gainDb);
            levels.push_back({member.profile.db, member.gainDb});
        }
        usual_.wanderers = wanderersOf(layout_, usual_, levels);
        usual_.gainSpreadDb = std::max(centreOf(gains, leastSpreadDb).spread, leastSpreadDb);
    }

private:
    /// Empty unless most members have one.
    template <class Value>
    std::span<float> valuesOf(const Value& valueOf) {
        scratch_.clear();
        for (const Member& member : members_)
            if (const float value = valueOf(member) - member.gainDb; !std::isnan(value))
                scratch_.push_back(value);
        return 2 * scratch_.size() > members_.size() ? std::span(scratch_) : std::span<float>();
    }

    void takeStill() {
        control_.throwIfStopped();
        usual_.stillDb.clear();
        for (int64_t bin = 0; bin < layout_.axis.bins; ++bin) {
            const std::span<float> values = valuesOf([&](const Member& member) { return member.wide[bin]; });
            usual_.stillDb.push_back(values.empty() ? NAN : middleOf(lowerCampOf(values, noiseSpreadDb_)));
        }
    }

    double distanceFromStill(const Member& member) const {
        double sum = 0;
        for (size_t bin = 0; bin < member.wide.size(); ++bin)
            sum += std::fmax(std::abs(member.wide[bin] - usual_.stillDb[bin]), 0);
        return sum;
    }

    /// Brings the members to one speed and gain, those of the middle one, and takes their mean and spread.
    void follow(const Guide& guide) {
        control_.throwIfStopped();
        std::vector<float> speeds;
        std::vector<float> gains;
        for (Member& member : members_) {
            member.speed = guide.speedOf(member.profile).allowed;
            member.gainDb = guide.gainDbOf(member.profile, member.speed);
            speeds.push_back(float(member.speed - 1));
            gains.push_back(member.gainDb);
        }
        const double speed = 1.0 + middleOf(speeds);
        const float gainDb = centreOf(gains, leastSpreadDb).mean;
        for (Member& member : members_) {
            member.speed /= speed;
            member.gainDb -= gainDb;
        }
        takeCentres(layout_.axis.bins, usual_.meanDb, usual_.spreadDb,
                    [&](const Member& member, int64_t bin) {
                        const int64_t own = layout_.scaledBin(double(bin), member.speed);
                        return own < 0 ? NAN : member.wide[own];
                    });
        takeCentres(layout_.bands(), usual_.floorDb, usual_.floorSpreadDb,
                    [](const Member& member, int64_t band) { return member.profile.floorDb[band]; });
    }

    template <class Value>
    void takeCentres(int64_t count, std::vector<float>& means, std::vector<float>& spreads,
                     const Value& valueAt) {
        means.resize(count);
        spreads.resize(count);
        for (int64_t at = 0; at < count; ++at) {
            const std::span<float> values =
                valuesOf([&](const Member& member) { return valueAt(member, at); });
            const Centre centre =
                values.empty() ? Centre() : centreOf(values, std::max<double>(noiseSpreadDb_, leastSpreadDb));
            means[at] = centre.mean;
            spreads[at] = centre.spread;
        }
    }

    /// For each bin, the median spread of the lower half of the bins around it, which lie between the lines.
    std::vector<float> pooledSpreads() {
        std::vector<float> pooled(layout_.axis.bins);
        for (int64_t band = 0; band < layout_.bands(); ++band) {
            std::vector<int64_t> bins;
            for (int64_t bin = layout_.edges[std::max<int64_t>(band - 1, 0)];
                 bin < layout_.edges[std::min(band + 2, layout_.bands())]; ++bin)
                if (!std::isnan(usual_.meanDb[bin]))
                    bins.push_back(bin);
            std::ranges::stable_sort(bins, {}, [&](int64_t bin) { return usual_.meanDb[bin]; });
            scratch_.assign(1, leastSpreadDb);
            for (const int64_t bin : std::span(bins).first(bins.size() / 2))
                scratch_.push_back(usual_.spreadDb[bin]);
            std::fill(pooled.begin() + layout_.edges[band], pooled.begin() + layout_.edges[band + 1],
                      std::max(middleOf(scratch_), leastSpreadDb));
        }
        return pooled;
    }

    /// A spread that is low by chance would raise false alarms, so none is less than that of its kind.
    void raiseSpreads(const Guide& guide, std::span<const float> pooledDb) {
        std::vector<float>& spreads = usual_.spreadDb;
        scratch_.clear();
        for (const Line& line : guide.lines())
            scratch_.push_back(spreads[line.bin]);
        const float ofLines = scratch_.empty() ? 0 : middleOf(scratch_);
        // One that is high by chance would hide a tone, so each loses two of its standard errors.
        const auto error = float(std::sqrt(2 / double(members_.size())));
        // A pooled one rests on many bins, so it needs no more of a margin in a small crowd than in one of
        // fifty.
        const auto share = float(std::min(spreadsFor(5.5, 50) / spreadsFor(5.5, usual_.members), 1.0));
        for (size_t bin = 0; bin < spreads.size(); ++bin)
            spreads[bin] = std::max({spreads[bin] - error * pooledDb[bin], share * pooledDb[bin],
                                     leastSpreadDb, guide.hasLineAt(double(bin)) ? ofLines : 0});

        const std::vector<float> own = usual_.floorSpreadDb;
        for (int64_t band = 0; band < layout_.bands(); ++band) {
            scratch_.assign(1, leastFloorSpreadDb);
            std::copy_if(own.begin() + std::max<int64_t>(band - 4, 0),
                         own.begin() + std::min(band + 5, layout_.bands()), std::back_inserter(scratch_),
                         [](float spread) { return !std::isnan(spread); });
            usual_.floorSpreadDb[band] = std::max({own[band], middleOf(scratch_), leastFloorSpreadDb});
        }
    }

    /// For each bin, a member's highest peak within reach that neither follows the speed nor stays in place.
    std::vector<float> straysOf(const Member& member, const Guide& guide,
                                std::span<const float> pooledDb) const {
        std::vector<float> strays(layout_.axis.bins, NAN);
        for (const int64_t peak : member.profile.peaks) {
            const int64_t bin = layout_.scaledBin(double(peak), 1 / member.speed);
            const float level = member.profile.db[peak];
            if (bin < 0 || guide.hasLineAt(double(bin)) ||
                !(level - member.gainDb >
                  std::max(usual_.meanDb[bin], usual_.stillDb[peak]) + straySpreads * pooledDb[bin]))
                continue;
            const int64_t reach = layout_.reachAt(bin);
            for (int64_t near = std::max<int64_t>(bin - reach, 0);
                 near <= bin + reach && near < std::ssize(strays); ++near)
                strays[near] = std::fmax(strays[near], level - member.gainDb);
        }
        return strays;
    }

    /// Whether most members have a line of about that level near a bin, as far as it can show among the
    /// others. One that a minority has is their fault, however many they are.
    bool isWidespread(std::span<const std::vector<float>> strays, int64_t bin, float levelDb,
                      const Guide& guide, float pooledDb) const {
        constexpr float alikeDb = 12;
        // One that is barely a stray is lost in the noise of some members.
        const double clearDb = straySpreads * pooledDb + 4;
        const int64_t reach = layout_.reachAt(bin);
        const int64_t first = std::max<int64_t>(bin - reach, 0);
        const int64_t last = std::min(bin + reach, layout_.axis.bins - 1);
        const int64_t step = 1 + reach / 64;
        double tried = 0;
        double clear = 0;
        for (int64_t near = first; near <= last; near += step, ++tried)
            clear += !guide.hasLineAt(double(near)) && usual_.meanDb[near] < levelDb - clearDb ? 1 : 0;
        const auto having = std::ranges::count_if(strays, [&](const std::vector<float>& own) {
            return std::fmax(own[first], own[last]) > levelDb - alikeDb;
        });
        return 2 * double(having) > 1.1 * clear / tried * double(strays.size());
    }

    void takeStrays(const Guide& guide, std::span<const float> pooledDb) {
        std::vector<std::vector<float>> strays;
        strays.reserve(members_.size());
        for (const Member& member : members_)
            strays.push_back(straysOf(member, guide, pooledDb));
        const size_t common = std::max<size_t>(members_.size() < 6 ? 2 : 3, members_.size() / 4 + 1);
        usual_.strayDb.assign(layout_.axis.bins, NAN);
        for (int64_t bin = 0; bin < layout_.axis.bins; ++bin) {
            scratch_.clear();
            for (const std::vector<float>& own : strays)
                if (!std::isnan(own[bin]))
                    scratch_.push_back(own[bin]);
            if (scratch_.size() < common)
                continue;
            const Centre centre = centreOf(scratch_, 1);
            if (isWidespread(strays, bin, centre.mean, guide, pooledDb[bin]))
                usual_.strayDb[bin] = centre.mean + 6 * std::max(centre.spread, 1.F);
        }
    }

    const Layout& layout_;
    Usual& usual_;
    std::vector<Member> members_;
    const Control& control_;
    double noiseSpreadDb_;
    std::vector<float> scratch_;
};

} // namespace

std::vector<size_t> sampleOf(size_t count, int64_t bins) {
    constexpr int64_t mostLevels = 1 << 22;
    const size_t taken = std::min(count, size_t(std::clamp<int64_t>(mostLevels / bins, 8, 100)));
    std::vector<size_t> places(taken);
    // Uneven steps, so that a crowd in which every second or tenth is alike is sampled fairly.
    for (size_t at = 0; at < taken; ++at) {
        const size_t first = at * count / taken;
        const double share = std::fmod(double(at) * 0.6180339887, 1.0);
        const size_t end = (at + 1) * count / taken;
        places[at] = first + size_t(share * double(end - first));
    }
    return places;
}

std::optional<Usual> usualOf(const FrequencyAxis& axis, const Window& window,
                             std::span<const Specimen> members, const Control& control) {
    const Layout layout(axis, window);
    std::vector<const Specimen*> audible;
    std::vector<float> tops;
    std::vector<float> averages;
    for (const Specimen& specimen : members) {
        const float top = topOf(layout, specimen);
        if (!std::isfinite(top))
            continue;
        audible.push_back(&specimen);
        tops.push_back(top);
        averages.push_back(float(specimen.averages));
    }
    if (audible.empty())
        return std::nullopt;
    Usual usual{axis, window, std::ssize(audible), middleOf(averages), middleOf(tops) - rangeDb};
    std::vector<Member> profiles;
    profiles.reserve(audible.size());
    for (const Specimen* specimen : audible) {
        Member& member = profiles.emplace_back(Member{{layout, *specimen, usual.leastDb}});
        member.wide = member.profile.widened();
    }
    Learner(layout, usual, std::move(profiles), control).learn();
    return usual;
}

} // namespace sidelobe::crowd
