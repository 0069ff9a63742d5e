#include "core/spectra/crowd/guide.h"

#include "core/spectra/crowd/margins.h"

#include <algorithm>

namespace sidelobe::crowd {
namespace {

constexpr double placesPerBin = 8;
constexpr double nearBins = 1.5;
constexpr size_t mostVoters = 48;

} // namespace

Guide::Guide(const Layout& layout, std::vector<Line> lines, std::span<const float> floorDb, float leastDb)
    : layout_(layout), lines_(std::move(lines)), floorDb_(floorDb.begin(), floorDb.end()),
      nearness_(size_t(double(layout.axis.bins) * placesPerBin)) {
    for (int64_t band = 0; band < layout.bands(); ++band)
        if (floorDb_[band] <
            std::max<double>(leastDb + 1, 10 * std::log10(layout.leakageIn(lines_, band)) + 3))
            floorDb_[band] = NAN;
    for (const Line& line : lines_) {
        const auto first = int64_t(std::max(0.0, std::ceil((line.place - nearBins) * placesPerBin)));
        for (int64_t at = first; at < std::ssize(nearness_); ++at) {
            const double distance = (double(at) / placesPerBin - line.place) / nearBins;
            if (distance >= 1)
                break;
            nearness_[at] = std::max(nearness_[at], float(std::pow(1 - distance * distance, 2)));
        }
    }
}

float Guide::nearnessAt(double place) const {
    const double at = place * placesPerBin + 0.5;
    return at >= 0 && at < double(nearness_.size()) ? nearness_[size_t(at)] : 0;
}

bool Guide::hasLineAt(double place) const {
    return nearnessAt(place) > 0;
}

Guide::Fit Guide::fitOf(const Profile& profile, double mostChange) const {
    std::vector<double> voters;
    double farthest = 0;
    for (size_t at = 0; at < profile.lines.size(); at += profile.lines.size() / mostVoters + 1) {
        voters.push_back(profile.lines[at].place);
        farthest = std::max(farthest, std::abs(voters.back() - double(layout_.axis.centerBin)));
    }
    const double step = 0.4 / std::max(farthest, 1.0);
    double best = 1;
    double bestVotes = 0;
    // From the middle outwards, so that a change of speed has to earn its place.
    for (int steps = 0; steps * step <= mostChange; steps = steps > 0 ? -steps : 1 - steps) {
        const double factor = 1 + steps * step;
        double votes = 0;
        for (const double place : voters)
            votes += nearnessAt(layout_.scaled(place, factor));
        if (votes > bestVotes + 0.02 && -steps * step <= mostChange) {
            best = factor;
            bestVotes = votes;
        }
    }
    return {1 / best, voters.empty() ? 0 : bestVotes / double(voters.size())};
}

Guide::Speed Guide::speedOf(const Profile& profile) const {
    const Fit close = fitOf(profile, Layout::mostSpeedChange);
    const Fit wide = close.meeting < 0.75 ? fitOf(profile, 0.1) : close;
    const bool isFar = wide.meeting > std::max(1.1 * close.meeting, 0.5);
    const Fit& fit = isFar ? wide : close;
    // Least squares, over the lines that meet.
    const auto centre = double(layout_.axis.centerBin);
    double products = 0;
    double squares = 0;
    size_t met = 0;
    for (const Line& own : profile.lines) {
        const double place = layout_.scaled(own.place, 1 / fit.speed);
        const auto line = std::ranges::lower_bound(lines_, place - 1, {}, &Line::place);
        if (line == lines_.end() || line->place > place + 1)
            continue;
        products += (own.place - centre) * (line->place - centre);
        squares += (line->place - centre) * (line->place - centre);
        ++met;
    }
    return {3 * met > std::min(lines_.size(), profile.lines.size()) ? products / squares : NAN,
            isFar ? 1 : close.speed};
}

float Guide::levelOf(const Profile& profile, double speed, const Line& line) const {
    const int64_t bin = layout_.scaledBin(line.place, speed);
    if (bin < 1 || bin + 1 >= layout_.axis.bins || std::isnan(profile.db[bin - 1] + profile.db[bin + 1]))
        return NAN;
    return std::max({profile.db[bin - 1], profile.db[bin], profile.db[bin + 1]});
}

float Guide::gainDbOf(const Profile& profile, double speed) const {
    std::vector<float> differences;
    const auto take = [&](float difference) {
        if (!std::isnan(difference))
            differences.push_back(difference);
    };
    for (size_t band = 0; band < floorDb_.size(); ++band)
        take(profile.floorDb[band] - floorDb_[band]);
    if (8 * std::ranges::count_if(floorDb_, [](float level) { return !std::isnan(level); }) <
        layout_.bands()) {
        differences.clear();
        for (const Line& line : lines_)
            take(levelOf(profile, speed, line) - line.db);
    }
    return differences.empty() ? 0 : middleOf(differences);
}

Guide guideOf(const Layout& layout, const Usual& usual) {
    const double depthDb =
        std::max(5.0, 6 * noiseSpreadDb(usual.averages) / std::sqrt(double(usual.members)));
    return {layout, linesOf(layout, usual.meanDb, depthDb), usual.floorDb, usual.leastDb};
}

} // namespace sidelobe::crowd
