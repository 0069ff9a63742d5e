// How the shared passes keep up with a recording that grows.

#include "ui/session/live.h"
#include "ui/session/scan_store.h"

namespace sidelobe::ui {

bool ScanStore::isCatchingUp() const {
    return std::ranges::any_of(wishes_, [this](const Wish& wish) {
        return std::ranges::any_of(wish.keys, [&](const ScanKey& key) {
            const Entry* entry = find(key, wish.need == Need::Holds);
            const std::shared_ptr<const LevelTally> tally = tallyOf(key);
            const bool done = entry != nullptr && entry->scan->complete() &&
                              (wish.need != Need::Sums || (tally && tally->complete()));
            return !done && isComing(key) && session_.live().grows(key.channel);
        });
    });
}

CatchUp ScanStore::catchUp() {
    std::vector<Entry> kept;
    for (const auto& [channel, entry] : entries_) {
        const bool wanted = std::ranges::any_of(
            wishes_, [&key = entry.key](const Wish& wish) { return std::ranges::count(wish.keys, key) > 0; });
        // A picture on another page goes on too, so that a return to it reads nothing.
        const bool isHidden =
            entry.view && entry.key.settings == scanSettings(session_.analysis(), channel->source.complex);
        const bool isDrawn = entry.view && painterOf(entry.key) != nullptr;
        if ((wanted || isHidden) && (!isDrawn || entry.tally) && entry.key.range == wholeOf(*channel) &&
            entry.scan->complete())
            kept.push_back(entry);
    }
    return [this, kept](const Growth& growth, const Control& control) -> std::function<void()> {
        std::vector<Entry> grown;
        std::vector<std::shared_ptr<Scan>> scans;
        std::vector<std::shared_ptr<LevelTally>> tallies;
        for (const Entry& entry : kept) {
            const ChannelPointer longer = growth.of(entry.key.channel);
            if (!longer)
                continue;
            Entry& next = grown.emplace_back(Entry{{longer, wholeOf(*longer), entry.key.settings}});
            if (entry.view)
                next.view = std::make_shared<const ChannelView>(*entry.view, *longer, growth.recentSeconds);
            next.scan = next.view
                            ? next.view->firstPass()
                            : makeLongerScan(*entry.scan, *longer, entry.key.settings, growth.recentSeconds);
            scans.push_back(next.scan);
            if (entry.tally && entry.tally->complete())
                tallies.push_back(next.tally = std::make_shared<LevelTally>(*entry.tally, longer->source));
        }
        constexpr int64_t sliceSamples = 1 << 24;
        while (!std::ranges::all_of(scans, &Scan::complete) ||
               !std::ranges::all_of(tallies, &LevelTally::complete))
            advanceTogether(growth.backend, scans, tallies, sliceSamples, {control.stop});
        return [this, grown] {
            for (Entry entry : grown) {
                entry.made = entry.lastWanted = round_;
                entries_.emplace(entry.key.channel.get(), entry);
            }
        };
    };
}

} // namespace sidelobe::ui
