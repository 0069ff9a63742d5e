#include "ui/session/scan_store.h"

#include "core/base/stopwatch.h"
#include "ui/format.h"
#include "ui/session/live.h"

#include <set>

namespace sidelobe::ui {
namespace {

/// For passes that are no longer wanted, so that a return to them reads nothing.
constexpr int64_t keptBytes = 140 << 20;
constexpr size_t keptOfChannel = 16;
/// So few channels get their holds unasked, so that a change of the trace costs no pass.
constexpr size_t alwaysWithHolds = 8;
constexpr double firstSliceSamples = 1 << 21;
constexpr double leastSamplesOfChannel = 1 << 18;
constexpr double sliceSeconds = 0.22;
constexpr double longestYieldSeconds = 0.12;
constexpr int movingMilliseconds = 60;

bool isPicture(ScanStore::Need need) {
    return need == ScanStore::Need::Picture || need == ScanStore::Need::HaltedPicture;
}

} // namespace

ScanStore::ScanStore(Session& session) : session_(session), runner_(session, "Reading", "Spectrum") {
    connect(&session, &Session::contentChanged, this, &ScanStore::dropWhatHasGone);
    connect(&session, &Session::resumed, this, &ScanStore::schedule);
    connect(&runner_, &JobRunner::cancelled, this, &ScanStore::advanced);
    connect(&runner_, &JobRunner::busyChanged, this, &ScanStore::advanced);

    auto* still = new QTimer(this);
    still->setSingleShot(true);
    connect(still, &QTimer::timeout, this, [this] { moving_ = false; });
    connect(&session, &Session::viewChanged, this, [this, still] {
        moving_ = true;
        still->start(movingMilliseconds);
    });
}

void ScanStore::giveWay(const std::atomic<bool>& alsoWhile) const {
    for (const Stopwatch wait; (moving_ || alsoWhile) && wait.seconds() < longestYieldSeconds;)
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

void ScanStore::want(const QObject* owner, std::vector<ScanKey> keys, Need need) {
    auto wish = std::ranges::find(wishes_, owner, &Wish::owner);
    if (wish == wishes_.end() ? keys.empty() : wish->keys == keys && wish->need == need)
        return;
    if (keys.empty())
        wishes_.erase(wish);
    else if (wish == wishes_.end())
        wishes_.push_back({owner, std::move(keys), need});
    else
        *wish = {owner, std::move(keys), need};
    if (need != Need::HaltedPicture)
        runner_.clearHalt();
    // Later, when all panes have said what they want.
    const auto follow = [this] {
        isPosted_ = false;
        schedule();
        emit advanced();
    };
    if (!std::exchange(isPosted_, true))
        QMetaObject::invokeMethod(this, follow, Qt::QueuedConnection);
}

const ScanStore::Entry* ScanStore::find(const ScanKey& key, bool withHolds) const {
    const Entry* best = nullptr;
    const auto rank = [](const Entry& entry) {
        return std::tuple(entry.scan->complete(), entry.view != nullptr, entry.scan->plan().holds);
    };
    for (auto [at, end] = entries_.equal_range(key.channel.get()); at != end; ++at)
        if (at->second.key == key && (!withHolds || at->second.scan->plan().holds) &&
            (best == nullptr || rank(at->second) > rank(*best)))
            best = &at->second;
    return best;
}

const ScanStore::Wish* ScanStore::pictureWish(const ScanKey& key) const {
    const auto found = std::ranges::find_if(
        wishes_, [&](const Wish& wish) { return isPicture(wish.need) && wish.keys.front() == key; });
    return found == wishes_.end() ? nullptr : &*found;
}

std::shared_ptr<Scan> ScanStore::scanOf(const ScanKey& key, bool withHolds) const {
    const Entry* entry = find(key, withHolds);
    return entry != nullptr ? entry->scan : nullptr;
}

std::shared_ptr<const LevelTally> ScanStore::tallyOf(const ScanKey& key) const {
    for (auto [at, end] = entries_.equal_range(key.channel.get()); at != end; ++at)
        if (at->second.tally && at->second.key.range == key.range)
            return at->second.tally;
    return nullptr;
}

std::shared_ptr<const ChannelView> ScanStore::viewOf(const ScanKey& key) const {
    for (auto [at, end] = entries_.equal_range(key.channel.get()); at != end; ++at)
        if (at->second.view && at->second.key == key)
            return at->second.view;
    return nullptr;
}

std::shared_ptr<const Spectra> ScanStore::newestSpectraLike(const ScanKey& key) const {
    for (auto [at, end] = entries_.equal_range(key.channel.get()); at != end; ++at)
        if (at->second.made == round_ && at->second.key.settings == key.settings)
            return at->second.scan->spectra();
    return nullptr;
}

bool ScanStore::isComing(const ScanKey& key) const {
    const Wish* wish = pictureWish(key);
    return wish != nullptr ? wish->need == Need::Picture : !runner_.halted();
}

std::vector<std::shared_ptr<Scan>> ScanStore::overviewsOf(const ChannelPointer& channel) const {
    std::vector<std::shared_ptr<Scan>> scans;
    for (auto [at, end] = entries_.equal_range(channel.get()); at != end; ++at) {
        const Entry& entry = at->second;
        if (entry.key.range == wholeOf(*channel))
            scans.push_back(entry.scan);
        if (entry.view && entry.view->preview() && !entry.scan->complete())
            scans.push_back(entry.view->preview());
    }
    std::ranges::stable_sort(scans, {},
                             [](const std::shared_ptr<Scan>& scan) { return scan->plan().samplesPerColumn; });
    return scans;
}

ScanKey ScanStore::overviewKeyOf(ScanKey key) const {
    if (pictureWish(key) != nullptr)
        return key;
    for (auto [at, end] = entries_.equal_range(key.channel.get()); at != end; ++at)
        if (at->second.key.range == key.range && at->second.scan->complete())
            return at->second.key;
    for (const Wish& wish : wishes_)
        if (isPicture(wish.need) && wish.keys.front().channel == key.channel)
            return wish.keys.front();
    return key;
}

const QObject* ScanStore::painterOf(const ScanKey& key) const {
    const Wish* wish = pictureWish(key);
    return wish != nullptr ? wish->owner : nullptr;
}

void ScanStore::keep(const ScanKey& key, const ChannelView& view) {
    entries_.emplace(key.channel.get(), Entry{key, view.firstPass(), nullptr,
                                              std::make_shared<const ChannelView>(view), -1, round_});
}

void ScanStore::dropWhatHasGone() {
    // Whoever picks another back end wants to see it work.
    if (std::exchange(backend_, session_.backendChoice()) != session_.backendChoice()) {
        runner_.stop();
        entries_.clear();
        wishes_.clear();
    }
    std::set<std::shared_ptr<const void>, std::owner_less<>> open;
    for (const auto& [id, recording] : session_.library().recordings())
        open.insert(recording);
    std::erase_if(entries_, [&](const auto& entry) { return !open.contains(entry.second.key.channel); });
}

void ScanStore::evict() {
    const int64_t now = round_ + 1;
    for (const Wish& wish : wishes_)
        for (const ScanKey& key : wish.keys)
            for (auto [at, end] = entries_.equal_range(key.channel.get()); at != end; ++at)
                if (at->second.key == key)
                    at->second.lastWanted = now + 1;
    std::vector<decltype(entries_)::iterator> unwanted;
    for (auto at = entries_.begin(); at != entries_.end(); ++at) {
        if (at->second.lastWanted > now)
            at->second.lastWanted = now;
        else
            unwanted.push_back(at);
    }
    // A dragged selection leaves many short passes, which must not push out those of whole channels.
    std::ranges::sort(unwanted, std::greater(), [](auto at) {
        const Entry& entry = at->second;
        return std::pair(entry.key.range == wholeOf(*entry.key.channel), entry.lastWanted);
    });
    int64_t bytes = 0;
    std::map<const Channel*, size_t> counts;
    for (const auto at : unwanted) {
        const bool isOneTooMany = ++counts[at->first] > keptOfChannel;
        bytes += isOneTooMany ? 0 : at->second.scan->bytes();
        if (isOneTooMany || bytes > keptBytes)
            entries_.erase(at);
    }
}

std::vector<ScanStore::Entry> ScanStore::unfinished() {
    std::vector<Entry> batch;
    std::multimap<const Channel*, size_t> places;
    for (const Wish& wish : wishes_) {
        for (const ScanKey& key : wish.keys) {
            const Entry* known = find(key, wish.need == Need::Holds);
            const std::shared_ptr<const LevelTally> tally = tallyOf(key);
            const bool lacksScan =
                (known == nullptr || !known->scan->complete()) && pictureWish(key) == nullptr;
            // A tally is kept beside a scan, so it waits for a picture's to be there.
            const bool lacksSums =
                wish.need == Need::Sums && !(tally && tally->complete()) && (known != nullptr || lacksScan);
            if (!lacksScan && !lacksSums)
                continue;
            auto [at, end] = places.equal_range(key.channel.get());
            while (at != end && batch[at->second].key != key)
                ++at;
            if (at == end) {
                at = places.emplace(key.channel.get(), batch.size());
                batch.push_back({key});
            }
            Entry& entry = batch[at->second];
            // A scan with the holds serves every other wish too.
            if (!entry.needsHolds) {
                entry.runsScan = lacksScan;
                entry.needsHolds = wish.need == Need::Holds;
                entry.scan = known != nullptr ? known->scan : nullptr;
            }
            if (lacksSums)
                entry.tally = tally ? std::const_pointer_cast<LevelTally>(tally)
                                    : std::make_shared<LevelTally>(key.channel->source, key.range);
        }
    }
    return batch;
}

void ScanStore::schedule() {
    evict();
    std::vector<Entry> batch = unfinished();
    // A slice for a selection that has moved on is let finish, since it is nearer than what is on screen.
    const auto isRunning = [&](const Entry& entry) {
        return std::ranges::any_of(running_, [&](const ScanKey& key) {
            return key.channel == entry.key.channel && key.settings == entry.key.settings;
        });
    };
    if (runner_.active() && std::ranges::any_of(batch, isRunning))
        return;
    runner_.stop();
    if (batch.empty())
        return;

    running_.clear();
    double done = 0;
    for (const Entry& entry : batch) {
        running_.push_back(entry.key);
        done += entry.scan ? entry.scan->progress() / double(batch.size()) : 0;
    }
    if (std::ranges::any_of(batch, [](const Entry& entry) { return !entry.scan; }) || sliceSamples_ == 0)
        sliceSamples_ = firstSliceSamples;
    const auto work = [this, batch, done, samples = sliceSamples_, grows = session_.live().isFollowing(),
                       recentSeconds = session_.live().recentSeconds(),
                       &backend = session_.backend()](const Control& control) {
        control.advance(done);
        giveWay();
        Slice slice{batch};
        std::vector<std::shared_ptr<Scan>> scans;
        std::vector<std::shared_ptr<LevelTally>> tallies;
        for (Entry& entry : slice.entries) {
            const ScanKey& key = entry.key;
            const bool whole = key.range == wholeOf(*key.channel);
            if (!entry.scan)
                entry.scan = makeSpectraScan(
                    *key.channel, key.range, key.settings, whole ? envelopeColumnsAmong(batch.size()) : 256,
                    entry.needsHolds || batch.size() <= alwaysWithHolds, whole && grows, recentSeconds);
            if (entry.runsScan)
                scans.push_back(entry.scan);
            if (entry.tally)
                tallies.push_back(entry.tally);
        }
        const Stopwatch stopwatch;
        advanceTogether(backend, scans, tallies, int64_t(samples / double(batch.size())) + 1, {control.stop});
        slice.seconds = stopwatch.seconds();
        return slice;
    };
    runner_.make(work, [this](const Slice& slice) { take(slice); });
}

void ScanStore::take(const Slice& slice) {
    // Slices are sized by time, so that a GPU gets long ones and a slow disk short ones. Each also has a cost
    // for every channel, which a shorter one would not lessen, so they grow until that is small.
    const double least = std::min(4 * sliceSamples_, leastSamplesOfChannel * double(slice.entries.size()));
    sliceSamples_ =
        std::clamp(sliceSamples_ * std::clamp(sliceSeconds / slice.seconds, 0.5, 8.0), least, 1e12);
    ++round_;
    JobReport report;
    QStringList finished;
    for (const Entry& made : slice.entries) {
        auto [at, end] = entries_.equal_range(made.key.channel.get());
        while (at != end && at->second.scan != made.scan)
            ++at;
        Entry& entry = (at != end ? at : entries_.emplace(made.key.channel.get(), made))->second;
        entry.made = round_;
        entry.lastWanted = round_;
        entry.tally = made.tally ? made.tally : entry.tally;
        if (made.runsScan && made.scan->complete()) {
            report.add(made.scan->report());
            finished << toQString(made.key.channel->name);
        }
    }
    if (!finished.isEmpty())
        emit session_.jobs().timed(
            {"Spectrum", finished.size() == 1 ? finished[0] : QString("%1 channels").arg(finished.size())},
            report);
    dropWhatHasGone();
    schedule();
    emit advanced();
}

} // namespace sidelobe::ui
