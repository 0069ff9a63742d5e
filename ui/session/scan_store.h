#pragma once

#include "core/view/channel_view.h"
#include "core/view/survey.h"
#include "ui/session/growth.h"
#include "ui/session/scan_runner.h"

#include <map>

namespace sidelobe::ui {

/// All that a pass over a channel follows from.
struct ScanKey {
    ChannelPointer channel;
    SampleRange range;
    AnalysisSettings settings; ///< from scanSettings()
    bool operator==(const ScanKey&) const = default;
};

/// The passes that panes share. It runs those that are wanted in step, so that a file is read once for all
/// its channels, and keeps some that are no longer wanted.
class ScanStore : public QObject {
    Q_OBJECT

public:
    enum class Need {
        Mean,         ///< the mean spectrum, and an envelope
        Holds,        ///< those, and the max and the min hold
        Sums,         ///< the first two, and a tally
        Picture,      ///< a first pass, which its owner runs
        HaltedPicture ///< one that was cancelled, or has failed
    };

    explicit ScanStore(Session& session);

    /// In place of what the owner wanted before.
    void want(const QObject* owner, std::vector<ScanKey> keys, Need need = Need::Mean);

    /// These are null if there is none yet.
    std::shared_ptr<Scan> scanOf(const ScanKey& key, bool withHolds) const;
    std::shared_ptr<const LevelTally> tallyOf(const ScanKey& key) const;
    std::shared_ptr<const ChannelView> viewOf(const ScanKey& key) const;
    /// Those of the range that was last begun for this channel and these settings.
    std::shared_ptr<const Spectra> newestSpectraLike(const ScanKey& key) const;
    /// Whether work on it goes on.
    bool isComing(const ScanKey& key) const;
    /// The scans that have an envelope of the whole channel, the best first.
    std::vector<std::shared_ptr<Scan>> overviewsOf(const ChannelPointer& channel) const;

    /// That of a finished pass over the whole channel, or else this one.
    ScanKey overviewKeyOf(ScanKey key) const;

    /// The first of those that want its picture. Null if nobody does.
    const QObject* painterOf(const ScanKey& key) const;
    void keep(const ScanKey& key, const ChannelView& view);
    /// Whether a pass that is wanted of a channel that grows has yet to reach its end.
    bool isCatchingUp() const;
    /// Takes those passes on to the next snapshots, but for the pictures that panes draw.
    CatchUp catchUp();

    /// For a pass between its slices, on its own thread: waits a little while the user moves the view.
    void giveWay(const std::atomic<bool>& alsoWhile = false) const;

signals:
    /// There is more to see, or work has halted or may go on.
    void advanced();

private:
    struct Entry {
        ScanKey key;
        std::shared_ptr<Scan> scan;
        std::shared_ptr<LevelTally> tally;
        std::shared_ptr<const ChannelView> view; ///< if the scan is its first pass
        int64_t made = 0;                        ///< these two count rounds
        int64_t lastWanted = 0;
        bool runsScan = false; ///< in a slice, which may be for the tally alone
        bool needsHolds = false;
    };
    struct Slice {
        std::vector<Entry> entries;
        double seconds = 0;
    };
    struct Wish {
        const QObject* owner = nullptr;
        std::vector<ScanKey> keys;
        Need need = Need::Mean;
    };

    const Entry* find(const ScanKey& key, bool withHolds) const;
    const Wish* pictureWish(const ScanKey& key) const;
    void dropWhatHasGone();
    void evict();
    std::vector<Entry> unfinished();
    void schedule();
    void take(const Slice& slice);

    Session& session_;
    BackendChoice backend_ = BackendChoice::Auto;
    std::vector<Wish> wishes_;
    std::multimap<const Channel*, Entry> entries_;
    std::vector<ScanKey> running_;
    int64_t round_ = 0;
    double sliceSamples_ = 0; ///< of all channels together
    bool isPosted_ = false;
    std::atomic<bool> moving_ = false;
    ScanRunner runner_;
};

} // namespace sidelobe::ui
