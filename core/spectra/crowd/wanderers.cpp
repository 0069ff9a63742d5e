#include "core/spectra/crowd/wanderers.h"

#include "core/spectra/crowd/margins.h"

#include <algorithm>

namespace sidelobe::crowd {
namespace {

/// Above the highest peak of the noise.
constexpr double clearDb = 6;
/// A line's level depends on where it lies between two bins.
constexpr float leastTopSpreadDb = 1;

struct Tops {
    int64_t bin = 0; ///< of the median one
    Centre centre;
};

Tops topsNear(const Layout& layout, std::span<const Levels> members, int64_t bin, int64_t reaches) {
    std::vector<float> bins;
    std::vector<float> levels;
    for (const Levels& member : members) {
        if (const Top top = topNear(layout, member.db, bin, reaches); !std::isnan(top.db)) {
            bins.push_back(float(top.bin));
            levels.push_back(top.db - member.gainDb);
        }
    }
    return levels.empty() ? Tops{bin, {}} : Tops{int64_t(middleOf(bins)), centreOf(levels, leastTopSpreadDb)};
}

} // namespace

Top topNear(const Layout& layout, std::span<const float> db, int64_t bin, int64_t reaches) {
    const int64_t reach = reaches * layout.reachAt(bin);
    Top top{bin};
    for (int64_t at = std::max<int64_t>(bin - reach, 0); at <= bin + reach && at < std::ssize(db); ++at)
        if (db[at] > top.db || std::isnan(top.db))
            top = {at, db[at]};
    return top;
}

std::vector<Wanderer> wanderersOf(const Layout& layout, const Usual& usual, std::span<const Levels> members) {
    std::vector<Wanderer> found;
    for (int64_t start = 0; start < layout.axis.bins; start += layout.reachAt(start)) {
        const int64_t bin = topsNear(layout, members, start, 1).bin;
        if (!found.empty() && bin - found.back().bin <= 2 * layout.reachAt(bin))
            continue;
        const int64_t band = std::ranges::upper_bound(layout.edges, bin) - layout.edges.begin() - 1;
        const double leastDb = usual.floorDb[band] + noiseDb(usual.averages, 4) + clearDb;
        const Centre inner = topsNear(layout, members, bin, 1).centre;
        if (!(inner.mean > leastDb))
            continue;
        const Tops tops = topsNear(layout, members, bin, 2);
        const float spreadDb = std::max(tops.centre.spread, leastTopSpreadDb);
        // One that keeps its place is in the mean.
        const bool isSteady = topNear(layout, usual.meanDb, bin, 1).db > inner.mean - 3 &&
                              usual.spreadDb[topNear(layout, usual.meanDb, bin, 1).bin] < 2 * spreadDb &&
                              std::isnan(usual.strayDb[bin]);
        if (!isSteady && topsNear(layout, members, tops.bin, 3).centre.mean < inner.mean + 1)
            found.push_back({tops.bin, tops.centre.mean, spreadDb});
    }
    return found;
}

} // namespace sidelobe::crowd
